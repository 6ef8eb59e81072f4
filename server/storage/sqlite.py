"""SQLite: one file, which a server and the command line can safely use at once."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Event
from time import monotonic

from eventsourcing.persistence import PersistenceError
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import EVENTS, SNAPSHOTS, Changed, Page, Place
from holotable.server.storage.sqlite_datastore import READERS, Datastore, in_turn
from holotable.server.storage.sqlite_read_models import SqliteReadModels

IDLE_SECONDS = 1.0  # without a commit, after which the write-ahead log is copied into the file

_WATCH_SECONDS = 0.05
_SYNCHRONOUS_FULL = 2


class Sqlite:
    def __init__(self, path: Path | None) -> None:
        """With no path it is a private database, which SQLite deletes even if we are killed."""
        path = path and path.resolve()
        # Every commit uses one connection, in a pool of its own. In a shared pool, readers would
        # queue behind a writer that is waiting for another program.
        self._writing = Datastore(path, 1)
        self._reading = Datastore(path, READERS) if path else self._writing
        self._writing.pragma("fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
        self._writers = {
            name: SQLiteApplicationRecorder(self._writing, name) for name in (EVENTS, SNAPSHOTS)
        }
        for recorder in self._writers.values():
            recorder.create_table()
        self.events = SQLiteApplicationRecorder(self._reading, EVENTS)
        self.snapshots = SQLiteApplicationRecorder(self._reading, SNAPSHOTS)
        self.read_models = SqliteReadModels(path and Path(f"{path}-read-models"))
        self._last_commit = monotonic()

    def insert(self, page: Page) -> None:
        self.insert_many([page])

    def insert_many(self, pages: Iterable[Page]) -> None:
        with self._committing():
            for page in pages:
                self._writers[EVENTS].insert_events(page)

    def replace(self, sql_table: str, places: Sequence[Place], page: Page) -> None:
        with self._committing() as cursor:
            cursor.executemany(
                f"DELETE FROM {sql_table} WHERE originator_id = ? AND originator_version = ?",
                places,
            )
            self._writers[sql_table].insert_events(page)

    def claim(self, table: str) -> Callable[[], None]:
        """A file has one server, so there is nobody to keep out."""
        return lambda: None

    def watch(self, stop: Event) -> Iterator[Changed]:
        """It also checkpoints whenever commits pause, so that the file alone is then whole."""
        seen = checkpointed = None
        while not stop.wait(_WATCH_SECONDS):
            # It changes only when another connection commits.
            if (version := self.pragma("data_version")) != seen:
                seen, self._last_commit = version, monotonic()
                yield None
            latest = self._last_commit
            if latest != checkpointed and monotonic() - latest > IDLE_SECONDS:
                checkpointed = latest if self._checkpoint() else None

    def pragma(self, name: str) -> int:
        return self._writing.pragma(name)[0]

    def close(self) -> None:
        self.read_models.close()
        self._reading.close()
        self._writing.close()  # the last connection to close makes the last checkpoint

    def _checkpoint(self) -> bool:
        """Whether all of the log was copied. It waits for nobody, so a reader can hold it back."""
        busy, pages, copied = self._writing.pragma("wal_checkpoint(PASSIVE)")
        return not busy and copied == pages

    @contextmanager
    def _committing(self) -> Iterator[SQLiteCursor]:
        with self._writing.transaction(commit=True) as cursor:
            yield cursor
        self._last_commit = monotonic()


def open_sqlite(path: Path, create: bool) -> Sqlite:
    try:
        if path.exists():
            _require_ours(path)
        elif create:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it will hold seeds
        else:
            raise Refusal("bad_database", f"There is no database at {path}.")
        backend = in_turn(partial(Sqlite, path))
        durable = backend.pragma("synchronous") >= _SYNCHRONOUS_FULL
    except (OSError, sqlite3.Error, PersistenceError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal("bad_database", f"Cannot open the database {path}: {cause}.") from None
    if not durable:
        backend.close()
        raise Refusal("bad_database", "This build of SQLite does not sync each commit to disk.")
    return backend


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


def _require_ours(path: Path) -> None:
    """Look before the library does, since it would switch a stranger's file to WAL."""
    foreign = Refusal("bad_database", f"{path} is not a Holotable database. It was left as it is.")
    if path.is_dir() or (path.stat().st_size and not is_database(path)):
        raise foreign
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if names and EVENTS not in names:
        raise foreign
