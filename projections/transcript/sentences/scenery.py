"""What is drawn on the map."""

from typing import assert_never

from holotable.domain.events import scenery as events
from holotable.domain.state.position import in_metres
from holotable.domain.state.scenery import Piece


def sentence(event: events.AnySceneryEvent) -> str | None:
    match event:
        case events.SceneryDrawn(_, piece):
            return f"Drawn on the map: {piece_in_words(piece)}."
        case events.SceneryChanged(_, piece):
            return f"Redrawn on the map: {piece_in_words(piece)}."
        case events.SceneryErased(_, piece):
            return f"Erased from the map: {piece_in_words(piece)}."
        case events.SceneryRestated():
            return None
        case _:
            assert_never(event)


def piece_in_words(piece: Piece) -> str:
    """Such as "Crates, a box of 4 m by 2 m"."""
    width, height = in_metres(piece.width), in_metres(piece.height)
    shape = f"a box of {width} by {height}" if piece.shape == "box" else f"a circle {width} across"
    return f"{piece.label}, {shape}" if piece.label else shape
