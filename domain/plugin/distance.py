"""The distance between two characters, as rolls show it and as packs read it."""

from collections.abc import Iterable
from math import ceil

from holotable.domain.events.story import Term
from holotable.domain.state.character import Character
from holotable.domain.state.position import Position, in_metres

DISTANCE_NAMES = ("distance", "on_map")


def farthest(origin: Character, others: Iterable[Character]) -> Character | None:
    """Of those others who are on the same map."""
    placed = (e for e in others if e.id != origin.id and origin.metres_to(e) is not None)
    return max(placed, key=lambda each: origin.metres_to(each) or 0, default=None)


def metres_to_farthest(origin: Character, others: Iterable[Character]) -> float | None:
    other = farthest(origin, others)
    return origin.metres_to(other) if other else None


def within(characters: Iterable[Character], centre: Position, metres: float) -> list[Character]:
    """Those who stand in a circle, or on its edge. Give the characters of one scene."""
    return [e for e in characters if e.position and centre.metres_to(e.position) <= metres]


def distance_terms(metres: float | None, meaning: str = "") -> tuple[Term, ...]:
    """What to add to a roll's terms: nothing, if there is no distance."""
    if metres is None:
        return ()
    return (Term("Distance", ", ".join(filter(None, (in_metres(metres), meaning)))),)


def distance_facts(one: Character | None, other: Character | None) -> dict[str, int]:
    """The values of `DISTANCE_NAMES` in a formula, with metres rounded up.

    A pack may put a formula's value into anyone's words, so no hidden character is measured.
    """
    metres = one.metres_to(other) if one and other and not (one.hidden or other.hidden) else None
    return {"distance": ceil(metres or 0), "on_map": int(metres is not None)}
