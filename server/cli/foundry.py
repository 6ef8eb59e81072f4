"""holotable convert-actor and foundry-module."""

import json
from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.packs.merge import open_pack
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game
from holotable.projections.foundry.conversion import Conversion, convert, ruleset_of
from holotable.projections.foundry.import_plan import differences
from holotable.projections.foundry.pack_offers import with_offers
from holotable.server.cli.console import AsJson, Output, require_expendable, say, say_json
from holotable.server.cli.files import read_text, write_whole
from holotable.server.cli.pack_files import checked_packs
from holotable.server.plugins import working_plugins
from holotable.server.transport.foundry_module import module_zip

ACTOR_BYTES = 20 * 1024 * 1024

MorePacks = Annotated[
    list[Path] | None, typer.Option(help="A pack's file, or a built-in pack's id.")
]


def convert_actor(
    file: Annotated[Path, typer.Argument(help="What Foundry's Export Data wrote.")],
    pack: MorePacks = None,
    as_json: AsJson = False,
) -> None:
    """Turn a Foundry actor into a sheet, and list what was guessed or left out."""
    data = _read_json(file)
    ruleset, converter = ruleset_of(data, (each.ruleset for each in working_plugins()))
    rules, game = new_table(ruleset, pack)
    [converted] = with_offers(rules, game, lambda under: [convert(under, converter, data)])
    if as_json:
        say_json(converted)
    else:
        say_conversion(converted, rules)


def new_table(ruleset: type[Rules], more_packs: list[Path] | None) -> tuple[Rules, Game]:
    """The rules and the game of a new table that has also loaded these packs."""
    texts = (*ruleset.starter_packs, *checked_packs(ruleset, more_packs or ()))
    game = Game(packs=tuple(open_pack(text, ruleset.id) for text in texts))
    return rules_for(ruleset, game), game


def say_conversion(converted: Conversion, rules: Rules) -> None:
    rows = list(differences(rules, {}, converted.sheet))
    width = max(len(row.field) for row in rows)
    say([f"{converted.name} ({rules.title}{', NPC' if converted.npc else ''})"])
    for row in rows:
        first, *more = (row.now or "").split("\n")
        say([f"  {row.field:<{width}}  {first}", *(f"  {'':<{width}}  {line}" for line in more)])
    if converted.warnings:
        say(["Guessed or left out:", *(f"  {warning}" for warning in converted.warnings)])


def foundry_module(
    output: Output,
    url: Annotated[
        str | None, typer.Option(help="A Holotable server from which Foundry can update it.")
    ] = None,
) -> None:
    """Write the Foundry VTT module as a zip."""
    require_expendable(output)
    write_whole(output, [module_zip(url)])
    say([f"Wrote {output}. Unzip it into Foundry's Data/modules/holotable, and restart Foundry."])


def _read_json(file: Path) -> object:
    text = read_text(file, ACTOR_BYTES).lstrip("\ufeff")
    if not text.strip():
        raise Refusal("bad_file", f"{file} is empty.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            cause = "it holds several documents, as a compendium or a log does"
        else:
            cause = f"it is not JSON (line {error.lineno}, column {error.colno}: {error.msg})"
    except (RecursionError, ValueError):
        cause = "it has a value too long or too deeply nested to read"
    raise Refusal("not_an_actor", f"{file} is not an actor: {cause}.")
