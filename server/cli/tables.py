"""holotable table: create, list, token, rename, archive and unarchive."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted, slug, unknown
from holotable.server.application.seats import first_gm, reissue, send_as_gm
from holotable.server.application.summaries import Summaries, Summary
from holotable.server.application.table_repository import TableRepository
from holotable.server.cli.console import (
    AsJson,
    BaseUrl,
    Database,
    Options,
    parse_options,
    say,
    say_gm_link,
    say_json,
)
from holotable.server.cli.pack_files import checked_packs
from holotable.server.plugins import load_plugin
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import Listing
from holotable.server.storage.store import Store
from holotable.server.storage.temporary import TemporaryStore
from holotable.server.transport.config import DEFAULT_URL


class _Listed(Listing, frozen=True, omit_defaults=True):
    archived: bool = False


TableName = Annotated[str, typer.Argument(help="The table's id, or its name.")]

app = typer.Typer(help="Create and look after tables.", no_args_is_help=True)


@app.command()
def create(
    name: str,
    ruleset: Annotated[str, typer.Option(help="The game. `holotable rulesets` lists them.")],
    option: Options = None,
    pack: Annotated[
        list[Path] | None, typer.Option(help="A TOML file, or a built-in pack's id. Repeatable.")
    ] = None,
    db: Database = None,
    url: BaseUrl = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Create a table, with session 1 open, and print its GM's link."""
    plugin = load_plugin(ruleset)
    options = parse_options(plugin.ruleset, option)
    packs = checked_packs(plugin.ruleset, pack or ())
    # Made in memory first, so that a refusal does not leave an empty database behind.
    with TemporaryStore() as scratch:
        repository, token = TableRepository.create(scratch, plugin, name, options, packs)
        with open_store(db) as store:
            scratch.copy_to(store)
    say_gm_link(repository.id, token, url, as_json)


@app.command("list")
def list_tables(db: Database = None, as_json: AsJson = False) -> None:
    """List the tables in a database."""
    with open_store(db, create=False) as store:
        tables = Summaries(store).all()
    if as_json:
        say_json([_Listed(e.table, e.name, e.ruleset, e.archived) for e in tables])
    else:
        say([*map(_line_for, tables)] or ["No tables."])


@app.command()
def token(
    table: TableName, db: Database = None, url: BaseUrl = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """Replace a lost GM token. The old one stops working, also on a running server."""
    with open_store(db, create=False) as store:
        repository = find_table(store, table)
        say_gm_link(repository.id, reissue(repository, first_gm(repository).name), url, as_json)


@app.command()
def rename(table: TableName, name: str, db: Database = None) -> None:
    """Give a table another name. Its links stay the same."""
    say([f"The table is now called {_send(db, table, type='rename_table', name=name)}."])


@app.command()
def archive(table: TableName, db: Database = None) -> None:
    """Put a table away. It can still be read, but not played until it is brought back."""
    say([f"Archived {_send(db, table, type='archive_table')}."])


@app.command()
def unarchive(table: TableName, db: Database = None) -> None:
    """Bring an archived table back into play."""
    say([f"Brought back {_send(db, table, type='unarchive_table')}."])


def _send(db: str | None, table: str, **command: str) -> str:
    """Send a command as the table's GM, and return the table's name in quotes."""
    with open_store(db, create=False) as store:
        return quoted(send_as_gm(find_table(store, table), command).transition.after.name)


def _line_for(table: Summary) -> str:
    return (
        f"{table.table}  {table.ruleset:<8}{table.name}{'  (archived)' if table.archived else ''}"
    )


def find_table(store: Store, word: str) -> TableRepository:
    if store.has_table(word):
        return TableRepository.load(store, word)
    listings = Summaries(store).all()
    found = [each.table for each in listings if word == each.name]
    found = found or [each.table for each in listings if slug(each.name) == (slug(word) or None)]
    if not found:
        raise unknown("table", word, [key for each in listings for key in (each.table, each.name)])
    if len(found) > 1:
        raise Refusal(
            "unknown_table", f"Several tables are called {quoted(word)}: {', '.join(found)}."
        )
    return TableRepository.load(store, found[0])
