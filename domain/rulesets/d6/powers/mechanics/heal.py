"""`heal`: wounds, stuns and conditions are taken away."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Character, Problem
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.model.mechanics import (
    Heal,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import Use
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class HealHandler(Handler[Heal]):
    kinds = (Heal,)

    def phrase(self, rule: Heal) -> str:
        return ", ".join(_phrases(rule))

    def problems(self, rule: Heal, scope: Scope) -> Iterator[Problem]:
        return scope.amount("levels", rule.levels)

    def why_idle(self, rules: D6, use: Use, bearer: Character, rule: Heal) -> str | None:
        hurt = wounds.hurt_of(bearer)
        wounded = hurt not in ("healthy", "stunned") and (rule.levels or rule.to)
        ailing = (rule.stuns and hurt != "healthy") or {*rule.conditions} & {*bearer.conditions}
        return None if wounded or ailing else f"{bearer.name} has nothing that it heals"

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
