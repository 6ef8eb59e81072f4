"""The database, as streams of typed rows. Every call blocks, so keep it off the event loop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self, TypeVar, cast

from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    IntegrityError,
    PersistenceError,
)

from holotable.domain.chain import FORMAT, Damaged, Sealed, unseal
from holotable.domain.entry import Entry
from holotable.domain.history import Checkpoint
from holotable.domain.refusal import Refusal
from holotable.projections.streams import Chapter
from holotable.server.storage import rows
from holotable.server.storage.rows import Format, Listing, Receipt, Row, Snapshot, Unreadable
from holotable.server.vault import Vault

T = TypeVar("T")

_PAGE = 500


class Conflict(Exception):
    """Someone else has written to that place in a stream."""


class Store:
    def __init__(
        self, events: AggregateRecorder, snapshots: AggregateRecorder, close: Callable[[], None]
    ) -> None:
        self._events = EventStore(rows.RowMapper(), events)
        self._snapshots = EventStore(rows.RowMapper(), snapshots)
        self.close = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def require_format(self) -> None:
        """Mark a new database with its format, and refuse one from a later Holotable."""
        found = self._last(rows.FORMAT_STREAM)
        if found is None:
            with suppress(Conflict):
                self.write([Row(rows.FORMAT_STREAM, 1, Format(FORMAT))])
        elif (theirs := cast(Format, found.payload).format) > FORMAT:
            raise Refusal(
                "newer_format",
                f"The database is in format {theirs}, and this Holotable reads format {FORMAT}. "
                "Upgrade Holotable.",
            )

    def write(self, batch: Sequence[Row]) -> None:
        """One transaction, durable when this returns."""
        with _reporting():
            self._events.put(batch)

    def add_tables(self, listings: Sequence[Listing], batch: Sequence[Row]) -> None:
        """Write new tables and list them, in one transaction."""
        while True:
            for listing in listings:
                if self.last_seq(listing.table):
                    raise Refusal(
                        "table_exists",
                        f"The table {listing.table} is already in this database, and is never "
                        "overwritten.",
                    )
            listed = self.last_seq(rows.TABLES_STREAM)
            heads = [
                Row(rows.TABLES_STREAM, n, each) for n, each in enumerate(listings, listed + 1)
            ]
            try:
                return self.write([*heads, *batch])
            except Conflict:
                if self.last_seq(rows.TABLES_STREAM) == listed:
                    raise Refusal(
                        "bad_file", "Two entries claim one place or command id."
                    ) from None

    def tables(self) -> list[Listing]:
        return [listing for _, listing in self._read(rows.TABLES_STREAM, Listing)]

    def last_seq(self, stream: str) -> int:
        last = self._last(stream)
        return last.originator_version if last else 0

    def has_table(self, table: str) -> bool:
        last = self._last(table)
        return last is not None and isinstance(last.payload, Sealed)

    def sealed(self, table: str, after: int, upto: int) -> Iterator[Sealed]:
        expected = after + 1
        for seq, sealed in self._read(table, Sealed, after, upto):
            if not seq == sealed.seq == expected:
                break
            yield sealed
            expected += 1
        if expected <= upto:
            raise Damaged(expected, "it is missing from the database")

    def chapters(self, table: str, character: str, upto: int | None = None) -> Iterator[Chapter]:
        stream = rows.character_stream(table, character)
        return (chapter for _, chapter in self._read(stream, Chapter, 0, upto))

    def secrets(self, table: str, after: int, upto: int) -> Iterator[tuple[int, Vault]]:
        return self._read(rows.secrets_stream(table), Vault, after, upto)

    def receipt(self, table: str, seat: str, key: str) -> Receipt | None:
        found = self._last(rows.receipt_stream(table, seat, key))
        return cast(Receipt, found.payload) if found else None

    def checkpoint(self, table: str, seq: int, as_of: int) -> Checkpoint | None:
        """Snapshots only save time, so one that cannot be read is as good as missing."""
        with suppress(Unreadable, PersistenceError):
            stream = rows.snapshot_stream(table, seq)
            for row in self._snapshots.get(stream, lte=as_of, desc=True, limit=1):
                return rows.checkpoint_in(cast(Snapshot, cast(Row, row).payload))
        return None

    def keep(self, table: str, checkpoints: Iterable[Checkpoint]) -> None:
        """Save checkpoints of durable entries, if the database will have them."""
        if batch := [rows.snapshot_row(table, each) for each in checkpoints]:
            with suppress(PersistenceError):
                self._snapshots.put(batch)

    def _last(self, stream: str) -> Row | None:
        with _reporting():
            return cast(Row | None, next(self._events.get(stream, desc=True, limit=1), None))

    def _read(
        self, stream: str, kind: type[T], after: int = 0, upto: int | None = None
    ) -> Iterator[tuple[int, T]]:
        while upto is None or after < upto:
            with _reporting():
                page = cast(list[Row], [*self._events.get(stream, gt=after, lte=upto, limit=_PAGE)])
                if stray := [row for row in page if not isinstance(row.payload, kind)]:
                    raise Unreadable(f"row {stray[0].originator_version} of {stream} is misplaced")
            yield from ((row.originator_version, cast(T, row.payload)) for row in page)
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version


class StoredLog:
    """One table's log, in the shape that the domain reads."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table

    def entries(self, after: int, upto: int) -> Iterator[Entry]:
        return map(unseal, self._store.sealed(self._table, after, upto))

    def checkpoint(self, seq: int, as_of: int) -> Checkpoint | None:
        return self._store.checkpoint(self._table, seq, as_of)


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error
    except PersistenceError as error:
        raise Refusal("storage_failed", f"The database failed: {error}.") from error
    except Unreadable as error:
        raise Refusal("damaged", f"In the database, {error}.") from error
