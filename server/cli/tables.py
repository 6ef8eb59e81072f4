"""holotable table: create, list and token."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted, slug, unknown
from holotable.server.application.seats import first_gm, reissue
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
from holotable.server.storage.store import Store
from holotable.server.storage.temporary import TemporaryStore
from holotable.server.transport.config import DEFAULT_URL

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
        listings = store.tables()
    if as_json:
        say_json(listings)
    else:
        say([f"{each.table}  {each.ruleset:<8}{each.name}" for each in listings] or ["No tables."])


@app.command()
def token(
    table: TableName, db: Database = None, url: BaseUrl = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """Replace a lost GM token. The old one stops working, also on a running server."""
    with open_store(db, create=False) as store:
        repository = find_table(store, table)
        say_gm_link(repository.id, reissue(repository, first_gm(repository).name), url, as_json)


def find_table(store: Store, word: str) -> TableRepository:
    if store.has_table(word):
        return TableRepository.load(store, word)
    listings = store.tables()
    found = [each.table for each in listings if word == each.name]
    found = found or [each.table for each in listings if slug(each.name) == (slug(word) or None)]
    if not found:
        raise unknown("table", word, [key for each in listings for key in (each.table, each.name)])
    if len(found) > 1:
        raise Refusal(
            "unknown_table", f"Several tables are called {quoted(word)}: {', '.join(found)}."
        )
    return TableRepository.load(store, found[0])
