"""One card as a post for a forum or a chat."""

from collections.abc import Callable
from typing import Literal

from holotable.projections.audit import bbcode, markdown
from holotable.projections.views.history import Card

Markup = Literal["bbcode", "markdown", "discord"]

_HEAD_DIGITS = 16
_DISCORD_LENGTH = 2_000  # of a message, in UTF-16 code units


def forum_post(card: Card, table: str, markup: Markup, link: str | None = None) -> str:
    """It ends with the start of the entry's hash, by which a reader can find it in an export."""
    escaped = _ESCAPES[markup]

    def told(lines: list[str]) -> list[str]:
        return [safe for line in lines for part in line.split("\n") if (safe := escaped(part))]

    # Not every forum can strike text through, so the words say it too.
    fate = {"stands": "", "void": "Undone", "lapsed": "Lapsed"}[card.status]
    title = escaped(f"{table}, entry {card.seq} ({card.seat})") + (fate and f" · {fate.upper()}")
    gone = told(card.as_played.lines) if card.as_played and fate else []
    story = told(card.lines) or ["Something happens out of sight."]
    proof = f"{card.at} · {card.head[:_HEAD_DIGITS]}"
    if markup == "bbcode":
        lines = [f"[b]{title}[/b]", *(f"[i]{fate}:[/i] {s}" for s in gone), *story]
        lines += [f"[i]{proof}[/i]", *([f"[url]{link}[/url]"] if link else [])]
        return "[quote]" + "\n".join(lines) + "[/quote]"
    body = [f"**{title}**", *(f"~~{s}~~" for s in gone), *story]
    foot = [f"*{proof}*", *([f"<{link}>"] if link else [])]
    if markup == "discord":
        return _discord_message(body, foot)
    return "  \n".join(f"> {line}" for line in (*body, *foot))


def _discord_escaped(text: str) -> str:
    """A backslash does not stop a mention there. A space of no width after the @ does."""
    return markdown.escaped(text).replace("@", "@\u200b")


def _discord_message(body: list[str], foot: list[str]) -> str:
    """Discord takes no longer message, so a long post is cut short, and says so."""

    def message(*cut: str) -> str:
        return "\n".join(f"> {line}" for line in (*body, *cut, *foot))

    text = message()
    while (excess := len(text.encode("utf-16-le")) // 2 - _DISCORD_LENGTH) > 0 and body:
        last = body.pop()
        # Cut between words, so that no escape is split. A struck line needs its closing marks.
        kept = last[: -(excess // 2 + 1)].rpartition(" ")[0]  # a character may be two units
        if kept and not last.endswith("~~"):
            body.append(kept)
        text = message("*… cut short to fit in one message*")
    return text


_ESCAPES: dict[Markup, Callable[[str], str]] = {
    "bbcode": bbcode.escaped,
    "markdown": markdown.escaped,
    "discord": _discord_escaped,
}
