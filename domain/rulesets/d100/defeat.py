"""Being out of a fight. The game has no wounds, so this rests on the GM or on optional health."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Play
from holotable.domain.rulesets.d100.sheet import HEALTH

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

DEFEATED = "defeated"
CONDITIONS = {
    DEFEATED: "Takes no turns. Running out of health gives it, and regaining any lifts it.",
    "dead": "Takes no turns.",
}

_OUT_OF_HEALTH = "out_of_health"


def judge(play: Play[D100], who: str) -> None:
    """Only crossing zero changes the condition, so the GM's own ruling stands in between."""
    character = play.character(who)
    down = HEALTH in character.pools and character.pools[HEALTH].value == 0
    if down != bool(character.recall(_OUT_OF_HEALTH, bool)):
        play.remember(who, _OUT_OF_HEALTH, down or None, secret=False)
        play.set_condition(who, DEFEATED, down, "No health left" if down else "Health regained")
