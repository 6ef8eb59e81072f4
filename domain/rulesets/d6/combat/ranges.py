"""What a distance on the map comes to: a range, or being within reach."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import (
    Character,
    Refusal,
    Ring,
    Term,
    View,
    distance_terms,
    in_metres,
)
from holotable.domain.rulesets.d6.model.options import RANGES, Range, in_words
from holotable.domain.rulesets.d6.rolls.weapons import UNARMED, Wielded

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

ARMS_REACH = Ring("Reach", 2.5)  # it takes in the corners of a grid of 1.5 m squares
POWER_RANGES = (10, 30, inf)  # an aimed power has a blaster pistol's, and no far limit
_POINT_BLANK = 3  # it is anything nearer than this


class Shot(NamedTuple):
    range: Range
    terms: tuple[Term, ...] = ()  # for the roll to hit
    falls_short: bool = False


def shot_over(
    metres: float | None, ranges: Sequence[float], stated: Range | None, by_gm: bool
) -> Shot:
    """The GM's range comes first, then the map's, then a player's."""
    if metres is None or not ranges or (stated and by_gm):
        band = stated or "short"
        return Shot(band, distance_terms(metres, f"taken as {_named(band)}"))
    beyond = sum(metres > end for end in ranges)
    band = "point_blank" if metres < _POINT_BLANK and not beyond else [*RANGES][min(beyond + 1, 3)]
    words = "beyond long range" if beyond == len(ranges) else _named(band)
    if stated not in (None, band):
        words += f", not {in_words(stated).lower()}"
    return Shot(band, distance_terms(metres, words), beyond == len(ranges))


def rings_of(ranges: Sequence[float]) -> tuple[Ring, ...]:
    if not ranges:
        return ()
    ends = zip(RANGES, (min(_POINT_BLANK, ranges[0]), *ranges), strict=True)
    return tuple(Ring(in_words(band), end) for band, end in ends if end < inf)


def reach_of(rules: D6, character: Character, wielded: Wielded) -> Ring:
    """How far she can strike a blow with it."""
    longer = () if wielded.key == UNARMED else (h.weapon_reach(character) for h in rules.hooks)
    return Ring(ARMS_REACH.label, max([ARMS_REACH.metres, *longer]))


def require_reach(actor: Character, other: Character, what: str, reach: Ring = ARMS_REACH) -> None:
    metres = actor.metres_to(other)
    if metres is not None and metres > reach.metres:
        raise Refusal(
            "out_of_reach",
            f"{other.name} is {in_metres(metres)} from {actor.name}, "
            f"and {what} reaches {in_metres(reach.metres)}. Move closer first.",
        )


def goes_by_the_map(view: View[D6], character: Character) -> bool:
    """Whether the map gives every range that this seat could. The GM may always give one."""
    if view.seat.is_gm or not character.position:
        return False
    return all(each.position for each in view.cast(character.scene))


def _named(band: Range) -> str:
    return f"{in_words(band).lower()} range"
