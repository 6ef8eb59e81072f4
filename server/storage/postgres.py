"""PostgreSQL, which several servers can share. It needs the `postgres` extra.

The library's aggregate recorder is used, not its application recorder. That one locks the whole
table for each commit in order to number all rows in one sequence, which nothing here reads.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from threading import Event
from time import monotonic, sleep
from typing import Any

import psycopg
from eventsourcing.persistence import (
    IntegrityError,
    InterfaceError,
    OperationalError,
    PersistenceError,
)
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import EVENTS, SNAPSHOTS, Changed, InDoubt, Page
from holotable.server.storage.rows import ENTRY_TOPIC

PATIENCE_SECONDS = 3.0

_CHANNEL = "holotable"
_PAUSE_SECONDS = 0.1
_CONNECTIONS = 8
# Unless the URL says otherwise. Without these, a link that goes silent would hang for hours.
_DEFAULTS = {
    "application_name": "holotable",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 15_000,
}
_MAY_HOLD_AT = {"user", "password", "sslpassword"}
_UPSERT = SQL(
    " ON CONFLICT (originator_id, originator_version)"
    " DO UPDATE SET topic = EXCLUDED.topic, state = EXCLUDED.state"
)

Settings = dict[str, Any]
Cursor = psycopg.Cursor[DictRow]


class _Datastore(PostgresDatastore):
    def __init__(self, settings: Settings, schema: str) -> None:
        super().__init__(
            dbname="",
            host="",
            port="",
            user="",
            password="",
            schema=schema,
            pool_size=2,
            max_overflow=_CONNECTIONS - 2,
            connect_timeout=2 * _PAUSE_SECONDS,  # the library tries each read ten times
            idle_in_transaction_session_timeout=30,  # a frozen server must not hold a table
            originator_id_type="text",
        )
        # The library passes on five settings, and a URL may hold any that libpq knows.
        self.pool.kwargs = {**settings, "row_factory": dict_row}
        # Or else the pool would wait ever longer between tries, and miss the database's return.
        self.pool.reconnect_timeout = 1

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        library = super().after_connect_func()

        def configure(connection: psycopg.Connection[Any]) -> None:
            library(connection)
            connection.execute(
                "SET lock_timeout = '500ms';"
                "SELECT set_config('synchronous_commit', 'on', false)"
                " WHERE current_setting('synchronous_commit') = 'off'"
            )

        return configure


class _Recorder(PostgresAggregateRecorder):
    def insert_within(self, cursor: Cursor, page: Page) -> None:
        # If every server takes its row locks in one order, no two can deadlock.
        ordered = sorted(page, key=lambda row: (row.originator_id, row.originator_version))
        self._insert_stored_events(cursor, ordered)


class Postgres:
    def __init__(self, settings: Settings, schema: str) -> None:
        self._settings = settings
        self._name = secrets.token_hex(8)  # to know our own notices
        self._datastore = _Datastore(settings, schema)
        self.events = _Recorder(self._datastore, events_table_name=EVENTS)
        self.snapshots = _Recorder(self._datastore, events_table_name=SNAPSHOTS)
        self.snapshots.insert_events_statement += _UPSERT

    def insert(self, page: Page) -> None:
        deadline, in_doubt = monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                return self._insert_again(page) if in_doubt else self.insert_many([page])
            except (InterfaceError, OperationalError) as error:
                in_doubt |= isinstance(error, InDoubt)
                if monotonic() > deadline:
                    raise (InDoubt if in_doubt else OperationalError)(error) from error
                sleep(_PAUSE_SECONDS)

    def insert_many(self, pages: Iterable[Page]) -> None:
        tables: set[object] = set()
        committing = False
        try:
            with self._datastore.transaction(commit=True) as cursor:
                for page in pages:
                    self.events.insert_within(cursor, page)
                    tables.update(row.originator_id for row in page if row.topic == ENTRY_TOPIC)
                notices = [f"{self._name} {table}" for table in tables]
                cursor.execute(
                    "SELECT pg_notify(%s, each) FROM unnest(%s::text[]) each", [_CHANNEL, notices]
                )
                committing = True
        except (InterfaceError, OperationalError) as error:
            if committing:
                raise InDoubt(error) from error
            raise

    def replace_snapshots(self, page: Page) -> None:
        with self._datastore.cursor() as cursor:
            self.snapshots.insert_within(cursor, page)

    def watch(self, stop: Event) -> Iterator[Changed]:
        try:
            with psycopg.connect(**self._settings, autocommit=True) as connection:
                connection.execute(f"LISTEN {_CHANNEL}")
                yield None  # for whatever was stored while we were not listening
                while not stop.is_set():
                    notices = connection.notifies(timeout=_PAUSE_SECONDS, stop_after=1)
                    addressed = [each.payload.partition(" ") for each in notices]
                    if tables := {table for sender, _, table in addressed if sender != self._name}:
                        yield tables
        except psycopg.Error as error:
            raise OperationalError("it cannot be reached") from error

    def close(self) -> None:
        self._datastore.close()

    def _insert_again(self, page: Page) -> None:
        """Merely looking would not settle a lost commit, since it may still be on its way."""
        try:
            self.insert_many([page])
        except IntegrityError:
            # A page begins with an entry, whose salts are random. If that is there, it is ours.
            stream, version = page[0].originator_id, page[0].originator_version
            if [*self.events.select_events(stream, gt=version - 1, limit=1)] != [page[0]]:
                raise


def open_postgres(url: str, create: bool) -> Postgres:
    settings = _settings(url)
    try:
        with psycopg.connect(**settings) as connection:
            # Held until the block ends, so that servers which start together take turns.
            connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [EVENTS])
            [(schema, ready)] = connection.execute(
                "SELECT current_schema(), count(*) > 0 FROM pg_tables"
                " WHERE schemaname = current_schema() AND tablename = %s",
                [SNAPSHOTS],
            )
            if not (ready or create):
                raise Refusal("bad_database", "That PostgreSQL database holds no Holotable data.")
            if schema is None:
                raise Refusal("bad_database", "No schema in the PostgreSQL search_path exists.")
            backend = Postgres(settings, schema)
            if not ready:
                backend.events.create_table()
                backend.snapshots.create_table()
            return backend
    except (psycopg.Error, PersistenceError, UnicodeError) as error:
        cause = str(error).strip().partition("\n")[0]
        if password := settings.get("password"):
            cause = cause.replace(password, "***")
        raise Refusal("bad_database", f"Cannot open the PostgreSQL database: {cause}.") from None


def _settings(url: str) -> Settings:
    # libpq's complaints quote the URL. And given a password with a bare @ or /, it takes a piece
    # of that for the host, the port or the database, and quotes the piece.
    with suppress(psycopg.Error, UnicodeError):
        given = conninfo_to_dict(url)
        if not any("@" in str(value) for key, value in given.items() if key not in _MAY_HOLD_AT):
            return _DEFAULTS | given
    raise Refusal(
        "bad_database",
        "That is not a valid PostgreSQL URL. Write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "and percent-encode any @, /, % or space in the password.",
    )
