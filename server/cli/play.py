"""holotable play."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ALL_SEEING
from holotable.projections.terminal import block, card_lines, state_lines
from holotable.projections.views.history import cards
from holotable.projections.views.state import state_of
from holotable.server.cli.console import AsJson, say, say_json
from holotable.server.cli.files import read_text
from holotable.server.cli.pack_files import read_pack
from holotable.server.scripts.runner import ScriptRun
from holotable.server.storage.open import open_store

_SCRIPT_BYTES = 16 * 1024 * 1024


def play(
    script: Annotated[Path, typer.Argument(help="A session script.")],
    db: Annotated[str | None, typer.Option(help="Also keep the table in this database.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a session script, and print the transcript or the final state."""
    text = read_text(script, _SCRIPT_BYTES)
    try:
        played = ScriptRun(text, lambda name: read_pack(script.parent / name))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{script}: {refusal.message}") from None
    repository = played.repository
    if db:
        with open_store(db) as store:
            played.store.copy_to(store)
    if as_json:
        say_json(state_of(repository.table, ALL_SEEING))
        return
    say(_transcript(played))
    if db:
        say(
            [
                "",
                f"Kept as table {repository.id}. "
                f"For a GM's link: holotable table token {repository.id}",
            ]
        )


def _transcript(played: ScriptRun) -> Iterator[str]:
    table = played.repository.table
    for card in cards(played.repository.history, 0, table.seq, ALL_SEEING):
        yield from card_lines(card)
        for seat, lines in played.asides.get(card.seq, ()):
            yield from block(f"{'':>4} {seat:<8}", lines)
    yield ""
    yield from state_lines(state_of(table, ALL_SEEING))
