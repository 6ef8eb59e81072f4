"""holotable export, backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import look_up, quoted, unknown
from holotable.projections.export import Header
from holotable.projections.transcript.phrases import count
from holotable.server.application import archives
from holotable.server.cli.console import (
    FAILED,
    AsJson,
    BaseUrl,
    Database,
    Output,
    archive_kind,
    complain,
    progress,
    reading_export,
    require_expendable,
    say,
    say_gm_link,
    say_json,
)
from holotable.server.cli.files import read_lines, write_whole
from holotable.server.cli.tables import TableName, find_table
from holotable.server.storage.open import open_store
from holotable.server.storage.temporary import TemporaryStore
from holotable.server.transport.config import DEFAULT_URL


def export(
    table: TableName,
    output: Output,
    seat: Annotated[str | None, typer.Option(help="Write only what this seat may see.")] = None,
    db: Database = None,
) -> None:
    """Write a table's log as JSON Lines. It holds no token and no unrevealed seed."""
    require_expendable(output, "export")
    with open_store(db, create=False) as store, progress("Exporting") as report:
        repository = find_table(store, table)
        reader = look_up("seat", seat, repository.table.record.seats) if seat is not None else None
        write_whole(output, archives.export(repository, reader, report))
    entries = count(repository.table.seq, "entry", "entries")
    say([f"Wrote {entries} to {output}. The head is {repository.table.head}"])


def backup(output: Output, db: Database = None) -> None:
    """Write every table with its secrets. It is safe while a server runs.

    If a table is damaged, all that is sound goes to OUTPUT.partial instead, and it exits 1.
    It also exits 1, with a whole backup, if a character's stream needs `holotable rebuild`.
    """
    require_expendable(output, "backup")
    with open_store(db, create=False) as store:
        with progress("Checking") as report:
            surveys = archives.survey(store, report)
        damaged = [each for each in surveys if each.damage]
        for each in damaged:
            complain(archives.account_of(each))
        # An older backup may hold the only sound copy of what is damaged now.
        path = Path(f"{output}.partial") if damaged else output
        require_expendable(path, "backup")
        with progress("Backing up") as report:
            write_whole(path, archives.backup(store, surveys, report))
    say([f"Wrote {path}. It holds seeds and hidden rolls, so keep it private."])
    astray = [each for each in surveys if each.streams]
    for each in astray:
        for line in _account_of_streams(each):
            complain(line)
    if damaged:
        whole = f"{len(surveys) - len(damaged):,} of {count(len(surveys), 'table')}"
        complain(f"The backup has {whole} whole, so {output} was not written.")
    if damaged or astray:
        raise typer.Exit(FAILED)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a whole export.")],
    db: Database = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="TABLE", help="Take this table of a backup alone.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="TABLE", help="Leave this table of a backup out.")
    ] = None,
    url: BaseUrl = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Load a backup or a whole export. No table is ever overwritten."""
    token = None
    with TemporaryStore() as scratch:
        if archive_kind(file) == "backup":
            _read_backup(scratch, file, only or [], skip or [])
        elif only or skip:
            raise Refusal("bad_field", "--only and --skip are for a backup. This is an export.")
        else:
            with reading_export(file, "Restoring") as source:
                token = archives.read_export(scratch, source)
        with open_store(db) as store:
            scratch.copy_to(store)
        listings = scratch.tables()
    if token:
        say_gm_link(listings[0].table, token, url, as_json)
    elif as_json:
        say_json({"tables": listings})
    else:
        say([f"Restored {each.table}  {each.name}" for each in listings] or ["It holds no tables."])


def _account_of_streams(survey: archives.Survey) -> list[str]:
    table = survey.listing.table
    return [
        f"In the table {table} ({quoted(survey.listing.name)}):",
        *(f"  {each.account}" for each in survey.streams),
        f"The backup lacks nothing for that. Mend the database with `holotable rebuild {table}`.",
    ]


def _read_backup(scratch: TemporaryStore, file: Path, only: list[str], skip: list[str]) -> None:
    def wanted(header: Header) -> bool:
        names = {header.table, header.name}
        return names.isdisjoint(skip) and not (only and names.isdisjoint(only))

    with progress("Restoring") as report:
        headers = archives.read_backup(scratch, read_lines(file), report, wanted)
    known = [name for each in headers for name in (each.table, each.name)]
    for word in (*only, *skip):
        if word not in known:
            raise unknown("table", word, known)
