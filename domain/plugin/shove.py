"""Pushing and pulling on the map, for any game."""

from typing import Any

from holotable.domain.plugin.resolution import Play

_BESIDE = 1.5  # a pull stops this many metres short of whoever pulls


def shove(play: Play[Any], by: str, who: str, metres: float, *, toward: bool = False) -> None:
    """Move someone straight away from another, or toward her, if both are on the map.

    The line of the move would point to a hidden character, so then the GM is left to make it.
    """
    mover, moved = play.character(by), play.character(who)
    gap = mover.metres_to(moved)
    if gap is None or by == who or not (mover.position and moved.position):
        return
    if mover.hidden and not moved.hidden:
        text = f"{moved.name} stays put on the map, or the move would point to {mover.name}."
        play.tell(by, text, {"left_to_gm": "move"}, to="gm")
    elif (way := min(metres, gap - _BESIDE) if toward else metres) > 0:
        play.place(who, moved.position.towards(mover.position, way if toward else -way))
