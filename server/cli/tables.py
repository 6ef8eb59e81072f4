"""holotable table: create, list and token."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal, quoted, slug, unknown
from holotable.server.archives import first_gm, reissue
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
from holotable.server.keeper import Keeper
from holotable.server.packs import checked_packs
from holotable.server.rulesets import load_referee
from holotable.server.storage.databases import open_store
from holotable.server.storage.scratch import Scratch
from holotable.server.storage.store import Store
from holotable.server.web import DEFAULT_URL

TableName = Annotated[str, typer.Argument(help="The table's id, or its name.")]

app = typer.Typer(help="Create and look after tables.", no_args_is_help=True)


@app.command()
def create(
    name: str,
    ruleset: Annotated[str, typer.Option(help="The game. `holotable rulesets` lists them.")],
    option: Options = None,
    pack: Annotated[list[Path] | None, typer.Option(help="A TOML pack. Repeatable.")] = None,
    db: Database = None,
    url: BaseUrl = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Create a table, with session 1 open, and print its GM's link."""
    referee = load_referee(ruleset)
    options = parse_options(referee.ruleset, option)
    packs = checked_packs(referee.ruleset, pack or ())
    # Made in memory first, so that a refusal does not leave an empty database behind.
    with Scratch() as scratch:
        keeper, token = Keeper.create(scratch, referee, name, options, packs)
        with open_store(db) as store:
            scratch.copy_to(store)
    say_gm_link(keeper.id, token, url, as_json)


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
        keeper = find_table(store, table)
        say_gm_link(keeper.id, reissue(keeper, first_gm(keeper).name), url, as_json)


def find_table(store: Store, word: str) -> Keeper:
    if store.has_table(word):
        return Keeper.load(store, word)
    listings = store.tables()
    found = [each.table for each in listings if word == each.name]
    found = found or [each.table for each in listings if slug(each.name) == (slug(word) or None)]
    if not found:
        raise unknown("table", word, [key for each in listings for key in (each.table, each.name)])
    if len(found) > 1:
        raise Refusal(
            "unknown_table", f"Several tables are called {quoted(word)}: {', '.join(found)}."
        )
    return Keeper.load(store, found[0])
