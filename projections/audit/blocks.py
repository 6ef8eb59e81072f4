"""What a document is made of. Every string in it is plain text, which a renderer must escape."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from holotable.projections.audit.accounts import Account
from holotable.projections.audit.fairness import Tally
from holotable.projections.terminal import inert


class Heading(Struct, frozen=True):
    text: str


class Paragraph(Struct, frozen=True):
    text: str


class Row(Struct, frozen=True):
    cells: tuple[str, ...]
    struck: bool = False


class Grid(Struct, frozen=True):
    columns: tuple[str, ...]
    rows: list[Row]
    numeric: tuple[int, ...] = ()  # the columns that hold numbers


class Remark(Struct, frozen=True):
    text: str
    label: str = ""
    struck: bool = False  # no longer true. The label says so too, for formats with no such style
    current: bool = False  # a line of the entry as it now reads


class Post(Struct, frozen=True):
    """One entry, with what there is to say of it."""

    seq: int
    seat: str
    when: str
    remarks: list[Remark]
    marks: tuple[str, ...] = ()
    tone: Literal["plain", "changed", "gone"] = "plain"

    @property
    def byline(self) -> str:
        return " · ".join([self.seat, self.when, *(mark.upper() for mark in self.marks)])


class Thread(Struct, frozen=True):
    posts: Iterable[Post]
    home: bool = False  # whether this is where a link to one of these entries leads


class PoolCharts(Struct, frozen=True):
    """Only pictures of what a grid also says, so a format may leave them out."""

    accounts: list[Account]
    span: range


class DiceCharts(Struct, frozen=True):
    tallies: list[Tally]


Block = Heading | Paragraph | Grid | Thread | PoolCharts | DiceCharts


class Section(Struct, frozen=True):
    title: str
    blocks: Iterable[Block]


class Document(Struct, frozen=True):
    title: str
    subtitle: str
    figures: list[tuple[int, str]]
    sections: list[Section]

    @property
    def summary(self) -> str:
        return ", ".join(f"{number:,} {what}" for number, what in self.figures)


def lines_of(text: str) -> list[str]:
    """Users' text as lines that hold no control character."""
    return [line.strip() for line in inert(text).split("\n") if line.strip()] or [""]


def one_line(text: str) -> str:
    return " ↵ ".join(lines_of(text))
