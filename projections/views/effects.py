"""The `effects` projection: what is running on a character, folded from her own stream.

As with `pools`, each event's `evolve` is the fold, here and in the state that is pushed.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from holotable.domain.log.character_streams import StreamRecord, rebuild
from holotable.domain.state.character import AtTime, AtTurn, Character, Effect
from holotable.projections.transcript.phrases import count, duration


class EffectState(Struct, frozen=True):
    id: str
    name: str
    power: str | None
    note: str
    lasts: str  # such as "3 rounds left"
    holds: dict[str, int]
    droppable: bool
    data: dict[str, Any]


def effects(stream: Iterable[StreamRecord]) -> tuple[EffectState, ...]:
    """Her effects as amended, with the time that her own clock leaves to each."""
    return effects_of(rebuild(stream))


def effects_of(folded: Character | None) -> tuple[EffectState, ...]:
    return tuple(_effect(folded, each) for each in folded.effects) if folded else ()


def _effect(bearer: Character, effect: Effect) -> EffectState:
    return EffectState(
        id=effect.id,
        name=effect.name,
        power=effect.power,
        note=effect.note,
        lasts=_lasts(bearer, effect),
        holds=effect.holds,
        droppable=effect.droppable,
        data=effect.data,
    )


def _lasts(bearer: Character, effect: Effect) -> str:
    match effect.until:
        case AtTime(clock, None):
            return f"{duration(clock - bearer.clock)} left"
        case AtTime(clock, int(round_seconds)):
            return f"{count(-((bearer.clock - clock) // round_seconds), 'round')} left"
        case AtTurn(character, edge, name):
            whose = "the" if character == bearer.id else f"{name or 'another character'}'s"
            return f"until the {edge} of {whose} next turn"
        case None if effect.droppable:
            return "until dropped"
        case None:
            return "while it is sustained" if effect.parent else "until ended"
    return "until the combat ends"
