"""`pass_out`: she falls unconscious."""

from __future__ import annotations

from holotable.domain.rulesets.d6.health import consciousness
from holotable.domain.rulesets.d6.model.mechanics import (
    PassOut,
)
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.outcome import Outcome


class PassOutHandler(Handler[PassOut]):
    kinds = (PassOut,)

    def phrase(self, rule: PassOut) -> str:
        return "falls unconscious"

    def happen(self, outcome: Outcome, rule: PassOut) -> None:
        for bearer in outcome.bearers(rule):
            consciousness.pass_out(outcome.play, bearer, outcome.use.power.name)
