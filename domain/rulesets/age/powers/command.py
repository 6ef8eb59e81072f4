"""Using a Force power."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Amount,
    Character,
    Characters,
    Name,
    Note,
    Odds,
    Plan,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    View,
    choose,
)
from holotable.domain.rulesets.age.combat import attacks
from holotable.domain.rulesets.age.combat.turns import TurnAction, book
from holotable.domain.rulesets.age.model import distances
from holotable.domain.rulesets.age.model.conditions import DEAD, is_down
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import HEALTH, Sheet, Weapon
from holotable.domain.rulesets.age.powers import recharge
from holotable.domain.rulesets.age.powers.activation import (
    activate,
    affect,
    group_test,
    require_usable,
    untrained,
)
from holotable.domain.rulesets.age.powers.interrupts import (
    Interrupt,
    latest_offer,
    require_no_missed_hit,
    stop_hit,
)
from holotable.domain.rulesets.age.rolls.ability_tests import AbilityTest, ability_test, forcepower
from holotable.domain.rulesets.age.rolls.attempt import Attempt, Means
from holotable.domain.rulesets.age.rolls.modifiers import Modifier, Score, defense

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


class UsePower(TurnAction, frozen=True):
    """Test Force against a power's target number. The power is then spent until it recharges."""

    power: Name
    targets: Annotated[Characters, Meta(description="Leave out for none, or for an object.")] = ()
    object: Annotated[Name | None, Meta(description="A thing to move, or to attack with.")] = None
    weight_kg: Annotated[Amount | None, Meta(description="What the object weighs.")] = None
    attack: Annotated[bool, Meta(description="Attack the target, and do not move it.")] = False
    weapon: attacks.WeaponName = None
    distance: Annotated[Amount | None, Meta(description="Spaces to the target.")] = None
    manner: Annotated[Note, Meta(description="How it is done.")] = ""
    modifier: Modifier = 0
    spaces: Annotated[
        Amount | None, Meta(description="How far to move the target, if not as far as you can.")
    ] = None

    def meant(self, view: View[AGE]) -> UsePower | Interrupt:
        """An interrupt answers her latest hit. With none, it answers one that the GM narrated."""
        key = choose("power", self.power, view.rules.content.powers)
        entry = latest_offer(view.character(self.character), key)
        return Interrupt(self.character, entry, key, self.manner, self.modifier) if entry else self

    def check(self, view: View[AGE]) -> Plan:
        attempt, power = self._attempt(view)
        timing = self.booking(view, power.action)
        attempt = replace(attempt, took_action=timing != "free")

        def resolve(play: Play[AGE]) -> None:
            book(play, self.character, timing)
            activate(
                play,
                attempt,
                lambda rolled: _take_effect(play, attempt, power, rolled),
                self.modifier,
                self.manner,
            )

        return resolve

    def odds(self, view: View[AGE]) -> Odds:
        attempt, power = self._attempt(view)
        rules, user = view.rules, view.character(self.character)
        targets = [] if power.action == "interrupt" else view.characters(self.targets)
        test = group_test(rules, user, power.group, targets, self.object)
        test = test.plus("GM", self.modifier).called(power.name)
        test = test.noting(distances.terms(user, targets, attempt.ruled_distance))
        later = (_later_odds(rules, user, attempt, power, test, each) for each in targets)
        note = test.stunt_note(power.target_number)
        if any(each.sheet is None for each in targets):
            note += " What you cannot see of the target may change this."
        own = test.odds(power.target_number)
        cost = (*self.cost(view, power.action), *recharge.cost(power))
        return Odds(own.success, (own, *filter(None, later)), note=note, cost=cost)

    def _attempt(self, view: View[AGE]) -> tuple[Attempt, Power]:
        rules, user = view.rules, view.character(self.character)
        key = choose("power", self.power, rules.content.powers)
        power, sheet = rules.content.powers[key], rules.sheet(user)
        require_usable(rules, user, key)
        named = view.characters(self.targets)
        self._require_within_limits(power, user)
        ruled = self.distance if view.is_gms("distance") else None
        if reach := distances.range_of(power, sheet):
            reach.require_stated(user, self.distance or 0)
            reach.require(user, named, ruled)
        if power.action == "interrupt" and not self.free:
            require_no_missed_hit(user, power)
        clumsy = untrained(rules, user, power)
        means = self._means(power, sheet, int(clumsy))
        if means:
            attacks.require_other(user, self.targets)
        targets = self.targets if power.targets else ()
        if not (means or self.object):
            _require_effect(rules, power, view.characters(targets) if power.targets else [user])
        self._require_movable(view, power, means)
        attempt = Attempt(user.id, "power", key, targets, self.object, clumsy, means=means)
        ruled = ruled if user.position else None
        return replace(attempt, spaces=self.spaces, ruled_distance=ruled), power

    def _require_movable(self, view: View[AGE], power: Power, means: Means | None) -> None:
        """The GM may give more `spaces` than the power does."""
        if self.spaces is None:
            return
        if not power.move or (means and power.attack and power.attack.optional):
            raise Refusal("bad_field", f"This use of {power.name} moves nothing by `spaces`.")
        user = view.character(self.character)
        most = max(0, formula(power.move.spaces).value(view.rules.sheet(user).abilities))
        if self.spaces > most and not view.is_gms("spaces"):
            far = distances.in_spaces(most)
            raise Refusal("too_far", f"{user.name}'s {power.name} moves something {far} at most.")

    def _require_within_limits(self, power: Power, user: Character) -> None:
        if len(self.targets) > power.targets and self.targets != (user.id,):
            most = f"{power.targets} at most" if power.targets else "none: it works on its user"
            raise Refusal("too_many_targets", f"Of targets, {power.name} takes {most}.")
        if self.object and self.targets and not (self.attack or power.attack or power.targets > 1):
            raise Refusal("too_many_targets", f"{power.name} takes a target or an object.")
        if power.most_kg is not None and (self.weight_kg or 0) > power.most_kg:
            raise Refusal("too_heavy", f"{power.name} moves {power.most_kg} kg at most.")

    def _means(self, power: Power, sheet: Sheet, halvings: int) -> Means | None:
        if power.weapon_attack:
            means = attacks.wielding(sheet, self.weapon, thrown=True)
            halvings += means.halvings + power.weapon_attack.half_damage
            return replace(means, halvings=halvings)
        if self.weapon:
            raise Refusal("bad_field", f"{power.name} uses no `weapon`.")
        if not power.attack:
            if self.attack:
                raise Refusal("bad_field", f"{power.name} makes no `attack`.")
            return None
        # To name both an object and a target is to throw the one at the other.
        if power.attack.optional and not (self.attack or (self.object and self.targets)):
            return None
        weapon = Weapon(str(power.attack.damage), ranged=True, penetrating=power.penetrating)
        return Means(power.name, weapon, halvings, power.attack.defense)


