"""The flags that commands share, and how they print."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer
from rich.console import Console
from rich.progress import Progress as ProgressBars

from holotable.domain.log.hash_chain import Damaged
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.validation.names import quoted
from holotable.projections.export import Export, Progress, kind_of
from holotable.projections.terminal import inert
from holotable.server.cli.files import read_lines, require_regular
from holotable.server.protocol import seat_link
from holotable.server.scripts.parser import value
from holotable.server.scripts.values import read_for
from holotable.server.storage.sqlite import is_database

Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        help="An SQLite file, or a postgresql:// URL.",
        show_default="a file in your data folder",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
ExportFile = Annotated[Path, typer.Argument(help="A file that `holotable export` wrote.")]
BaseUrl = Annotated[str, typer.Option("--url", help="The server's address, for the link.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="One of the game's options. Repeatable."),
]

FAILED = 1
BAD_INPUT = 2

_PROGRESS_EVERY = 500


def write_utf8_to_pipes() -> None:
    """Windows gives pipes and files a legacy code page, which lacks arrows and many names."""
    if not os.environ.get("PYTHONIOENCODING"):
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def say(lines: Iterable[str]) -> None:
    """Print lines that may hold users' text, on a terminal of any encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(inert(line).encode(encoding, "backslashreplace").decode(encoding))
    sys.stdout.flush()


def complain(problem: str) -> None:
    print(f"holotable: {inert(problem)}", file=sys.stderr)


def say_json(data: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(data)) + b"\n")
    sys.stdout.buffer.flush()


def say_gm_link(table: str, token: str, base_url: str, as_json: bool) -> None:
    url = seat_link(base_url, table, token)
    if as_json:
        say_json({"table": table, "gm_token": token, "url": url})
    else:
        say([f"Table     {table}", f"GM token  {token}", f"GM link   {url}"])
        say(["Keep the link: only a hash of its token is stored."])


def parse_options(game: type[Rules], pairs: list[str] | None) -> dict[str, Any]:
    """`a.b=1` sets one field of the option `a`."""
    options: dict[str, Any] = {}
    for pair in pairs or ():
        path, equals, text = pair.partition("=")
        if not equals:
            raise Refusal("bad_option", f"Write an option as KEY=VALUE, not {quoted(pair)}.")
        key, _, field = path.strip().partition(".")
        if not field:
            options[key] = value(text)
        elif isinstance(options.setdefault(key, {}), dict):
            options[key][field] = value(text)
        else:
            raise Refusal("bad_option", f"The option {quoted(key)} is given twice.")
    typed: dict[str, Any] = read_for(game.options_type, options)
    return typed


def archive_kind(file: Path) -> str:
    """Whether it is an export or a backup. A database is the likeliest file to be taken for one."""
    require_regular(file)
    if is_database(file):
        how = "Give it as --db to `holotable export` or `holotable backup`."
        raise Refusal("bad_file", f"{file} is a database, not an export or a backup. {how}")
    return kind_of(read_lines(file))


def require_expendable(output: Path, writing: str | None = None) -> None:
    """A file of ours is overwritten only by one of its own kind, and a database never."""
    require_regular(output)
    kind = "database" if is_database(output) else None
    with suppress(Refusal):
        kind = kind or kind_of(read_lines(output))
    if kind not in (None, writing):
        raise Refusal("bad_file", f"{output} is a Holotable {kind}, and will not be overwritten.")


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """A bar on the terminal's stderr, which goes away when the work is done."""
    console = Console(stderr=True)
    with ProgressBars(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as bars:
        task = bars.add_task(doing, total=None)

        def report(done: int, total: int) -> None:
            if done % _PROGRESS_EVERY == 0:
                bars.update(task, completed=done, total=total)

        yield report


@contextmanager
def reading_export(file: Path, doing: str) -> Iterator[Export]:
    archive_kind(file)
    with progress(doing) as report:
        export = Export(partial(read_lines, file), report)
        try:
            yield export
        except Damaged as damage:
            raise Refusal("bad_file", f"Line {export.line}: {damage}") from None
        except (LookupError, ArithmeticError, Hidden):
            problem = f"Line {export.line} does not fit the entries before it."
            raise Refusal("bad_file", problem) from None
