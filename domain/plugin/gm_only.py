"""Fields of a command that only the GM may give."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, inspect

T = TypeVar("T")

# As in `modifier: GmOnly[int] = 0`. The field's schema has `"gm_only": true`.
GmOnly = Annotated[T, Meta(extra_json_schema={"gm_only": True})]


def gm_fields_given(command: Struct) -> Iterator[str]:
    """The `GmOnly` fields of a command that are not at their defaults."""
    for field in _gm_fields(type(command)):
        default = field.default_factory() if callable(field.default_factory) else field.default
        if getattr(command, field.name) != default:
            yield field.encode_name


@cache
def _gm_fields(kind: type) -> tuple[inspect.Field, ...]:
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return tuple(field for field in described.fields if _is_marked(field.type))


def _is_marked(kind: inspect.Type) -> bool:
    match kind:
        case inspect.Metadata(extra_json_schema={"gm_only": True}):
            return True
        case inspect.UnionType(types=members):
            return any(map(_is_marked, members))
    return False
