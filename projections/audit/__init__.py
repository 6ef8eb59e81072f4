"""The audit: a report on one session or all of them, for people to read and pass around.

`report` gathers the facts, `document` puts them into words, and each format has a small renderer.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from holotable.domain.engine.resolve import Plugin
from holotable.domain.validation.names import look_up
from holotable.projections.audit.bbcode import as_bbcode
from holotable.projections.audit.csv_report import as_csv
from holotable.projections.audit.html import as_html
from holotable.projections.audit.markdown import as_markdown
from holotable.projections.audit.report import Report, build_report
from holotable.projections.audit.text import as_text
from holotable.projections.export import Export

FormatName = Literal["text", "markdown", "bbcode", "html", "csv"]


class Format(NamedTuple):
    render: Callable[[Report], Iterator[str]]  # piece by piece
    suffix: str
    media_type: str


FORMATS: dict[FormatName, Format] = {
    "text": Format(as_text, ".txt", "text/plain"),
    "markdown": Format(as_markdown, ".md", "text/markdown"),
    "bbcode": Format(as_bbcode, ".bbcode", "text/plain"),
    "html": Format(as_html, ".html", "text/html"),
    "csv": Format(as_csv, ".csv", "text/csv"),
}


def audit(
    export: Export, format: str = "text", session: int | None = None, referee: Plugin | None = None
) -> str:
    """The whole report. `referee` is the game's plugin, which tells its GM commands from play."""
    render = look_up("format", format, {str(name): each for name, each in FORMATS.items()}).render
    return "".join(render(build_report(export, session, referee)))
