"""The database, as streams of typed rows. Every call blocks, so keep it off the event loop."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from threading import Event
from typing import Self, TypeVar, cast

from eventsourcing.persistence import EventStore, IntegrityError, PersistenceError, StoredEvent
from msgspec.structs import replace

from holotable.domain.log.character_streams import StreamRecord
from holotable.domain.log.hash_chain import FORMAT, Damaged, Sealed, check_link, digest
from holotable.domain.log.history import Checkpoint
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Pack
from holotable.server.storage import rows
from holotable.server.storage.backend import (
    EVENTS,
    SNAPSHOTS,
    Backend,
    Changed,
    InDoubt,
    Page,
    Place,
    TableClaimed,
    place_of,
)
from holotable.server.storage.rows import Format, Listing, Receipt, Row, Snapshot, Unreadable
from holotable.server.storage.secrets import TableSecrets
from holotable.server.storage.skimmed import SkimmedRecord
from holotable.server.storage.webhooks import Delivery, Webhook

T = TypeVar("T")

SNAPSHOT_EVERY = 128  # a multiple of the entries between checkpoints

_PAGE = 100
_MAPPER = rows.RowMapper()
_FAILURES = PersistenceError, sqlite3.Error  # the library lets some of SQLite's own through


class Conflict(Exception):
    """Someone else has written to that place in a stream."""


class Claimed(Conflict):
    """Another server has claimed the table, and will soon write to it."""


class Store:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._events = EventStore(_MAPPER, backend.events)
        self._skimming = EventStore(rows.RowMapper(skimming=True), backend.events)
        self._snapshots = EventStore(_MAPPER, backend.snapshots)
        self.read_models = backend.read_models
        self._marker: Page = []  # for a database of an older format, until its first write
        self._known_packs = lru_cache(maxsize=16)(self._stored_packs)

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def require_format(self) -> None:
        """Mark a new database with its format, and refuse one from a later Holotable.

        An older one is marked only by its first write. Until then its own release can open it.
        """
        found = self._last(rows.FORMAT_STREAM)
        if found is None:
            with suppress(Conflict):
                self.write([Row(rows.FORMAT_STREAM, 1, Format(FORMAT))])
            return
        theirs = cast(Format, found.payload).format
        if theirs > FORMAT:
            raise Refusal(
                "newer_format",
                f"The database is in format {theirs}, and this Holotable reads format {FORMAT}. "
                "Upgrade Holotable.",
            )
        marker = Row(rows.FORMAT_STREAM, found.originator_version + 1, Format(FORMAT))
        self._marker = page_of([marker] if theirs < FORMAT else [])

    def write(self, batch: Sequence[Row]) -> None:
        """One transaction, durable when this returns."""
        self.write_page(page_of(batch))

    def write_page(self, page: Page) -> None:
        self._marking(lambda marker: self._backend.insert([*page, *marker]))

    def add_tables(self, listings: Sequence[Listing], pages: Callable[[], Iterable[Page]]) -> None:
        """Write new tables and list them, in one transaction of any size."""

        def insert(marker: Page) -> None:
            heads = (
                Row(rows.TABLES_STREAM, n, each) for n, each in enumerate(listings, listed + 1)
            )
            # Listed last, so that creating a table need not wait for a long restore.
            self._backend.insert_many(chain(pages(), [[*page_of(heads), *marker]]))

        while True:
            listed = self.last_seq(rows.TABLES_STREAM)
            for listing in listings:
                self.require_absent(listing.table)
            try:
                return self._marking(insert)
            except Conflict:
                if self.last_seq(rows.TABLES_STREAM) == listed:
                    raise Refusal(
                        "damaged", "The database holds stray rows of a table with that id."
                    ) from None

    def require_absent(self, table: str) -> None:
        if self.last_seq(table):
            raise Refusal(
                "table_exists",
                f"The table {table} is already in this database, and is never overwritten.",
            )

    def claim(self, table: str) -> Callable[[], None] | None:
        """Keep other servers from a table until the result is called. None if one has done so."""
        with reporting():
            return self._backend.claim(table)

    def watch(self, stop: Event) -> Iterator[Changed]:
        with reporting():
            yield from self._backend.watch(stop)

    def tables(self, after: int = 0, upto: int | None = None) -> list[Listing]:
        return [listing for _, listing in self._read(rows.TABLES_STREAM, Listing, after, upto)]

    def last_seq(self, stream: str) -> int:
        with reporting():
            last = self._backend.events.select_events(stream, desc=True, limit=1)
        return last[0].originator_version if last else 0

    def has_table(self, table: str) -> bool:
        return rows.is_table_id(table) and self.last_seq(table) > 0

    def head_at(self, table: str, seq: int) -> str | None:
        """The hash of an entry, if it is there."""
        return next((each.hash for _, each in self._read(table, Sealed, seq - 1, seq)), None)

    def sealed(self, table: str, after: int, upto: int, head: str = "") -> Iterator[Sealed]:
        """Whole entries, each checked against the hash of the one before.

        Entry `after` is read for its hash, unless that is given as `head`.
        """
        if after >= upto:
            return
        seq = after if head else max(after - 1, 0)
        for version, sealed in self._read(table, Sealed, seq, upto):
            if version != seq + 1:
                break
            if version > after:
                check_link(sealed, seq, head)
                if any(part.body is None for part in sealed.parts):
                    raise Damaged(version, "one of its parts is missing")
                yield sealed
            seq, head = version, sealed.hash
        if seq < upto:
            raise Damaged(seq + 1, "it is missing from the database")

    def stream_records(self, table: str, character: str) -> Iterator[StreamRecord]:
        stream = rows.character_stream(table, character)
        return (stream_record for _, stream_record in self._read(stream, StreamRecord))

    def skim_stream(self, table: str, character: str, after: int, upto: int) -> list[SkimmedRecord]:
        stream = rows.character_stream(table, character)
        return [record for _, record in self._read(stream, SkimmedRecord, after, upto)]

    def stream_rows(self, table: str, character: str) -> Iterator[tuple[int, StreamRecord | None]]:
        """A character's stream by version, with None for each row that cannot be read."""
        stream, after = rows.character_stream(table, character), None
        while True:
            with reporting():
                page = self._backend.events.select_events(stream, gt=after, limit=_PAGE)
            yield from ((row.originator_version, _stream_record_in(row)) for row in page)
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version

    def mend_stream(
        self, table: str, character: str, records: Mapping[int, StreamRecord | None]
    ) -> None:
        """Set these versions of a character's stream, in one transaction. None deletes a row."""
        stream = rows.character_stream(table, character)
        page = page_of(Row(stream, version, each) for version, each in records.items() if each)
        places = [(stream, version) for version in records]
        self._marking(lambda marker: self._backend.replace(EVENTS, places, [*page, *marker]))

    def secrets(self, table: str, after: int, upto: int) -> Iterator[tuple[int, TableSecrets]]:
        return self._read(rows.secrets_stream(table), TableSecrets, after, upto)

    def receipt(self, table: str, seat: str, key: str) -> Receipt | None:
        found = self._last(rows.receipt_stream(table, seat, key))
        return cast(Receipt, found.payload) if found else None

    def webhooks(self, after: int) -> Iterator[tuple[int, Webhook]]:
        return self._read(rows.WEBHOOKS_STREAM, Webhook, after)

    def delivery(self, table: str, scene: str | None) -> tuple[int, Delivery]:
        """A webhook's latest, with its version."""
        found = self._last(rows.delivery_stream(table, scene))
        return (
            (found.originator_version, cast(Delivery, found.payload)) if found else (0, Delivery())
        )

    def checkpoint(self, table: str, seq: int, as_of: int) -> Checkpoint | None:
        """Raises `Unreadable` if it is damaged."""
        if seq % SNAPSHOT_EVERY:
            return None
        return self.state(table, rows.snapshot_stream(table, seq), as_of)

    def keep(self, table: str, checkpoints: Iterable[Checkpoint]) -> None:
        """Save checkpoints of durable entries, over any that are there."""
        due = (each for each in checkpoints if each.table.seq % SNAPSHOT_EVERY == 0)
        states = {(rows.snapshot_stream(table, each.table.seq), each.as_of): each for each in due}
        self.keep_states(table, states)

    def state(self, table: str, stream: str, upto: int) -> Checkpoint | None:
        """The latest that `keep_states` has saved on a stream. It may raise `Unreadable`."""
        with reporting():
            found = self._snapshots.get(stream, lte=upto, desc=True, limit=1)
        if not (row := cast(Row | None, next(found, None))):
            return None
        bare = rows.cached_in(row, Checkpoint)
        try:
            return _with_packs(bare, self._known_packs(table, cast(Snapshot, row.payload).packs))
        except Unreadable as damage:
            raise Unreadable(stream, row.originator_version, damage) from None

    def keep_states(
        self, table: str, states: Mapping[Place, Checkpoint], others: Iterable[Row] = ()
    ) -> None:
        """Save states and other cached rows together. Each set of packs is saved only once."""
        batch = list(others)
        for place, state in states.items():
            packs_digest = _digest_of(state.table.game.packs)
            batch.append(rows.cached_row(*place, _with_packs(state, ()), packs_digest))
        for packs in {each.table.game.packs for each in states.values()}:
            try:
                self._stored_packs(table, _digest_of(packs))
            except (Unreadable, Refusal):
                batch.append(rows.cached_row(rows.packs_stream(table, _digest_of(packs)), 1, packs))
        self.keep_page(page_of(batch))

    def cached(self, stream: str, version: int, kind: type[T]) -> T | None:
        """A row among the snapshots, if it is there. It may raise `Unreadable`."""
        with reporting():
            found = self._snapshots.get(stream, gt=version - 1, lte=version)
        return next((rows.cached_in(cast(Row, row), kind) for row in found), None)

    def keep_page(self, snapshots: Page) -> None:
        if snapshots and not self._marker:  # reading a table must not change an older database
            with suppress(*_FAILURES):  # they only save time, and are made again when missed
                self._backend.replace(SNAPSHOTS, [*map(place_of, snapshots)], snapshots)

    def _stored_packs(self, table: str, packs_digest: str) -> tuple[Pack, ...]:
        stream = rows.packs_stream(table, packs_digest)
        if (packs := self.cached(stream, 1, tuple[Pack, ...])) is None:
            raise Unreadable(stream, 1, "it is missing")
        return packs

    def _marking(self, write: Callable[[Page], None]) -> None:
        """Do a write, giving it the format's marker to include if the database still lacks it."""
        marker = self._marker
        try:
            with reporting():
                write(marker)
        except Conflict:
            if not marker:
                raise
            self.require_format()  # another program may have marked it first
            if self._marker == marker:
                raise
            self._marking(write)
        self._marker = []

    def _last(self, stream: str) -> Row | None:
        with reporting():
            return cast(Row | None, next(self._events.get(stream, desc=True, limit=1), None))

    def _read(
        self, stream: str, kind: type[T], after: int = 0, upto: int | None = None
    ) -> Iterator[tuple[int, T]]:
        events = self._skimming if kind is SkimmedRecord else self._events
        while upto is None or after < upto:
            with reporting():
                page = cast(list[Row], [*events.get(stream, gt=after, lte=upto, limit=_PAGE)])
                if stray := [row for row in page if not isinstance(row.payload, kind)]:
                    raise Unreadable(stream, stray[0].originator_version, "it is of another kind")
            yield from ((row.originator_version, cast(T, row.payload)) for row in page)
            if len(page) < _PAGE:
                return
            after = page[-1].originator_version


