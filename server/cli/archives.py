"""holotable export, backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import look_up
from holotable.projections.export import kind_of
from holotable.projections.phrases import count
from holotable.server import archives
from holotable.server.cli.console import (
    AsJson,
    BaseUrl,
    Database,
    Output,
    progress,
    reading_export,
    require_expendable,
    say,
    say_gm_link,
    say_json,
)
from holotable.server.cli.tables import TableName, find_table
from holotable.server.files import read_lines, write_whole
from holotable.server.storage.databases import open_store
from holotable.server.storage.scratch import Scratch
from holotable.server.web import DEFAULT_URL


def export(
    table: TableName,
    output: Output,
    seat: Annotated[str | None, typer.Option(help="Write only what this seat may see.")] = None,
    db: Database = None,
) -> None:
    """Write a table's log as JSON Lines. It holds no token and no unrevealed seed."""
    require_expendable(output, "export")
    with open_store(db, create=False) as store, progress("Exporting") as report:
        keeper = find_table(store, table)
        reader = look_up("seat", seat, keeper.table.record.seats) if seat is not None else None
        write_whole(output, archives.export(keeper, reader, report))
    entries = count(keeper.table.seq, "entry", "entries")
    say([f"Wrote {entries} to {output}. The head is {keeper.table.head}"])


def backup(output: Output, db: Database = None) -> None:
    """Write every table with its secrets. It is safe while a server runs."""
    require_expendable(output, "backup")
    with open_store(db, create=False) as store, progress("Backing up") as report:
        write_whole(output, archives.backup(store, report))
    say([f"Wrote {output}. It holds seeds and hidden rolls, so keep it private."])


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a whole export.")],
    db: Database = None,
    url: BaseUrl = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Load a backup or a whole export. No table is ever overwritten."""
    token = None
    with Scratch() as scratch:
        if kind_of(read_lines(file)) == "backup":
            with progress("Restoring") as report:
                archives.read_backup(scratch, read_lines(file), report)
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
