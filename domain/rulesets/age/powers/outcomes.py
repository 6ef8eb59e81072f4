"""What a power or a stunt does to those whom it reaches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import AtCombatEnd, AtTurn, Play, Until, arm, shove
from holotable.domain.rulesets.age.combat.wounds import heal, inflict, roll_amount
from holotable.domain.rulesets.age.model.conditions import is_down
from holotable.domain.rulesets.age.model.content import Lasting, Movement, Outcomes, Power
from holotable.domain.rulesets.age.model.distances import SPACE, in_spaces
from holotable.domain.rulesets.age.model.formulas import Formula, formula
from holotable.domain.rulesets.age.model.sheet import HEALTH
from holotable.domain.rulesets.age.powers.facts import holds
from holotable.domain.rulesets.age.rolls.ability_tests import ability_test, roll_against_forcepower
from holotable.domain.rulesets.age.rolls.attempt import Attempt, Blow, Reached
from holotable.domain.rulesets.age.rolls.modifiers import Modifiers

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


def reach(play: Play[AGE], attempt: Attempt, power: Power, targets: Sequence[str]) -> list[Reached]:
    """Those of the targets who are light enough, and who do not resist altogether."""
    reached = []
    for target in map(play.character, targets):
        if power.most_kg is not None and play.rules.sheet(target).weight_kg > power.most_kg:
            text = f"{target.name} weighs more than the {power.most_kg} kg that {power.name} moves."
            play.tell(target.id, text, {"too_heavy": True})
        elif not holds(play, power.only_if, attempt, target.id):
            play.tell(target.id, f"{power.name} does nothing to {target.name}.", {"unmet": True})
        elif not power.resist or target.id == attempt.user or is_down(target):
            reached.append(Reached(target.id))
        else:
            user, resist = play.character(attempt.user), power.resist
            test = ability_test(play.rules, target, resist.ability, resist.focus, against=[user])
            resisted = bool(
                roll_against_forcepower(play, test, "resist", user, power.group).success
            )
            if resisted and resist.success == "negates":
                play.tell(target.id, f"{target.name} resists {power.name}.", {"resisted": True})
            else:
                reached.append(Reached(target.id, resisted))
    return reached


def move(
    play: Play[AGE],
    attempt: Attempt,
    movement: Movement,
    reached: Sequence[Reached],
    extra: int = 0,
    *,
    again: bool = False,
) -> None:
    """Say how far each is moved, and move those on the map: `again`, only by the `extra`."""
    user = play.character(attempt.user)
    most = formula(movement.spaces).value(play.rules.sheet(user).abilities)
    usual = most if attempt.spaces is None else attempt.spaces
    full, done = max(0, usual + extra), max(0, usual) if again else 0
    way = "toward" if movement.direction == "toward" else "away from"

    def say(about: str, what: str, spaces: int, after: str = "") -> None:
        far = in_spaces(spaces)
        text = f"{what} is moved up to {far} {way} {user.name}, ignoring difficult terrain{after}."
        play.tell(about, text, {"spaces": spaces, "direction": movement.direction})

    for each in reached:
        spaces, gone = (full // 2, done // 2) if each.resisted else (full, done)
        say(each.target, play.character(each.target).name, spaces)
        shove(play, user.id, each.target, (spaces - gone) * SPACE, toward=way == "toward")
    if attempt.thing:
        to_hand = ", and into the hand if that is far enough" if way == "toward" else ""
        say(user.id, attempt.thing[0].upper() + attempt.thing[1:], full, to_hand)
    elif not attempt.targets:
        say(user.id, "The target", full)


def apply(
    play: Play[AGE],
    attempt: Attempt,
    outcomes: Outcomes,
    reached: Sequence[Reached],
    times: int = 1,
) -> Attempt:
    """Conditions, healing, draining and damage. One roll serves for everyone."""
    name = outcomes.name
    for each in reached:
        for condition in () if each.resisted else outcomes.conditions:
            target = play.character(each.target)
            if not target.sheet_is_public:  # everyone sees her fall all the same
                text = f"{name} leaves {target.name} {condition}."
                play.tell(target.id, text, {"condition": condition})
            play.set_condition(target.id, condition, True, name)
    if attempt.targets and not reached:
        return attempt
    if outcomes.heal is not None:
        amount = roll_amount(play, attempt.user, "heal", name, formula(outcomes.heal).times(times))
        for each in reached:
            heal(play, each.target, amount, name)
    if outcomes.drain is not None:
        _drain(play, attempt, name, formula(outcomes.drain).times(times), reached)
    if outcomes.damage is not None:
        damage = formula(outcomes.damage).times(times)
        rolled = roll_amount(play, attempt.user, "damage", f"{name} damage", damage)
        for each in reached:
            blow = Blow(
                name, each.target, rolled, attempt.untrained + each.resisted, outcomes.penetrating
            )
            inflict(play, blow)
            attempt = replace(attempt, blows=(*attempt.blows, blow))
    return attempt


def _drain(
    play: Play[AGE], attempt: Attempt, name: str, amount: Formula, reached: Sequence[Reached]
) -> None:
    """The user regains only the health that her targets had to lose."""
    rolled = roll_amount(play, attempt.user, "drain", name, amount)
    for each in reached:
        had = play.character(each.target).pools[HEALTH].value
        blow = Blow(name, each.target, rolled, attempt.untrained + each.resisted, penetrating=True)
        inflict(play, blow)
        if each.target != attempt.user:
            heal(play, attempt.user, min(had, blow.damage), name)


def begin_lasting(play: Play[AGE], attempt: Attempt, outcomes: Outcomes, times: int = 1) -> None:
    """Begin its effect, in place of any from an earlier use.

    The user always bears an effect, and those on others hang from it. So she can drop it, and a
    master can disrupt it, in one place.
    """
    lasting, name = outcomes.effect, outcomes.name
    if lasting is None:
        return
    affected = [each.target for each in attempt.reached if not each.resisted]
    bearers = [attempt.user] if lasting.on == "user" else affected
    if not bearers:
        return
    modifiers = _modifiers(play, attempt, lasting, times)
    note = _in_words(play, modifiers)
    for old in play.character(attempt.user).effects:
        subject = (tuple(old.data.get("creatures", ())), old.data.get("thing"))
        same = (old.name, old.power, old.parent) == (name, attempt.power, None)
        if same and subject == (modifiers.creatures, modifiers.thing):
            play.end_effect(attempt.user, old, "Replaced")
    own = attempt.user in bearers
    anchor = play.begin_effect(
        attempt.user,
        name,
        power=attempt.power,
        note=note if own else "Kept up on others",
        until=_until(play, attempt.user, lasting),
        droppable=lasting.lasts == "dropped" or not own,
        data=modifiers if own else None,
    )
    for bearer in bearers:
        effect = anchor
        if bearer != attempt.user:
            effect = play.begin_effect(
                bearer, name, power=attempt.power, note=note, parent=anchor.id, data=modifiers
            )
        if lasting.triggers:
            arm(play, attempt.user, bearer, effect, triggers=lasting.triggers, times=times)


def _modifiers(play: Play[AGE], attempt: Attempt, lasting: Lasting, times: int) -> Modifiers:
    abilities = play.rules.sheet(play.character(attempt.user)).abilities

    def figure(written: str | int) -> int:
        return formula(written).value(abilities) * times

    creatures = tuple(each for each in attempt.targets if not play.character(each).hidden)
    thing = attempt.thing or (None if creatures else "the target")
    return Modifiers(
        tests=figure(lasting.tests),
        abilities=lasting.abilities,
        creatures=creatures if lasting.with_target else (),
        thing=thing if lasting.with_target else None,
        tests_against=figure(lasting.tests_against),
        defense=figure(lasting.defense),
        armour=figure(lasting.armour),
        once=lasting.once,
    )


def _in_words(play: Play[AGE], modifiers: Modifiers) -> str:
    subjects = [play.character(each).name for each in modifiers.creatures]
    subjects += [modifiers.thing] if modifiers.thing else []
    tests = f"{' or '.join(each.title() for each in modifiers.abilities)} tests".strip()
    tests += f" with or on {' or '.join(subjects)}" if subjects else ""
    figures = {
        f"on {tests}": modifiers.tests,
        "on tests against the bearer": modifiers.tests_against,
        "Defense": modifiers.defense,
        "armour": modifiers.armour,
    }
    said = [f"{value:+} {what}" for what, value in figures.items() if value]
    return ", ".join([*said, "once"] if modifiers.once else said)


def _until(play: Play[AGE], user: str, lasting: Lasting) -> Until | None:
    if isinstance(lasting.lasts, int):
        return play.after_seconds(user, lasting.lasts * 60)
    if lasting.lasts == "turn":
        return AtTurn(user, "start")
    return AtCombatEnd() if lasting.lasts == "encounter" else None
