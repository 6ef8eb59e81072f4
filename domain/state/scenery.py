"""Shapes on a scene's map. They have no rules."""

from typing import Literal

from msgspec import Struct

from holotable.domain.state.position import Position

Shape = Literal["box", "circle"]


class Piece(Struct, frozen=True):
    id: int  # the entry that drew it
    shape: Shape
    centre: Position
    width: float  # in metres, from west to east
    height: float  # from north to south. A circle's is its width
    label: str = ""
