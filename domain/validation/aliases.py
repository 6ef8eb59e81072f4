"""Data as people spell it: "Very Difficult" for very_difficult, wherever a type lists choices.

Other words for a choice go in its type, as `Meta(extra={"aliases": {"VD": "very_difficult"}})`.
What matches nothing is left as it is, for `read` to refuse.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect

from holotable.domain.validation import limits
from holotable.domain.validation.names import slug


class Place(NamedTuple):
    """What may stand at one place in the data."""

    types: Sequence[inspect.Type]
    aliases: dict[str, str]

    def takes(self, *kinds: type[inspect.Type]) -> bool:
        return any(isinstance(each, kinds) for each in self.types)

    def choice(self, value: Any) -> Any:
        if not isinstance(value, str) or self.takes(inspect.StrType):
            return value
        listed = (each.values for each in self.types if isinstance(each, inspect.LiteralType))
        choices = {str(each): each for values in listed for each in values} | self.aliases
        return choices.get(_spelling(value, choices), value)


Scalar = Callable[[Place, Any], Any]


def normalise(data: Any, kind: type, scalar: Scalar = Place.choice) -> Any:
    """`scalar` reads each plain value. Where `kind` allows anything, the data is not touched."""
    return _respelt(data, _type_of(kind), scalar)


@cache
def _type_of(kind: type) -> inspect.Type:
    return inspect.type_info(kind)


def _respelt(data: Any, kind: inspect.Type, scalar: Scalar) -> Any:
    place = _place(kind)
    if place.takes(inspect.AnyType):
        return data
    for each in place.types:
        if isinstance(data, list) and isinstance(each, inspect.CollectionType):
            return [_respelt(item, each.item_type, scalar) for item in data]
        if isinstance(data, dict) and isinstance(each, inspect.DictType):
            pairs = _rekeyed(data, _place(each.key_type).choice)
            return {key: _respelt(value, each.value_type, scalar) for key, value in pairs}
        if isinstance(data, dict) and isinstance(each, inspect.StructType) and _is(data, each):
            return _fields(data, each, scalar)
    return scalar(place, data)


def _is(data: dict[str, Any], struct: inspect.StructType) -> bool:
    return struct.tag_field is None or data.get(struct.tag_field, struct.tag) == struct.tag


def _fields(data: dict[str, Any], struct: inspect.StructType, scalar: Scalar) -> dict[str, Any]:
    types = {field.encode_name: field.type for field in struct.fields}
    return {
        name: _respelt(value, types[name], scalar) if name in types else value
        for name, value in _rekeyed(data, lambda key: _spelling(key, types))
    }


def _rekeyed(data: dict[str, Any], spell: Callable[[str], str]) -> Iterable[tuple[str, Any]]:
    """Two spellings of one key stay as they are, so that neither is lost in silence."""
    rekeyed = {spell(key): value for key, value in data.items()}
    return (rekeyed if len(rekeyed) == len(data) else data).items()


def _spelling(word: str, choices: Collection[str]) -> str:
    if word in choices or len(word) > limits.NAME:
        return word
    return {slug(each): each for each in choices}.get(slug(word), word)


def _place(kind: inspect.Type) -> Place:
    layers = list(_layers(kind))
    extras = (each.extra or {} for each in layers if isinstance(each, inspect.Metadata))
    return Place(layers, {k: v for extra in extras for k, v in extra.get("aliases", {}).items()})


def _layers(kind: inspect.Type) -> Iterator[inspect.Type]:
    yield kind
    if isinstance(kind, inspect.Metadata):
        yield from _layers(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from _layers(member)
