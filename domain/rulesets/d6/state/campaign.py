"""Counting episodes and adventures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from holotable.domain.api import Game, Play, TableRemembered

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Part = Literal["episode", "adventure"]


def number_of(game: Game, part: Part) -> int:
    """The present episode or adventure, counted from the start of the campaign."""
    return int(game.memory.get(part, 1))


def turn_over(play: Play[D6], part: Part) -> None:
    ended = number_of(play.game, part)
    play.emit(TableRemembered(part, ended + 1))
    play.tell(None, f"{part.capitalize()} {ended} ends.", {part: ended})
