"""On SQLite, read models have a file of their own, since a file takes one writer at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

from eventsourcing.persistence import IntegrityError, OperationalError
from eventsourcing.sqlite import SQLiteConnection, SQLiteTrackingRecorder

from holotable.server.storage.backend import Dialect
from holotable.server.storage.sqlite_datastore import READERS, Datastore, in_turn


class _UnsyncedDatastore(Datastore):
    """A power cut may cost it its latest transactions, which are then simply made again."""

    @contextmanager
    def get_connection(self, *, commit: bool) -> Iterator[SQLiteConnection]:
        with super().get_connection(commit=commit) as connection:
            if commit:
                connection.cursor().execute("PRAGMA synchronous = NORMAL")
            yield connection


class SqliteReadModels:
    dialect: Dialect = "sqlite"
    tracking_table = "tracking"

    def __init__(self, path: Path | None) -> None:
        """Nothing is made until `create`. With no path it is a private, temporary database."""
        self._path = path
        self._writing = RLock()
        self._open()

    def exists(self) -> bool:
        return self._path.exists() if self._path else bool(self._created)

    def create(self, statements: tuple[str, ...]) -> None:
        if statements in self._created:
            return
        with self._writing, _file_errors():
            if self._path and not self._path.exists():
                self._path.touch(mode=0o600)  # it will hold hidden rolls
            in_turn(partial(self._set_up, statements))
            self._created.add(statements)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._writing, self._datastore.transaction(commit=True):
            yield

    def execute(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        with self._datastore.transaction(commit=False) as cursor:
            cursor.execute(statement, values)
            return [tuple(row) for row in cursor.fetchall()]

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._datastore.transaction(commit=True) as cursor:
            cursor.executemany(statement, rows)

    def discard(self) -> None:
        with self._writing, _file_errors():
            self.close()
            for suffix in ("", "-wal", "-shm") if self._path else ():
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
            self._open()

    def close(self) -> None:
        self._datastore.close()

    def _set_up(self, statements: tuple[str, ...]) -> None:
        with suppress(IntegrityError):  # another program has made it at the same moment
            self.tracking.create_table()
        with self.transaction():
            for statement in statements:
                self.execute(statement)

    def _open(self) -> None:
        self._datastore = _UnsyncedDatastore(self._path, READERS if self._path else 1)
        self.tracking = SQLiteTrackingRecorder(self._datastore)
        self._created: set[tuple[str, ...]] = set()


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OperationalError(f"{error.filename}: {error.strerror}") from error
