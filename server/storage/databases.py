"""Opening a database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from eventsourcing.persistence import PersistenceError
from eventsourcing.popo import POPOAggregateRecorder
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore
from platformdirs import user_data_path

from holotable.domain.refusal import Refusal
from holotable.server.storage.store import Store

EVENTS = "holotable_events"
SNAPSHOTS = "holotable_snapshots"

_SYNCHRONOUS_FULL = 2


def open_store(location: str | None, *, create: bool = True) -> Store:
    """Open the database that `--db` names, or by default the user's own."""
    if location and "://" in location:
        raise Refusal("bad_database", "The database must be a path to an SQLite file.")
    path = Path(location).expanduser() if location else user_data_path("holotable") / "holotable.db"
    store = _open_sqlite(path, create)
    try:
        store.require_format()
    except Refusal:
        store.close()
        raise
    return store


def memory_store() -> Store:
    return Store(POPOAggregateRecorder(), POPOAggregateRecorder(), lambda: None)


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


def _open_sqlite(path: Path, create: bool) -> Store:
    try:
        if path.exists():
            _require_ours(path)
        elif create:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it will hold seeds
        else:
            raise Refusal("bad_database", f"There is no database at {path}.")
        datastore = SQLiteDatastore(path.resolve().as_uri(), originator_id_type="text")
        # This recorder's table has row ids, which suit rows as large as ours.
        events, snapshots = (SQLiteApplicationRecorder(datastore, n) for n in (EVENTS, SNAPSHOTS))
        events.create_table()
        snapshots.create_table()
        with datastore.transaction(commit=False) as cursor:
            cursor.execute("PRAGMA synchronous")
            durable = cursor.fetchone()[0] >= _SYNCHRONOUS_FULL
    except (OSError, sqlite3.Error, PersistenceError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal("bad_database", f"Cannot open the database {path}: {cause}.") from None
    if not durable:
        raise Refusal("bad_database", "This build of SQLite does not sync each commit to disk.")
    return Store(events, snapshots, datastore.close)


def _require_ours(path: Path) -> None:
    """Look before the library does, since it would switch a stranger's file to WAL."""
    foreign = Refusal("bad_database", f"{path} is not a Holotable database. It was left as it is.")
    if path.is_dir() or (path.stat().st_size and not is_database(path)):
        raise foreign
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if names and EVENTS not in names:
        raise foreign
