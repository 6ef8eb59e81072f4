"""`stasis`: no death rolls. First aid gives the same trait, so `health/` reads it."""

from __future__ import annotations

from holotable.domain.rulesets.d6.model.mechanics import (
    Stasis,
)
from holotable.domain.rulesets.d6.powers.handler import Handler


class StasisHandler(Handler[Stasis]):
    kinds = (Stasis,)

    def phrase(self, rule: Stasis) -> str:
        return "no death rolls until hurt again"
