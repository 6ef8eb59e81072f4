"""What the store needs from a database, beyond the library's recorders."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from threading import Event
from typing import Any, Literal, Protocol

from eventsourcing.persistence import (
    AggregateRecorder,
    IntegrityError,
    OperationalError,
    StoredEvent,
    TrackingRecorder,
)

EVENTS = "holotable_events"
SNAPSHOTS = "holotable_snapshots"
READ_MODEL_PREFIX = "holotable_read_"  # of each SQL table that may be thrown away

Dialect = Literal["sqlite", "postgres"]
Page = Sequence[StoredEvent]
Place = tuple[str, int]  # a stream, and a version in it
Changed = Collection[str] | None  # the tables that have new entries; None if it may be any


class InDoubt(OperationalError):
    """The database was lost during a commit, which may or may not have taken effect."""


class TableClaimed(IntegrityError):
    """Nothing was written, because another server has claimed one of the tables."""


class ReadModelDatabase(Protocol):
    """Where the stored read models are. Statements mark their values with `?`."""

    dialect: Dialect
    tracking_table: str

    @property
    def tracking(self) -> TrackingRecorder: ...

    def exists(self) -> bool: ...

    def create(self, statements: tuple[str, ...]) -> None:
        """Run these, unless this process already has."""

    def transaction(self) -> AbstractContextManager[None]:
        """Write only within one. The tracking recorder joins it."""

    def execute(self, statement: str, *values: object) -> list[tuple[Any, ...]]: ...

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    def discard(self) -> None:
        """Throw away every read model of every table, however damaged."""


class Backend(Protocol):
    """Failures are raised as the library's `PersistenceError`, whatever the database."""

    @property
    def events(self) -> AggregateRecorder: ...

    @property
    def snapshots(self) -> AggregateRecorder: ...

    @property
    def read_models(self) -> ReadModelDatabase: ...

    def insert(self, page: Page) -> None:
        """One transaction, of which other servers are told."""

    def insert_many(self, pages: Iterable[Page]) -> None:
        """One transaction, of any size."""

    def replace(self, sql_table: str, places: Sequence[Place], page: Page) -> None:
        """Empty these places of `EVENTS` or `SNAPSHOTS` and insert the page, in one transaction.

        It is only for rows that are worked out from the entries.
        """

    def claim(self, table: str) -> Callable[[], None] | None:
        """Make other servers' entries for a table fail, until the result is called.

        It is None if, after a short wait, another server still has the table claimed.
        """

    def watch(self, stop: Event) -> Iterator[Changed]:
        """Yield soon after each commit by another process, until `stop` is set."""

    def close(self) -> None: ...


def place_of(row: StoredEvent) -> Place:
    return str(row.originator_id), row.originator_version
