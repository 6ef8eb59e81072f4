"""`move`: she moves further in a round, or less far. `state/movement.py` applies it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from holotable.domain.api import Problem
from holotable.domain.rulesets.d6.model.mechanics import ChangeMove
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome

_MOST = 1_000  # what a pack may write as a number


class MoveHandler(Handler[ChangeMove]):
    kinds = (ChangeMove,)

    def phrase(self, rule: ChangeMove) -> str:
        return f"Move {rule.change:+}" if isinstance(rule.change, int) else f"Move +({rule.change})"

    def problems(self, rule: ChangeMove, scope: Scope) -> Iterator[Problem]:
        return scope.amount("change", rule.change)

    def bind(self, outcome: Outcome, bearer: str, rule: ChangeMove) -> Iterator[ChangeMove]:
        change = max(-_MOST, min(outcome.figure(rule.change, bearer), _MOST))
        yield replace(rule, change=change, says="")
