"""The report as plain text, safe to print on a terminal."""

from collections.abc import Iterator
from textwrap import wrap
from unicodedata import combining, east_asian_width

from holotable.projections.audit.blocks import (
    Block,
    Document,
    Grid,
    Heading,
    Paragraph,
    Post,
    Thread,
    lines_of,
    one_line,
)
from holotable.projections.audit.document import document
from holotable.projections.audit.report import Report

_WIDTH = 100


def as_text(report: Report) -> Iterator[str]:
    return (f"{line}\n" for line in _lines(document(report)))


def aligned(grid: Grid) -> Iterator[str]:
    """A grid in columns, for a fixed-width font."""
    rows = [grid.columns, *(tuple(map(one_line, row.cells)) for row in grid.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            gaps[n] + cell if n in grid.numeric else cell + gaps[n] for n, cell in enumerate(row)
        )
        yield "  ".join(cells).rstrip()


def _lines(whole: Document) -> Iterator[str]:
    yield from (*_underlined(whole.title, "="), one_line(whole.subtitle), whole.summary)
    for section in whole.sections:
        yield from ("", "", *_underlined(section.title, "-"))
        for block in section.blocks:
            yield from _block(block)


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield from ("", f"* {one_line(text)}")
        case Paragraph(text):
            yield from ("", *wrap(one_line(text), _WIDTH))
        case Grid():
            yield ""
            yield from (f"  {line}" for line in aligned(block))
        case Thread(posts):
            yield ""
            yield from (line for post in posts for line in _post(post))


def _post(post: Post) -> Iterator[str]:
    """Only an entry's own first line starts at the margin, so no text can pose as one."""
    yield f"#{post.seq}  {one_line(post.byline)}"
    for remark in post.remarks:
        label = f"[{remark.label}] " if remark.label else ""
        yield from (f"    {label}{line}" for line in lines_of(remark.text))


def _underlined(text: str, rule: str) -> list[str]:
    line = one_line(text)
    return [line, rule * min(_width(line), _WIDTH)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
