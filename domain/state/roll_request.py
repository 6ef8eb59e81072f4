"""A roll that the GM has asked some characters for, and how far they have got."""

from typing import Any

from msgspec import Struct


class Answer(Struct, frozen=True):
    character: str
    entry: int
    total: int
    success: bool | None


class RollRequest(Struct, frozen=True):
    """All of it is public. A hidden difficulty is kept in each character's veiled memory."""

    entry: int
    command: dict[str, Any]  # without its `character`, or a difficulty that is hidden
    label: str
    hidden: bool  # whether the difficulty is
    waiting: tuple[str, ...]
    answers: tuple[Answer, ...] = ()
