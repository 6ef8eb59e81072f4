"""What the checks share as they go through a log."""

from collections import Counter, defaultdict

from holotable.domain.edits import Undisclosed
from holotable.domain.log.history import AmendedEntry
from holotable.domain.log.memory import WINDOW, MemoryLog
from holotable.domain.state.audience import GM, may_see
from holotable.projections.export import Header


class Wrong(Exception):
    """The entry in hand cannot be honest."""


def require(holds: object, cause: str) -> None:
    if not holds:
        raise Wrong(cause)


class Inquiry:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.redacted = not may_see(header.reader, GM)
        self.log = MemoryLog(WINDOW)
        self.counts: Counter[str] = Counter()
        self.skipped: defaultdict[str, set[int]] = defaultdict(set)

    def skip(self, why: str, seq: int) -> None:
        """Count one thing in an entry that cannot be checked. `why` is a key of UNCHECKED."""
        self.counts[why] += 1
        self.skipped[why].add(seq)

    def undisclosed(self, played: AmendedEntry) -> int:
        """How many of the edits on an entry this reader knows of, but may not read."""
        edits = played.standing.edits if self.redacted else ()
        return sum(isinstance(edit, Undisclosed) for edit in edits)
