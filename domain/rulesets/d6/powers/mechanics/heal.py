"""`heal`: wounds, stuns and conditions are taken away."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from holotable.domain.api import Problem
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.model.mechanics import (
    Heal,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome


class HealHandler(Handler[Heal]):
    kinds = (Heal,)

    def phrase(self, rule: Heal) -> str:
        return ", ".join(_phrases(rule))

    def problems(self, rule: Heal, scope: Scope) -> Iterator[Problem]:
        return scope.amount("levels", rule.levels)

    def happen(self, outcome: Outcome, rule: Heal) -> None:
        for bearer in outcome.bearers(rule):
            healing = replace(rule, levels=max(0, outcome.figure(rule.levels, bearer)))
            natural_healing.heal(outcome.play, bearer, healing, outcome.use.power.name)


def _phrases(rule: Heal) -> Iterator[str]:
    if rule.to:
        yield f"the injury becomes {in_words(rule.to).lower()}"
    if rule.levels:
        yield f"wound levels healed: {rule.levels}"
    if rule.stuns:
        yield "clears stuns"
    yield from (f"no longer {in_words(each).lower()}" for each in rule.conditions)
