"""Finding every fault in data that people wrote, where msgspec stops at the first.

Each fault is also mended with a best guess, so that checks which need typed data can still run.
"""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from holotable.domain.validation.decode import explain
from holotable.domain.validation.names import quoted, slug, suggestion

MOST_PROBLEMS = 200
MISSING = "It is missing."

_LONGEST_RESPELT = 60
_LOST: Any = object()  # stands for a value that could not be mended
_STAND_INS: tuple[object, ...] = ("x", 1, 0, 10, False, [], {})
_TYPE_NAMES = {
    "int": "a whole number",
    "float": "a fraction",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


class Problem(NamedTuple):
    path: str  # such as powers.shield.discipline
    message: str


class Proofs(NamedTuple):
    problems: list[Problem]
    mended: Any  # of the type asked for, or None if it is past mending
    dropped: list[str]  # the keys of entries that had to be left out of it
    respelt: dict[str, str]  # the paths of entries that it holds under another key, as written


def proofread(data: object, kind: Any, path: str = "") -> Proofs:
    reader = _Proofreader()
    mended = reader.mend(data, kind, path)
    typed = None if mended is _LOST else msgspec.convert(mended, kind)
    return Proofs(reader.problems, typed, reader.dropped, reader.respelt)


def joined(path: str, key: str) -> str:
    return f"{path}.{key[:60]}" if path else key[:60]


class _Proofreader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.dropped: list[str] = []
        self.respelt: dict[str, str] = {}

    def mend(self, data: Any, kind: Any, path: str) -> Any:
        fault = _fault(data, kind)
        if fault is None:
            return data
        if len(self.problems) >= MOST_PROBLEMS:
            return _LOST
        known = len(self.problems)
        mended = self._mend_parts(data, kind, path)
        if len(self.problems) == known:
            spelling = slug(data) if isinstance(data, str) and mended is _LOST else ""
            if spelling and not _fault(spelling, kind) and len(data) <= _LONGEST_RESPELT:
                fault, mended = f"{fault} Write {quoted(spelling)}.", spelling
            self.problems.append(Problem(path, fault))
        elif mended is not _LOST and (fault := _fault(mended, kind)):
            mended = _LOST
        return mended

    def _mend_parts(self, data: Any, kind: Any, path: str) -> Any:
        shapes = _shapes(kind)
        if isinstance(data, dict):
            if structs := [each for each in shapes if _is_struct(each)]:
                return self._one_of(data, structs, path)
            for shape in shapes:
                if get_origin(shape) in (dict, Mapping):
                    return self._entries(data, *get_args(shape), path=path)
        for shape in shapes if isinstance(data, list) else ():
            item, *rest = get_args(shape) or (None,)
            if get_origin(shape) in (tuple, list, set, frozenset) and rest in ([], [...]):
                items = [self.mend(each, item, f"{path}[{n}]") for n, each in enumerate(data)]
                # A list with a row missing would show gaps that its author did not leave.
                return _LOST if any(each is _LOST for each in items) else items
        return _nearest(data, _literals(kind)) or _LOST

    def _one_of(self, data: dict[str, Any], structs: list[type[Struct]], path: str) -> Any:
        field = structs[0].__struct_config__.tag_field
        if field is None or (len(structs) == 1 and field not in data):
            return self._fields(data, structs[0], path)
        tags = {str(each.__struct_config__.tag): each for each in structs}
        tag: str | None = str(data.get(field, ""))
        if tag not in tags:
            cause = f"{quoted(str(tag))} is not valid." if field in data else MISSING
            hint = suggestion(str(tag), tags)
            self.problems.append(Problem(joined(path, field), f"{cause} {hint}"))
            tag = _nearest(tag, tags)
        if tag is None:
            return _LOST
        fields = self._fields({k: v for k, v in data.items() if k != field}, tags[tag], path)
        return _LOST if fields is _LOST else {field: tag, **fields}

    def _fields(self, data: dict[str, Any], struct: type[Struct], path: str) -> Any:
        fields = {each.encode_name: each for each in msgspec.structs.fields(struct)}
        mended, seen = {}, set(data)
        for key, value in data.items():
            name: str | None = key
            if key not in fields:
                if len(self.problems) < MOST_PROBLEMS:
                    cause = f"There is no field {quoted(key)}. {suggestion(key, fields)}"
                    self.problems.append(Problem(joined(path, key), cause))
                name = _nearest(key, fields.keys() - seen)
                if name is None or _fault(value, fields[name].type):
                    seen.add(name or key)
                    continue
            assert name is not None
            seen.add(name)
            mended[name] = self.mend(value, fields[name].type, joined(path, key))
        for name, field in fields.items():
            if field.required and name not in seen:
                self.problems.append(Problem(joined(path, name), MISSING))
            if field.required and mended.get(name, _LOST) is _LOST:
                mended[name] = _stand_in(field.type)
                if mended[name] is _LOST:
                    return _LOST
        return {name: value for name, value in mended.items() if value is not _LOST}

    def _entries(self, data: dict[str, Any], key_kind: Any, kind: Any, *, path: str) -> Any:
        mended = {}
        for key, value in data.items():
            name = key
            if fault := _fault({key: None}, dict[key_kind, None]):
                name = _nearest(key, _literals(key_kind)) or slug(key)
                usable = not _fault({name: None}, dict[key_kind, None])
                hint = f" Write {quoted(name)}." if usable and not _literals(key_kind) else ""
                self.problems.append(Problem(joined(path, key), fault + hint))
                name = name if usable and name not in data else _LOST
                if name is not _LOST:
                    self.respelt[joined(path, name)] = joined(path, key)
            value = self.mend(value, kind, joined(path, key))
            if name is _LOST or value is _LOST:
                self.dropped.append(key)
            else:
                mended[name] = value
        return mended


def _fault(data: object, kind: Any) -> str | None:
    try:
        msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        said = re.sub(r"`([a-z]+(?: \| [a-z]+)*)`", _in_plain_words, explain(error, kind))
        return said[0].upper() + said[1:]
    except RecursionError:
        return "The values are nested too deeply."
    return None


def _in_plain_words(found: re.Match[str]) -> str:
    names = [each for each in found[1].split(" | ") if each != "null"]
    if names and all(each in _TYPE_NAMES for each in names):
        return " or ".join(_TYPE_NAMES[each] for each in names)
    return found[0]


def _shapes(kind: Any) -> list[Any]:
    """The alternatives of a type, without their constraints."""
    if get_origin(kind) is Annotated:
        return _shapes(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [shape for each in get_args(kind) for shape in _shapes(each)]
    return [] if kind is NoneType else [kind]


def _is_struct(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, Struct)


def _literals(kind: Any) -> list[str]:
    literals = (each for each in _shapes(kind) if get_origin(each) is Literal)
    return [value for each in literals for value in get_args(each) if isinstance(value, str)]


def _nearest(word: object, choices: Iterable[str]) -> str | None:
    if not isinstance(word, str):
        return None
    return next(iter(get_close_matches(word[:60].casefold(), sorted(choices), n=1)), None)


def _stand_in(kind: Any) -> Any:
    values = (*_literals(kind), *_STAND_INS)
    return next((each for each in values if not _fault(each, kind)), _LOST)
