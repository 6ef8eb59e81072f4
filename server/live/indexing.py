"""Filling the stored read models in the background, so that a search finds little left to do."""

import logging
from collections.abc import Mapping
from threading import Event
from time import monotonic

from holotable.server.application.read_models import followers
from holotable.server.live.table import LiveTable

QUIET_SECONDS = 2.0  # a table is followed only once it has had no entry for this long

_REST = 2  # times as long as each step took, to leave Python's lock to play

logger = logging.getLogger("holotable")


def keep_read_models_up(live_tables: Mapping[str, LiveTable], stop: Event) -> None:
    """In a thread of its own, until `stop` is set. The tables take turns, a step at a time."""
    finished: dict[str, int] = {}  # the entry at which each table was last left
    pause = QUIET_SECONDS
    while not stop.wait(pause):
        started = monotonic()
        behind = _take_turns(live_tables, finished, stop)
        pause = max(_REST * (monotonic() - started), 0 if behind else QUIET_SECONDS)


def _take_turns(
    live_tables: Mapping[str, LiveTable], finished: dict[str, int], stop: Event
) -> bool:
    """Whether any table has more to take in."""
    behind = False
    for table_id, live_table in list(live_tables.items()):
        history = live_table.repository.history
        quiet = monotonic() - live_table.last_entry >= QUIET_SECONDS
        if stop.is_set() or not quiet or finished.get(table_id) == history.table.seq:
            continue
        try:
            steps = [each.step(history) for each in followers(live_table.repository).values()]
        except Exception as error:  # it must not end the thread; the next entry brings a new try
            logger.warning("Table %s cannot be indexed. %s", table_id, error)
            steps = []
        if all(steps):
            finished[table_id] = history.table.seq
        else:
            behind = True
    return behind
