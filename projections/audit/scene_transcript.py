"""One scene from its first card to its last, to read or to post."""

from collections.abc import Iterable, Iterator
from typing import Literal

from holotable.projections.audit import bbcode, markdown
from holotable.projections.audit.forum_post import forum_post
from holotable.projections.audit.html import scene_as_html
from holotable.projections.views.history import Card

TranscriptFormat = Literal["html", "markdown", "bbcode"]


def scene_transcript(
    table: str, scene: str, cards: Iterable[Card], format: TranscriptFormat
) -> Iterator[str]:
    told = (card for card in cards if card.lines)
    if format == "html":
        yield from scene_as_html(table, scene, told)
        return
    if format == "bbcode":
        yield f"[b][u]{bbcode.escaped(scene)}[/u][/b]\n"
    else:
        yield f"# {markdown.escaped(scene)}\n"
    yield from (f"\n{forum_post(card, table, format)}\n" for card in told)
