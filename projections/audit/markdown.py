"""The report as Markdown, with GitHub's tables and strikethrough."""

import re
from collections.abc import Iterator

from holotable.projections.audit.blocks import (
    Block,
    Grid,
    Heading,
    Paragraph,
    Post,
    Thread,
    one_line,
)
from holotable.projections.audit.document import document
from holotable.projections.audit.report import Report

# These get a backslash, which CommonMark and Discord both honour. Discord shows an entity as typed.
_MARKUP = re.compile(
    r"[<>\\`*_\[\]{}|~#$^@]"
    r"|&(?=#?\w+;)"  # an entity
    r"|:(?=[^\s\d]|\d+:)|(?<=www)\."  # a bare link, or an emoji's name
    r"|^[-+=]|(?<=\d)[.)](?=\s|$)",  # a list or a rule, should the text start a line
    re.IGNORECASE,
)


def as_markdown(report: Report) -> Iterator[str]:
    whole = document(report)
    yield f"# {escaped(whole.title)}\n\n{escaped(whole.subtitle)}\n\n{whole.summary}\n"
    for section in whole.sections:
        yield f"\n## {section.title}\n"
        yield from (f"{line}\n" for block in section.blocks for line in _block(block))


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _struck(text: str, struck: bool) -> str:
    safe = escaped(text)
    return f"~~{safe}~~" if struck and safe else safe


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield from ("", f"### {escaped(text)}")
        case Paragraph(text):
            yield from ("", escaped(text))
        case Grid():
            yield ""
            yield from (f"| {' | '.join(cells)} |" for cells in _grid(block))
        case Thread(posts):
            yield ""
            yield from (line for post in posts for line in _post(post))


def _grid(grid: Grid) -> Iterator[list[str]]:
    yield [escaped(column) for column in grid.columns]
    yield ["--:" if n in grid.numeric else "---" for n in range(len(grid.columns))]
    for row in grid.rows:
        yield [_struck(cell, row.struck) for cell in row.cells]


def _post(post: Post) -> Iterator[str]:
    yield f"- **Entry {post.seq}** · {escaped(post.byline)}"
    for remark in post.remarks:
        label = f"*{remark.label}:* " if remark.label else ""
        yield f"  - {label}{_struck(remark.text, remark.struck)}"
