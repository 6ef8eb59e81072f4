"""Attacks: a test against Defense, then damage, which the defender may yet interrupt."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    CharacterId,
    Happening,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    View,
    choose,
)
from holotable.domain.rulesets.age.combat.turns import TurnAction, book
from holotable.domain.rulesets.age.combat.wounds import inflict, roll_amount
from holotable.domain.rulesets.age.model import distances
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import Sheet, Weapon
from holotable.domain.rulesets.age.rolls.ability_tests import AbilityTest, ability_test
from holotable.domain.rulesets.age.rolls.attempt import (
    Attempt,
    Blow,
    Hit,
    Means,
    Miss,
    Reached,
    award_points,
)
from holotable.domain.rulesets.age.rolls.modifiers import Modifier, Score, defense, in_words

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

UNARMED = "Unarmed"
IMPROVISED = "Improvised weapon"

_ALWAYS_AT_HAND = {
    UNARMED: Weapon("1d3 + strength", focus="brawling"),
    IMPROVISED: Weapon("1d6 + strength"),
}
_DEFENSE_MET = "defense_met"

WeaponName = Annotated[Name | None, Meta(description="By default, the first on the sheet.")]


class Attack(TurnAction, frozen=True):
    """A major action: roll against the target's Defense, and on a hit roll damage."""

    target: Annotated[CharacterId | None, Meta(description="Who is attacked.")] = None
    weapon: WeaponName = None
    modifier: Modifier = 0
    distance: distances.RuledSpaces = None

    def check(self, view: View[AGE]) -> Plan:
        timing = self.booking(view, "major")
        means, target = self._means(view), self._target(view).id
        if reach := reach_of(means):
            reach.require(view.character(self.character), [view.character(target)], self.distance)
        attempt = Attempt(
            self.character,
            "attack",
            targets=(target,),
            took_action=timing != "free",
            means=means,
            ruled_distance=self.distance,
        )

        def resolve(play: Play[AGE]) -> None:
            book(play, self.character, timing)
            rolled = roll_attack(play, attempt, target, Score().plus("GM", self.modifier))
            award_points(play, follow_roll(play, attempt, target, rolled), rolled)

        return resolve

    def odds(self, view: View[AGE]) -> Odds:
        attacker, target = view.character(self.character), self._target(view)
        test = attack_test(view.rules, attacker, self._means(view), target, self.distance)
        test = test.plus("GM", self.modifier)
        odds, cost = attack_odds(view.rules, test, target), self.cost(view, "major")
        if odds.target is None:
            return Odds(None, (odds,), note=f"You cannot see {target.name}'s Defense.", cost=cost)
        return Odds(odds.success, (odds,), note=test.stunt_note(odds.target), cost=cost)

    def _means(self, view: View[AGE]) -> Means:
        return wielding(view.rules.sheet(view.character(self.character)), self.weapon)

    def _target(self, view: View[AGE]) -> Character:
        if self.target is None:
            raise Refusal("missing_input", "Name the `target` of the attack.")
        require_other(view.character(self.character), [self.target])
        return view.character(self.target)


def require_other(attacker: Character, targets: list[str] | tuple[str, ...]) -> None:
    if attacker.id in targets:
        raise Refusal("bad_target", f"{attacker.name} cannot be the target of that attack.")


def weapons_of(sheet: Sheet) -> dict[str, Weapon]:
    at_hand = {name: each for name, each in _ALWAYS_AT_HAND.items() if name not in sheet.weapons}
    return {**{name: sheet.weapons[name] for name in sheet.carried}, **at_hand}


def throwable(sheet: Sheet) -> list[str]:
    return [name for name, each in weapons_of(sheet).items() if not each.ranged and name != UNARMED]


def wielding(sheet: Sheet, name: str | None, *, thrown: bool = False) -> Means:
    weapons = weapons_of(sheet)
    usable = throwable(sheet) if thrown else list(weapons)
    name = (
        choose("weapon", name, sheet.weapons | weapons) if name else next(iter(usable), IMPROVISED)
    )
    sheet.require_carried(name)
    if name not in usable:
        raise Refusal("bad_weapon", f"{name} is not a melee weapon that can be thrown.")
    return Means(name, weapons[name], halvings=int(not weapons[name].trained))


def reach_of(means: Means) -> distances.Range | None:
    """The rules give no weapon a range, so a shot's is the GM's to judge."""
    return None if means.weapon.ranged else distances.adjacent(means.name)


def attack_test(
    rules: AGE,
    attacker: Character,
    means: Means,
    target: Character | None = None,
    ruled_distance: int | None = None,
) -> AbilityTest:
    weapon = means.weapon
    ability = weapon.ability or ("accuracy" if weapon.ranged else "fighting")
    against = [target] if target else []
    test = ability_test(rules, attacker, ability, weapon.focus, against=against, thing=means.name)
    test = test.plus(means.name, weapon.bonus)
    test = test.plus("Untrained", 0 if weapon.trained else rules.untrained_modifier)
    test = test.noting(distances.terms(attacker, against, ruled_distance))
    return test.called(f"{means.name} at {target.name}" if target else means.name)


