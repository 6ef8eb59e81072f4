"""The library's SQLite datastore, as the events and the read models both use it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import local
from time import monotonic, sleep
from typing import TypeVar

from eventsourcing.persistence import OperationalError
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore

T = TypeVar("T")

LOCK_SECONDS = 5
READERS = 32

_KEPT_OPEN = 3
_PAUSE_SECONDS = 0.05


class Datastore(SQLiteDatastore):
    """A transaction begun inside another joins it, so several calls to recorders can be one."""

    def __init__(self, path: Path | None, connections: int) -> None:
        super().__init__(
            path.as_uri() if path else "",
            lock_timeout=LOCK_SECONDS,
            pool_size=min(connections, _KEPT_OPEN),
            max_overflow=max(connections - _KEPT_OPEN, 0),
            pool_timeout=2 * LOCK_SECONDS,
            originator_id_type="text",
        )
        self._thread = local()

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        if joined := getattr(self._thread, "cursor", None):
            yield joined
            return
        with super().transaction(commit=commit) as self._thread.cursor:
            try:
                yield self._thread.cursor
            finally:
                del self._thread.cursor

    def pragma(self, text: str) -> list[int]:
        with self.get_connection(commit=True) as connection, connection.cursor() as cursor:
            return list(cursor.execute(f"PRAGMA {text}").fetchone() or ())


def in_turn(set_up: Callable[[], T]) -> T:
    """While another program is setting up a new file, SQLite refuses at once and does not wait."""
    deadline = monotonic() + LOCK_SECONDS
    while True:
        try:
            return set_up()
        except (sqlite3.OperationalError, OperationalError) as error:
            if not _is_busy(error.__cause__ or error) or monotonic() > deadline:
                raise
            sleep(_PAUSE_SECONDS)


def _is_busy(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bits give the variety
    return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
