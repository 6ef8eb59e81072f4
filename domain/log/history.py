"""Reading a log: the table at any entry, as played or as amended.

Every reading names two entries: how far to fold, and how far to look for amendments (`as_of`).
When they are the same, the result is what the table saw at the time.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.edits import Reroll, Ruling, Standing
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Amended, Edited, Lapsed, Voided
from holotable.domain.events.evolve import evolve
from holotable.domain.log.entry import Entry, OrderedEvent, Revision, events_in, gather
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE, Audience, Seat, may_see
from holotable.domain.state.dice import Throw
from holotable.domain.state.game import Game
from holotable.domain.state.permanent import PermanentState, Reach
from holotable.domain.validation import limits

CHECKPOINT_EVERY = 16  # a log need keep only some of them


class Table(Struct, frozen=True):
    """Everything that the first `seq` entries add up to."""

    seq: int = 0
    head: str = ""
    record: PermanentState = PermanentState()
    game: Game = Game()

    @property
    def name(self) -> str:
        return self.record.name or self.game.name


class Checkpoint(Struct, frozen=True):
    as_of: int
    table: Table


class Log(Protocol):
    def entries(self, after: int, upto: int) -> Iterator[Entry]: ...

    def amendments(self, reaches: Sequence[Reach], after: int, upto: int) -> Iterator[Entry]:
        """These amendments, with at least their revisions of the entries in `(after, upto]`.

        A revision may lack its events if a later one of these replaces it.
        """

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        """The latest checkpoint of entry `seq` that was made no later than `as_of`, if any."""


class AmendedEntry(Struct, frozen=True):
    """An entry, with what amendments have made of it."""

    entry: Entry
    shares: dict[Audience, tuple[OrderedEvent, ...]]
    dice: tuple[tuple[Audience, Throw], ...]  # all that are on record, used or not
    standing: Standing = Standing()

    @classmethod
    def of(
        cls,
        entry: Entry,
        revisions: Iterable[tuple[Audience, Revision]] = (),
        standing: Standing | None = None,
    ) -> "AmendedEntry":
        shares = entry.shares
        dice = [(to, throw) for to, part in entry.parts.items() for throw in part.dice]
        for audience, revision in revisions:
            shares[audience] = revision.events
            dice += [(audience, throw) for throw in revision.dice]
        shares = {audience: share for audience, share in shares.items() if share}
        return cls(entry, shares, tuple(dice), standing or Standing())

    @property
    def events(self) -> list[AnyEvent]:
        return events_in(self.shares)

    def seen_by(self, seat: Seat) -> "AmendedEntry":
        """The events and dice of this entry that `seat` may see.

        The rulings are left out, since their reasons may be private.
        """
        shares = {to: share for to, share in self.shares.items() if may_see(seat, to)}
        dice = tuple((to, each) for to, each in self.dice if may_see(seat, to))
        return AmendedEntry(self.entry.seen_by(seat), shares, dice)

    @property
    def audience(self) -> Audience:
        """Who knows that the action took place."""
        slip = self.entry.slip
        return slip.audience if slip else self.entry.command_audience

    @property
    def withheld(self) -> dict[Audience, tuple[AnyEvent, ...]]:
        """What `reveal` would show, and to whom."""
        shown: dict[Audience, list[AnyEvent]] = {}
        for each in gather(self.shares):
            if to := each.withheld:
                shown.setdefault(TABLE if to is True else to, []).append(each.event)
        return {audience: tuple(events) for audience, events in shown.items()}

    @property
    def stands(self) -> bool:
        return not any(isinstance(event, Voided | Lapsed) for event in self.events)


class Amendments:
    """What a run of amendments does to the entries before them."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._revisions: dict[int, list[tuple[Audience, Revision]]] = {}
        self._rulings: dict[int, list[Ruling]] = {}
        for entry in entries:
            for audience, revision in entry.revisions():
                self._revisions.setdefault(revision.entry, []).append((audience, revision))
            for ruling in rulings_of(entry):
                self._rulings.setdefault(ruling.edit.entry, []).append(ruling)

    def standing(self, seq: int, proposed: Sequence[Ruling] = ()) -> Standing:
        """The rulings on an entry, less those whose own amendment is void."""
        rulings = self._rulings.get(seq, []) + [r for r in proposed if r.edit.entry == seq]
        if not rulings:
            return Standing()
        kept = [r for r in rulings if not self.standing(r.amendment, proposed).voided]
        return Standing(tuple(kept))

    def revised_events(self, entry: Entry) -> list[AnyEvent] | None:
        """None if they are as they were made."""
        return self.played(entry).events if entry.seq in self._revisions else None

    def played(self, entry: Entry) -> AmendedEntry:
        return AmendedEntry.of(entry, self._revisions.get(entry.seq, ()), self.standing(entry.seq))


def rulings_of(entry: Entry) -> list[Ruling]:
    reasons = (
        (e.event.reason, e.audience) for e in entry.addressed if isinstance(e.event, Amended)
    )
    reason, audience = next(reasons, ("", GM))
    return [
        Ruling(each.event.edit, entry.seq, entry.stamp.seat, reason, audience, each.audience)
        for each in entry.addressed
        if isinstance(each.event, Edited)
    ]


def rerolls(entry: Entry) -> bool:
    return any(isinstance(each, Edited) and isinstance(each.edit, Reroll) for each in entry.events)


