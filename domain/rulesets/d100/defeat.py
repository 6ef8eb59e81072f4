"""Being out of a fight. The game has no wounds, so this rests on the GM or on optional health."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Character, Play, Refusal, release_target
from holotable.domain.rulesets.d100.channeling import channels
from holotable.domain.rulesets.d100.sheet import HEALTH

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

DEFEATED = "defeated"
UNCONSCIOUS = "unconscious"
DEAD = "dead"
CONDITIONS = {
    DEFEATED: "Like unconscious. Running out of health gives it, and regaining any lifts it.",
    UNCONSCIOUS: "No turns, powers, channels or defences.",
    DEAD: "Like unconscious, and a channel with no other target ends.",
}

_OUT_OF_HEALTH = "out_of_health"


def state_of(character: Character) -> str | None:
    """The condition that puts her out, if any does."""
    return next((each for each in reversed(CONDITIONS) if each in character.shown_conditions), None)


def require_conscious(character: Character) -> None:
    if state := state_of(character):
        raise Refusal("cannot_act", f"{character.name} is {state}.")


def judge(play: Play[D100], who: str) -> None:
    """Only crossing zero changes the condition, so the GM's own ruling stands in between."""
    character = play.character(who)
    down = HEALTH in character.pools and character.pools[HEALTH].value == 0
    if down != bool(character.recall(_OUT_OF_HEALTH, bool)):
        play.remember(who, _OUT_OF_HEALTH, down or None, secret=False)
        play.set_condition(who, DEFEATED, down, "No health left" if down else "Health regained")
    if state := state_of(play.character(who)):
        for channel in channels(play.character(who)):
            play.end_effect(who, channel, f"{character.name} is {state}")
    if state == DEAD:
        release_target(play, who)
