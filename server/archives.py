"""Exports and backups: writing them from a database, and restoring them into one."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct

from holotable.domain.audience import GM, Seat, may_see
from holotable.domain.chain import FORMAT, Damaged, Sealed
from holotable.domain.decide import Request
from holotable.domain.history import Checkpoint
from holotable.domain.memory_log import WINDOW, MemoryLog
from holotable.domain.refusal import Hidden, Refusal
from holotable.projections.export import (
    Export,
    Header,
    Progress,
    checked,
    decode_line,
    encode_line,
    export_lines,
    header_for,
    numbered,
    unwatched,
)
from holotable.projections.steps import follow
from holotable.server.keeper import Keeper
from holotable.server.storage.databases import memory_store
from holotable.server.storage.rows import Listing, Row, entry_rows
from holotable.server.storage.store import Store
from holotable.server.vault import Vault


class BackupHeader(Struct, frozen=True, forbid_unknown_fields=True):
    """A backup is this line and then, for each table, its secrets and its whole export."""

    holotable: Literal["backup"]
    format: int
    tables: int


class TableSecrets(Struct, frozen=True, forbid_unknown_fields=True):
    secrets: dict[int, Vault]  # by the entry that brought them


class Crate(NamedTuple):
    """A table that has been read and checked, ready to be stored."""

    listing: Listing
    rows: list[Row]
    checkpoints: list[Checkpoint]


def export(keeper: Keeper, seat: Seat | None, progress: Progress = unwatched) -> Iterator[bytes]:
    header = header_for(keeper.id, keeper.table, seat)
    log = keeper.store.sealed(keeper.id, 0, header.entries)
    for done, line in enumerate(export_lines(header, log)):
        yield line
        progress(done, header.entries)


def backup(store: Store, progress: Progress = unwatched) -> Iterator[bytes]:
    """Safe while a server runs: rows never change, and each table is read up to one entry."""
    listings = store.tables()
    yield encode_line(BackupHeader("backup", FORMAT, len(listings)))
    for listing in listings:
        keeper = Keeper.load(store, listing.table)
        yield encode_line(TableSecrets(dict(store.secrets(keeper.id, 0, keeper.table.seq))))
        yield from export(keeper, None, progress)


def read_backup(lines: Iterable[str], progress: Progress = unwatched) -> list[Crate]:
    remaining = numbered(lines)
    at = 0

    def next_line() -> tuple[int, str]:
        nonlocal at
        at, line = next(remaining, (at, ""))
        if not line:
            raise Refusal("bad_file", f"The backup is cut short after line {at}.")
        return at, line

    def log(entries: int) -> Iterator[Sealed]:
        for done in range(1, entries + 1):
            yield decode_line(*next_line(), Sealed)
            progress(done, entries)

    crates = []
    for _ in range(decode_line(*next_line(), BackupHeader).tables):
        kept = decode_line(*next_line(), TableSecrets).secrets
        header = decode_line(*next_line(), Header)
        crates.append(_crate(header, log(header.entries), kept, lambda: at))
    for number, _ in islice(remaining, 1):
        raise Refusal("bad_file", f"Line {number} comes after the backup's last table.")
    return crates


def read_export(source: Export) -> tuple[Crate, str]:
    """A whole export as a table to play on, and its GM's new token.

    The old seed is not in an export, so its session is closed unverified and another is opened.
    """
    scratch = memory_store()
    unpack(scratch, [_crate(source.header, source.sealed(), {}, lambda: source.line)])
    keeper = Keeper.load(scratch, source.header.table)
    gm = first_gm(keeper)
    keeper.submit(gm, Request(secrets.token_hex(16), {"type": "start_session"}))
    token = reissue(keeper, gm.name)
    return crate_of(keeper), token


def crate_of(keeper: Keeper) -> Crate:
    """A table from one store, to be put in another."""
    store, last = keeper.store, keeper.table.seq
    header, kept = header_for(keeper.id, keeper.table), dict(store.secrets(keeper.id, 0, last))
    return _crate(header, store.sealed(keeper.id, 0, last), kept, lambda: 0)


def unpack(store: Store, crates: list[Crate]) -> None:
    """Store all of the tables, or none."""
    store.add_tables([each.listing for each in crates], [r for each in crates for r in each.rows])
    for crate in crates:
        store.keep(crate.listing.table, crate.checkpoints)


def first_gm(keeper: Keeper) -> Seat:
    return next(seat for seat in keeper.table.record.seats.values() if seat.is_gm)


def reissue(keeper: Keeper, seat: str) -> str:
    """Replace a seat's token, on the authority of whoever holds the database."""
    request = Request(secrets.token_hex(16), {"type": "reissue", "seat": seat})
    token = keeper.submit(first_gm(keeper), request).token
    assert token, "reissuing makes one"
    return token


def _crate(
    header: Header, log: Iterable[Sealed], kept: dict[int, Vault], line: Callable[[], int]
) -> Crate:
    if not may_see(header.reader, GM):
        raise Refusal(
            "bad_file", "This export is one seat's view. Only a whole one can be restored."
        )
    memory = MemoryLog(WINDOW)
    crate = Crate(Listing(header.table, header.name, header.ruleset), [], [])
    try:
        for sealed, entry in checked(header, log):
            [step] = follow(memory, [entry])
            crate.rows.extend(entry_rows(header.table, sealed, step, kept.get(sealed.seq)))
            crate.checkpoints.extend(step.checkpoints)
    except Damaged as damage:
        raise Refusal("bad_file", f"Line {line()}: {damage}") from None
    except (LookupError, Hidden):
        raise Refusal("bad_file", f"Line {line()} does not fit the entries before it.") from None
    return crate
