"""A list of powers as a spreadsheet copies or saves it: a row of headings, then one for each."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from holotable.domain.packs.shapes import Part, Shapes
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted, slug

MOST_ROWS = 300
MOST_COLUMNS = 100
SUMMARY = "summary"  # any number of columns may go into it

_SEPARATORS = "\t,;|"
_ROWS_ABOVE = 30  # the headings are looked for this far down
_BLANK = re.compile(r"[-\u2013\u2014:\s]*|```\w*|n/a|#n/a|none|null", re.IGNORECASE)
_USUAL_HEADINGS = {
    "name": ("power", "power name", "force power", "title"),
    SUMMARY: ("description", "effect", "text", "notes", "details"),
}


class Row(NamedTuple):
    number: int  # as the spreadsheet counts, if all of it was copied
    cells: list[str]


class Sheet(NamedTuple):
    headings: list[str]
    rows: list[Row]
    above: list[str]  # what stands over the headings, such as a title


def column_titles(shapes: Shapes) -> dict[str, str]:
    """What a column can be, by a path such as control.difficulty."""
    return {path: ": ".join(each.title for each in parts) for path, parts in _columns(shapes)}


def known_headings(shapes: Shapes) -> dict[str, str]:
    known: dict[str, str] = {}
    for path, parts in _columns(shapes):
        spellings = [path, " ".join(each.title for each in parts)]
        spellings += [*parts[0].columns, *_USUAL_HEADINGS.get(path, ())] * (len(parts) == 1)
        known = dict.fromkeys(map(slug, spellings), path) | known
    return known


def guess_columns(headings: Sequence[str], known: Mapping[str, str]) -> list[str | None]:
    """Of two columns for one field, the second is left for the GM to place."""
    columns: list[str | None] = []
    for heading in headings:
        path = _meaning(heading, known)
        columns.append(None if path in columns and path != SUMMARY else path)
    return columns


def read_sheet(text: str, known: Mapping[str, str]) -> Sheet:
    """The separator and the row of headings are those that name the most fields."""
    if len(text.encode()) > limits.PACK_BYTES:
        raise Refusal("bad_list", f"A list may be {limits.PACK_BYTES // 1024} KiB at most.")
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))

    def merit(candidate: tuple[str, Row]) -> tuple[int, int]:
        cells = candidate[1].cells[:MOST_COLUMNS]
        return len({_meaning(each, known) for each in cells} - {None}), len(candidate[1].cells)

    tops = [(mark, row) for mark in _SEPARATORS for row in islice(_rows(text, mark), _ROWS_ABOVE)]
    if not tops:
        raise Refusal("bad_list", "The list is empty.")
    separator, top = max(tops, key=merit)
    if not merit((separator, top))[0]:
        raise Refusal(
            "bad_list", "Copy the row of headings too. One of them should be Name or Power."
        )
    if len(top.cells) > MOST_COLUMNS:
        raise Refusal("bad_list", f"A list may have {MOST_COLUMNS} columns at most.")
    rows = list(_rows(text, separator, strict=True))
    below = [row for row in rows if row.number > top.number and row.cells != top.cells]
    if len(below) > MOST_ROWS:
        raise Refusal("bad_list", f"That is {len(below):,} rows. Paste {MOST_ROWS} at a time.")
    width = min(MOST_COLUMNS, max(len(row.cells) for row in (top, *below)))
    above = [" ".join(row.cells).strip() for row in rows if row.number < top.number]
    return Sheet(top.cells + [""] * (width - len(top.cells)), below, above)


def fields_in(row: Row, headings: Sequence[str], columns: Sequence[str | None]) -> dict[str, Any]:
    """A row's cells by the paths of their columns. Those that are blank are left out."""
    cells: dict[str, Any] = {}
    for heading, path, cell in zip(headings, columns, row.cells, strict=False):
        if not path or _BLANK.fullmatch(cell):
            continue
        if path != SUMMARY:
            cells[path] = cell if "\n" in cell and path != "name" else " ".join(cell.split())
        else:
            usual = not heading or slug(heading) in (SUMMARY, *_USUAL_HEADINGS[SUMMARY])
            said = cell if usual else f"{heading}: {cell}"
            cells[path] = "\n".join(filter(None, [cells.get(path), said]))
    return cells


def _columns(shapes: Shapes) -> Iterator[tuple[str, tuple[Part, ...]]]:
    nested: list[tuple[str, tuple[Part, ...]]] = []
    for part in shapes.root.parts:
        group = shapes.group_of(part.shape, None)
        if _fits_a_cell(part) or (group and group.written):
            yield part.name, (part,)
        inside = filter(_fits_a_cell, group.parts if group else ())
        nested += ((f"{part.name}.{each.name}", (part, each)) for each in inside)
    yield from nested


def _fits_a_cell(part: Part) -> bool:
    shape = part.shape.item if part.shape.item and part.shape.kind == "list" else part.shape
    return shape.kind in ("value", "flag")


def _meaning(heading: str, known: Mapping[str, str]) -> str | None:
    heading = heading[: limits.NAME]
    return known.get(slug(heading)) or known.get(slug(re.sub(r"\(.*\)", "", heading)))


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while reader.line_num < len(lines):
        number, line = number + 1, reader.line_num
        try:
            cells = next(reader)
        except csv.Error:
            # A spreadsheet copies a cell that only begins with a quotation just as it stands.
            if strict and (separator != "\t" or reader.line_num > line + 1):
                start = quoted(lines[line].strip())
                cause = f"Row {number} has a quotation mark that is not closed, or stray: {start}."
                raise Refusal("bad_list", cause) from None
            cells = lines[line].split(separator)
        cells = [each.replace("\u200b", "").strip() for each in cells]
        while cells and not cells[-1]:
            cells.pop()
        if not all(map(_BLANK.fullmatch, cells)):
            yield Row(number, cells)
