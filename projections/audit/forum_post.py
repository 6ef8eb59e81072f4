"""One card as a forum post."""

from typing import Literal

from holotable.projections.audit import bbcode, markdown
from holotable.projections.views.history import Card

Markup = Literal["bbcode", "markdown"]

_HEAD_DIGITS = 16


def forum_post(card: Card, table: str, markup: Markup) -> str:
    """It ends with the start of the entry's hash, by which a reader can find it in an export."""
    escaped = bbcode.escaped if markup == "bbcode" else markdown.escaped

    def told(lines: list[str]) -> list[str]:
        return [safe for line in lines for part in line.split("\n") if (safe := escaped(part))]

    title = escaped(f"{table}, entry {card.seq} ({card.seat})")
    struck = told(card.as_played.lines) if card.as_played and card.status != "stands" else []
    story = told(card.lines) or ["Something happens out of sight."]
    proof = f"{card.at} · {card.head[:_HEAD_DIGITS]}"
    if markup == "bbcode":
        lines = [f"[b]{title}[/b]", *(f"[s]{s}[/s]" for s in struck), *story, f"[i]{proof}[/i]"]
        return "[quote]" + "\n".join(lines) + "[/quote]"
    lines = [f"**{title}**", *(f"~~{s}~~" for s in struck), *story, f"*{proof}*"]
    return "  \n".join(f"> {line}" for line in lines)
