"""A point within a scene, in metres. On the map x runs east and y runs south."""

from math import atan2, degrees, hypot

from msgspec import Struct

from holotable.domain.validation import limits

_COMPASS = (
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
    "north",
    "north-east",
)


class Position(Struct, frozen=True):
    x: float
    y: float

    @classmethod
    def near(cls, x: float, y: float) -> "Position":
        """The nearest point that is on the map, to the centimetre."""
        return cls(_bounded(x), _bounded(y))

    def metres_to(self, other: "Position") -> float:
        """In a straight line. The rules go by the tenth of a metre, as people are shown it."""
        return round(hypot(other.x - self.x, other.y - self.y), 1)

    def direction_to(self, other: "Position") -> str | None:
        """One of eight points of the compass, unless the two are in one place."""
        if not self.metres_to(other):
            return None
        return _COMPASS[round(degrees(atan2(other.y - self.y, other.x - self.x)) / 45) % 8]

    def towards(self, other: "Position", metres: float) -> "Position":
        """So far along the line to another point. Less than 0 is away, or east if they are one."""
        length = hypot(other.x - self.x, other.y - self.y)
        east, south = (
            ((other.x - self.x) / length, (other.y - self.y) / length) if length else (-1, 0)
        )
        return Position.near(self.x + east * metres, self.y + south * metres)


def in_metres(distance: float) -> str:
    """Such as "12.5 m" and "1,200 m"."""
    return f"{distance:,.1f}".removesuffix(".0") + " m"


def _bounded(coordinate: float) -> float:
    # Adding 0.0 makes a float of an int, and 0 of -0, so that one point is stored in one way.
    return round(max(-limits.METRES, min(coordinate, limits.METRES)), 2) + 0.0
