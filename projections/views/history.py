"""The log as one seat reads it: a card for each entry, as amended, with the original kept."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Lapsed, Voided
from holotable.domain.events.evolve import evolve
from holotable.domain.log.entry import AddressedEvent, gather
from holotable.domain.log.history import AmendedEntry, History
from holotable.domain.state.audience import GM, Seat, may_see
from holotable.domain.state.game import Game
from holotable.projections.transcript.lines import narrate

Status = Literal["stands", "void", "lapsed"]


class Telling(Struct, frozen=True):
    events: list[AnyEvent]
    lines: list[str]


class Card(Struct, frozen=True):
    seq: int
    head: str
    seat: str
    at: str
    session: int
    command: dict[str, Any] | None  # None if the reader may not see it
    corrected: dict[str, Any] | None  # for the GM, the command that has replaced it
    private: bool  # whether it holds something that `reveal` would show the table
    status: Status
    events: list[AnyEvent]
    lines: list[str]
    as_played: Telling | None  # what happened at the time, if an amendment has changed it


def news(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    return [event for event in events if not event.bookkeeping]


def status_of(events: Iterable[AnyEvent]) -> Status:
    for event in events:
        if isinstance(event, Voided | Lapsed):
            return "void" if isinstance(event, Voided) else "lapsed"
    return "stands"


def is_private(addressed: Iterable[AddressedEvent]) -> bool:
    return any([each.withheld for each in addressed])  # noqa: C419 (it is the faster, for so few)


def cards(history: History, after: int, upto: int, seat: Seat) -> Iterator[Card]:
    revealed = history.table.record.revealed
    game = history.as_amended(after).game
    for played in history.span(after, upto):
        before, game = game, evolve(game, played.events)
        yield _card(played, seat, before, game.session, played.entry.seq in revealed)


def _card(played: AmendedEntry, seat: Seat, before: Game, session: int, revealed: bool) -> Card:
    seen = played.seen_by(seat)
    entry, events = seen.entry, seen.events
    original = news(entry.events)
    changed = original != news(events)
    return Card(
        seq=entry.seq,
        head=entry.hash,
        seat=entry.stamp.seat,
        at=entry.stamp.at,
        session=session,
        command=entry.intent.command if entry.intent else None,
        corrected=played.standing.replacement if may_see(seat, GM) else None,
        private=is_private(gather(seen.shares)) and not revealed,
        status=status_of(events),
        events=news(events),
        lines=narrate(events, before),
        as_played=Telling(original, narrate(original, before, running=False)) if changed else None,
    )
