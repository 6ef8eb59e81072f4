"""The state at any entry of an export."""

from holotable.domain.log.memory import WINDOW, MemoryLog
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.projections.export import Export
from holotable.projections.views.state import State, state_of


def replay(export: Export, at: int | None = None, *, as_played: bool = False) -> State:
    last = export.header.entries
    at = last if at is None else at
    if not 1 <= at <= last:
        raise Refusal("unknown_entry", f"There is no entry {at}: the log has 1 to {last}.")
    # No amendment beyond this entry can reach back as far as the one that is asked for.
    horizon = at if as_played else at + limits.REACH
    log = MemoryLog(WINDOW)
    for entry in export.entries():
        if entry.seq <= horizon:
            log.append(entry)
    return state_of(log.history.as_amended(at), export.header.reader)
