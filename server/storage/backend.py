"""What the store needs from a database, beyond the library's recorders."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from threading import Event
from typing import Protocol

from eventsourcing.persistence import AggregateRecorder, OperationalError, StoredEvent

EVENTS = "holotable_events"
SNAPSHOTS = "holotable_snapshots"

Page = Sequence[StoredEvent]
Place = tuple[str, int]  # a stream, and a version in it
Changed = Collection[str] | None  # the tables that have new entries; None if it may be any


class InDoubt(OperationalError):
    """The database was lost during a commit, which may or may not have taken effect."""


class Backend(Protocol):
    """Failures are raised as the library's `PersistenceError`, whatever the database."""

    @property
    def events(self) -> AggregateRecorder: ...

    @property
    def snapshots(self) -> AggregateRecorder: ...

    def insert(self, page: Page) -> None:
        """One transaction, of which other servers are told."""

    def insert_many(self, pages: Iterable[Page]) -> None:
        """One transaction, of any size."""

    def replace(self, sql_table: str, places: Sequence[Place], page: Page) -> None:
        """Empty these places of `EVENTS` or `SNAPSHOTS` and insert the page, in one transaction.

        It is only for rows that are worked out from the entries.
        """

    def watch(self, stop: Event) -> Iterator[Changed]:
        """Yield soon after each commit by another process, until `stop` is set."""

    def close(self) -> None: ...


def place_of(row: StoredEvent) -> Place:
    return str(row.originator_id), row.originator_version
