"""holotable audit: the report on an export."""

import sys
from codecs import iterencode
from pathlib import Path
from typing import Annotated

import typer

from holotable.domain.validation.names import look_up
from holotable.projections.audit import FORMATS, FormatName
from holotable.projections.audit.report import build_report
from holotable.server.cli.console import ExportFile, reading_export, require_expendable, say
from holotable.server.cli.files import write_whole
from holotable.server.plugins import working_plugin

_NAMES: dict[str, FormatName] = {name: name for name in FORMATS}
_SUFFIXES: dict[str, FormatName] = {each.suffix: name for name, each in FORMATS.items()}
_SUFFIXES |= {".htm": "html", ".markdown": "markdown"}


def audit(
    file: ExportFile,
    format: Annotated[
        str | None,
        typer.Option(metavar="|".join(FORMATS), show_default="text, or what -o's suffix says"),
    ] = None,
    session: Annotated[int | None, typer.Option(help="One session.", show_default="all")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a file instead of printing.")
    ] = None,
) -> None:
    """Report on a log: contests, amendments, adjustments, dice, ledgers and the transcript."""
    name = look_up("format", format, _NAMES) if format is not None else _implied(output)
    if output:
        require_expendable(output)
    with reading_export(file, "Auditing") as export:
        report = build_report(export, session, working_plugin(export.header.ruleset))
    pieces = FORMATS[name].render(report)
    if output:
        # Without a byte order mark, Excel reads a CSV file in a legacy code page.
        write_whole(output, iterencode(pieces, "utf-8-sig" if name == "csv" else "utf-8"))
        say([f"Wrote {output}."])
    elif name == "text":
        say(line.removesuffix("\n") for line in pieces)
    else:
        sys.stdout.buffer.writelines(iterencode(pieces, "utf-8"))
        sys.stdout.buffer.flush()


def _implied(output: Path | None) -> FormatName:
    return _SUFFIXES.get(output.suffix.lower() if output else "", "text")
