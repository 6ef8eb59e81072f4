"""A power as a person gives it, made into what a pack says: "Very Easy", "yes", "2d6", "3 FP"."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from typing import Any

from holotable.domain.packs.shapes import Group, Part, Shape, Shapes
from holotable.domain.validation import limits
from holotable.domain.validation.fields import SLUG
from holotable.domain.validation.names import quoted, slug, suggestion
from holotable.domain.validation.problems import FieldProblem, Path

_TRUTH = {
    **dict.fromkeys(["yes", "y", "true", "x", "1", "\u2713", "\u2714"], True),
    **dict.fromkeys(["no", "n", "false", "0"], False),
}
_WHOLE = re.compile(r"([+-]?[0-9]{1,15})(?:[.,]00?)?")  # 1,000 and 1.000 could each mean two things
_FRACTION = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]{1,15}|,[0-9]{1,2})")
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_FIGURES = {word: str(number) for number, word in enumerate(_SPELT.split(), 1)}
_MOST_ITEMS = 500
_LONGEST_ID = 60


def id_for(name: str, taken: Collection[str] = (), otherwise: str = "") -> str:
    """A name in another alphabet gives no id of its own, and gets `otherwise`."""
    plain = unicodedata.normalize("NFKD", slug(name)).encode("ascii", "ignore").decode()
    stem = slug(plain[:_LONGEST_ID]) or otherwise
    spelt = set(map(slug, taken))
    ids = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(each for each in ids if each not in spelt)


class Reader:
    """What it cannot read is left as it is, and noted in `problems`."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self.problems: list[FieldProblem] = []

    def power(self, fields: dict[str, Any]) -> dict[str, Any]:
        return self._fields(self._shapes.root, fields, ())

    def _read(self, shape: Shape, value: Any, path: Path, part: Part) -> Any:
        if isinstance(value, list | dict) and len(value) > _MOST_ITEMS:
            return self._unread(value, path, f"It may have {_MOST_ITEMS} items at most.")
        if isinstance(value, str) and shape.kind != "fixed":
            return self._text(shape, value.strip(), path, part)
        if isinstance(value, list) and shape.item and shape.kind == "list":
            return [self._read(shape.item, e, (*path, n), part) for n, e in enumerate(value)]
        if isinstance(value, dict) and shape.item and shape.key:
            rows = {
                self._read(shape.key, key, path, part): self._read(
                    shape.item, e, (*path, key), part
                )
                for key, e in value.items()
                if e is not None
            }
            return rows if len(rows) == len(value) else self._unread(value, path, _REPEATED)
        group = self._shapes.group_of(shape, value)
        return self._fields(group, value, path) if group and isinstance(value, dict) else value

    def _fields(self, group: Group, given: dict[str, Any], path: Path) -> dict[str, Any]:
        parts = ((group.part(key), key, each) for key, each in given.items() if each is not None)
        read = {
            key: self._read(part.shape, value, (*path, key), part) if part else value
            for part, key, value in parts
        }
        return {key: each for key, each in read.items() if each is not None}

    def _text(self, shape: Shape, text: str, path: Path, part: Part) -> Any:
        if shape.kind == "value":
            return self._value(shape, text, path, part)
        if shape.kind == "flag" and text.casefold() in _TRUTH:
            return _TRUTH[text.casefold()]
        if shape.kind == "flag":
            return self._unread(text, path, f"Cannot read {quoted(text)}. Write yes or no.")
        if shape.kind == "list" and shape.item and shape.item.kind == "value":
            return self._read(shape, _items(shape.item, text), path, part)
        group = self._shapes.group_of(shape, text)
        pattern = group.written if group and len(text) <= limits.NAME else ""
        if group and pattern and (found := re.fullmatch(pattern, text, re.IGNORECASE)):
            # A field that is only mentioned, as in "modified by proximity", is switched on.
            given = found.groupdict().items()
            fields = {key: slug(each) == slug(key) or each for key, each in given if each}
            return self._fields(group, fields, path)
        advice = f"Write it like this: {group.example}." if group and group.example else ""
        return self._unread(text, path, f"Cannot read {quoted(text)}. {advice or _USE_THE_FORM}")

    def _value(self, shape: Shape, text: str, path: Path, part: Part) -> Any:
        meant = {slug(cell): each for cell, each in part.cells.items()}.get(slug(text))
        if meant == "":
            return None
        text = meant or text
        if (chosen := _choice(shape, text)) is not None:
            return chosen
        figure = re.sub("[\u2013\u2212]", "-", unicodedata.normalize("NFKC", text).casefold())
        figure = figure.removesuffix(".")
        for unit in sorted(part.units, key=len, reverse=True):
            figure = figure.removesuffix(unit.casefold()).rstrip()
        figure = _FIGURES.get(figure, figure)
        if {"whole", "fraction"} & {*shape.takes} and (whole := _WHOLE.fullmatch(figure)):
            return int(whole[1])
        if "fraction" in shape.takes and _FRACTION.fullmatch(figure):
            return float(figure.replace(",", "."))
        if "text" in shape.takes:
            return text
        if "id" in shape.takes:
            return text if re.search(SLUG, text) else id_for(text) or text
        if (shape.choices and not _WHOLE.search(text)) or not shape.takes:
            advice = suggestion(text, (label for _, label in shape.choices if label))
            return self._unread(text, path, f"{quoted(text)} is not one of the choices. {advice}")
        wanted = "number" if "fraction" in shape.takes else "whole number"
        return self._unread(text, path, f"Cannot read {quoted(text)}. Write a plain {wanted}.")

    def _unread(self, value: Any, path: Path, message: str) -> Any:
        self.problems.append(FieldProblem(path, message))
        return value


_REPEATED = "Each of its rows needs a value, and a name of its own."
_USE_THE_FORM = "Fill it in with the form."


def _choice(shape: Shape, text: str) -> Any:
    if not shape.choices or len(text) > limits.NAME:
        return None
    if any(value == text for value, _ in shape.choices):
        return text
    spellings = {slug(word): value for word, value in shape.aliases.items()}
    spellings |= {slug(str(value)): value for value, _ in shape.choices}
    spellings |= {slug(label): value for value, label in shape.choices}
    if slug(text) in spellings or shape.takes or text.casefold() not in _TRUTH:
        return spellings.get(slug(text)) if slug(text) else None
    return spellings.get("yes" if _TRUTH[text.casefold()] else "no")


def _items(shape: Shape, text: str) -> list[str]:
    """A name may itself have an "and" or a slash in it, so those part only what is no name."""
    items = [text]
    for mark in (r"[;\n]", ",", r"(?:^|\s)(?:and|or|&)\s", "/") if shape.choices else (r"[;\n]",):
        parted = ([e] if _choice(shape, e) is not None else re.split(mark, e) for e in items)
        items = [each.strip() for pieces in parted for each in pieces if each.strip()]
        if len(items) > _MOST_ITEMS:
            break
    return items
