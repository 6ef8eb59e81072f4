"""The `holotable` command."""

import logging
import re
import sys
from itertools import pairwise
from typing import Annotated

import typer

from holotable import __version__
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.server.cli import (
    archives,
    audit,
    foundry,
    games,
    logs,
    odds,
    packs,
    play,
    rebuild,
    serve,
    stat_blocks,
    tables,
    webhooks,
)
from holotable.server.cli.console import BAD_INPUT, complain, write_utf8_to_pipes

_DATABASE_URL = re.compile(r"postgres(ql)?://.*(@|password=)", re.IGNORECASE)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, tokens among them
)
app.command()(serve.demo)
app.command()(serve.serve)
app.add_typer(tables.app, name="table")
app.add_typer(webhooks.app, name="webhook")
app.command()(play.play)
app.command()(archives.export)
app.command()(archives.backup)
app.command()(archives.restore)
app.command()(rebuild.rebuild)
app.command()(logs.replay)
app.command()(audit.audit)
app.command()(logs.verify)
app.command()(odds.odds)
app.add_typer(packs.app, name="pack")
app.command()(foundry.convert_actor)
app.command()(stat_blocks.convert_statblock)
app.command()(foundry.foundry_module)
app.command()(games.rulesets)
app.command()(games.schema)


@app.callback(invoke_without_command=True)
def _holotable(
    version: Annotated[bool, typer.Option("--version", help="Print it.")] = False,
) -> None:
    """The referee and the record of a tabletop game."""
    if version:
        print(f"holotable {__version__}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    write_utf8_to_pipes()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        _refuse_stray_url(arguments)
        _refuse_broken_text(arguments)
        app(arguments, prog_name="holotable")
    except (Refusal, Damaged) as problem:
        complain(str(problem))
        sys.exit(BAD_INPUT)


def _refuse_stray_url(arguments: list[str]) -> None:
    """Anywhere but after --db, an error would quote the URL, password and all."""
    for before, each in pairwise(["", *arguments]):
        if _DATABASE_URL.search(each) and not (before == "--db" or each.startswith("--db=")):
            raise Refusal("bad_database", "A database's URL goes straight after --db.")


def _refuse_broken_text(arguments: list[str]) -> None:
    for number, each in enumerate(arguments, 1):
        if re.search("[\ud800-\udfff]", each):  # how Python keeps bytes that it cannot decode
            raise Refusal("bad_field", f"Argument {number} is not valid text.")
