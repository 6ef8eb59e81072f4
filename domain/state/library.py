"""An NPC that the GM has prepared, and that is not in play."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from holotable.domain.state.pronouns import Pronouns
from holotable.domain.validation.fields import Name, Note


class LibraryNpc(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    sheet: Annotated[dict[str, Any], Meta(extra_json_schema={"format": "sheet"})] = {}
    pronouns: Pronouns = "they"
    summary: Note = ""

    @property
    def key(self) -> str:
        return library_key(self.name)


def library_key(name: str) -> str:
    """A library has one NPC of each name, however it is spaced or capitalised."""
    return " ".join(name.casefold().split())
