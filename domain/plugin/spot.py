"""A point on the map, as a command's field."""

from typing import Annotated

from msgspec import Meta, Struct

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
