"""Turning untrusted data into typed values, or into a refusal that names the field."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from holotable.domain.refusal import Refusal
from holotable.domain.validation import fields
from holotable.domain.validation.aliases import normalise
from holotable.domain.validation.names import quoted, suggestion

T = TypeVar("T")

_PLACE = re.compile(r"(.*?)(?: - at (`key` in )?`\$([^`]*)`)?", re.DOTALL)
_STEP = re.compile(r"\.([^.\[]+)|\[([^\]]*)\]")
_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*)`", re.DOTALL)
_UNKNOWN_VALUE = re.compile(r"Invalid (?:enum )?value '(.*)'", re.DOTALL)
_PATTERNS = {
    fields.NOT_BLANK: "it must not be blank",
    fields.ONE_LINE: "it must be one line of text, and not blank",
    fields.SLUG: "it must be lower-case letters and digits, joined by hyphens",
}
_LONGEST_CAUSE = 200
_MOST_TYPED = 300


def decode(data: object, kind: type[T], what: str, *, code: str = "bad_field") -> T:
    """Convert plain data to `kind`. `what` names the data in a refusal, as in "the sheet"."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise Refusal(code, f"In {what}, {explain(error, kind)}") from None
    except RecursionError:
        raise Refusal(code, f"In {what}, the values are nested too deeply.") from None


def decode_as_typed(data: object, kind: type[T], what: str, *, code: str = "bad_field") -> T:
    """`read`, for what a person may have typed. Exact ids cost nothing more."""
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, RecursionError):
        typed = _few_enough_to_be_typed(data)
        return decode(normalise(data, kind) if typed else data, kind, what, code=code)


def _few_enough_to_be_typed(data: object) -> bool:
    """Respelling is slow, and a message may hold a few hundred thousand values."""
    values = [data]
    for each in values:
        if isinstance(each, dict | list):
            values += each.values() if isinstance(each, dict) else each
        if len(values) > _MOST_TYPED:
            return False
    return True


def to_json_data(value: object) -> Any:
    """The value exactly as it will read after being stored: dicts, lists, text and numbers."""
    return msgspec.json.decode(msgspec.json.encode(value))


def explain(error: msgspec.ValidationError, kind: object) -> str:
    """Reword msgspec's complaint, adding the valid choices that it leaves out."""
    place = _PLACE.fullmatch(str(error))
    assert place, "the pattern matches any text"
    cause, in_key, path = place[1], place[2], place[3] or ""
    where = f"field `{path.lstrip('.')}`: " if path else ""

    if found := _UNKNOWN_FIELD.fullmatch(cause):
        known = {
            field.encode_name
            for each in _types_at(kind, path)
            if isinstance(each, inspect.StructType)
            for field in each.fields
        }
        return f"{where}there is no field {quoted(found[1])}. {suggestion(found[1], known)}"
    if found := _UNKNOWN_VALUE.fullmatch(cause):
        valid = _values_at(kind, path, keys=bool(in_key))
        return f"{where}{quoted(found[1])} is not valid. {suggestion(found[1], valid)}"
    for pattern, meaning in _PATTERNS.items():
        if cause.endswith(repr(pattern)):
            return f"{where}{meaning}."
    return f"{where}{cause[:1].lower()}{cause[1:_LONGEST_CAUSE]}."


def _values_at(kind: object, path: str, *, keys: bool) -> Iterator[str]:
    for each in _types_at(kind, path):
        if keys and isinstance(each, inspect.DictType):
            each = next(_alternatives(each.key_type))
        if isinstance(each, inspect.LiteralType):
            yield from map(str, each.values)
        elif isinstance(each, inspect.EnumType):
            yield from (str(member.value) for member in each.cls)
    parent, _, name = path.rpartition(".")
    for each in _types_at(kind, parent):
        if isinstance(each, inspect.StructType) and each.tag_field == name:
            yield str(each.tag)


def _types_at(kind: object, path: str) -> list[inspect.Type]:
    """Every type that may stand at a path such as `.edits[0].entry`."""
    types = list(_alternatives(inspect.type_info(kind)))
    for name, _ in _STEP.findall(path):
        inner = (child for each in types for child in _children(each, name))
        types = [option for child in inner for option in _alternatives(child)]
    return types


def _children(parent: inspect.Type, name: str) -> Iterator[inspect.Type]:
    if isinstance(parent, inspect.StructType):
        yield from (field.type for field in parent.fields if field.encode_name == name)
    elif isinstance(parent, inspect.DictType):
        yield parent.value_type
    elif isinstance(parent, inspect.CollectionType):
        yield parent.item_type


def _alternatives(kind: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        yield from _alternatives(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from _alternatives(member)
    else:
        yield kind
