"""A log held in memory."""

from collections.abc import Iterator, Sequence

from holotable.domain.log.entry import Entry
from holotable.domain.log.history import CHECKPOINT_EVERY, Checkpoint, History, Table, advance
from holotable.domain.refusal import Hidden
from holotable.domain.state.permanent import Reach
from holotable.domain.validation import limits

# All that the next amendment can need: its reach, and the way back from there to a checkpoint.
WINDOW = limits.REACH + CHECKPOINT_EVERY + 1


class MemoryLog:
    """Follows a log entry by entry. With a window, it forgets all but that many of the latest."""

    def __init__(self, window: int | None = None) -> None:
        self.table = Table()
        self._window = window
        self._entries: dict[int, Entry] = {}
        self._checkpoints: dict[int, Checkpoint] = {}

    @property
    def history(self) -> History:
        return History(self, self.table)

    def append(self, entry: Entry) -> list[Checkpoint]:
        self.table, checkpoints = advance(self, self.table, entry)
        self._entries[entry.seq] = entry
        self._checkpoints.update((each.table.seq, each) for each in checkpoints)
        if self._window:
            self._entries.pop(entry.seq - self._window, None)
            self._checkpoints.pop(entry.seq - self._window, None)
        return checkpoints

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        for seq in range(after + 1, upto + 1):
            if seq not in self._entries:
                raise Hidden
            yield self._entries[seq]

    def amendments(self, reaches: Sequence[Reach], after: int, upto: int) -> Iterator[Entry]:
        return (next(self.entries(each.seq - 1, each.seq)) for each in reaches)

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        found = self._checkpoints.get(seq)
        return found if found and found.as_of <= as_of else None
