"""holotable replay and verify: reading an export, with no server and no secrets."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from holotable.domain.refusal import Refusal
from holotable.projections import replay as replaying
from holotable.projections import verification
from holotable.projections.proof.answer import Answer, answer_from
from holotable.projections.proof.evidence import gather_proof
from holotable.projections.proof.rules import judge_verified
from holotable.projections.terminal import state_lines
from holotable.projections.transcript.phrases import count
from holotable.projections.verification import UNCHECKED, Verdict
from holotable.server.cli.console import FAILED, AsJson, ExportFile, reading_export, say, say_json
from holotable.server.cli.files import read_text
from holotable.server.plugins import working_plugin

_MOST_LISTED = 20
_STATUSES = {
    "holds": "Checked",
    "fails": "FAILED",
    "waiting": "Not yet",
    "unchecked": "Not checked",
}
_IDS_BYTES = 64 * 1024 * 1024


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
    ids: Annotated[
        Path | None, typer.Option(help="The ids of all the commands that you sent, one on a line.")
    ] = None,
    as_json: AsJson = False,
    entry: Annotated[int | None, typer.Option(min=1, help="An entry to explain.")] = None,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="List the entries that could not be checked.")
    ] = False,
) -> None:
    """Check a log's chain, dice and rules. Exits 1 if it fails; unchecked is not failed."""
    head = head and head.strip().lower()
    if head is not None and not re.fullmatch("[0-9a-f]{16,64}", head):
        raise Refusal("bad_field", "--head is a hash: 64 hex digits, or at least its first 16.")
    sent = _ids_in(ids) if ids else None
    with reading_export(file, "Verifying") as export:
        if ids and not export.header.seat:
            raise Refusal("bad_field", "--ids needs the export of one seat.")
        plugin = working_plugin(export.header.ruleset)
        if entry and entry > (last := export.header.entries):
            raise Refusal("unknown_entry", f"There is no entry {entry}; the latest is {last}.")
        verdict, table = verification.verify_and_fold(export, plugin, head, sent)
        answer = None
        if entry and verdict.ok:
            judge = partial(judge_verified, verdict)
            proof = gather_proof(export.between, table, entry, export.header.reader, judge)
            answer = answer_from(proof)
    if as_json:
        say_json({**asdict(verdict), "entry": answer} if entry else verdict)
    else:
        say([*_report(verdict, unchecked), *(_explanation(answer) if answer else ())])
    if not verdict.ok:
        raise typer.Exit(FAILED)


def _ids_in(file: Path) -> set[str]:
    """A stray space must not accuse the host. An id may also really end in one."""
    lines = read_text(file, _IDS_BYTES).split("\n")
    return {each for line in lines for each in (line, line.strip()) if each}


def _explanation(answer: Answer) -> Iterator[str]:
    yield from ("", f"Entry {answer.entry}")
    yield from (f"  {line}" for line in answer.story)
    yield from (f"  {_STATUSES[each.status]}: {each.text}" for each in answer.findings)
    if any(each.status == "waiting" for each in answer.findings):
        yield "  Any player can reveal the seed, with Check on the entry's card. Then export again."


def _report(verdict: Verdict, list_unchecked: bool) -> Iterator[str]:
    if failure := verdict.failure:
        where = f" at entry {failure.entry} (line {failure.line})" if failure.entry else ""
        yield f"FAILED{where}: {failure.cause}."
        return
    view = f", as {verdict.seat} may see it" if verdict.seat else ""
    yield from _headline(verdict, f"chain holds from entry 1 to entry {verdict.entries:,}{view}")
    yield f"  Head: {verdict.head}"
    yield f"  Open dice that match a revealed seed: {verdict.dice_checked:,}"
    yield f"  Entries that the rules decide the same way again: {verdict.rules_checked:,}"
    if verdict.reworded:
        yield f"    of which today's rules tell in other words: {verdict.reworded:,}"
    for run in verdict.other_rules:
        yield f"  Entries {run.first:,} to {run.last:,} name version {run.rules} of the rules."
    for entry in verdict.rolled_back:
        yield f"  At entry {entry:,} the version goes backwards. Ask the host why."
    if verdict.head_entry:
        yield f"  Your head is entry {verdict.head_entry:,}: nothing up to there has been edited."
    if verdict.ids_checked is not None:
        yield f"  Entries of yours, each under an id that you sent: {verdict.ids_checked:,}"
    if gaps := [f"  {each}" for each in _gaps(verdict, list_unchecked)]:
        yield from ("Not checked:", *gaps)


def _headline(verdict: Verdict, chain: str) -> Iterator[str]:
    """It says "Verified" only if the rules were there to be asked, and disagreed with nothing."""
    if differences := verdict.differences:
        entries = count(len(differences), "entry", "entries")
        yield f"Today's rules decide {entries} differently, though the {chain}."
        for each in differences[:_MOST_LISTED]:
            yield f"  Entry {each.entry:,}, of version {each.rules}: {each.cause}."
        if len(differences) > _MOST_LISTED:
            yield "  Give --json for the rest."
        yield "  The rules may have been corrected since, or the log forged. A head hash that you"
        yield "  kept at the time settles which."
    elif unchecked := verdict.unchecked.get("other_rules"):
        entries = count(unchecked, "entry", "entries")
        yield f"The {chain}, but the rules that decided {entries} are not installed."
    else:
        yield f"Verified: the {chain}."


def _gaps(verdict: Verdict, list_unchecked: bool) -> Iterator[str]:
    for key, number in verdict.unchecked.items():
        yield f"{UNCHECKED[key]}: {number:,}"
        if list_unchecked:
            yield f"  Entries: {', '.join(_runs(verdict.unchecked_entries[key]))}"
    if not verdict.head_entry:
        yield "Whether the log was cut short or rewritten whole: give --head a hash that you kept"
    if verdict.seat and verdict.ids_checked is None:
        yield "Whether your dice came from the command ids that you chose: give them with --ids"


def _runs(numbers: list[int]) -> Iterator[str]:
    """Such as 3, 7-9."""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in pairs)
        yield f"{first}-{rest[-1]}" if rest else str(first)
