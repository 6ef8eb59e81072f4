"""Exports and backups: writing them from a database, and restoring them into one.

A file is read into a scratch store and checked there, so the real one gets all of it or none.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.events.administration import SeatInvited
from holotable.domain.log.hash_chain import FORMAT, Damaged, Sealed, unseal
from holotable.domain.log.memory import WINDOW, MemoryLog
from holotable.domain.log.transitions import follow
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import GM, Seat, may_see
from holotable.domain.validation.names import quoted
from holotable.projections.export import (
    Export,
    Header,
    Progress,
    checked,
    decode_line,
    encode_line,
    export_lines,
    header_for,
    name_given_in,
    numbered,
    unwatched,
)
from holotable.server.application.seats import first_gm, reissue, send_as_gm
from holotable.server.application.streams import StreamDamage, check_streams
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.abridged import Abridgements
from holotable.server.storage.rows import TABLES_STREAM, Listing, Row, entry_rows, is_table_id
from holotable.server.storage.secrets import TableSecrets
from holotable.server.storage.store import Conflict, Store
from holotable.server.storage.temporary import TemporaryStore

_ROWS_AT_ONCE = 1_000
_ENTRIES_AT_ONCE = 500


class BackupHeader(Struct, frozen=True, forbid_unknown_fields=True):
    """A backup is this line and then, for each table, its secrets and its whole export."""

    holotable: Literal["backup"]
    format: int
    tables: int


class BackupSecrets(Struct, frozen=True, forbid_unknown_fields=True):
    secrets: list[tuple[int, TableSecrets]]  # each with the entry that brought it


class Survey(NamedTuple):
    """How much of a stored table can be trusted."""

    listing: Listing  # under the name that its sound entries give it
    sound: int  # the entries before the first damaged one. No later one can be folded without it
    stored: int
    secrets: list[tuple[int, TableSecrets]]  # those of the sound entries that can be read
    damage: list[str]
    streams: Sequence[StreamDamage] = ()  # a backup loses nothing by these, since it holds none


def export(
    repository: TableRepository, seat: Seat | None, progress: Progress = unwatched
) -> Iterator[bytes]:
    whole, header = (header_for(repository.id, repository.table, each) for each in (None, seat))
    # Checked on the way out: a file that cannot be restored is worse than none.
    log = (
        sealed
        for sealed, _ in checked(whole, repository.store.sealed(repository.id, 0, whole.entries))
    )
    return _lines(header, log, progress)


def survey(store: Store, progress: Progress = unwatched) -> list[Survey]:
    """Check every table against its chain, and its characters' streams against the chain."""
    listings: list[Listing] = []
    reading = _stretches(
        lambda after, upto: listings.extend(store.tables(after, upto)),
        store.last_seq(TABLES_STREAM),
    )
    unlisted = [Survey(Listing("", "", ""), 0, 1, [], [cause]) for _, cause in reading if cause]
    return [_survey(store, listing, progress) for listing in listings] + unlisted


def account_of(survey: Survey) -> str:
    """A damaged table's faults, and how much of it a backup saves."""
    listing, sound = survey.listing, survey.sound
    if sound == survey.stored:
        fate = "Its whole log is saved. Once it is restored, start a session and reissue its links."
    elif sound:
        fate = f"It is saved up to entry {sound:,} of {survey.stored:,}."
    else:
        fate = "None of it can be saved."
    if not listing.table:
        return f"{survey.damage[0]} That table is left out. Export it by the id in its links."
    table = f"{listing.table} ({quoted(listing.name)})"
    return f"In the table {table}: {' '.join(survey.damage)} {fate}"


def backup(
    store: Store, surveys: Sequence[Survey], progress: Progress = unwatched
) -> Iterator[bytes]:
    """All that was found sound. It is safe while a server runs, since rows never change."""
    saved = [each for each in surveys if each.sound]
    yield encode_line(BackupHeader("backup", FORMAT, len(saved)))
    for each in saved:
        table, entries = each.listing.table, each.sound
        [first], [last] = (store.sealed(table, seq - 1, seq) for seq in (1, entries))
        opening = MemoryLog()
        opening.append(unseal(first))
        header = replace(
            header_for(table, opening.table),
            name=each.listing.name,
            entries=entries,
            head=last.hash,
        )
        yield encode_line(BackupSecrets(each.secrets))
        yield from _lines(header, store.sealed(table, 0, entries), progress)


