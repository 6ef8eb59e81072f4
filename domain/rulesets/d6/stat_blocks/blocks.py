"""Where one character's block ends and the next begins, and which line is each one's name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from holotable.domain.rulesets.d6.sheets.gear_text import CODE
from holotable.domain.rulesets.d6.stat_blocks.fields import ALL, UNLABELLED, Field
from holotable.domain.rulesets.d6.stat_blocks.phrases import trimmed

_LONGEST_TITLE = 12  # words
_INTRODUCTIONS = ("name", "type", "species", "craft")
_LISTS = ("gear", "fittings", "weapons", "armour", "powers", "abilities")


class Block(NamedTuple):
    title: str
    fields: Sequence[Field]


def blocks_of(fields: Sequence[Field]) -> Iterator[Block]:
    """A block begins at the name above its first attribute. A vehicle's begins at "Craft:"."""
    starts: list[tuple[int, int | None]] = []
    seen: list[str] = []
    after = 0
    for at, field in enumerate(fields):
        if not (field.is_attribute or field.label == "craft"):
            continue
        title = _title_above(fields, after, at)
        if not seen or _begins_another(field, seen, title is not None):
            start = _introduction(fields, after, at) if title is None else title
            starts.append((start if starts else 0, title))
            seen = []
        seen.append(field.label)
        after = at + 1
    for (start, title), (end, _) in pairwise([*starts, (len(fields), None)]):
        name = "" if title is None else trimmed(fields[title].text)
        yield Block(name, [fields[at] for at in range(start, end) if at != title])


def _begins_another(field: Field, seen: list[str], titled: bool) -> bool:
    if field.label == seen[0] or "craft" in (field.label, seen[0]):
        return True
    return titled and (field.label in seen or ALL in (field.label, seen[0]))


def _title_above(fields: Sequence[Field], after: int, at: int) -> int | None:
    """The nearest name. `after` is past the last attribute before it, or 0 if there is none."""
    for n in reversed(range(after, at)):
        field = fields[n]
        if field.label == "name" and field.text:
            return n
        if _could_be_title(field):
            named = (m for m in range(after, at) if fields[m].label == "name" and fields[m].text)
            return next(named, _title_of_run(fields, after, n))
        has_dice = field.label != "detail" and re.search(CODE, field.text)
        if after and (has_dice or field.label in _LISTS):
            return None
    return None


def _title_of_run(fields: Sequence[Field], after: int, last: int) -> int | None:
    """Short lines in a row are a name and its subtitles, or the end of a list and then a name."""
    if not fields[last + 1].first:
        return last
    top = last
    while not (fields[top].after_gap or fields[top].line.heading):
        if top == after or not _could_be_title(fields[top - 1]):
            # With no gap above, only the last is a name, and only if no gap follows it.
            return None if after and fields[last + 1].after_gap else last
        top -= 1
    return top


def _could_be_title(field: Field) -> bool:
    text = field.text
    if field.label != UNLABELLED or re.search(CODE, text) or not re.search(r"[^\W\d]", text):
        return False
    if field.line.heading:
        return True
    whole_line = text == field.line.text
    if whole_line and (field.line.bullet or ": " in text or text.endswith(",")):
        return False
    if whole_line and text.endswith(":") and not (field.after_gap or field.line.lead):
        return False  # a label that was left blank
    sentence = text.endswith((".", "!", "?", '."')) and len(text.split()) > 4
    return len(text.split()) <= _LONGEST_TITLE and not sentence


def _introduction(fields: Sequence[Field], after: int, at: int) -> int:
    """Where a block with no name begins."""
    return next((n for n in range(after, at) if fields[n].label in _INTRODUCTIONS), at)
