"""A table's name, and whether it has been put away."""

from typing import ClassVar

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events.housekeeping import TableArchived, TableRenamed
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import Name
from holotable.domain.validation.names import quoted


class RenameTable(TableCommand, frozen=True):
    """Give the table another name. Its links stay the same."""

    while_archived: ClassVar[bool] = True

    name: Name

    def execute(self, builder: EntryBuilder) -> None:
        name = self.name.strip()
        if name == builder.table.name:
            raise Refusal("no_change", f"The table is called {quoted(name)} already.")
        builder.announce(TableRenamed(name))


class ArchiveTable(TableCommand, frozen=True):
    """Put the table away. It can still be read, but not played until it is brought back."""

    while_archived: ClassVar[bool] = True

    def execute(self, builder: EntryBuilder) -> None:
        if builder.table.record.archived:
            raise Refusal("no_change", "The table is archived already.")
        builder.announce(TableArchived(archived=True))


class UnarchiveTable(TableCommand, frozen=True):
    """Bring an archived table back into play."""

    while_archived: ClassVar[bool] = True

    def execute(self, builder: EntryBuilder) -> None:
        if not builder.table.record.archived:
            raise Refusal("no_change", "The table is not archived.")
        builder.announce(TableArchived(archived=False))
