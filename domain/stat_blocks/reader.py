"""What a game supplies so that its characters can be pasted as text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from holotable.domain.stat_blocks.markup import Line


class StatBlock(NamedTuple):
    name: str
    sheet: dict[str, Any]  # as it would be typed
    warnings: Sequence[str] = ()  # everything that was guessed or left out


class StatBlockReader(NamedTuple):
    # Given the table's rules and the text. It refuses a text that holds no character.
    read: Callable[[Any, Sequence[Line]], Iterable[StatBlock]]
    # Given the rules and an accepted sheet: the rows of its preview, each a heading and its text.
    summary: Callable[[Any, Any], Iterable[tuple[str, str]]]
    example: str  # a short block that it can read, shown where one is to be pasted
