"""What a script's values mean. That depends on the field: 7 is a number of dice, or a name."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import inspect

from holotable.domain.validation.aliases import Place, normalise
from holotable.domain.validation.names import look_up

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{1,18})?")
_CONSTANTS = {"true": True, "false": False, "null": None}
_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


class Word(str):
    """A value with no quotes around it, whose meaning is still open."""

    @property
    def label(self) -> str | None:
        """`@name` is the entry that an earlier statement made and called `as=name`."""
        return self[1:] if self.startswith("@") else None

    @property
    def plainly(self) -> Any:
        if number := _NUMBER.fullmatch(self.replace("\u2212", "-")):
            return float(number[0]) if number[1] else int(number[0])
        return _CONSTANTS.get(self.lower(), str(self))


def read_for(kind: type, data: Any) -> Any:
    """Settle the words whose places `kind` describes."""
    return normalise(data, kind, _in_its_place)


def settled(data: Any, labels: Mapping[str, int]) -> Any:
    """Settle all other words, by their looks."""
    if isinstance(data, Word):
        return data.plainly if data.label is None else look_up("label", data.label, labels)
    if isinstance(data, list):
        return [settled(each, labels) for each in data]
    if isinstance(data, dict):
        return {str(settled(key, labels)): settled(each, labels) for key, each in data.items()}
    return data


def _in_its_place(place: Place, value: Any) -> Any:
    switch = place.takes(inspect.BoolType) and not place.takes(inspect.StrType)
    if switch and isinstance(value, str) and value.lower() in _SWITCH:
        return _SWITCH[value.lower()]
    if not isinstance(value, Word):
        return place.choice(value)
    if value.label is not None:
        return value
    plain = value.plainly
    if place.takes(inspect.StrType) and not _fits(plain, place):
        return str(value)
    return place.choice(plain)


def _fits(value: object, place: Place) -> bool:
    if value is None or isinstance(value, bool):
        return place.takes(inspect.NoneType if value is None else inspect.BoolType)
    return place.takes(inspect.IntType, inspect.FloatType)
