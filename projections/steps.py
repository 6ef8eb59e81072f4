"""One entry's effect on a table, with all that is needed to tell anyone about it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from holotable.domain.entry import Entry
from holotable.domain.history import Checkpoint, History, Log, Played, Table, advance
from holotable.domain.memory_log import MemoryLog


class Step(Struct, frozen=True):
    before: Table
    after: Table
    entry: Entry
    checkpoints: list[Checkpoint]
    revised: list[tuple[Played, Played]]  # each earlier entry that it touches: before, after

    @property
    def reseats(self) -> bool:
        """Whether a seat has been made, changed, removed or given a new token."""
        return self.before.record.seats is not self.after.record.seats


def take_step(log: Log, table: Table, entry: Entry) -> Step:
    return _step(log, table, entry, *advance(log, table, entry))


def take_steps(log: Log, table: Table, upto: int) -> Iterator[Step]:
    """The stored entries after `table`, each as it was when it was made."""
    for entry in log.entries(table.seq, upto):
        step = take_step(log, table, entry)
        table = step.after
        yield step


def follow(log: MemoryLog, entries: Iterable[Entry]) -> Iterator[Step]:
    """Append entries to a log in memory."""
    for entry in entries:
        before = log.table
        checkpoints = log.append(entry)
        yield _step(log, before, entry, log.table, checkpoints)


def _step(
    log: Log, before: Table, entry: Entry, after: Table, checkpoints: list[Checkpoint]
) -> Step:
    revised: list[tuple[Played, Played]] = []
    if before.record.amendments is after.record.amendments:
        return Step(before, after, entry, checkpoints, revised)
    if touched := {revision.entry for _, revision in entry.revisions()}:
        span = min(touched) - 1, max(touched)
        old = History(log, before).amendments(*span)
        new = History(log, after, entry).amendments(*span)
        earlier = (each for each in log.entries(*span) if each.seq in touched)
        revised = [(old.played(each), new.played(each)) for each in earlier]
    return Step(before, after, entry, checkpoints, revised)
