"""The percentile check."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from holotable.domain.api import (
    Action,
    Character,
    Dice,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    RollOdds,
    Term,
    View,
    choose,
)
from holotable.domain.rulesets.d100.sheet import Bonus, Sheet

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

FORCE_POWER = "force_power"
_SIDES = 100


class Check(Struct, frozen=True):
    """A score to roll at or under, and the terms that it is the sum of."""

    score: int
    terms: tuple[Term, ...]
    tie_succeeds: bool

    @classmethod
    def of(cls, rules: D100, name: str, score: int) -> Check:
        return cls(score, (Term(name, str(score)),), rules.options.tie_succeeds)

    @property
    def highest_success(self) -> int:
        # A score of 100 or more cannot fail, whichever way ties go.
        if self.score >= _SIDES:
            return _SIDES
        return max(0, self.score if self.tie_succeeds else self.score - 1)

    @property
    def chance(self) -> float:
        return self.highest_success / _SIDES

    def modified(self, source: str, value: int) -> Check:
        if not value:
            return self
        terms = *self.terms, Term(source, f"{value:+}")
        return Check(self.score + value, terms, self.tie_succeeds)

    def roll(self, play: Play[D100], character: str, name: str, label: str) -> bool:
        thrown = play.throw(character, name, Dice(1, _SIDES))
        success = thrown.total <= self.highest_success
        rolled = play.rolled(
            thrown, label, target=self.score, success=success, terms=self.terms, under=True
        )
        return bool(rolled.success)

    def odds(self, label: str) -> RollOdds:
        return RollOdds(label, "d100", self.score, self.chance, self.terms)


def force_power_check(rules: D100, character: Character) -> Check:
    sheet = rules.sheet(character)
    check = Check.of(rules, "Force Power", sheet.force_power).modified("Bonus", sheet.bonus)
    for effect in character.effects:
        check = check.modified(effect.name, effect.data.get("bonus", 0))
    return check


def defence_check(rules: D100, sheet: Sheet, defence: str) -> Check:
    return Check.of(rules, rules.content.defences[defence].name, sheet.defences.get(defence, 0))


class Modified(Action, frozen=True, kw_only=True):
    """An action whose check the GM may make easier or harder."""

    modifier: Bonus = 0

    def permit(self, view: View[D100]) -> None:
        super().permit(view)
        if self.modifier and not view.seat.is_gm:
            raise Refusal("not_allowed", "Only the GM can give a `modifier`.")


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
            return force_power_check(rules, character).modified("GM", self.modifier)
        return defence_check(rules, rules.sheet(character), skill).modified("GM", self.modifier)
