"""What the store needs from a database, beyond the library's recorders."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from threading import Event
from typing import Protocol

from eventsourcing.persistence import AggregateRecorder, OperationalError, StoredEvent

EVENTS = "holotable_events"
SNAPSHOTS = "holotable_snapshots"

Page = Sequence[StoredEvent]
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

    def replace_snapshots(self, page: Page) -> None: ...

    def watch(self, stop: Event) -> Iterator[Changed]:
        """Yield soon after each commit by another process, until `stop` is set."""

    def close(self) -> None: ...
