"""Commands about the table, such as seats, sessions and amendments."""

from typing import ClassVar

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.plugin.command import Command


class TableCommand(Command, frozen=True):
    """A command about the table and not the game. It is never decided again."""

    amendable: ClassVar[bool] = False
    always_public: ClassVar[bool] = True

    def execute(self, builder: EntryBuilder) -> None:
        raise NotImplementedError
