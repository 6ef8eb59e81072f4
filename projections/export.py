"""The export format: JSON Lines, with a header and then each entry as it was sealed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from holotable.domain.events.game import TableCreated
from holotable.domain.events.housekeeping import TableRenamed
from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import FORMAT, Damaged, Sealed, check_link, unseal
from holotable.domain.log.history import Table
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import ALL_SEEING, TABLE, Seat, may_see
from holotable.domain.validation.decode import decode

T = TypeVar("T")
Progress = Callable[[int, int], None]  # told how many entries are done, and of how many


def unwatched(done: int, total: int) -> None:
    """The progress of work that nobody is watching."""


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    holotable: Literal["export"]
    format: int
    table: str
    name: str
    ruleset: str
    seat: Seat | None  # whose view this is; None for the whole log
    entries: int
    head: str

    @property
    def reader(self) -> Seat:
        return self.seat or ALL_SEEING


def header_for(table_id: str, table: Table, seat: Seat | None = None) -> Header:
    game = table.game
    return Header("export", FORMAT, table_id, table.name, game.ruleset, seat, table.seq, table.head)


def encode_line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def export_lines(header: Header, log: Iterable[Sealed]) -> Iterator[bytes]:
    yield encode_line(header)
    for sealed in log:
        yield encode_line(sealed.seen_by(header.reader))


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def decode_line(number: int, line: str, kind: type[T]) -> T:
    try:
        data = msgspec.json.decode(line.strip().removeprefix("\ufeff"))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise Refusal("bad_file", f"Line {number} is not valid JSON: {cause}.") from None
    return decode(data, kind, f"line {number}", code="bad_file")


def kind_of(lines: Iterable[str]) -> str:
    """Whether a file is an export or a backup. Anything else, or anything newer, is refused."""
    number, line = next(numbered(lines), (0, ""))
    if not number:
        raise Refusal("bad_file", "The file is empty.")
    is_json = line.strip().removeprefix("\ufeff").startswith("{")
    first = decode_line(number, line, dict[str, Any]) if is_json else {}
    if first.get("holotable") not in ("export", "backup") or type(first.get("format")) is not int:
        raise Refusal(
            "bad_file", f"Line {number} is not the header of a Holotable export or backup."
        )
    if first["format"] < 1:
        raise Refusal("bad_file", f"There has never been a format {first['format']}.")
    if first["format"] > FORMAT:
        raise Refusal(
            "newer_format",
            f"The file is in format {first['format']}, and this Holotable reads format {FORMAT}. "
            "Upgrade Holotable.",
        )
    return str(first["holotable"])


class Export:
    """An export that can be read any number of times, and is never held in memory whole."""

    def __init__(self, lines: Callable[[], Iterable[str]], progress: Progress = unwatched) -> None:
        if kind_of(lines()) != "export":
            raise Refusal(
                "bad_file", "This is a backup. Restore it, then export one of its tables."
            )
        self._lines = lines
        self.progress = progress
        self.header = decode_line(*next(numbered(lines())), Header)
        self.line = 0  # the one being read

    def sealed(self) -> Iterator[Sealed]:
        lines = numbered(self._lines())
        next(lines)
        for done, (self.line, text) in enumerate(lines, 1):
            yield decode_line(self.line, text, Sealed)
            self.progress(done, self.header.entries)

    def between(self, after: int, upto: int) -> Iterator[Sealed]:
        """Some entries of an export that has been checked. The others are not decoded."""
        lines = islice(numbered(self._lines()), after + 1, upto + 1)
        return (decode_line(number, text, Sealed) for number, text in lines)

    def entries(self) -> Iterator[Entry]:
        return (entry for _, entry in checked(self.header, self.sealed()))


def checked(header: Header, log: Iterable[Sealed]) -> Iterator[tuple[Sealed, Entry]]:
    """Open each entry, raising `Damaged` unless together they are the chain that was promised."""
    seq, head, name, named_in = 0, "", "", 1
    for sealed in log:
        check_link(sealed, seq, head)
        for part in sealed.parts:
            if may_see(header.reader, part.audience) != (part.body is not None):
                fate = "withheld from" if part.body is None else "not meant for"
                raise Damaged(sealed.seq, f"a part is {fate} the seat whose export this is")
        entry = unseal(sealed)
        if entry.seq == 1:
            _require_named(header, entry)
        if given := name_given_in(entry):
            name, named_in = given, entry.seq
        yield sealed, entry
        seq, head = sealed.seq, sealed.hash
    if seq < max(header.entries, 1):
        raise Damaged(seq + 1, "it is missing: the log stops short of what its header promises")
    if (seq, head) != (header.entries, header.head):
        raise Damaged(seq, "it is not the last entry that the header promises")
    if name != header.name:
        raise Damaged(named_in, "it does not name the table as the header names it")


def name_given_in(entry: Entry) -> str | None:
    events = (each.event for each in entry.parts[TABLE].events)
    return next((e.name for e in events if isinstance(e, TableCreated | TableRenamed)), None)


def _require_named(header: Header, first: Entry) -> None:
    created = [(e.table, e.ruleset) for e in first.events if isinstance(e, TableCreated)]
    if created != [(header.table, header.ruleset)]:
        raise Damaged(1, "it does not create the table that the header names")
