"""The GM's library of NPCs. Nothing in it is in play, and no other seat hears of it.

An NPC comes into play as a copy, through `add_character`.
"""

from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.characters import new_sheet
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events.housekeeping import NpcRemoved, NpcSaved
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM
from holotable.domain.state.library import LibraryNpc, library_key
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Name
from holotable.domain.validation.names import quoted, unknown


class SaveNpcs(TableCommand, frozen=True):
    """Keep NPCs in the table's library, out of play and out of the players' sight."""

    always_public: ClassVar[bool] = False

    npcs: Annotated[tuple[LibraryNpc, ...], Meta(min_length=1, max_length=limits.LIBRARY_NPCS)]
    overwrite: bool = False  # any that the library has under the same name

    def execute(self, builder: EntryBuilder) -> None:
        library = builder.table.record.library
        saved: dict[str, LibraryNpc] = {}
        for npc in self.npcs:
            if npc.key in saved:
                raise Refusal("bad_field", f"{quoted(npc.name)} is there twice. Rename one.")
            saved[npc.key] = checked_npc(builder.view.rules, npc)
        taken = [quoted(library[key].name) for key in saved if key in library]
        if taken and not self.overwrite:
            more = f" and {len(taken) - 3} more" if len(taken) > 3 else ""
            raise Refusal("name_taken", f"The library has {', '.join(taken[:3])}{more} already.")
        _require_room({**library, **saved})
        builder.audience = GM
        for npc in saved.values():
            builder.announce(NpcSaved(npc), GM)


class RemoveNpc(TableCommand, frozen=True):
    """Take an NPC out of the library. Copies that are in play stay."""

    always_public: ClassVar[bool] = False

    name: Name

    def execute(self, builder: EntryBuilder) -> None:
        library = builder.table.record.library
        if (npc := library.get(library_key(self.name))) is None:
            raise unknown("npc", self.name, [each.name for each in library.values()])
        builder.audience = GM
        builder.announce(NpcRemoved(npc.name), GM)


def checked_npc(rules: Rules, npc: LibraryNpc) -> LibraryNpc:
    """With its sheet as the table would keep it. A refusal names the NPC."""
    try:
        return replace(npc, name=npc.name.strip(), sheet=new_sheet(rules, npc.sheet))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{npc.name}: {refusal.message}") from None


def _require_room(library: dict[str, LibraryNpc]) -> None:
    size = len(msgspec.json.encode(list(library.values())))
    if len(library) > limits.LIBRARY_NPCS or size > limits.LIBRARY_BYTES:
        raise Refusal(
            "library_full",
            f"A library holds {limits.LIBRARY_NPCS} NPCs, and {limits.LIBRARY_BYTES // 1024} KiB. "
            "Remove some first.",
        )
