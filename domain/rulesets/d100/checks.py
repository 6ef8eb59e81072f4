"""The percentile check."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Breakdown,
    Character,
    Dice,
    GmOnly,
    Name,
    Odds,
    Plan,
    Play,
    Rolled,
    RollOdds,
    View,
    choose,
)
from holotable.domain.rulesets.d100.content import FORCE_POWER
from holotable.domain.rulesets.d100.sheet import Bonus

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

_SIDES = 100


class Check(Breakdown[int], frozen=True):
    """A score to roll at or under."""

    tie_succeeds: bool = True

    @property
    def highest_success(self) -> int:
        # A score of 100 or more cannot fail, whichever way ties go.
        if self.value >= _SIDES:
            return _SIDES
        return max(0, self.value if self.tie_succeeds else self.value - 1)

    @property
    def chance(self) -> float:
        return self.highest_success / _SIDES

    def roll(self, play: Play[D100], character: str, name: str, label: str) -> Rolled:
        thrown = play.throw(character, name, Dice(1, _SIDES))
        success = thrown.total <= self.highest_success
        return play.rolled(
            thrown, label, target=self.value, success=success, terms=self.terms, under=True
        )

    def odds(self, label: str) -> RollOdds:
        return RollOdds(label, "d100", self.value, self.chance, self.terms)


def check_of(rules: D100, name: str, score: int) -> Check:
    return replace(Check.of(name, score), tie_succeeds=rules.options.tie_succeeds)


def force_power_check(rules: D100, character: Character) -> Check:
    sheet = rules.sheet(character)
    check = check_of(rules, "Force Power", sheet.force_power).plus("Bonus", sheet.bonus)
    return _with_effects(check, character, FORCE_POWER)


def defence_check(rules: D100, character: Character, defence: str) -> Check:
    score = rules.sheet(character).defences.get(defence, 0)
    check = check_of(rules, rules.content.defences[defence].name, score)
    return _with_effects(check, character, defence)


def _with_effects(check: Check, character: Character, key: str) -> Check:
    for effect in character.effects:
        if key in effect.data.get("checks", [FORCE_POWER]):
            check = check.plus(effect.name, effect.data.get("bonus", 0))
    return check


class Modified(Action, frozen=True, kw_only=True):
    """An action whose check the GM may make easier or harder."""

    modifier: GmOnly[Bonus] = 0


class Roll(Modified, frozen=True):
    """Check Force Power or a defence, with no power used and nothing spent."""

    skill: Name = FORCE_POWER

    def check(self, view: View[D100]) -> Plan:
        check = self._check(view)

        def resolve(play: Play[D100]) -> None:
            check.roll(play, self.character, "check", check.terms[0].source)

        return resolve

    def odds(self, view: View[D100]) -> Odds:
        check = self._check(view)
        return Odds(check.chance, (check.odds(check.terms[0].source),))

    def _check(self, view: View[D100]) -> Check:
        rules, character = view.rules, view.character(self.character)
        skill = choose("skill", self.skill, [FORCE_POWER, *rules.content.defences])
        if skill == FORCE_POWER:
            return force_power_check(rules, character).plus("GM", self.modifier)
        return defence_check(rules, character, skill).plus("GM", self.modifier)
