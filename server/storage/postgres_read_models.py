"""On PostgreSQL, read models are SQL tables beside the events, on which no commit takes a lock."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any

from eventsourcing.postgres import PostgresDatastore, PostgresTrackingRecorder

from holotable.server.storage.backend import READ_MODEL_PREFIX, Dialect

_LOCK_TIMEOUT = "30s"  # for another server that is following the same table


class PostgresReadModels:
    dialect: Dialect = "postgres"
    tracking_table = f"{READ_MODEL_PREFIX}tracking"

    def __init__(self, datastore: PostgresDatastore) -> None:
        """Nothing is made until `create`."""
        self._datastore = datastore
        self._writing = RLock()  # so that followers hold one connection, and leave the others
        self._created: set[tuple[str, ...]] = set()
        self.tracking = PostgresTrackingRecorder(datastore, tracking_table_name=self.tracking_table)

    def exists(self) -> bool:
        return bool(self._sql_tables())

    def create(self, statements: tuple[str, ...]) -> None:
        if statements in self._created:
            return
        with self.transaction():
            # So that servers which start together take turns.
            self.execute("SELECT pg_advisory_xact_lock(hashtext(?))", self.tracking_table)
            tracking = (each.as_string() for each in self.tracking.sql_create_statements)
            for statement in (*tracking, *statements):
                self.execute(statement)
        self._created.add(statements)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._writing, self._datastore.transaction(commit=True) as cursor:
            cursor.execute(
                f"SET LOCAL lock_timeout = '{_LOCK_TIMEOUT}'; SET LOCAL synchronous_commit = off"
            )
            yield

    def execute(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        with self._datastore.cursor() as cursor:
            # Not prepared: the best plan for a search depends on how common its words are.
            cursor.execute(statement.replace("?", "%s"), values, prepare=False)
            return [tuple(row.values()) for row in cursor] if cursor.description else []

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._datastore.cursor() as cursor:
            cursor.executemany(statement.replace("?", "%s"), rows)

    def discard(self) -> None:
        with self.transaction():
            for name in self._sql_tables():
                self.execute(f"DROP TABLE {name}")
            self._created.clear()

    def _sql_tables(self) -> list[str]:
        found = self.execute(
            "SELECT quote_ident(tablename) FROM pg_tables"
            " WHERE schemaname = current_schema() AND starts_with(tablename, ?)",
            READ_MODEL_PREFIX,
        )
        return [name for (name,) in found]
