"""The little markup that a post may have: paragraphs, emphasis and quotes, as Markdown writes them.

It is read here, once, into data. All else that a post holds is text, HTML included.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from holotable.domain.events import AnyEvent
from holotable.domain.events.story import Narrated, Whispered

_DEEPEST_QUOTE = 8
_MARKDOWN = MarkdownIt("zero").enable(["blockquote", "emphasis", "escape", "newline"])
# Markdown would draw an unmarked line into the quote above it.
_END_OF_QUOTE = re.compile(r"^( {0,3}>.*\n)(?! {0,3}>)", re.MULTILINE)
# Markdown would read 2*3*4 as 234, with the 3 in italics.
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_MARKUP = re.compile(r"[*_>]|\n\s*\n")


class Span(Struct, frozen=True, omit_defaults=True):
    text: str  # it may hold line breaks
    emphasis: bool = False
    strong: bool = False


class Paragraph(Struct, frozen=True, omit_defaults=True):
    spans: tuple[Span, ...]
    quoted: int = 0  # how many quotes it lies within


Prose = tuple[Paragraph, ...]


def prose_in(events: Iterable[AnyEvent]) -> Prose:
    """An entry's post or whisper. It is empty if there is none, or it is one plain run."""
    text = next((each.text for each in events if isinstance(each, Narrated | Whispered)), "")
    return paragraphs(text) if _MARKUP.search(text) else ()


def paragraphs(text: str) -> Prose:
    found, depth = [], 0
    for token in _MARKDOWN.parse(_TIMES.sub(r"\\*", _END_OF_QUOTE.sub(r"\1\n", text))):
        if token.tag == "blockquote":
            depth += token.nesting
        elif token.children:
            found.append(Paragraph(tuple(_spans(token.children)), depth))
        if depth > _DEEPEST_QUOTE:  # further in, the parser would drop the words
            return (Paragraph((Span(text),)),)
    return tuple(found) or (Paragraph((Span(text),)),)


def _spans(tokens: Iterable[Token]) -> Iterator[Span]:
    within = Counter[str]()
    for token in tokens:
        within[token.tag] += token.nesting
        if text := "\n" if token.tag == "br" else token.content:
            yield Span(text, within["em"] > 0, within["strong"] > 0)
