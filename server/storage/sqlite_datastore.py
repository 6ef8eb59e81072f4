"""The library's SQLite datastore, as the events and the read models both use it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import local

from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore

LOCK_SECONDS = 5
READERS = 32

_KEPT_OPEN = 3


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
