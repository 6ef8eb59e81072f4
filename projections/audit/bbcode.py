"""The report as BBCode, in the few tags that every forum has."""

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
from holotable.projections.audit.text import aligned

# Forums share no way to escape a bracket, and some allow HTML, so these give way to lookalikes.
_LOOKALIKES = str.maketrans("[]<>", "\u27e6\u27e7\u2039\u203a")


def as_bbcode(report: Report) -> Iterator[str]:
    whole = document(report)
    yield f"[b][u]{escaped(whole.title)}[/u][/b]\n{escaped(whole.subtitle)}\n{whole.summary}\n"
    for section in whole.sections:
        yield f"\n[b][u]{section.title}[/u][/b]\n"
        yield from (f"{line}\n" for block in section.blocks for line in _block(block))


def escaped(text: str) -> str:
    return one_line(text).translate(_LOOKALIKES)


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield from ("", f"[b]{escaped(text)}[/b]")
        case Paragraph(text):
            yield from ("", escaped(text))
        case Grid():
            yield from (
                "",
                "[code]",
                *(s.translate(_LOOKALIKES) for s in aligned(block)),
                "[/code]",
            )
        case Thread(posts):
            yield ""
            yield from (line for post in posts for line in _post(post))


def _post(post: Post) -> Iterator[str]:
    yield f"[b]Entry {post.seq}[/b] · {escaped(post.byline)}"
    yield "[list]"
    for remark in post.remarks:
        label = f"[i]{remark.label}:[/i] " if remark.label else ""
        yield f"[*]{label}{escaped(remark.text)}"
    yield "[/list]"
