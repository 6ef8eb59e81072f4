"""Channels: points are held while one lasts, and its casting cost falls due when it ends."""

from typing import Any

from holotable.domain.api import Character, Effect, Play
from holotable.domain.rulesets.d100.content import Power
from holotable.domain.rulesets.d100.sheet import FORCE_POINTS


def channels(character: Character) -> list[Effect]:
    return [effect for effect in character.effects if FORCE_POINTS in effect.holds]


def shortfall(character: Character) -> int:
    """Points that cannot be spent, because channels will cost more than they give back."""
    owed = (each.data["casting"] - each.holds[FORCE_POINTS] for each in channels(character))
    return sum(max(0, each) for each in owed)


def begin(play: Play[Any], character: str, power_id: str, power: Power, casting: int) -> Effect:
    return play.begin_effect(
        character,
        power.name,
        why=f"Channeling {power.name}",
        power=power_id,
        note=f"Holds {power.channeling}; costs {casting} when it ends",
        holds={FORCE_POINTS: power.channeling},
        droppable=True,
        data={"casting": casting},
    )


def settle(play: Play[Any], character: str, ended: Effect) -> None:
    if FORCE_POINTS in ended.holds:
        play.spend(character, FORCE_POINTS, ended.data["casting"], f"Casting cost of {ended.name}")
