"""A power's fields as a person meets them: with titles, help and this table's names to pick from.

The form is drawn from these shapes, and what is typed into it or pasted is read by them.
"""

from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import NODEFAULT, Meta, Struct, UnsetType, structs

from holotable.domain.packs.power_form import GroupHint, Hint, PowerForm
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.fields import SLUG

Typed = Literal["text", "id", "whole", "fraction"]
Names = Mapping[str, Mapping[str, str]]  # for each list of names, their labels by id

_TYPED: dict[object, Typed] = {str: "text", int: "whole", float: "fraction"}
_LISTS = (tuple, list, set, frozenset)
_YES_OR_NO = ((False, "No"), (True, "Yes"))
_fields_of = cache(structs.fields)


class Shape(Struct, frozen=True, omit_defaults=True):
    """A `fixed` value is of a type that the form cannot show, and is left as it is."""

    kind: Literal["value", "flag", "list", "table", "group", "fixed"]
    choices: tuple[tuple[Any, str], ...] = ()  # each value with its label
    takes: tuple[Typed, ...] = ()  # what may be typed, besides the choices
    longest: int | None = None
    example: str = ""
    aliases: dict[str, str] = {}
    item: "Shape | None" = None  # of a list or a table
    key: "Shape | None" = None
    groups: tuple[str, ...] = ()  # with several, each has a tag


class Part(Struct, frozen=True, omit_defaults=True):
    name: str
    title: str
    shape: Shape
    help: str = ""
    required: bool = False
    first: bool = False
    default: Any = None
    creates: str = ""  # the table of a pack to which a new name is added
    columns: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    cells: dict[str, str] = {}


class Group(Struct, frozen=True, omit_defaults=True):
    title: str
    parts: tuple[Part, ...]
    help: str = ""
    tag: tuple[str, Any] | None = None  # the field that tells it from other groups, and its value
    written: str = ""
    example: str = ""

    def part(self, name: str | int) -> Part | None:
        return next((each for each in self.parts if each.name == name), None)


class Shapes(Struct, frozen=True):
    power: Shape
    groups: dict[str, Group]

    @property
    def root(self) -> Group:
        return self.groups[self.power.groups[0]]

    def group_of(self, shape: Shape, value: object) -> Group | None:
        given = value.items() if isinstance(value, dict) else ()
        groups = [self.groups[name] for name in shape.groups]
        return next((each for each in groups if len(groups) == 1 or each.tag in given), None)


def powers_in(content_type: type[Struct], form: PowerForm) -> tuple[str, type[Struct]] | None:
    """The table of a pack that holds powers, and their type. Each must have a `name`."""
    fields = _fields_of(content_type)
    for field in (each for each in fields if each.encode_name == form.section or len(fields) == 1):
        for table, _ in _members(field.type):
            kind: Any = get_args(table)[1] if get_origin(table) is dict else None
            if _is_struct(kind) and "name" in kind.__struct_encode_fields__:
                return field.encode_name, kind
    return None


def shapes_of(power: type[Struct], form: PowerForm, names: Names) -> Shapes:
    maker = _Maker(form, names)
    return Shapes(maker.shape(power, Hint()), maker.groups)


def in_words(name: object) -> str:
    return str(name).replace("_", " ").replace("-", " ").capitalize()


