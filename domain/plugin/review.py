"""What a game says of a sheet while it is being filled in."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import choose, nearest, quoted, slug
from holotable.domain.validation.problems import Path


class Finding(Struct, frozen=True):
    path: Path
    message: str
    kind: Literal["problem", "query"]  # a problem stops the sheet, and a query does not


class Follower(Struct, frozen=True):
    """What a figure should now be, because it rests on another, unless somebody has typed it."""

    path: Path
    value: str
    note: str  # blank if it is as it was when the form opened


class Allowance(Struct, frozen=True):
    """One line of a new character's budget."""

    name: str
    spent: str
    allowed: str
    balance: int  # what is left, in the game's smallest unit; below zero if overspent
    note: str = ""


class Review:
    """A game reads a sheet once, for commands and for forms alike, and reports to one of these.

    For a command, the first problem refuses. For a form, they are all collected.
    """

    def __init__(self, *, for_form: bool = False, opened_with: object = None) -> None:
        self.for_form = for_form
        self.opened_with = opened_with  # the game's sheet, tidied, before anything was typed
        self.followers: list[Follower] = []
        self.findings: list[Finding] = []
        self.set_aside: dict[str, list[str]] = {}  # by field, the names that no pack has

    @contextmanager
    def field(self, *path: str | int) -> Iterator[None]:
        """A refusal within the block is that field's problem. For a form, reading then goes on."""
        try:
            yield
        except Refusal as refusal:
            if not self.for_form:
                raise
            self.findings.append(Finding(path, refusal.message, "problem"))

    def query(self, path: Path, message: str) -> None:
        self.findings.append(Finding(path, message, "query"))

    def follow(self, path: Path, value: str, note: str = "") -> None:
        self.followers.append(Follower(path, value, note))

    def choices(
        self, field: str, kind: str, names: Iterable[str], known: Iterable[str]
    ) -> tuple[str, ...]:
        """The distinct choices that a list of names stands for."""
        known, found = tuple(known), []
        for place, name in enumerate(names):
            with self.field(field, place):
                found.append(choose(kind, name, known))
        return tuple(dict.fromkeys(found))

    def powers(
        self, field: str, names: Iterable[str], named: Callable[[str], str], known: Iterable[str]
    ) -> tuple[str, ...]:
        """The ids of some powers. A form keeps an unknown one as a note; a command refuses it."""
        labels, found = {slug(each): each for each in known}, []
        for place, name in enumerate(names):
            try:
                found.append(named(name))
            except Refusal:
                if not self.for_form:
                    raise
                self.set_aside.setdefault(field, []).append(name)
                meant = nearest(slug(name), labels)
                hint = f" Did you mean {labels[meant]}?" if meant else ""
                message = f"No pack has {quoted(name)}, so it will be kept as a note.{hint}"
                self.query((field, place), message)
        return tuple(dict.fromkeys(found))
