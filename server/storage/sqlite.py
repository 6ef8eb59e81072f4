"""SQLite: one file, which a server and the command line can safely use at once."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event, Lock
from time import monotonic, sleep

from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import EVENTS, SNAPSHOTS, Changed, Page

LOCK_SECONDS = 5

_WATCH_SECONDS = 0.05
_SYNCHRONOUS_FULL = 2
# The commit that fills the log must copy it to the file. At the default of 1,000 that is one commit
# in 150, and the same index pages are copied again and again.
_LOG_PAGES = 2_500
_ROWS_IN_A_STATEMENT = 240  # SQLite before 3.32 takes 999 parameters


class Sqlite:
    def __init__(self, path: Path | None) -> None:
        """With no path it is a private database, which SQLite deletes even if we are killed."""
        path = path and path.resolve()
        self._datastore = SQLiteDatastore(
            path.as_uri() if path else "",
            lock_timeout=LOCK_SECONDS,
            pool_size=3 if path else 1,
            max_overflow=32 if path else 0,
            pool_timeout=2 * LOCK_SECONDS,
            originator_id_type="text",
        )
        # This recorder's table has row ids, which suit rows as large as ours.
        self.events = SQLiteApplicationRecorder(self._datastore, EVENTS)
        self.snapshots = SQLiteApplicationRecorder(self._datastore, SNAPSHOTS)
        self.events.create_table()
        self.snapshots.create_table()
        # In the library's pool, readers would queue behind a writer that is waiting for its turn,
        # and only one statement would stay prepared.
        self._writer = path and sqlite3.connect(
            path,
            timeout=LOCK_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=6,
        )
        self._writing = Lock()
        self.pragma(f"wal_autocheckpoint = {_LOG_PAGES}")

    def insert(self, page: Page) -> None:
        if len(page) > _ROWS_IN_A_STATEMENT:
            return self.insert_many([page])
        # A lone statement is its own transaction, and waits for Python's lock only once.
        with self._cursor() as cursor:
            return _insert(cursor, f"INSERT INTO {EVENTS}", page)

    def insert_many(self, pages: Iterable[Page]) -> None:
        self._transact(f"INSERT INTO {EVENTS}", pages)

    def replace_snapshots(self, page: Page) -> None:
        self._transact(f"REPLACE INTO {SNAPSHOTS}", [page])

    def watch(self, stop: Event) -> Iterator[Changed]:
        seen = None
        while not stop.wait(_WATCH_SECONDS):
            # It changes only when another connection commits, and all of our commits use this one.
            if (version := self.pragma("data_version")) != seen:
                seen = version
                yield None

    def pragma(self, name: str) -> int:
        with self._cursor() as cursor:
            return int(cursor.execute(f"PRAGMA {name}").fetchone()[0])

    def close(self) -> None:
        with self._writing:
            if self._writer:
                self._writer.close()
        self._datastore.close()

    def _transact(self, opening: str, pages: Iterable[Page]) -> None:
        with self._cursor() as cursor, cursor.connection:  # which commits, or else rolls back
            cursor.execute("BEGIN")
            for page in pages:
                _insert(cursor, opening, page)

    @contextmanager
    def _cursor(self) -> Iterator[sqlite3.Cursor]:
        try:
            if self._writer:
                with self._writing, closing(self._writer.cursor()) as cursor:
                    yield cursor
            else:  # a private database has only the one connection
                with self._datastore.get_connection(commit=True) as only, only.cursor() as cursor:
                    yield cursor
        except sqlite3.IntegrityError as error:
            raise IntegrityError(error) from error


def open_sqlite(path: Path, create: bool) -> Sqlite:
    try:
        if path.exists():
            _require_ours(path)
        elif create:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it will hold seeds
        else:
            raise Refusal("bad_database", f"There is no database at {path}.")
        backend = _open_in_turn(path)
        durable = backend.pragma("synchronous") >= _SYNCHRONOUS_FULL
    except (OSError, sqlite3.Error, PersistenceError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal("bad_database", f"Cannot open the database {path}: {cause}.") from None
    if not durable:
        backend.close()
        raise Refusal("bad_database", "This build of SQLite does not sync each commit to disk.")
    return backend


def _open_in_turn(path: Path) -> Sqlite:
    """While another program is setting up a new file, SQLite refuses at once and does not wait."""
    deadline = monotonic() + LOCK_SECONDS
    while True:
        try:
            return Sqlite(path)
        except (sqlite3.OperationalError, OperationalError) as error:
            if "locked" not in str(error) or monotonic() > deadline:
                raise
            sleep(_WATCH_SECONDS)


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


def _insert(cursor: sqlite3.Cursor, opening: str, page: Page) -> None:
    """The library runs a statement for each row, and after each must wait for Python's lock."""
    for start in range(0, len(page), _ROWS_IN_A_STATEMENT):
        rows = page[start : start + _ROWS_IN_A_STATEMENT]
        values = [
            v for r in rows for v in (r.originator_id, r.originator_version, r.topic, r.state)
        ]
        cursor.execute(f"{opening} VALUES {','.join(['(?,?,?,?)'] * len(rows))}", values)
