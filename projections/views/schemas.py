"""JSON Schemas for the forms that clients draw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct

from holotable.projections.transcript.phrases import label

Schema = dict[str, Any]


def schemas_of(kinds: Sequence[type]) -> tuple[Sequence[Schema], dict[str, Schema]]:
    """A schema for each type, and the definitions that they refer to.

    msgspec sorts each list of choices by name. They are put back as they were declared, so that
    a menu runs from very easy to heroic. Each field gets a title for its label.
    """
    schemas, definitions = msgspec.json.schema_components(
        kinds, ref_template="#/definitions/{name}"
    )
    declared = {frozenset(values): values for values in _literals(kinds, set())}
    for schema in _nested(definitions):
        if isinstance(values := schema.get("enum"), list):
            schema["enum"] = list(declared.get(frozenset(values), values))
    for definition in definitions.values():
        for field, schema in definition.get("properties", {}).items():
            schema.setdefault("title", label(field))
    return schemas, definitions


def _literals(kinds: Iterable[object], seen: set[type]) -> Iterator[tuple[object, ...]]:
    for kind in kinds:
        if get_origin(kind) is Literal:
            yield get_args(kind)
        elif get_origin(kind):
            yield from _literals(get_args(kind), seen)
        elif isinstance(kind, type) and issubclass(kind, Struct) and kind not in seen:
            seen.add(kind)
            yield from _literals((field.type for field in msgspec.structs.fields(kind)), seen)


def _nested(data: object) -> Iterator[Schema]:
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list):
        for each in data:
            yield from _nested(each)
