"""holotable convert-statblock."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.projections.foundry.pack_offers import with_offers
from holotable.projections.stat_blocks import convert_text
from holotable.server.cli.console import AsJson, say, say_json
from holotable.server.cli.files import read_text
from holotable.server.cli.foundry import MorePacks, new_table, say_conversion
from holotable.server.plugins import load_plugin, working_plugins

_FILE_BYTES = 256 * 1024  # enough for the longest text, in any encoding


def convert_statblock(
    file: Annotated[Path, typer.Argument(help="A text with one stat block or several.")],
    ruleset: Annotated[
        str | None, typer.Option(help="The game. By default, the one that reads stat blocks.")
    ] = None,
    pack: MorePacks = None,
    as_json: AsJson = False,
) -> None:
    """Turn stat blocks into sheets, and list what was guessed or left out."""
    game = load_plugin(ruleset).ruleset if ruleset else _only_reader()
    text = read_text(file, _FILE_BYTES)
    rules, table = new_table(game, pack)
    characters = with_offers(rules, table, lambda under: convert_text(under, text))
    if as_json:
        say_json(characters)
        return
    for number, character in enumerate(characters):
        say([""] if number else [])
        say_conversion(character, rules)


def _only_reader() -> type[Rules]:
    readers = [each.ruleset for each in working_plugins() if each.ruleset.stat_blocks]
    if len(readers) != 1:
        found = ", ".join(each.id for each in readers) or "none"
        raise Refusal("missing_input", f"Give --ruleset. Games that read stat blocks: {found}.")
    return readers[0]
