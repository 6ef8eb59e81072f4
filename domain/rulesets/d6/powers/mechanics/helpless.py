"""`helpless`: no actions or reactions. `state/wounds.py` reads it."""

from __future__ import annotations

from holotable.domain.rulesets.d6.model.mechanics import (
    Helpless,
)
from holotable.domain.rulesets.d6.powers.handler import Handler


class HelplessHandler(Handler[Helpless]):
    kinds = (Helpless,)

    def phrase(self, rule: Helpless) -> str:
        return "cannot act"
