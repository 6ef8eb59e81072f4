"""Every problem of some data against a type. msgspec judges the data, but stops at the first."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import inspect

from holotable.domain.validation import fields, limits
from holotable.domain.validation.names import nearest, quoted, slug, suggestion

MOST_PROBLEMS = 200

Path = tuple[str | int, ...]  # the keys and list positions that lead to a value

_MOST_ITEMS = 10_000  # looked at in one list or table, so that a huge one is refused quickly
_LISTS = (list, tuple, set, frozenset)
_SHAPES: dict[type[inspect.Type], tuple[str, tuple[type, ...]]] = {
    inspect.BoolType: ("true or false", (bool,)),
    inspect.IntType: ("a whole number", (int,)),
    inspect.FloatType: ("a number", (int, float)),
    inspect.StrType: ("text", (str,)),
    inspect.NoneType: ("nothing", (type(None),)),
    inspect.DictType: ("a table", (dict,)),
    inspect.StructType: ("a table", (dict,)),
    inspect.ListType: ("a list", _LISTS),
    inspect.SetType: ("a list", _LISTS),
    inspect.FrozenSetType: ("a list", _LISTS),
    inspect.VarTupleType: ("a list", _LISTS),
    inspect.TupleType: ("a list", _LISTS),
}
_BOUNDS = {
    "ge": (">=", operator.ge),
    "gt": (">", operator.gt),
    "le": ("<=", operator.le),
    "lt": ("<", operator.lt),
}
_PATTERNS = {
    fields.NOT_BLANK: "It must not be blank.",
    fields.ONE_LINE: "It must be one line of text, and not blank.",
    fields.SLUG: "It must be lower-case letters and digits, joined by hyphens.",
}


class FieldProblem(NamedTuple):
    path: Path
    message: str  # whole sentences, which read well beside the field
    kind: Literal["invalid", "missing", "unknown"] = "invalid"


def find_problems(data: object, kind: Any, most: int = MOST_PROBLEMS) -> list[FieldProblem]:
    """The first `most` reasons why `data` is not a `kind`. There are none only if it is one."""
    try:
        msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        found = list(islice(_problems(data, _options_of(kind), ()), most))
        # What no type explains, such as a refusal by `__post_init__`, is told in msgspec's words.
        return found or [FieldProblem((), f"{str(error)[:200].rstrip('.')}.")]
    except RecursionError:
        return [FieldProblem((), "The values are nested too deeply.")]
    return []


def dotted(path: Iterable[str | int]) -> str:
    """A path as people read it, such as powers.leap.margins[1].most."""
    steps = (
        f"[{step}]"
        if isinstance(step, int)
        else f".{step[: limits.NAME] if step.isprintable() else quoted(step)}"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def steps_of(path: str) -> list[str]:
    """The keys and list positions of a `dotted` path."""
    return re.sub(r"\[(\d+)\]", r".\1", path).split(".")


@cache
def _options_of(kind: Any) -> list[inspect.Type]:
    return _options(inspect.type_info(kind))


def _options(kind: inspect.Type) -> list[inspect.Type]:
    """The members of a union, or else the one type."""
    if isinstance(kind, inspect.Metadata):
        return _options(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [option for member in kind.types for option in _options(member)]
    return [kind]


def _problems(data: Any, options: Sequence[inspect.Type], path: Path) -> Iterator[FieldProblem]:
    fitting = [each for each in options if _has_shape(data, each)]
    choices = [choice for each in options for choice in _choices(each)]
    if any(data == choice and type(data) is type(choice) for choice in choices):
        return
    match fitting:
        case []:
            yield FieldProblem(path, _wrong_shape(data, options, choices))
        case [inspect.StructType(), *_] if isinstance(data, dict):
            structs = [each for each in fitting if isinstance(each, inspect.StructType)]
            yield from _in_struct(data, structs, path)
        case [kind, *_] if broken := _broken_constraint(data, kind):
            yield FieldProblem(path, broken)
        case [inspect.DictType(key_type=key_type, value_type=value_type), *_]:
            keys, values = _options(key_type), _options(value_type)
            for key, value in islice(data.items(), _MOST_ITEMS):
                yield from _problems(key, keys, (*path, str(key)))
                yield from _problems(value, values, (*path, str(key)))
        case [inspect.CollectionType(item_type=item_type), *_]:
            items = _options(item_type)
            for n, item in enumerate(islice(data, _MOST_ITEMS)):
                yield from _problems(item, items, (*path, n))
        case [inspect.TupleType(item_types=item_types), *_]:
            for n, (item, kind) in enumerate(zip(data, item_types, strict=True)):
                yield from _problems(item, _options(kind), (*path, n))


def _in_struct(
    data: Mapping[str, Any], structs: Sequence[inspect.StructType], path: Path
) -> Iterator[FieldProblem]:
    struct, tag_field = structs[0], structs[0].tag_field
    if tag_field and (tag_field in data or len(structs) > 1):
        by_tag, tag = {str(each.tag): each for each in structs}, str(data.get(tag_field, ""))
        if tag_field not in data:
            yield FieldProblem((*path, tag_field), f"It is missing. {suggestion('', by_tag)}")
        elif tag not in by_tag:
            yield FieldProblem((*path, tag_field), _not_a_choice(tag, by_tag))
        if tag not in by_tag:
            return
        struct = by_tag[tag]
    known = {field.encode_name: field for field in struct.fields}
    misspelt = set()
    for key, value in data.items():
        if key in known:
            yield from _problems(value, _options(known[key].type), (*path, key))
        elif struct.forbid_unknown_fields and key != tag_field:
            name = str(key)
            misspelt.add(nearest(name, known))
            message = f"There is no field {quoted(name)}. {suggestion(name, known)}"
            yield FieldProblem((*path, name), message, "unknown")
    for name, field in known.items():
        if field.required and name not in data and name not in misspelt:
            yield FieldProblem((*path, name), "It is missing.", "missing")


def _has_shape(data: object, kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.LiteralType | inspect.EnumType):
        return False
    if isinstance(kind, inspect.StructType) and (kind.array_like or isinstance(data, kind.cls)):
        return True
    # A type that is not listed is left to msgspec.
    return type(kind) not in _SHAPES or type(data) in _SHAPES[type(kind)][1]


def _choices(kind: inspect.Type) -> Iterable[object]:
    if isinstance(kind, inspect.EnumType):
        return [member.value for member in kind.cls]
    return kind.values if isinstance(kind, inspect.LiteralType) else ()


def _wrong_shape(data: object, options: Sequence[inspect.Type], choices: Sequence[object]) -> str:
    shapes = [_SHAPES[type(each)][0] for each in options if type(each) in _SHAPES]
    quoted_number = isinstance(data, str) and data.lstrip("+-").isdigit() and _name_of(0) in shapes
    if type(data) in map(type, choices) and not quoted_number:
        return _not_a_choice(str(data), map(str, choices))
    wanted = dict.fromkeys([*shapes, *map(repr, choices)])
    if len(wanted) > 1:
        wanted.pop(_name_of(None), None)
    quoted_flag = data in ("true", "false") and _name_of(True) in shapes
    hint = " Write it without quotes." if quoted_number or quoted_flag else ""
    return f"Expected {' or '.join(wanted)}, got {_name_of(data)}.{hint}"


def _name_of(data: object) -> str:
    if isinstance(data, float):
        return "a fraction"
    names = (name for name, types in _SHAPES.values() if type(data) in types)
    return next(names, f"a {type(data).__name__}")


def _not_a_choice(word: str, choices: Iterable[str]) -> str:
    return f"{quoted(word)} is not valid. {suggestion(word, choices)}"


def _broken_constraint(data: Any, kind: inspect.Type) -> str | None:
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        for name, (sign, holds) in _BOUNDS.items():
            if (bound := getattr(kind, name)) is not None and not holds(data, bound):
                return f"Expected {_SHAPES[type(kind)][0]} {sign} {bound}."
    if isinstance(kind, inspect.TupleType) and len(data) != len(kind.item_types):
        return f"Expected a list of {len(kind.item_types)}, got one of {len(data):,}."
    if isinstance(kind, inspect.StrType | inspect.CollectionType | inspect.DictType):
        unit = "characters" if isinstance(data, str) else "items"
        if kind.max_length is not None and len(data) > kind.max_length:
            return f"It has {len(data)} {unit}, and may have {kind.max_length} at most."
        if kind.min_length and len(data) < kind.min_length:
            return f"It has too few {unit}: it needs at least {kind.min_length:,}."
    if isinstance(kind, inspect.StrType) and kind.pattern and not re.search(kind.pattern, data):
        rule = _PATTERNS.get(kind.pattern, f"It must match the pattern {kind.pattern}.")
        spelling = slug(data)
        return f"{rule} Write {quoted(spelling)}." if re.search(kind.pattern, spelling) else rule
    return None
