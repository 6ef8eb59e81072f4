"""A point on the map, as a command's field."""

from typing import Annotated

from msgspec import Meta, Struct

from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.position import Position
from holotable.domain.validation.fields import Coordinate


class Point(Struct, frozen=True, forbid_unknown_fields=True):
    x: Coordinate
    y: Coordinate

    @property
    def position(self) -> Position:
        return Position.near(self.x, self.y)


# As in `at: Spot = None`. The field's schema has `"format": "spot"`.
Spot = Annotated[Point | None, Meta(extra_json_schema={"format": "spot"})]


def aimed_at(actor: Character, spot: Point | None, target: Character | None) -> Position | None:
    """The point that a command gives by a spot or by a character. It refuses what is not mapped."""
    if spot and target:
        raise Refusal("bad_field", "Aim at a character or at a spot, not both.")
    if (spot or target) and not actor.position:
        raise Refusal("not_placed", f"{actor.name} is not on the map.")
    if target and actor.metres_to(target) is None:
        raise Refusal("not_placed", f"{target.name} is not on the same map as {actor.name}.")
    return target.position if target else spot.position if spot else None
