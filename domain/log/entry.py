"""An entry: one accepted command and what came of it, split by audience."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Edited
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.story import Interleaved
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    Seat,
    Visibility,
    chosen_audience,
    is_controllers,
    may_see,
)
from holotable.domain.state.dice import Throw


class Stamp(Struct, frozen=True):
    """What everyone knows of every entry."""

    seat: str
    gm: bool
    key: str  # a digest of the command's id, which stands for it in the address of each die
    at: str
    rules: str

    @property
    def sender(self) -> Seat:
        return Seat(self.seat, "gm" if self.gm else "player")


class Intent(Struct, frozen=True, omit_defaults=True):
    command: dict[str, Any]
    visibility: Visibility
    # In a private scene, who stands in for the table. It is stored, so that no amendment of the
    # scene, or of who was in it, can show the entry to anyone else.
    circle: Audience | None = None
    post: str = ""  # the prose that carries the command

    def audience(self, sender: Seat) -> Audience:
        """Who was meant to hear its story."""
        return self.circle or chosen_audience(self.visibility, sender)

    def __post_init__(self) -> None:
        if not isinstance(self.command.get("type"), str):
            raise TypeError("a command needs a type")


class GmMetadata(Struct, frozen=True, omit_defaults=True):
    """What only the GM knows of an entry."""

    digest: str  # of the request as it was sent, to tell a repeat from a reused id
    audience: Audience  # who knows that the action took place
    basis: str | None = None  # for a consequence, the outcome of the entry that it follows from


# Whether an event is private only because its action is. If so, `reveal` shows it to the table, or
# to the narrower audience that it would have had in an open action.
Withheld = bool | Audience


class OrderedEvent(Struct, frozen=True, array_like=True):
    """An event in its audience's share.

    `after` counts the table's events that precede it. Counting all events would let a reader
    work out how many are hidden from her.
    """

    after: int
    event: AnyEvent
    withheld: Withheld = False


Shares = Mapping[Audience, tuple[OrderedEvent, ...]]


class Revision(Struct, frozen=True, omit_defaults=True):
    """One audience's share of an earlier entry, decided again. It replaces the share before."""

    entry: int
    events: tuple[OrderedEvent, ...] = ()
    dice: tuple[Throw, ...] = ()  # only those that were not on record yet


class Part(Struct, frozen=True, omit_defaults=True):
    stamp: Stamp | None = None
    slip: GmMetadata | None = None
    intent: Intent | None = None
    events: tuple[OrderedEvent, ...] = ()
    dice: tuple[Throw, ...] = ()
    revisions: tuple[Revision, ...] = ()


class AddressedEvent(Struct, frozen=True):
    audience: Audience
    event: AnyEvent
    withheld: Withheld = False


def share_out(addressed: Iterable[AddressedEvent]) -> dict[Audience, tuple[OrderedEvent, ...]]:
    shares: dict[Audience, list[OrderedEvent]] = {}
    addressed = list(addressed)
    if any(is_controllers(e.audience) and isinstance(e.event, SheetEvent) for e in addressed):
        order = tuple(each.audience for each in addressed if each.audience != TABLE)
        shares[GM] = [OrderedEvent(0, Interleaved(order))]
    public = 0
    for each in addressed:
        shares.setdefault(each.audience, []).append(OrderedEvent(public, each.event, each.withheld))
        public += each.audience == TABLE
    return {audience: tuple(share) for audience, share in shares.items()}


def shares_in(parts: Mapping[Audience, Part]) -> dict[Audience, tuple[OrderedEvent, ...]]:
    return {audience: part.events for audience, part in parts.items() if part.events}


def gather(shares: Shares) -> list[AddressedEvent]:
    """Put shares back into one sequence. Every reader folds the events in this order."""
    return [
        AddressedEvent(audience, each.event, each.withheld) for audience, each in _in_order(shares)
    ]


def events_in(shares: Shares) -> list[AnyEvent]:
    return [each.event for _, each in _in_order(shares)]


def _in_order(shares: Shares) -> list[tuple[Audience, OrderedEvent]]:
    # Where nothing says otherwise, a seat's story comes before what it did to a private sheet.
    table_last = sorted(shares, key=lambda to: (to == TABLE, to == GM, is_controllers(to), to))
    waiting = {audience: iter(shares[audience]) for audience in table_last}
    placed: list[tuple[Audience, OrderedEvent]] = []
    if shares.get(GM) and isinstance(first := shares[GM][0].event, Interleaved):
        next(waiting[GM])
        placed += ((to, each) for to in first.order for each in islice(waiting.get(to, ()), 1))
    placed += ((audience, each) for audience, rest in waiting.items() for each in rest)
    return sorted(placed, key=lambda pair: pair[1].after)


class Entry(Struct, frozen=True):
    """An entry as one reader has it: without the parts that she may not see."""

    seq: int
    hash: str
    stamp: Stamp
    parts: dict[Audience, Part]
    addressed: list[AddressedEvent]  # the events of those parts, gathered

    @property
    def slip(self) -> GmMetadata | None:
        return self.parts[GM].slip if GM in self.parts else None

    @property
    def intent(self) -> Intent | None:
        return next((part.intent for part in self.parts.values() if part.intent), None)

    @property
    def command_audience(self) -> Audience:
        return next((to for to, part in self.parts.items() if part.intent), GM)

    @property
    def shares(self) -> dict[Audience, tuple[OrderedEvent, ...]]:
        return shares_in(self.parts)

    @property
    def events(self) -> list[AnyEvent]:
        return [each.event for each in self.addressed]

    def revisions(self) -> Iterator[tuple[Audience, Revision]]:
        for audience, part in self.parts.items():
            for revision in part.revisions:
                yield audience, revision

    def throws(self) -> Iterator[Throw]:
        """All the dice that it put on record, for itself or for earlier entries."""
        for part in self.parts.values():
            yield from part.dice
            for revision in part.revisions:
                yield from revision.dice

    def earliest_touched(self) -> int | None:
        """For an amendment, the first entry that it edits or revises."""
        touched = []
        for part in self.parts.values():
            for revision in part.revisions:
                touched.append(revision.entry)
            for placed in part.events:
                if isinstance(placed.event, Edited):
                    touched.append(placed.event.edit.entry)
        return min(touched) if touched else None

    def seen_by(self, seat: Seat) -> "Entry":
        parts = {to: part for to, part in self.parts.items() if may_see(seat, to)}
        if len(parts) == len(self.parts):
            return self
        addressed = [each for each in self.addressed if each.audience in parts]
        return Entry(self.seq, self.hash, self.stamp, parts, addressed)