class History:
    """A log as it was known when `table` was the latest state."""

    def __init__(self, log: Log, table: Table, unstored: Entry | None = None) -> None:
        self.log = log
        self.table = table
        self._unstored = unstored

    def existing(self, seq: int) -> int:
        """Refuse the number of an entry that has not been made."""
        if seq > (last := self.table.seq):
            raise Refusal("unknown_entry", f"There is no entry {seq}; the latest is {last}.")
        return seq

    def entry(self, seq: int) -> Entry:
        return next(self._entries(seq - 1, seq))

    def played(self, seq: int) -> AmendedEntry:
        return next(self.span(seq - 1, seq))

    def span(self, after: int, upto: int, as_of: int | None = None) -> Iterator[AmendedEntry]:
        amendments = self.amendments(after, upto, as_of)
        return map(amendments.played, self._entries(after, upto))

    def amendments(self, after: int, upto: int, as_of: int | None = None) -> Amendments:
        """Every amendment that touches an entry in the span."""
        reaching = self._reaching(upto, after, self.table.seq if as_of is None else as_of)
        return Amendments(self._amendments(reaching, after, upto))

    def revised_since(self, seq: int, after: int) -> list[AnyEvent]:
        """What amendments after entry `after` have put in entry `seq`, which need not be held."""
        reaching = self._reaching(seq, after, self.table.seq)
        amendments = self._amendments(reaching, seq - 1, seq)
        revisions = (each for amendment in amendments for each in amendment.revisions())
        return events_in({to: each.events for to, each in revisions if each.entry == seq})

    def as_played(self, seq: int) -> Table:
        """The table as everyone saw it just after this entry."""
        return self.at(seq, seq)

    def as_amended(self, seq: int) -> Table:
        """The table just after this entry, in the light of every amendment since."""
        return self.at(seq, self.table.seq)

    def refold(self, unchanged: int, upto: int, as_of: int) -> Iterator[Table]:
        """Each state from a checkpoint at or before entry `unchanged` to entry `upto`."""
        table = self._checkpoint(unchanged, as_of)
        yield table
        amendments = self.amendments(table.seq, upto, as_of)
        for entry in self._entries(table.seq, upto):
            table = _fold_entry(table, entry, amendments.revised_events(entry))
            yield table

    def at(self, seq: int, as_of: int) -> Table:
        """The table just after entry `seq`, in the light of the amendments up to `as_of`."""
        if seq == self.table.seq:
            return self.table
        for table in self.refold(seq, seq, as_of):
            latest = table
        return latest

    def _amendments(self, reaches: list[Reach], after: int, upto: int) -> Iterator[Entry]:
        if self._unstored and reaches and self._unstored.seq == reaches[-1].seq:
            yield from self.log.amendments(reaches[:-1], after, upto)
            yield self._unstored
        else:
            yield from self.log.amendments(reaches, after, upto)

    def _checkpoint(self, seq: int, as_of: int) -> Table:
        for candidate in range(seq - seq % CHECKPOINT_EVERY, 0, -CHECKPOINT_EVERY):
            found = self.log.checkpoint(candidate, as_of)
            if found and not self._reaching(candidate, found.as_of, as_of):
                return found.table
        return Table()

    def _reaching(self, seq: int, after: int, upto: int) -> list[Reach]:
        """The amendments in `(after, upto]` that touch entry `seq` or an earlier one."""
        known = self.table.record.amendments
        first, last = (
            bisect_right(known, bound, key=lambda reach: reach.seq)
            for bound in (after, min(upto, seq + limits.REACH))
        )
        return [reach for reach in known[first:last] if reach.earliest <= seq]

    def _entries(self, after: int, upto: int) -> Iterator[Entry]:
        if self._unstored and after < self._unstored.seq == upto:
            yield from self.log.entries(after, upto - 1)
            yield self._unstored
        else:
            yield from self.log.entries(after, upto)


def advance(log: Log, table: Table, entry: Entry) -> tuple[Table, list[Checkpoint]]:
    """The table after one more entry, which need not be in the log yet, and new checkpoints."""
    table = _fold_entry(table, entry)
    amendments = table.record.amendments
    if not amendments or amendments[-1].seq != entry.seq:
        return table, [] if table.seq % CHECKPOINT_EVERY else [Checkpoint(entry.seq, table)]

    earliest = amendments[-1].earliest
    checkpoints = []
    for state in History(log, table, entry).refold(earliest - 1, entry.seq, entry.seq):
        if state.seq >= earliest and state.seq % CHECKPOINT_EVERY == 0:
            checkpoints.append(Checkpoint(entry.seq, state))
    return state, checkpoints


def _fold_entry(table: Table, entry: Entry, revised: list[AnyEvent] | None = None) -> Table:
    """The game follows the entry as revised. The record follows it as it was made."""
    record, events = table.record, entry.events
    for event in events:
        record = event.evolve_record(record)
    if any(each.seat == entry.stamp.seat for each in record.answered):
        unheard = tuple(each for each in record.answered if each.seat != entry.stamp.seat)
        record = replace(record, answered=unheard)
    if (promise := record.promise) is not table.record.promise:
        record = replace(record, seed_changes=(*record.seed_changes, entry.seq))
    elif promise and not promise.used and _draws_open_dice(entry):
        record = replace(record, promise=replace(promise, used=True))
    if earliest := entry.earliest_touched():
        record = replace(record, amendments=(*record.amendments, Reach(entry.seq, earliest)))
    game = evolve(table.game, events if revised is None else revised)
    return Table(entry.seq, entry.hash, record, game)


def _draws_open_dice(entry: Entry) -> bool:
    part = entry.parts[TABLE]
    throws = (*part.dice, *(each for revision in part.revisions for each in revision.dice))
    return any(not each.entered for each in throws)