def read_backup(
    scratch: TemporaryStore,
    lines: Iterable[str],
    progress: Progress = unwatched,
    wanted: Callable[[Header], bool] = lambda _: True,
) -> list[Header]:
    """Load the tables that are wanted, and return the headers of all."""
    remaining = numbered(lines)
    headers = []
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
        kept = dict(decode_line(*next_line(), BackupSecrets).secrets)
        header = decode_line(*next_line(), Header)
        headers.append(header)
        if wanted(header):
            _read_table(scratch, header, log(header.entries), kept, lambda: at)
        else:
            for _ in range(header.entries):
                next_line()
    for number, _ in islice(remaining, 1):
        raise Refusal("bad_file", f"Line {number} comes after the backup's last table.")
    return headers


def read_export(scratch: TemporaryStore, source: Export) -> str:
    """Make a whole export into a table to play on, and return its GM's new token.

    The old seed is not in an export, so its session is closed unverified and another is opened.
    """
    _read_table(scratch, source.header, source.sealed(), {}, lambda: source.line)
    repository = TableRepository.load(scratch, source.header.table)
    if repository.table.record.archived:
        send_as_gm(repository, {"type": "unarchive_table"})
    send_as_gm(repository, {"type": "start_session"})
    return reissue(repository, first_gm(repository).name)


def _lines(header: Header, log: Iterable[Sealed], progress: Progress) -> Iterator[bytes]:
    for done, line in enumerate(export_lines(header, log)):
        yield line
        progress(done, header.entries)


def _survey(store: Store, listing: Listing, progress: Progress) -> Survey:
    table = listing.table
    stored = max(1, store.last_seq(table))  # a table is listed with its first entry
    sound, kept, damage = 0, list[tuple[int, TableSecrets]](), []

    def check_entries(after: int, upto: int) -> None:
        nonlocal listing
        names = [name_given_in(unseal(sealed)) for sealed in store.sealed(table, after, upto)]
        for name in filter(None, names):
            listing = replace(listing, name=name)

    def keep_secrets(after: int, upto: int) -> None:
        kept.extend(list(store.secrets(table, after, upto)))

    for sound, cause in _stretches(check_entries, stored):
        if cause:
            damage.append(cause)
            sound -= 1
            break
        progress(sound, stored)
    for seq, cause in _stretches(keep_secrets, sound):
        if cause:
            damage.append(cause)
            kept.append((seq, _in_place_of_secrets(store, table, seq)))
    try:
        streams = check_streams(store, table, sound, progress) if sound == stored else []
    except Damaged as lost:
        return Survey(listing, sound, lost.seq, kept, [*damage, str(lost)])
    return Survey(listing, sound, stored, kept, damage, streams)


def _in_place_of_secrets(store: Store, table: str, seq: int) -> TableSecrets:
    """If the lost row replaced a seat's token, the old token must not come back."""
    [entry] = map(unseal, store.sealed(table, seq - 1, seq))
    return TableSecrets(
        tokens={each.seat: "" for each in entry.events if isinstance(each, SeatInvited)}
    )


def _stretches(read: Callable[[int, int], None], last: int) -> Iterator[tuple[int, str | None]]:
    """Read a stream, giving how far each reading got, or else the one row that failed and why."""
    for after in range(0, last, _ENTRIES_AT_ONCE):
        upto = min(after + _ENTRIES_AT_ONCE, last)
        if _damage_in(read, after, upto) is None:
            yield upto, None
        else:  # one unreadable row fails all that are read with it
            yield from ((seq + 1, _damage_in(read, seq, seq + 1)) for seq in range(after, upto))


def _damage_in(read: Callable[[int, int], None], after: int, upto: int) -> str | None:
    try:
        read(after, upto)
    except Damaged as damage:
        return str(damage)
    except Refusal as refusal:
        if refusal.code != "damaged":
            raise
        return refusal.message
    return None


def _read_table(
    scratch: TemporaryStore,
    header: Header,
    log: Iterable[Sealed],
    kept: dict[int, TableSecrets],
    line: Callable[[], int],
) -> None:
    if not may_see(header.reader, GM):
        raise Refusal(
            "bad_file", "This export is one seat's view. Only a whole one can be restored."
        )
    if not is_table_id(header.table) or scratch.has_table(header.table):
        raise Refusal("bad_file", f"The table id {quoted(header.table)} is not valid, or repeated.")
    scratch.add_tables([Listing(header.table, header.name, header.ruleset)], list)
    memory, abridgements = MemoryLog(WINDOW), Abridgements(scratch, header.table)
    rows: list[Row] = []
    try:
        for sealed, entry in checked(header, log):
            if entry.slip is None:
                raise Damaged(entry.seq, "the GM's part is incomplete")
            [transition] = follow(memory, [entry])
            rows += entry_rows(header.table, sealed, transition, kept.get(sealed.seq))
            scratch.keep(header.table, transition.checkpoints)
            abridgements.keep(transition)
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
