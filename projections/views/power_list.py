"""What a list of powers from a spreadsheet would add to a table, or change in it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from holotable.domain.commands.workshop import Draft, Workshop
from holotable.domain.packs import spreadsheet
from holotable.domain.packs.as_typed import Reader
from holotable.domain.packs.parse import overlay
from holotable.domain.packs.shapes import Shapes
from holotable.domain.packs.spreadsheet import SUMMARY, Row
from holotable.domain.plugin.ui import PowerInfo
from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import unknown
from holotable.projections.views.homebrew import Fault, faults, new_names


class Column(Struct, frozen=True):
    heading: str
    field: str | None  # None if it is left out
    sample: str  # its first cell that is not empty


class ListedRow(Struct, frozen=True):
    row: int
    name: str
    draft: Draft  # for `save_powers`
    problems: list[Fault]
    card: PowerInfo | None
    same: bool  # the table has it already, just so


class PowerList(Struct, frozen=True):
    columns: list[Column]
    fields: dict[str, str]  # what a column can be, with titles
    rows: list[ListedRow]
    notes: list[str]


def read_power_list(shop: Workshop, text: str, chosen: Sequence[str | None] | None) -> PowerList:
    shapes = shop.shapes()
    titles, known = spreadsheet.column_titles(shapes), spreadsheet.known_headings(shapes)
    sheet = spreadsheet.read_sheet(text, known)
    if chosen is None:
        chosen = spreadsheet.guess_columns(sheet.headings, known)
    _require_sound(chosen, sheet.headings, titles)
    cells = (spreadsheet.fields_in(row, sheet.headings, chosen) for row in sheet.rows)
    drafts = [_draft(shop, shapes, each) for each in cells]
    tried = shop.try_out(drafts)
    sound = [each for each in tried if not each.problems]
    cards = {each.id: each for each in shop.rules_with(shop.with_drafts(sound)).powers()}
    rows = [
        ListedRow(
            row.number,
            each.name,
            draft,
            faults(shapes, each),
            None if each.problems else cards.get(each.id),
            not each.problems and shop.is_as_it_stands(each),
        )
        for row, draft, each in zip(sheet.rows, drafts, tried, strict=True)
    ]
    columns = [
        Column(heading, field, _sample(sheet.rows, n))
        for n, (heading, field) in enumerate(zip(sheet.headings, chosen, strict=True))
    ]
    above = [f"Left out, above the headings: {line[:200]}" for line in sheet.above]
    return PowerList(columns, titles, rows, [*above, *new_names(shapes, sound)])


def _require_sound(
    chosen: Sequence[str | None], headings: Sequence[str], titles: dict[str, str]
) -> None:
    if len(chosen) != len(headings):
        cause = f"The list has {len(headings)} columns, and `columns` has {len(chosen)}."
        raise Refusal("bad_list", cause)
    for field in filter(None, chosen):
        if field not in titles:
            raise unknown("column", field, titles)
        if field != SUMMARY and chosen.count(field) > 1:
            raise Refusal("bad_list", f"Only one column can be {titles[field]}.")


def _draft(shop: Workshop, shapes: Shapes, cells: dict[str, str]) -> Draft:
    """A row with the name of one of the table's powers changes just what it has cells for."""
    key = shop.named(cells.get("name", ""), shop.powers)
    whole = Reader(shapes).power({path: cell for path, cell in cells.items() if "." not in path})
    parts: dict[str, Any] = {}
    for path, cell in cells.items():
        field, dot, inner = path.partition(".")
        if dot:
            parts.setdefault(field, {})[inner] = cell
    old = shop.powers[key] if key else {}
    kept = {field: each for field, each in old.items() if field not in cells}
    return Draft(Reader(shapes).power(overlay(kept, overlay(parts, whole))), key)


def _sample(rows: Sequence[Row], column: int) -> str:
    cells = (cell for row in rows for cell in row.cells[column : column + 1])
    return next(filter(None, cells), "")[:200]
