"""holotable replay and verify: reading an export, with no server and no secrets."""

from collections.abc import Iterator
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.projections import replay as replaying
from holotable.projections import verification
from holotable.projections.terminal import state_lines
from holotable.projections.verification import UNCHECKED, Verdict
from holotable.server.cli.console import AsJson, ExportFile, reading_export, say, say_json
from holotable.server.rulesets import working_referee

FAILED = 1


def replay(
    file: ExportFile,
    at: Annotated[int | None, typer.Option(help="The entry.", show_default="the last")] = None,
    as_played: Annotated[
        bool, typer.Option("--as-played", help="As the table saw it then, before later amendments.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the state just after an entry."""
    with reading_export(file, "Replaying") as export:
        state = replaying.replay(export, at, as_played=as_played)
    if as_json:
        say_json(state)
    else:
        say(state_lines(state))


def verify(
    file: ExportFile,
    head: Annotated[
        str | None, typer.Option(help="A head hash that you kept, which the log must contain.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a log's chain, dice and rules. Exits 1 if it fails; unchecked is not failed."""
    if head is not None and not head.strip():
        raise Refusal("bad_field", "--head is empty.")
    with reading_export(file, "Verifying") as export:
        referee = working_referee(export.header.ruleset)
        verdict = verification.verify(export, referee, head and head.strip().lower())
    if as_json:
        say_json(verdict)
    else:
        say(_report(verdict))
    if not verdict.ok:
        raise typer.Exit(FAILED)


def _report(verdict: Verdict) -> Iterator[str]:
    if failure := verdict.failure:
        where = f" at entry {failure.entry} (line {failure.line})" if failure.entry else ""
        yield f"FAILED{where}: {failure.cause}."
        return
    view = f", as {verdict.seat} may see it" if verdict.seat else ""
    yield f"Verified: the chain holds from entry 1 to entry {verdict.entries:,}{view}."
    yield f"  Head: {verdict.head}"
    yield f"  Open dice that match a revealed seed: {verdict.dice_checked:,}"
    yield f"  Entries that the rules decide the same way again: {verdict.rules_checked:,}"
    if verdict.head_entry:
        yield f"  Your head is entry {verdict.head_entry:,}: nothing up to there has been edited."
    if verdict.unchecked or not verdict.head_entry:
        yield "Not checked:"
    yield from (f"  {UNCHECKED[key]}: {number:,}" for key, number in verdict.unchecked.items())
    if not verdict.head_entry:
        yield "  Whether the log was cut short or rewritten whole: give --head a hash that you kept"
