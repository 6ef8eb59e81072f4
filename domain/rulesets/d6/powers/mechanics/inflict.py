"""`inflict`: an injury of a given severity, with no roll to resist it."""

from __future__ import annotations

from collections.abc import Iterator

from holotable.domain.api import (
    Problem,
)
from holotable.domain.rulesets.d6.health import injury
from holotable.domain.rulesets.d6.model.blows import INJURIES
from holotable.domain.rulesets.d6.model.mechanics import (
    Inflict,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome


class InflictHandler(Handler[Inflict]):
    kinds = (Inflict,)

    def phrase(self, rule: Inflict) -> str:
        whose = "the user is " if rule.on == "user" else ""
        if isinstance(rule.severity, str):
            return f"{whose}injured with severity ({rule.severity})"
        return whose + in_words(INJURIES[rule.severity - 1]).lower()

    def problems(self, rule: Inflict, scope: Scope) -> Iterator[Problem]:
        return scope.amount("severity", rule.severity)

    def attacks(self, rule: Inflict) -> bool:
        return rule.on == "target"

    def happen(self, outcome: Outcome, rule: Inflict) -> None:
        for bearer in outcome.bearers(rule):
            severity = min(outcome.figure(rule.severity, bearer), len(INJURIES))
            if severity > 0:
                injury.injure(outcome.play, bearer, INJURIES[severity - 1], outcome.use.power.name)
