"""What a game says about the roll that its GM can ask for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from holotable.domain.plugin.ui import Ask
from holotable.domain.validation.decode import decode_as_typed

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Action


class RequestForm(NamedTuple):
    command: type["Action"]  # its plan must make a roll for its character
    asks: tuple[Ask, ...]  # the fields that the GM may give, starting with what is rolled
    difficulty: str  # the one that can be hidden. Giving it must not make a legal roll illegal
    spends: tuple[str, ...] = ()  # the fields that are left to each player

    def command_for(self, character: str, *fields: Mapping[str, Any]) -> "Action":
        data = {key: value for each in fields for key, value in each.items()}
        return decode_as_typed({**data, "character": character}, self.command, "the roll asked for")
