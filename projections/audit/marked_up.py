"""A post's paragraphs, emphasis and quotes, written again in a forum's own markup."""

from collections.abc import Callable, Iterator

from holotable.domain.events.story import Narrated, Whispered
from holotable.projections.transcript.prose import Paragraph, Prose, Span
from holotable.projections.views.history import Card

Escape = Callable[[str], str]


def around_the_post(card: Card) -> tuple[list[str], list[str]]:
    """The lines before a card's prose, ending with who speaks, and the lines after it."""
    # A reader may have two copies of a whisper, and only one of them has a line.
    at = next(
        card.line_events.index([place])
        for place, event in enumerate(card.events)
        if isinstance(event, Narrated | Whispered) and [place] in card.line_events
    )
    return [*card.lines[:at], f"{card.speaker}:"], card.lines[at + 1 :]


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
