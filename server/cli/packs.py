"""holotable pack: check and schema."""

from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.packs.merge import BadPack, pack_schema
from holotable.domain.refusal import Refusal
from holotable.projections.transcript.phrases import count
from holotable.server.cli.console import AsJson, say, say_json
from holotable.server.cli.pack_files import checked_packs, game_of
from holotable.server.plugins import load_plugin

app = typer.Typer(help="Work on packs of homebrew powers.", no_args_is_help=True)


@app.command()
def check(
    files: Annotated[list[Path], typer.Argument(help="A pack, after any that it builds on.")],
    as_json: AsJson = False,
) -> None:
    """List every problem in a pack. The exit status is 2 if there is any."""
    try:
        ruleset = game_of(files)
        checked_packs(ruleset, files)
    except BadPack as bad:
        if as_json:
            problems = [{"file": f, "path": at, "message": text} for f, at, text in bad.findings]
            say_json({"ok": False, "problems": problems})
        summary = f"Found {count(len(bad.findings), 'problem')}."
        raise Refusal(bad.code, f"{summary}\n{bad.message}") from None
    if as_json:
        say_json({"ok": True, "problems": []})
    else:
        say(f"{file}: a sound pack for {ruleset.title}." for file in files)


@app.command()
def schema(ruleset: Annotated[str, typer.Argument(help="The id of a game.")]) -> None:
    """Print the JSON Schema of a game's packs, for an editor."""
    game = load_plugin(ruleset).ruleset
    say_json(pack_schema(game.id, game.content_type))