def page_of(batch: Iterable[Row]) -> Page:
    return [_MAPPER.to_stored_event(row) for row in batch]


@lru_cache(maxsize=16)
def _digest_of(packs: tuple[Pack, ...]) -> str:
    return digest(*(field for pack in packs for field in (pack.name, pack.text)))[:32]


def _with_packs(checkpoint: Checkpoint, packs: tuple[Pack, ...]) -> Checkpoint:
    table = checkpoint.table
    return replace(checkpoint, table=replace(table, game=replace(table.game, packs=packs)))


def _stream_record_in(row: StoredEvent) -> StreamRecord | None:
    try:
        payload = _MAPPER.to_domain_event(row).payload
    except Unreadable:
        return None
    return payload if isinstance(payload, StreamRecord) else None


@contextmanager
def reporting() -> Iterator[None]:
    """Turn the database's failures into refusals."""
    try:
        yield
    except TableClaimed as error:
        raise Claimed from error
    except IntegrityError as error:
        raise Conflict from error
    except InDoubt as error:
        raise Refusal(
            "in_doubt",
            "The database was lost while this was being stored, so it may have taken effect. "
            "If it has, it will appear when the database is back. Sent again with the same id, "
            "a command takes effect only once.",
        ) from error
    except _FAILURES as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Refusal(
            "storage_failed", f"The database failed, and nothing was changed: {cause}."
        ) from error
    except Unreadable as error:
        raise Refusal("damaged", f"In the database, {error}.") from error
