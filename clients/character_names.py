"""Characters by name, in the fields where a schema asks for a character's id."""

from collections.abc import Mapping
from typing import Any

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted
from holotable.projections.views.schemas import Schema
from holotable.projections.views.state import CharacterState


class Names:
    def __init__(self, characters: Mapping[str, CharacterState]) -> None:
        self._characters = characters

    def id_of(self, word: str) -> str:
        """An id wins over a name. A word that is neither is left for the server to refuse."""
        found = self._called(word)
        if len(found) > 1:
            raise Refusal(
                "unknown_character",
                f"Several characters are called {quoted(word)}. Give an id: {', '.join(found)}.",
            )
        return found[0] if found else word

    def any_in(self, value: object) -> bool:
        if isinstance(value, Mapping):
            return self.any_in([*value.values()])
        if isinstance(value, list | tuple):
            return any(map(self.any_in, value))
        return isinstance(value, str) and bool(self._called(value))

    def with_ids(
        self,
        message: Mapping[str, Any],
        schema: Schema,
        definitions: Mapping[str, Schema],
        commands: Mapping[str, Schema],
    ) -> dict[str, Any]:
        """Where the schema has no fields for an object, it is read as one of the `commands`."""

        def read(value: Any, schema: Schema) -> Any:
            if reference := schema.get("$ref"):
                return read(value, definitions[reference.rpartition("/")[2]])
            if isinstance(value, str) and schema.get("format") == "character":
                return self.id_of(value)
            for each in schema.get("anyOf", ()):
                value = read(value, each)
            if isinstance(value, list | tuple) and isinstance(schema.get("items"), dict):
                return [read(each, schema["items"]) for each in value]
            if isinstance(value, Mapping) and (fields := schema.get("properties")):
                return {key: read(each, fields.get(key, {})) for key, each in value.items()}
            if isinstance(value, Mapping) and isinstance(kind := value.get("type"), str):
                return read(value, commands[kind]) if kind in commands else value
            return value

        return dict(read(message, schema))

    def _called(self, word: str) -> list[str]:
        if word in self._characters:
            return []
        wanted = word.casefold()
        cast = self._characters.items()
        return [key for key, each in cast if each.name.casefold() == wanted and not each.retired]
