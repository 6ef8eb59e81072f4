"""What a webhook says of each entry: only what a spectator may see, as it stood at the time."""

from collections.abc import Iterator
from typing import NamedTuple

from holotable.domain.log.history import History
from holotable.domain.log.transitions import Transition, stored_transitions
from holotable.domain.state.audience import ONLOOKER
from holotable.projections.audit.forum_post import discord_messages, entry_link
from holotable.projections.views.history import Card, cards
from holotable.projections.views.updates import Revised, update_for

RETOLD = 5  # of the entries that one amendment changes

_LOOK_AHEAD = 100  # entries


class Announcement(NamedTuple):
    entry: int
    messages: list[str]
    stand_in: str = ""  # for a message that is refused. It holds no user's text


def next_announcement(
    history: History, after: int, scene: str | None, page: str, table_id: str
) -> Announcement:
    """That of the first later entry with anything to post. If none is near, it has no messages."""
    upto = min(history.table.seq, after + _LOOK_AHEAD)
    for transition in stored_transitions(history.log, history.as_played(after), upto):
        if messages := [*_messages(history, transition, scene, page, table_id)]:
            seq = transition.entry.seq
            link = entry_link(page, table_id, seq)
            return Announcement(seq, messages, f"Entry {seq} could not be posted whole: <{link}>")
    return Announcement(upto, [])


def _messages(
    history: History, transition: Transition, scene: str | None, page: str, table_id: str
) -> Iterator[str]:
    then, seq = History(history.log, transition.after), transition.entry.seq
    pushed = update_for(transition, ONLOOKER).events if transition.revised else []
    revised = [_public_card(then, each.entry) for each in pushed if isinstance(each, Revised)]
    changed = [card for card in revised if scene in (None, card.scene)]
    card = _public_card(then, seq)

    def posted(card: Card, note: str = "") -> list[str]:
        link = entry_link(page, table_id, card.seq)
        return discord_messages(card, transition.after.name, link, note)

    if card.lines and (changed or scene in (None, card.scene)):
        yield from posted(card)
    for each in changed[:RETOLD]:
        yield from posted(each, f" · as entry {seq} leaves it")
    if changed[RETOLD:]:
        yield f"Entry {seq} changes later entries too: <{entry_link(page, table_id, seq)}>"


def _public_card(history: History, seq: int) -> Card:
    return next(cards(history, seq - 1, seq, ONLOOKER))
