"""Stored read models: SQL tables that are worked out from the logs, and may be thrown away.

Each game table's chain is a notification log, in which an entry's seq is its notification id. A
read model keeps its place in each as one of the library's tracking records, written in the same
transaction as its rows. It follows in transactions of its own, so no commit waits for it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from hashlib import sha256
from typing import Protocol

from eventsourcing.persistence import Tracking

from holotable import __version__
from holotable.domain.log.history import History
from holotable.server.storage.backend import READ_MODEL_PREFIX, Dialect, ReadModelDatabase
from holotable.server.storage.sqlite_read_models import SqliteReadModels
from holotable.server.storage.store import SNAPSHOT_EVERY, Store, reporting

# Beside each tracking record is a stamp: the version of Holotable, and the hash of the entry there.
# So rows that another version worded, or that came from another copy of the log, are made again.
_STAMPS = f"{READ_MODEL_PREFIX}stamps"
_CREATE_STAMPS = f"CREATE TABLE IF NOT EXISTS {_STAMPS} (name text PRIMARY KEY, stamp text)"


class ReadModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def schema(self) -> Mapping[Dialect, Sequence[str]]:
        """`CREATE ... IF NOT EXISTS` statements. Give an SQL table a new name when it changes."""

    def follow(
        self, database: ReadModelDatabase, table: str, history: History, after: int, upto: int
    ) -> None:
        """Take in these entries, and whatever they change in earlier ones."""

    def forget(self, database: ReadModelDatabase, table: str) -> None: ...

    def contents(self, database: ReadModelDatabase, table: str) -> Iterator[object]:
        """All that it holds of a table, in a form and an order that no database affects."""


class Follower:
    """Keeps one read model up with one table. Any number of them may run at once."""

    def __init__(self, store: Store, model: ReadModel, table: str) -> None:
        self._store = store
        self._database = store.read_models
        self._model = model
        self._table = table
        self._name = f"{model.name}/{table}"

    def catch_up(self, history: History) -> None:
        while not self.step(history):
            pass

    def step(self, history: History) -> bool:
        """Take in the entries up to the next snapshot, and say whether that was all of them."""
        database, latest = self._database, history.table
        with reporting():
            self._create(database)
            if self._stored_stamp() == _stamp(latest.head):
                return True
            with database.transaction():
                place = self._lock_place()
                upto = min(latest.seq, place - place % SNAPSHOT_EVERY + SNAPSHOT_EVERY)
                if upto > place:
                    self._model.follow(database, self._table, history, place, upto)
                    database.tracking.insert_tracking(Tracking(self._name, upto))
                    self._set_stamp(_stamp(self._store.head_at(self._table, upto)))
        return upto == latest.seq

    def forget(self) -> None:
        with reporting():
            self._create(self._database)
            with self._database.transaction():
                self._set_stamp("")
                self._lock_place()

    def agrees(self, history: History) -> bool:
        """Whether what is stored is what a new copy would hold. To lag behind is no fault."""
        with reporting():
            if not self._database.exists():
                return True
            self._create(self._database)
            if not self._stored_stamp():
                return True
            self.catch_up(history)
            stored = self._fingerprint(self._database)
            # Another process may have taken it further, while a game goes on.
            if self._stored_stamp() != _stamp(history.table.head):
                return True
            with closing(SqliteReadModels(None)) as new:
                self._create(new)
                for after in range(0, last := history.table.seq, SNAPSHOT_EVERY):
                    with new.transaction():
                        upto = min(last, after + SNAPSHOT_EVERY)
                        self._model.follow(new, self._table, history, after, upto)
                return self._fingerprint(new) == stored

    def _create(self, database: ReadModelDatabase) -> None:
        database.create((_CREATE_STAMPS, *self._model.schema[database.dialect]))

    def _lock_place(self) -> int:
        """Keep other followers out until the transaction ends, and start over if need be."""
        database = self._database
        [(stamp,)] = database.execute(
            f"INSERT INTO {_STAMPS} VALUES (?, '')"
            " ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING stamp",
            self._name,
        )
        place = database.tracking.max_tracking_id(self._name)
        if place and stamp == _stamp(self._store.head_at(self._table, place)):
            return place
        self._model.forget(database, self._table)
        database.execute(
            f"DELETE FROM {database.tracking_table} WHERE application_name = ?", self._name
        )
        return 0

    def _stored_stamp(self) -> str:
        found = self._database.execute(f"SELECT stamp FROM {_STAMPS} WHERE name = ?", self._name)
        return found[0][0] if found else ""

    def _set_stamp(self, stamp: str) -> None:
        self._database.execute(f"UPDATE {_STAMPS} SET stamp = ? WHERE name = ?", stamp, self._name)

    def _fingerprint(self, database: ReadModelDatabase) -> bytes:
        fingerprint = sha256()
        for row in self._model.contents(database, self._table):
            fingerprint.update(repr(row).encode())
        return fingerprint.digest()


def _stamp(head: str | None) -> str:
    return f"{__version__} {head}"
