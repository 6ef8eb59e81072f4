"""Exports and backups: writing them from a database, and restoring them into one.

A file is read into a scratch store and checked there, so the real one gets all of it or none.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from holotable.domain.audience import GM, Seat, may_see
from holotable.domain.chain import FORMAT, Damaged, Sealed
from holotable.domain.decide import Request
from holotable.domain.memory_log import WINDOW, MemoryLog
from holotable.domain.refusal import Hidden, Refusal, quoted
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
from holotable.server.storage.rows import Listing, Row, entry_rows, is_table_id
from holotable.server.storage.scratch import Scratch
from holotable.server.storage.store import Conflict, Store
from holotable.server.vault import Vault

_ROWS_AT_ONCE = 1_000


class BackupHeader(Struct, frozen=True, forbid_unknown_fields=True):
    """A backup is this line and then, for each table, its secrets and its whole export."""

    holotable: Literal["backup"]
    format: int
    tables: int


class TableSecrets(Struct, frozen=True, forbid_unknown_fields=True):
    secrets: list[tuple[int, Vault]]  # each with the entry that brought it


def export(keeper: Keeper, seat: Seat | None, progress: Progress = unwatched) -> Iterator[bytes]:
    whole, header = (header_for(keeper.id, keeper.table, each) for each in (None, seat))
    # Checked on the way out: a backup that cannot be restored is worse than none.
    log = (sealed for sealed, _ in checked(whole, keeper.store.sealed(keeper.id, 0, whole.entries)))
    for done, line in enumerate(export_lines(header, log)):
        yield line
        progress(done, header.entries)


def backup(store: Store, progress: Progress = unwatched) -> Iterator[bytes]:
    """Safe while a server runs: rows never change, and each table is read up to one entry."""
    listings = store.tables()
    yield encode_line(BackupHeader("backup", FORMAT, len(listings)))
    for listing in listings:
        try:
            keeper = Keeper.load(store, listing.table)
            yield encode_line(TableSecrets(list(store.secrets(keeper.id, 0, keeper.table.seq))))
            yield from export(keeper, None, progress)
        except Damaged as damage:
            raise Refusal("damaged", f"In the table {listing.table}: {damage}") from None


def read_backup(scratch: Scratch, lines: Iterable[str], progress: Progress = unwatched) -> None:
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

    for _ in range(decode_line(*next_line(), BackupHeader).tables):
        kept = dict(decode_line(*next_line(), TableSecrets).secrets)
        header = decode_line(*next_line(), Header)
        _read_table(scratch, header, log(header.entries), kept, lambda: at)
    for number, _ in islice(remaining, 1):
        raise Refusal("bad_file", f"Line {number} comes after the backup's last table.")


def read_export(scratch: Scratch, source: Export) -> str:
    """Make a whole export into a table to play on, and return its GM's new token.

    The old seed is not in an export, so its session is closed unverified and another is opened.
    """
    _read_table(scratch, source.header, source.sealed(), {}, lambda: source.line)
    keeper = Keeper.load(scratch, source.header.table)
    gm = first_gm(keeper)
    keeper.submit(gm, Request(secrets.token_hex(16), {"type": "start_session"}))
    return reissue(keeper, gm.name)


def first_gm(keeper: Keeper) -> Seat:
    for seat in keeper.table.record.seats.values():
        if seat.is_gm:
            return seat
    raise Refusal("damaged", "The table has no GM's seat.")


def reissue(keeper: Keeper, seat: str) -> str:
    """Replace a seat's token, on the authority of whoever holds the database."""
    request = Request(secrets.token_hex(16), {"type": "reissue", "seat": seat})
    token = keeper.submit(first_gm(keeper), request).token
    assert token, "reissuing makes one"
    return token


def _read_table(
    scratch: Scratch,
    header: Header,
    log: Iterable[Sealed],
    kept: dict[int, Vault],
    line: Callable[[], int],
) -> None:
    if not may_see(header.reader, GM):
        raise Refusal(
            "bad_file", "This export is one seat's view. Only a whole one can be restored."
        )
    if not is_table_id(header.table) or scratch.has_table(header.table):
        raise Refusal("bad_file", f"The table id {quoted(header.table)} is not valid, or repeated.")
    scratch.add_tables([Listing(header.table, header.name, header.ruleset)], list)
    memory = MemoryLog(WINDOW)
    rows: list[Row] = []
    try:
        for sealed, entry in checked(header, log):
            if entry.slip is None:
                raise Damaged(entry.seq, "the GM's part is incomplete")
            [step] = follow(memory, [entry])
            rows += entry_rows(header.table, sealed, step, kept.get(sealed.seq))
            scratch.keep(header.table, step.checkpoints)
            if len(rows) >= _ROWS_AT_ONCE:
                scratch.write(rows)
                rows = []
        scratch.write(rows)
    except Conflict:
        raise Refusal("bad_file", f"Two entries up to line {line()} have one command id.") from None
    except Damaged as damage:
        raise Refusal("bad_file", f"Line {line()}: {damage}") from None
    except (LookupError, ArithmeticError, Hidden):
        raise Refusal("bad_file", f"Line {line()} does not fit the entries before it.") from None
