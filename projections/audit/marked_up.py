"""A post's paragraphs, emphasis and quotes, written again in a forum's own markup."""

from collections.abc import Callable, Iterator

from holotable.domain.events.story import Narrated
from holotable.projections.transcript.prose import Paragraph, Prose, Span
from holotable.projections.views.history import Card

Escape = Callable[[str], str]


def around_the_post(card: Card) -> tuple[list[str], list[str]]:
    """The lines before a card's prose, ending with who speaks, and the lines after it."""
    place, post = next((n, e) for n, e in enumerate(card.events) if isinstance(e, Narrated))
    at = card.line_events.index([place])
    speaker = card.lines[at].removesuffix(post.text.replace("\n", "\n  "))
    return [*card.lines[:at], speaker], card.lines[at + 1 :]


def in_bbcode(prose: Prose, escaped: Escape) -> Iterator[str]:
    for paragraph in prose:
        text = _marked(paragraph, escaped, ("[i]", "[/i]"), ("[b]", "[/b]"))
        yield from ("[quote]" * paragraph.quoted + text + "[/quote]" * paragraph.quoted, "")


def in_markdown(prose: Prose, escaped: Escape) -> Iterator[str]:
    for paragraph in prose:
        text = _marked(paragraph, escaped, ("*", "*"), ("**", "**"))
        yield from ("> " * paragraph.quoted + line for line in text.split("\n"))
        yield ""


def _marked(
    paragraph: Paragraph, escaped: Escape, emphasis: tuple[str, str], strong: tuple[str, str]
) -> str:
    def written(span: Span, text: str) -> str:
        if not (words := escaped(text)):
            return " " if text else ""
        for opening, closing in [emphasis] * span.emphasis + [strong] * span.strong:
            words = opening + words + closing
        # Spaces stay outside the marks, where Markdown needs them.
        return " " * text[0].isspace() + words + " " * text[-1].isspace()

    return "".join(
        "\n".join(written(span, line) for line in span.text.split("\n")) for span in paragraph.spans
    )
