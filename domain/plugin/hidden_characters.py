"""Whether something names a hidden character, and so cannot be shown to the table."""

from collections.abc import Container, Iterable, Iterator
from functools import cache

from msgspec import Struct, inspect

from holotable.domain.events import AnyEvent
from holotable.domain.events.story import PowerDeclared, Told
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game
from holotable.domain.validation.decode import to_json_data


def still_hidden(character: Character) -> Refusal:
    return Refusal("hidden_character", f"{character.name} is hidden. Reveal that character first.")


def hidden_in_command(game: Game, command: Struct) -> Character | None:
    fields = _character_fields(type(command))
    return _first_hidden(game, to_json_data([getattr(command, name) for name in fields]))


def named_in_command(command: Struct, fields: Container[str]) -> Iterator[str]:
    """The characters that these fields of a command name."""
    values = (getattr(command, each) for each in _character_fields(type(command)) if each in fields)
    for value in values:
        named = [*value] if isinstance(value, dict | tuple | list) else [value]
        yield from (each for each in named if isinstance(each, str))


def hidden_in_events(game: Game, events: Iterable[AnyEvent]) -> Character | None:
    named: list[object] = []
    for event in events:
        named.append(event.about)
        if isinstance(event, PowerDeclared):
            named += event.targets
        elif isinstance(event, Told):
            named += event.data.values()
    return _first_hidden(game, named)


def _first_hidden(game: Game, data: object) -> Character | None:
    named = (game.characters.get(text) for text in strings_in(data))
    return next((each for each in named if each and each.hidden), None)


def strings_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from strings_in(item)


@cache
def _character_fields(kind: type) -> tuple[str, ...]:
    """The fields that are declared with `CharacterId`, at any depth."""
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return tuple(field.name for field in described.fields if _holds_a_character(field.type))


def _holds_a_character(kind: inspect.Type) -> bool:
    match kind:
        case inspect.Metadata(extra_json_schema={"format": "character"}):
            return True
        case inspect.Metadata(type=inner) | inspect.CollectionType(item_type=inner):
            return _holds_a_character(inner)
        case inspect.UnionType(types=members):
            return any(map(_holds_a_character, members))
        case inspect.DictType(key_type=key, value_type=value):
            return _holds_a_character(key) or _holds_a_character(value)
        case inspect.StructType(fields=fields):
            return any(_holds_a_character(field.type) for field in fields)
    return False