def _require_effect(rules: AGE, power: Power, targets: Sequence[Character]) -> None:
    """Refuse a power that, as far as its sender can see, would do nothing to any of them."""
    reasons = [_why_idle(rules, power, each) for each in targets]
    if reasons and all(reasons) and power.action != "interrupt":
        raise Refusal("no_effect", f"{power.name} would do nothing: {reasons[0]}.")


def _why_idle(rules: AGE, power: Power, target: Character) -> str | None:
    if DEAD in target.shown_conditions and not power.move:
        return f"{target.name} is dead"
    if target.sheet is None:
        return None
    if power.most_kg is not None and rules.sheet(target).weight_kg > power.most_kg:
        return f"{target.name} weighs more than {power.most_kg} kg"
    parts = (power, *power.stunts.values())
    other = power.move or any(e.damage or e.drain or e.conditions or e.effect for e in parts)
    unhurt = power.heal and not other and not target.pools[HEALTH].fit(1)
    return f"{target.name} is unhurt" if unhurt else None


def attack_with(
    play: Play[AGE], attempt: Attempt, targets: Sequence[str], extra: Score, *, sure: bool = False
) -> Attempt:
    before = attempt
    for target in targets:
        attempt = attacks.strike(play, attempt, target, extra, sure=sure)
    return follow_hits(play, before, attempt)


def follow_hits(play: Play[AGE], before: Attempt, attempt: Attempt) -> Attempt:
    """Whatever else an attacking power does, it does to those whom it has just hit."""
    power = attempt.power_in(play.rules.content)
    struck = [each.target for each in attempt.reached[len(before.reached) :]]
    if not (power and struck) or (power.attack and power.attack.optional):
        return attempt
    return affect(play, replace(attempt, reached=before.reached), power, struck)


def _take_effect(play: Play[AGE], attempt: Attempt, power: Power, rolled: Rolled) -> Attempt:
    user = play.character(attempt.user)
    if power.action == "interrupt":
        return stop_hit(play, attempt, power)
    if reach := distances.range_of(power, play.rules.sheet(user)):
        spaces = reach.spaces
        play.tell(user.id, f"{power.name} reaches up to {spaces} spaces.", {"range": spaces})
    means = attempt.means
    if means is None:
        return affect(play, attempt, power, attempt.targets if power.targets else [user.id])
    if power.attack:
        attempt = replace(attempt, means=replace(means, total=rolled.total))
    attempt = attack_with(play, attempt, attempt.targets, Score(), sure=rolled.overruled)
    if power.weapon_attack and power.weapon_attack.returns:
        play.tell(user.id, f"{means.name} returns to {user.name}'s hand.", {"returned": True})
    return attempt


def _later_odds(
    rules: AGE,
    user: Character,
    attempt: Attempt,
    power: Power,
    test: AbilityTest,
    target: Character,
) -> RollOdds | None:
    """The chance of the attack, or of the resistance, that follows the power's test."""
    if attempt.means and power.weapon_attack:
        attack = attacks.attack_test(rules, user, attempt.means, target, attempt.ruled_distance)
        return attacks.attack_odds(rules, attack, target)
    if target.sheet is None:
        return None
    if attempt.means:
        needed = defense(rules.sheet(target), target).plus(power.name, attempt.means.defense)
        both = max(needed.value, power.target_number)
        return test.called(f"{power.name} hits {target.name}").odds(both, needed.terms)
    if power.resist and target.id != user.id and not is_down(target):
        ability, focus = power.resist.ability, power.resist.focus
        resist = ability_test(rules, target, ability, focus, against=[user])
        needed = forcepower(rules, user, power.group)
        return resist.called(f"{target.name} resists").odds(needed.value, needed.terms)
    return None
