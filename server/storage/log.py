"""One table's stored log, in the shape that the domain reads."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import unseal
from holotable.domain.log.history import CHECKPOINT_EVERY, Checkpoint, Table
from holotable.domain.log.memory import WINDOW
from holotable.domain.log.transitions import Transition, stored_transitions, transition_for
from holotable.domain.state.permanent import Reach
from holotable.server.storage.abridged import LARGE, Abridgements, may_be_large
from holotable.server.storage.rows import Unreadable
from holotable.server.storage.store import Store

_LATEST = 6
_SEQ = attrgetter("seq")
_KEPT = WINDOW - WINDOW % CHECKPOINT_EVERY + CHECKPOINT_EVERY  # how far back checkpoints are kept


class StoredLog:
    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table
        self.abridgements = Abridgements(store, table)
        self.damaged: set[tuple[int, int]] = set()  # each checkpoint asked for and unreadable
        self._latest: dict[int, Checkpoint] = {}

    def know(self, checkpoints: Iterable[Checkpoint]) -> None:
        """Hold the last few checkpoints of durable entries, since most undoing is of the recent."""
        latest = self._latest | {each.table.seq: each for each in checkpoints}
        if len(latest) > _LATEST:
            latest = {seq: latest[seq] for seq in sorted(latest)[-_LATEST:]}
        self._latest = latest

    def entries(self, after: int, upto: int, head: str = "") -> Iterator[Entry]:
        """`head` is the hash of entry `after`, if the caller has it."""
        return map(unseal, self._store.sealed(self._table, after, upto, head))

    def amendments(self, reaches: Sequence[Reach], after: int, upto: int) -> Iterator[Entry]:
        abridged = self.abridgements.amendments(reaches, after, upto)
        return (abridged.get(e.seq) or next(self.entries(e.seq - 1, e.seq)) for e in reaches)

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        """Snapshots only save time, so one that cannot be read is as good as missing."""
        if (found := self._latest.get(seq)) and found.as_of <= as_of:
            return found
        try:
            return self._store.checkpoint(self._table, seq, as_of)
        except Unreadable as damage:
            self.damaged.add((seq, damage.version))
            return None


class AbridgedLog:
    """A log for showing history. Its `entries` leave out most of a large amendment's revisions."""

    def __init__(self, log: StoredLog, table: Table) -> None:
        self.amendments = log.amendments
        self.checkpoint = log.checkpoint
        self._log = log
        self._reaches = table.record.amendments

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        head = ""
        first, last = (bisect_right(self._reaches, n, key=_SEQ) for n in (after - 1, upto))
        for reach in filter(may_be_large, self._reaches[first:last]):
            if entry := self._log.abridgements.entry(reach.seq):
                if entry.seq > after:
                    yield from self._log.entries(after, entry.seq - 1, head)
                    yield entry
                after, head = entry.seq, entry.hash
        yield from self._log.entries(after, upto, head)

    def transitions(self, table: Table, upto: int) -> Iterator[Transition]:
        """The stored entries after `table`, each with as much as its update needs."""
        large = {reach.seq for reach in self._reaches if may_be_large(reach)}
        for entry in self.entries(table.seq, upto):
            if entry.seq not in large:
                transition = transition_for(self, table, entry)
            else:
                transition = self._log.abridgements.transition(table, entry) or next(
                    stored_transitions(RecentLog(self._log), table, entry.seq)
                )
            table = transition.after
            yield transition


class RecentLog:
    """A log for one piece of work, such as an amendment, that reads the same span many times."""

    def __init__(self, log: StoredLog, window: int = WINDOW) -> None:
        self._log = log
        self._window = window  # how many entries it holds
        self._entries: OrderedDict[int, Entry] = OrderedDict()
        self._checkpoints: dict[int, Checkpoint] = {}

    def entries(self, after: int, upto: int, head: str = "") -> Iterator[Entry]:
        while after < upto:
            if entry := self._entries.get(after + 1):
                yield entry
                after, head = entry.seq, entry.hash
                continue
            known = (seq for seq in range(after + 1, upto) if seq + 1 in self._entries)
            for entry in self._log.entries(after, next(known, upto), head):
                self._entries[entry.seq] = entry
                if len(self._entries) > self._window:
                    self._entries.popitem(last=False)
                yield entry
                after, head = entry.seq, entry.hash

    def amendments(self, reaches: Sequence[Reach], after: int, upto: int) -> Iterator[Entry]:
        unread = [e for e in reaches if upto - after <= LARGE and e.seq not in self._entries]
        abridged = self._log.abridgements.amendments(unread, after, upto)
        return (abridged.get(e.seq) or next(self.entries(e.seq - 1, e.seq)) for e in reaches)

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        found = self._checkpoints.get(seq)
        return found if found and found.as_of <= as_of else self._log.checkpoint(seq, as_of)

    def know(self, checkpoints: Iterable[Checkpoint]) -> None:
        """Take in the newest checkpoints, which may not have been stored yet."""
        for each in checkpoints:
            self._checkpoints[each.table.seq] = each
            self._checkpoints.pop(each.table.seq - _KEPT, None)