class _Maker:
    def __init__(self, form: PowerForm, names: Names) -> None:
        self._form = form
        self._names = names
        self.groups: dict[str, Group] = {}
        self._met: dict[type, str] = {}

    def shape(self, annotation: object, hint: Hint) -> Shape:
        members = list(_members(annotation))
        kinds = [kind for kind, _ in members]
        origin, inside = get_origin(kinds[0]), get_args(kinds[0])
        if all(map(_is_struct, kinds)):
            return Shape("group", groups=tuple(map(self._group, kinds)))
        if len(kinds) == 1 and origin is dict:
            key, item = self.shape(inside[0], hint), self.shape(inside[1], Hint())
            return Shape("table", key=key, item=item)
        if len(kinds) == 1 and origin in _LISTS and inside[1:] in ((), (...,)):
            return Shape("list", item=self.shape(inside[0], hint))
        if kinds == [bool]:
            return Shape("flag")
        if all(kind in _TYPED or _choices(kind) for kind in kinds):
            return self._value(kinds, [meta for _, metas in members for meta in metas], hint)
        return Shape("fixed")

    def _value(self, kinds: list[Any], metas: list[Meta], hint: Hint) -> Shape:
        listed = [each for kind in kinds for each in _choices(kind)]
        listed += [each for name in hint.names for each in self._names.get(name, {}).items()]
        is_id = any(meta.pattern == SLUG for meta in metas) and not hint.creates
        takes = ["id" if is_id and kind is str else _TYPED.get(kind) for kind in kinds]
        closed = hint.names and not (hint.open or hint.creates)
        return Shape(
            "value",
            tuple((value, hint.labels.get(str(value), label)) for value, label in listed),
            () if closed else tuple(each for each in takes if each),
            next((meta.max_length for meta in metas if meta.max_length), None),
            next((str(meta.examples[0]) for meta in metas if meta.examples), ""),
            {k: v for meta in metas for k, v in (meta.extra or {}).get("aliases", {}).items()},
        )

    def _group(self, kind: type[Struct]) -> str:
        if kind in self._met:
            return self._met[kind]
        taken = kind.__name__ in self._met.values()
        name = self._met[kind] = f"{kind.__name__}{len(self._met) if taken else ''}"
        own = self._form.types.get(kind.__name__, GroupHint())
        hints = {
            field: hint
            for base in reversed(kind.__mro__)
            for field, hint in self._form.types.get(base.__name__, GroupHint()).fields.items()
        }
        fields = {each.encode_name: each for each in _fields_of(kind)}
        first = own.first or [key for key, e in fields.items() if e.required or key == "summary"]
        order = dict.fromkeys([*first, *(key for key in hints if key in fields), *fields])
        parts = [self._part(fields[key], hints.get(key, Hint()), key in first) for key in order]
        config = kind.__struct_config__
        self.groups[name] = Group(
            own.title or in_words(config.tag or kind.__name__),
            tuple(parts),
            own.help or " ".join((kind.__doc__ or "").split("\n\n")[0].split()),
            (config.tag_field, config.tag) if config.tag_field else None,
            own.written,
            own.example,
        )
        return name

    def _part(self, field: structs.FieldInfo, hint: Hint, first: bool) -> Part:
        described = (meta.description for _, metas in _members(field.type) for meta in metas)
        made = field.default_factory
        default = field.default if made is NODEFAULT else made()
        return Part(
            field.encode_name,
            hint.title or in_words(field.encode_name),
            Shape("fixed") if hint.derived else self.shape(field.type, hint),
            hint.help or next(filter(None, described), ""),
            field.required,
            first or field.required,
            None if field.required or isinstance(default, UnsetType) else to_json_data(default),
            hint.names[0] if hint.creates else "",
            hint.columns,
            hint.units,
            hint.cells,
        )


def _members(kind: Any, metas: tuple[Meta, ...] = ()) -> Iterator[tuple[Any, tuple[Meta, ...]]]:
    """Each type of a union but None, with its constraints. msgspec's own view sorts choices."""
    origin, inside = get_origin(kind), get_args(kind)
    if origin is Annotated:
        yield from _members(inside[0], (*metas, *(e for e in inside if isinstance(e, Meta))))
    elif origin in (Union, UnionType):
        yield from (member for each in inside for member in _members(each, metas))
    elif kind not in (NoneType, UnsetType):
        yield kind, metas


def _choices(kind: Any) -> tuple[tuple[Any, str], ...]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return tuple((each.value, in_words(each.name)) for each in kind)
    if get_origin(kind) is Literal:
        return tuple((each, in_words(each)) for each in get_args(kind))
    return _YES_OR_NO if kind is bool else ()


def _is_struct(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)
