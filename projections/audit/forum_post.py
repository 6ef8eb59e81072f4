"""One card as a post for a forum or a chat."""

from collections.abc import Callable, Iterator
from textwrap import wrap
from typing import Literal, NamedTuple

from holotable.projections.audit import bbcode, markdown, marked_up
from holotable.projections.views.history import Card

Markup = Literal["bbcode", "markdown", "discord"]

_HEAD_DIGITS = 16
_DISCORD_LENGTH = 2_000  # of a message, in UTF-16 code units
_DISCORD_MESSAGES = 25  # for one card, which is twice what the longest post needs
_DISCORD_LINE = 650  # characters, each of which is at most three units once it is escaped


class _Parts(NamedTuple):
    """A card's words, escaped, before they are marked up."""

    title: str
    fate: str  # not every forum can strike text through, so the words say it too
    gone: list[str]
    story: list[str]
    proof: str


def entry_link(page: str, table_id: str, seq: int) -> str:
    return f"{page}#table={table_id}&entry={seq}"


def forum_post(card: Card, table: str, markup: Markup, link: str | None = None) -> str:
    """It ends with the start of the entry's hash, by which a reader can find it in an export."""
    parts = _parts(card, table, _ESCAPES[markup])
    if card.prose:
        parts = parts._replace(story=_with_prose(card, markup))
    title, fate, gone, story, proof = parts
    if markup == "bbcode":
        lines = [f"[b]{title}[/b]", *(f"[i]{fate}:[/i] {s}" for s in gone), *story]
        lines += [f"[i]{proof}[/i]", *([f"[url]{link}[/url]"] if link else [])]
        return "[quote]" + "\n".join(lines) + "[/quote]"
    body, foot = _in_markdown(parts, link)
    if markup == "discord":
        return _discord_message(body, foot, whole=1 + len(gone))
    return "  \n".join(f"> {line}" for line in (*body, *foot))


def discord_messages(card: Card, table: str, link: str, note: str = "") -> list[str]:
    """The whole of a card, in as many messages as it takes. The `note` follows its title."""
    parts = _parts(card, table, _discord_escaped, _DISCORD_LINE)
    body, foot = _in_markdown(parts._replace(title=parts.title + note), link)
    *full, last = _filled([*body, *foot])
    if len(full) < _DISCORD_MESSAGES:
        return [*map(_quoted, (*full, last))]
    return [*map(_quoted, (*full[: _DISCORD_MESSAGES - 1], ["*… and more, at the link*", *foot]))]


def _with_prose(card: Card, markup: Markup) -> list[str]:
    escaped = _ESCAPES[markup]
    write = marked_up.in_bbcode if markup == "bbcode" else marked_up.in_markdown
    before, after = marked_up.around_the_post(card)
    return [*map(escaped, before), *write(card.prose, escaped), *map(escaped, after)]


def _parts(
    card: Card, table: str, escaped: Callable[[str], str], width: int | None = None
) -> _Parts:
    def told(lines: list[str]) -> list[str]:
        pieces = [piece for line in lines for piece in line.split("\n")]
        if width:
            pieces = [short for piece in pieces for short in wrap(piece, width)]
        return [safe for piece in pieces if (safe := escaped(piece))]

    fate = {"stands": "", "void": "Undone", "lapsed": "Lapsed"}[card.status]
    mark = fate or ("Changed" if card.as_played else "")
    return _Parts(
        escaped(f"{table}, entry {card.seq} ({card.seat})") + (mark and f" · {mark.upper()}"),
        fate,
        told(card.as_played.lines) if card.as_played and fate else [],
        told(card.lines) or ["Something happens out of sight."],
        f"{card.at} · {card.head[:_HEAD_DIGITS]}",
    )


def _in_markdown(parts: _Parts, link: str | None) -> tuple[list[str], list[str]]:
    body = [f"**{parts.title}**", *(f"~~{line}~~" for line in parts.gone), *parts.story]
    return body, [f"*{parts.proof}*", *([f"<{link}>"] if link else [])]


def _filled(lines: list[str]) -> Iterator[list[str]]:
    """The lines, in runs that each fit in a message."""
    run: list[str] = []
    for line in lines:
        if run and _excess(_quoted([*run, line])) > 0:
            yield run
            run = []
        run.append(line)
    yield run


def _quoted(lines: list[str]) -> str:
    return "\n".join(f"> {line}" for line in lines)


def _excess(message: str) -> int:
    return len(message.encode("utf-16-le")) // 2 - _DISCORD_LENGTH


def _discord_escaped(text: str) -> str:
    """A backslash does not stop a mention there. A space of no width after the @ does."""
    return markdown.escaped(text).replace("@", "@\u200b")


def _discord_message(body: list[str], foot: list[str], whole: int) -> str:
    """Discord takes no longer message, so a long post is cut short, and says so.

    The first `whole` lines need their closing marks, so each is kept whole or left out.
    """
    text = _quoted([*body, *foot])
    while (excess := _excess(text)) > 0 and body:
        last = body.pop()
        # Cut between words, so that no escape is split.
        kept = last[: -(excess // 2 + 1)].rpartition(" ")[0]  # a character may be two units
        if kept and len(body) >= whole:
            body.append(kept)
        text = _quoted([*body, "*… cut short to fit in one message*", *foot])
    return text


_ESCAPES: dict[Markup, Callable[[str], str]] = {
    "bbcode": bbcode.escaped,
    "markdown": markdown.escaped,
    "discord": _discord_escaped,
}
