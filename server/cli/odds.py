"""holotable odds."""

from typing import Annotated

import typer

from holotable.domain.plugin.ruleset import Rules, Ruleset
from holotable.domain.refusal import Refusal
from holotable.domain.validation.decode import decode
from holotable.server.cli.console import AsJson, Options, parse_options, say, say_json
from holotable.server.plugins import installed, load_plugin


def odds(
    code: Annotated[str, typer.Argument(help="A die code, such as 4D+2.")],
    target: Annotated[int, typer.Option("--vs", help="The number to meet.")],
    option: Options = None,
    ruleset: Annotated[
        str | None, typer.Option(help="The game.", show_default="the one that has die codes")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the exact chance that a roll meets a number."""
    game = load_plugin(ruleset).ruleset if ruleset else _with_die_codes()
    given = parse_options(game, option)
    options = decode(given, game.options_type, "the options", code="bad_option")
    success = game.chance(code, target, options)
    if success is None:
        raise Refusal("no_odds", f"{game.title} has no die codes.")
    if as_json:
        say_json({"success": success})
    else:
        say([f"{code} against {target}: {success:.2%}"])


def _with_die_codes() -> type[Rules]:
    for key in installed():
        try:
            game = load_plugin(key).ruleset
        except Refusal:
            continue  # `holotable rulesets` reports a plugin that will not load
        if any("chance" in vars(each) for each in game.__mro__ if each is not Ruleset):
            return game
    raise Refusal("no_odds", "No installed game has die codes.")
