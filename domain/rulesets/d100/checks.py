"""The percentile check."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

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
from holotable.domain.rulesets.d100.sheet import Bonus

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

FORCE_POWER = "force_power"
_SIDES = 100


class Check(NamedTuple):
    """A score to roll at or under, as the sum of named parts."""

    parts: tuple[tuple[str, int], ...]
    tie_succeeds: bool

    @property
    def score(self) -> int:
        return sum(value for _, value in self.parts)

    @property
    def terms(self) -> tuple[Term, ...]:
        (name, base), *rest = self.parts
        return Term(name, str(base)), *(Term(source, f"{value:+}") for source, value in rest)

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
        return self._replace(parts=(*self.parts, (source, value))) if value else self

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
    check = Check((("Force Power", sheet.force_power),), rules.options.tie_succeeds)
    check = check.modified("Bonus", sheet.bonus)
    for effect in character.effects:
        check = check.modified(effect.name, effect.data.get("bonus", 0))
    return check


def defence_check(rules: D100, character: Character, defence: str) -> Check:
    score = rules.sheet(character).defences.get(defence, 0)
    return Check(((rules.content.defences[defence].name, score),), rules.options.tie_succeeds)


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
        return defence_check(rules, character, skill).modified("GM", self.modifier)
