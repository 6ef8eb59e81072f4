"""A table's name, its archiving, and its library of NPCs."""

from typing import assert_never

from holotable.domain.events import housekeeping


def sentence(event: housekeeping.AnyHousekeepingEvent) -> str:
    match event:
        case housekeeping.TableRenamed(name):
            return f"The table is now called {name}."
        case housekeeping.TableArchived(archived):
            return "The table is archived." if archived else "The table is brought back."
        case housekeeping.NpcSaved(saved):
            return f"{saved.name} is saved in the library."
        case housekeeping.NpcRemoved(name):
            return f"{name} is removed from the library."
        case _:
            assert_never(event)
