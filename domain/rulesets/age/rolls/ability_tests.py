"""The ability test: 3d6, the last of them the stunt die, plus an ability and a focus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Dice, Play, Rolled, RollOdds, Term, Throw, slug
from holotable.domain.rulesets.age.model.sheet import Ability, focus_id, titled
from holotable.domain.rulesets.age.rolls.modifiers import Modifiers, Score, modifiers_on

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_ALL_ROLLS = tuple(product(range(1, 7), repeat=3))
_SUMS_AND_STUNT_DICE = Counter((sum(faces), faces[-1]) for faces in _ALL_ROLLS)


class Standing(NamedTuple):
    """One side of an opposed test. The greater wins, and a full tie goes to the defender."""

    total: int
    stunt_die: int
    ability: int


class AbilityTest(NamedTuple):
    character: str
    label: str
    ability: int
    bonus: Score

    def plus(self, source: str, value: int) -> AbilityTest:
        return self._replace(bonus=self.bonus.plus(source, value))

    def noting(self, terms: Sequence[Term]) -> AbilityTest:
        return self._replace(bonus=self.bonus.noting(terms))

    def called(self, label: str) -> AbilityTest:
        return self._replace(label=label)

    def throw(self, play: Play[AGE], name: str, *, secret: bool = False) -> Throw:
        return play.throw(self.character, name, Dice(2), Dice(1, kind="stunt"), secret=secret)

    def standing(self, faces: Sequence[int]) -> Standing:
        return Standing(sum(faces) + self.bonus.value, faces[-1], self.ability)

    def announce(
        self,
        play: Play[AGE],
        thrown: Throw,
        target: int | None = None,
        success: bool | None = None,
        target_terms: Sequence[Term] = (),
    ) -> Rolled:
        rolled = play.rolled(
            thrown,
            self.label,
            total=thrown.total + self.bonus.value,
            target=target,
            success=success,
            terms=self.bonus.terms,
            target_terms=target_terms,
            flags=["doubles"] if _doubles(thrown.faces) else [],
        )
        self.bonus.use_up(play)
        return rolled

    def roll(
        self, play: Play[AGE], name: str, target: int | None, target_terms: Sequence[Term] = ()
    ) -> Rolled:
        """Meeting the target number succeeds. With none, the GM judges the total."""
        thrown = self.throw(play, name)
        success = None if target is None else thrown.total + self.bonus.value >= target
        return self.announce(play, thrown, target, success, target_terms)

    def chance(self, target: int, *, with_stunts: bool = False) -> float:
        good = (faces for faces in _ALL_ROLLS if sum(faces) + self.bonus.value >= target)
        return sum(_doubles(faces) or not with_stunts for faces in good) / len(_ALL_ROLLS)

    def chance_to_beat(self, defender: AbilityTest) -> float:
        theirs = defender._standings()
        wins = sum(n * m for ours, n in self._standings() for other, m in theirs if ours > other)
        return wins / len(_ALL_ROLLS) ** 2

    def odds(self, target: int | None, target_terms: Sequence[Term] = ()) -> RollOdds:
        dice, terms = f"3d6{self.bonus.value:+}", self.bonus.terms
        if target is not None:
            chance = self.chance(target)
            return RollOdds(self.label, dice, target, chance, terms, tuple(target_terms))
        totals = Counter(sum(faces) + self.bonus.value for faces in _ALL_ROLLS)
        spread = tuple((total, ways / len(_ALL_ROLLS)) for total, ways in sorted(totals.items()))
        return RollOdds(self.label, dice, None, None, terms, spread=spread)

    def stunt_note(self, target: int) -> str:
        return f"It gives stunt points {self.chance(target, with_stunts=True):.0%} of the time."

    def _standings(self) -> list[tuple[Standing, int]]:
        return [
            (Standing(total + self.bonus.value, stunt_die, self.ability), ways)
            for (total, stunt_die), ways in _SUMS_AND_STUNT_DICE.items()
        ]


def ability_test(
    rules: AGE,
    character: Character,
    ability: Ability | None,
    focus: str | None = None,
    *,
    against: Sequence[Character] = (),
    thing: str | None = None,
) -> AbilityTest:
    """A character's test as it stands now, perhaps against others, or with or on a thing."""
    sheet = rules.sheet(character)
    rating = sheet.abilities.of(ability) if ability else 0
    bonus = Score().showing(ability.title(), rating) if ability else Score()
    if focus:
        bonus = bonus.plus(f"{titled(focus_id(focus))} focus", sheet.focus_bonus(focus))
    for effect, modifiers in modifiers_on(character):
        if _helps(modifiers, ability, against, thing):
            bonus = bonus.with_effect(character, effect, modifiers.tests)
    # One roll serves for all its targets, so it meets the best guarded of them.
    guarded = (_guarded(bonus, other) for other in against if other.id != character.id)
    bonus = min(guarded, key=lambda score: score.value, default=bonus)
    return AbilityTest(character.id, named(ability, focus), rating, bonus)


def named(ability: Ability | None, focus: str | None) -> str:
    """Such as "Strength (Might)"."""
    return (ability or "test").title() + (f" ({titled(focus_id(focus))})" if focus else "")


def forcepower(rules: AGE, character: Character, group: str) -> Score:
    """What others must roll to resist, counter or disrupt her powers of a group."""
    sheet = rules.sheet(character)
    score = Score.of("Base", 10).showing("Force", sheet.abilities.force)
    return score.plus(f"{titled(group)} focus", sheet.focus_bonus(group))


def roll_against_forcepower(
    play: Play[AGE], test: AbilityTest, name: str, user: Character, group: str
) -> Rolled:
    target = forcepower(play.rules, user, group)
    return test.roll(play, name, target.value, target.terms if user.sheet_is_public else ())


def stunt_points(rolled: Rolled) -> int:
    """A success in which any two dice match gives as many points as the stunt die shows."""
    return rolled.faces[-1] if rolled.success and _doubles(rolled.faces) else 0


def _doubles(faces: Sequence[int]) -> bool:
    return len(set(faces)) < len(faces)


def _helps(
    modifiers: Modifiers, ability: Ability | None, against: Sequence[Character], thing: str | None
) -> bool:
    if modifiers.abilities and ability not in modifiers.abilities:
        return False
    if not (modifiers.creatures or modifiers.thing):
        return True
    same_thing = bool(thing and modifiers.thing and _plain(thing) == _plain(modifiers.thing))
    return same_thing or any(other.id in modifiers.creatures for other in against)


def _plain(thing: str) -> str:
    return (slug(thing) or thing).removeprefix("the-").removeprefix("a-")


def _guarded(bonus: Score, other: Character) -> Score:
    for effect, modifiers in modifiers_on(other):
        bonus = bonus.with_effect(other, effect, modifiers.tests_against)
    return bonus
