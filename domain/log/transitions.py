"""One entry's effect on a table, with all that is needed to tell anyone about it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from holotable.domain.log.entry import Entry
from holotable.domain.log.history import AmendedEntry, Checkpoint, History, Log, Table, advance
from holotable.domain.log.memory import MemoryLog


class Transition(Struct, frozen=True):
    before: Table
    after: Table
    entry: Entry
    checkpoints: list[Checkpoint]
    revised: list[
        tuple[AmendedEntry, AmendedEntry]
    ]  # each earlier entry that it touches: before, after

    @property
    def reseats(self) -> bool:
        """Whether a seat has been made, changed, removed or given a new token."""
        return self.before.record.seats is not self.after.record.seats


def transition_for(log: Log, table: Table, entry: Entry) -> Transition:
    return _transition(log, table, entry, *advance(log, table, entry))


def stored_transitions(log: Log, table: Table, upto: int) -> Iterator[Transition]:
    """The stored entries after `table`, each as it was when it was made."""
    for entry in log.entries(table.seq, upto):
        transition = transition_for(log, table, entry)
        table = transition.after
        yield transition


def follow(log: MemoryLog, entries: Iterable[Entry]) -> Iterator[Transition]:
    """Append entries to a log in memory."""
    for entry in entries:
        before = log.table
        checkpoints = log.append(entry)
        yield _transition(log, before, entry, log.table, checkpoints)


def _transition(
    log: Log, before: Table, entry: Entry, after: Table, checkpoints: list[Checkpoint]
) -> Transition:
    revised: list[tuple[AmendedEntry, AmendedEntry]] = []
    if before.record.amendments is after.record.amendments:
        return Transition(before, after, entry, checkpoints, revised)
    if touched := {revision.entry for _, revision in entry.revisions()}:
        span = min(touched) - 1, max(touched)
        old = History(log, before).amendments(*span)
        new = History(log, after, entry).amendments(*span)
        earlier = (each for each in log.entries(*span) if each.seq in touched)
        revised = [(old.played(each), new.played(each)) for each in earlier]
    return Transition(before, after, entry, checkpoints, revised)
