"""What a game supplies so that its characters can come from Foundry, and stay in step with it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from holotable.domain.foundry.actor import Actor
from holotable.domain.validation.names import quoted, slug
from holotable.domain.validation.spelling import respelling


class Gauge(Struct, frozen=True, omit_defaults=True):
    """A number on an actor that changes in play: a pool's value, or a place on a ladder."""

    path: str  # within the actor's system data
    pool: str | None = None
    ladder: tuple[str, ...] = ()  # the conditions numbered 1, 2 and so on; 0 is none of them
    passing: tuple[str, ...] = ()  # the lowest few, which stack. Any other replaces its fellows


class Reading(NamedTuple):
    """`sheet` has only the fields that an actor can give, so importing again keeps the others."""

    sheet: dict[str, Any]
    gauges: dict[Gauge, int]


class Converter(NamedTuple):
    systems: tuple[str, ...]  # the ids of Foundry's game systems, the usual one first
    types: tuple[str, ...]  # of the actors that are characters
    recognises: Callable[[Actor], bool]  # by its shape, for a file that names no system
    read: Callable[[Any, Actor], Reading]  # given the table's rules
    gauges: tuple[Gauge, ...] = ()
    npc_types: tuple[str, ...] = ()
    starting_fields: tuple[str, ...] = ()  # of the sheet, which only the first import sets
    note_fields: tuple[str, ...] = ()  # of the sheet, to which importing again only adds lines


def match_name(actor: Actor, name: str, known: Iterable[tuple[str, str]]) -> str | None:
    """The id that a name stands for, among pairs of a spelling and an id. A guess is reported."""
    spellings = {slug(spelling): key for spelling, key in known}
    wanted = slug(name)
    if wanted in spellings:
        return spellings[wanted]
    if nearest := respelling(wanted, spellings):
        actor.warn(f"{quoted(name)} was taken to be {spellings[nearest]}.")
        return spellings[nearest]
    return None


def unused(name: str, taken: Iterable[str], joint: str = " ") -> str:
    """The name, numbered if need be, as for the second of two blasters."""
    used = set(taken)
    candidates = (name, *(f"{name[:190]}{joint}{n}" for n in range(2, len(used) + 2)))
    return next(each for each in candidates if each not in used)
