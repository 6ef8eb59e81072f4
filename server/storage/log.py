"""One table's stored log, in the shape that the domain reads."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator

from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import unseal
from holotable.domain.log.history import CHECKPOINT_EVERY, Checkpoint
from holotable.domain.log.memory import WINDOW
from holotable.server.storage.rows import Unreadable
from holotable.server.storage.store import Store

_LATEST = 6
_KEPT = WINDOW - WINDOW % CHECKPOINT_EVERY + CHECKPOINT_EVERY  # how far back checkpoints are kept


class StoredLog:
    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table
        self.damaged: set[tuple[int, int]] = set()  # each checkpoint asked for and unreadable
        self._latest: dict[int, Checkpoint] = {}

    def know(self, checkpoints: Iterable[Checkpoint]) -> None:
        """Hold the last few checkpoints of durable entries, since most undoing is of the recent."""
        latest = self._latest | {each.table.seq: each for each in checkpoints}
        if len(latest) > _LATEST:
            latest = {seq: latest[seq] for seq in sorted(latest)[-_LATEST:]}
        self._latest = latest

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        return map(unseal, self._store.sealed(self._table, after, upto))

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        """Snapshots only save time, so one that cannot be read is as good as missing."""
        if (found := self._latest.get(seq)) and found.as_of <= as_of:
            return found
        try:
            return self._store.checkpoint(self._table, seq, as_of)
        except Unreadable as damage:
            self.damaged.add((seq, damage.version))
            return None


class RecentLog:
    """A log for one piece of work, such as an amendment, that reads the same span many times."""

    def __init__(self, log: StoredLog, window: int = WINDOW) -> None:
        self._log = log
        self._window = window  # how many entries it holds
        self._entries: OrderedDict[int, Entry] = OrderedDict()
        self._checkpoints: dict[int, Checkpoint] = {}

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        while after < upto:
            if entry := self._entries.get(after + 1):
                yield entry
                after += 1
                continue
            known = (seq for seq in range(after + 1, upto) if seq + 1 in self._entries)
            for entry in self._log.entries(after, next(known, upto)):
                self._entries[entry.seq] = entry
                if len(self._entries) > self._window:
                    self._entries.popitem(last=False)
                yield entry
                after += 1

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        found = self._checkpoints.get(seq)
        return found if found and found.as_of <= as_of else self._log.checkpoint(seq, as_of)

    def know(self, checkpoints: Iterable[Checkpoint]) -> None:
        """Take in the newest checkpoints, which may not have been stored yet."""
        for each in checkpoints:
            self._checkpoints[each.table.seq] = each
            self._checkpoints.pop(each.table.seq - _KEPT, None)
