"""PostgreSQL, which several servers can share. It needs the `postgres` extra.

The library's aggregate recorder is used, not its application recorder. That one locks the whole
SQL table for each commit in order to number all rows in one sequence. Each game table already
numbers its own entries, and that is the only order that anything here follows.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import Event, local
from time import monotonic, sleep
from typing import Any

import psycopg
from eventsourcing.persistence import (
    IntegrityError,
    InterfaceError,
    OperationalError,
    PersistenceError,
)
from eventsourcing.postgres import ConnectionPool, PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import (
    EVENTS,
    SNAPSHOTS,
    Changed,
    InDoubt,
    Page,
    Place,
    TableClaimed,
    place_of,
)
from holotable.server.storage.postgres_read_models import PostgresReadModels
from holotable.server.storage.rows import ENTRY_TOPIC

PATIENCE_SECONDS = 3.0

_CHANNEL = "holotable"
_PAUSE_SECONDS = 0.1
_OPENING_SECONDS = 15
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
_SESSION = """
    SET lock_timeout = '500ms';
    SET idle_in_transaction_session_timeout = '30s';  -- a frozen server must not hold a table
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
# A commit shares each table's advisory lock, which a claim takes for itself.
_NOTIFY_AND_SHARE = """
    SELECT pg_notify(%(channel)s, %(sender)s || ' ' || each),
        each = ANY(%(ours)s::text[])
        OR pg_try_advisory_xact_lock_shared(hashtextextended(each, 0)) AS free
    FROM unnest(%(tables)s::text[]) each
"""

Settings = dict[str, Any]
Connection = psycopg.Connection[DictRow]


class Datastore(PostgresDatastore):
    """A thread that holds a connection is given it again, so a recorder joins its transaction."""

    def __init__(self, settings: Settings, schema: str) -> None:
        super().__init__("", "", "", "", "", schema=schema, originator_id_type="text")
        # The library's own pool takes five settings, and a URL may hold any that libpq knows.
        self.pool = ConnectionPool[Connection](
            kwargs={**settings, "autocommit": True, "row_factory": dict_row},
            configure=_set_up_session,
            open=False,
            min_size=2,
            max_size=_CONNECTIONS,
            timeout=2 * _PAUSE_SECONDS,  # the library tries each read ten times
            reconnect_timeout=1,  # or it would wait ever longer, and miss the database's return
        )
        # That timeout is too short for a first connection to a busy or distant database.
        self.pool.open(wait=True, timeout=_OPENING_SECONDS)
        self._thread = local()

    @contextmanager
    def get_connection(self) -> Iterator[Connection]:
        if held := getattr(self._thread, "connection", None):
            yield held
            return
        with super().get_connection() as self._thread.connection:
            try:
                yield self._thread.connection
            finally:
                del self._thread.connection


def _set_up_session(connection: Connection) -> None:
    connection.execute(_SESSION)


class Postgres:
    def __init__(self, settings: Settings, schema: str) -> None:
        self._settings = settings
        self._name = secrets.token_hex(8)  # to know our own notices
        self._claimed: set[str] = set()  # by this server
        self._datastore = Datastore(settings, schema)
        self.events = PostgresAggregateRecorder(self._datastore, events_table_name=EVENTS)
        self.snapshots = PostgresAggregateRecorder(self._datastore, events_table_name=SNAPSHOTS)
        self.read_models = PostgresReadModels(self._datastore)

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
                    # If every server takes its row locks in one order, no two can deadlock.
                    self.events.insert_events(sorted(page, key=place_of))
                    tables.update(row.originator_id for row in page if row.topic == ENTRY_TOPIC)
                names = {"tables": [*tables], "ours": [*self._claimed]}
                cursor.execute(
                    _NOTIFY_AND_SHARE, {"channel": _CHANNEL, "sender": self._name, **names}
                )
                if not all(row["free"] for row in cursor):
                    raise TableClaimed
                committing = True
        except (InterfaceError, OperationalError) as error:
            if committing:
                raise InDoubt(error) from error
            raise

    def replace(self, sql_table: str, places: Sequence[Place], page: Page) -> None:
        recorder = self.events if sql_table == EVENTS else self.snapshots
        with self._datastore.transaction(commit=True) as cursor:
            cursor.executemany(
                f"DELETE FROM {sql_table} WHERE originator_id = %s AND originator_version = %s",
                sorted(places),
            )
            recorder.insert_events(sorted(page, key=place_of))

    def claim(self, table: str) -> Callable[[], None] | None:
        """The lock goes with its connection, so a server that dies or freezes loses its claim."""
        with ExitStack() as held:
            try:
                # Not one of the pool's, which claims could use up while commits wait for them.
                connection = psycopg.connect(**self._settings)
                held.enter_context(closing(connection))
                connection.execute(_SESSION)
                connection.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [table])
            except psycopg.errors.LockNotAvailable:
                return None
            except psycopg.Error as error:
                raise OperationalError("it cannot be reached") from error
            self._claimed.add(table)
            held.callback(self._claimed.discard, table)
            return held.pop_all().close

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
