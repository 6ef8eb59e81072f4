"""Where a grenade is aimed, and how far from it each victim is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import atan2, cos, radians, sin
from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Dice, Play, Position, Term, in_metres
from holotable.domain.rulesets.d6.model.options import Range
from holotable.domain.rulesets.d6.model.sheet import Zone

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_SCATTER_DICE: dict[Range, int] = {"point_blank": 1, "short": 1, "medium": 2, "long": 3}


class Area(NamedTuple):
    zones: Sequence[Zone]
    centre: Position | None
    said: Mapping[str, int]  # the zones of those who are not measured. Zone 1 is the centre
    wide: int = 0  # by how many metres it missed

    def victims(self, present: Iterable[Character]) -> dict[str, int]:
        """Each one's zone, from 0. One who was only said to be near may be past the last."""
        # Someone who is only said to be in a zone stands in its first metre.
        edges = [0, *(zone.radius for zone in self.zones)]
        found = {who: self._zone(edges[n - 1] + 1 + self.wide) for who, n in self.said.items()}
        for each in present:
            if self.centre and each.position and each.id not in found:
                zone = self._zone(self.centre.metres_to(each.position))
                found |= {each.id: zone} if zone < len(self.zones) else {}
        return found

    def scattered(self, play: Play[D6], who: str, distance: Range) -> Area:
        """Where a miss lands."""
        dice = _SCATTER_DICE[distance]
        thrown = play.throw(who, "scatter", Dice(dice))
        wide = play.rolled(thrown, "Metres wide", terms=[Term("A miss", f"{dice}D")]).total
        mark, start = self.centre, play.character(who).position
        if not (mark and start):
            return self._replace(wide=wide)
        thrown = play.throw(who, "direction", Dice(1))
        way = play.rolled(thrown, "Direction", terms=[Term("1 is long, 4 is short", "1D")]).total
        angle = atan2(mark.y - start.y, mark.x - start.x) + radians(60 * (way - 1))
        beyond = Position(mark.x + wide * cos(angle), mark.y + wide * sin(angle))
        landed = Position.near(beyond.x, beyond.y)
        text = f"It lands {in_metres(wide)} {mark.direction_to(beyond)} of the mark."
        play.tell(who, text, {"landed": landed})
        return self._replace(centre=landed, wide=wide)

    def _zone(self, metres: float) -> int:
        return sum(each.radius < metres for each in self.zones)