def attack_odds(rules: AGE, test: AbilityTest, target: Character) -> RollOdds:
    if target.sheet is None:
        return test.odds(None)
    needed = defense(rules.sheet(target), target)
    return test.odds(needed.value, needed.terms)


def roll_attack(play: Play[AGE], attempt: Attempt, target_id: str, extra: Score) -> Rolled:
    assert attempt.means, "an attack is made with something"
    target = play.character(target_id)
    attacker = play.character(attempt.user)
    test = attack_test(play.rules, attacker, attempt.means, target, attempt.ruled_distance)
    test = test._replace(bonus=test.bonus.including(extra))
    needed = defense(play.rules.sheet(target), target)
    if not target.sheet_is_public:
        thrown = test.throw(play, "attack")
        hits = test.standing(thrown.faces).total >= needed.value
        rolled = test.announce(play, thrown, success=hits)
    else:
        rolled = test.roll(play, "attack", needed.value, needed.terms)
    _defended(play, target, needed)
    return rolled


def follow_roll(play: Play[AGE], attempt: Attempt, target: str, rolled: Rolled) -> Attempt:
    if rolled.success:
        return _land(play, attempt, target, rolled.total)
    # No bonus can rescue what the GM has ruled a miss.
    return attempt if rolled.overruled else _missed(attempt, Miss(target, rolled.total))


def strike(
    play: Play[AGE], attempt: Attempt, target: str, extra: Score, *, sure: bool = False
) -> Attempt:
    """An attack within a power or a stunt, which gives no stunt points of its own."""
    means = attempt.means
    assert means, "an attack is made with something"
    if means.total is None:
        return follow_roll(play, attempt, target, roll_attack(play, attempt, target, extra))
    meets = means.total + extra.value - means.defense
    if _meets_defense(play, means.name, target, meets, sure=sure):
        return _land(play, attempt, target, meets)
    return _missed(attempt, Miss(target, meets))


def raise_misses(play: Play[AGE], attempt: Attempt, extra: Score) -> Attempt:
    """A bonus has come after the attack roll. The same dice may now hit."""
    misses, attempt = attempt.misses, replace(attempt, misses=())
    for miss in misses:
        target, meets = play.character(miss.target), miss.meets + extra.value
        hits = meets >= defense(play.rules.sheet(target), target).as_met(target, _DEFENSE_MET)
        fate = "now hits" if hits else "still misses"
        text = f"With {in_words(extra.terms)}, the attack on {target.name} {fate}."
        play.tell(target.id, text, {"hit": hits})
        if hits:
            attempt = _land(play, attempt, target.id, meets)
    return attempt


def send_elsewhere(play: Play[AGE], hit: Hit, target: str) -> None:
    """The same roll meets a new Defense, for the same damage. It cannot be interrupted again."""
    if _meets_defense(play, hit.blow.name, target, hit.meets):
        inflict(play, replace(hit.blow, target=target))
        play.rules.on_occasion(play, target, Happening("hit", attacker=hit.attacker))


def _meets_defense(
    play: Play[AGE], name: str, target_id: str, meets: int, *, sure: bool = False
) -> bool:
    target = play.character(target_id)
    needed = defense(play.rules.sheet(target), target)
    hits = sure or meets >= needed.value
    shown = f", and {target.name}'s is {needed.value}" if target.sheet_is_public else ""
    text = f"{name} {'hits' if hits else 'misses'} {target.name}: it meets Defense {meets}{shown}."
    play.tell(target.id, text, {"hit": hits})
    _defended(play, target, needed)
    return hits


def _defended(play: Play[AGE], target: Character, needed: Score) -> None:
    if not target.sheet_is_public:
        text = f"{target.name}'s Defense is {needed.value} ({in_words(needed.terms)})."
        play.tell(target.id, text, {"defense": needed.value}, to="controller")
    needed.meet(play, target.id, _DEFENSE_MET)


def _missed(attempt: Attempt, miss: Miss) -> Attempt:
    return replace(attempt, misses=(*attempt.misses, miss))


def _land(play: Play[AGE], attempt: Attempt, target: str, meets: int) -> Attempt:
    means = attempt.means
    assert means, "an attack is made with something"
    weapon = means.weapon
    rolled = roll_amount(
        play, attempt.user, "damage", f"{means.name} damage", formula(weapon.damage)
    )
    blow = Blow(means.name, target, rolled, means.halvings, weapon.penetrating)
    if play.rules.on_hit(play, hit := Hit(attempt.user, meets, weapon.ranged, blow)):
        return replace(attempt, turned=(*attempt.turned, hit))
    inflict(play, blow)
    play.rules.on_occasion(play, target, Happening("hit", attacker=attempt.user))
    return replace(
        attempt, blows=(*attempt.blows, blow), reached=(*attempt.reached, Reached(target))
    )
