"""A table's name, its archiving, and its library of NPCs."""

from msgspec.structs import replace

from holotable.domain.events.base import AdministrationEvent
from holotable.domain.state.library import LibraryNpc, library_key
from holotable.domain.state.permanent import PermanentState


class TableRenamed(AdministrationEvent, frozen=True):
    name: str

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, name=self.name)


class TableArchived(AdministrationEvent, frozen=True):
    archived: bool  # or else brought back

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, archived=self.archived)


class NpcSaved(AdministrationEvent, frozen=True):
    """It takes the place of any in the library that has the same name."""

    saved: LibraryNpc

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, library={**record.library, self.saved.key: self.saved})


class NpcRemoved(AdministrationEvent, frozen=True):
    name: str

    def evolve_record(self, record: PermanentState) -> PermanentState:
        gone = library_key(self.name)
        return replace(record, library={k: e for k, e in record.library.items() if k != gone})


AnyHousekeepingEvent = TableRenamed | TableArchived | NpcSaved | NpcRemoved
