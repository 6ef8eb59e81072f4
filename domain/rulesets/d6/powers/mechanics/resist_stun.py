"""`resist_stun`: stuns are ignored. A knock-out becomes a stun, and ends the effect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import (
    Play,
)
from holotable.domain.rulesets.d6.model.blows import ChartResult
from holotable.domain.rulesets.d6.model.mechanics import (
    ResistStun,
)
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.state.effects import (
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class ResistStunHandler(Handler[ResistStun]):
    kinds = (ResistStun,)
    guards = True

    def phrase(self, rule: ResistStun) -> str:
        return "ignores stuns, and turns one knock-out into a stun"

    def before_injury(self, play: Play[D6], who: str, result: ChartResult) -> ChartResult | None:
        victim = play.character(who)
        resisting = trait(victim, ResistStun)
        if resisting and result == "stunned":
            play.tell(who, f"{victim.name} shrugs off the stun.", {"injury": None})
            return None
        if resisting and result == "knocked_out":
            play.end_effect(who, resisting[0], "It turned a knock-out into a stun")
            return "stunned"
        return result
