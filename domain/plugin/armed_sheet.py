"""A sheet with weapons and armour, which can be put down."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.plugin.personal_sheet import LISTED, SELDOM_NEEDED, PersonalSheet
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import Name
from holotable.domain.validation.names import quoted


class ArmedSheet(PersonalSheet, frozen=True, kw_only=True):
    """A game's sheet may extend this, if it has `weapons` by name and a field `armour`."""

    put_down: Annotated[
        tuple[Name, ...],
        Meta(max_length=100, description="Weapons that are owned, but not carried now."),
        SELDOM_NEEDED,
        LISTED,
    ] = ()
    armour_worn: Annotated[bool, SELDOM_NEEDED, LISTED] = True

    @property
    def owned(self) -> Mapping[str, Any]:
        """Her weapons, carried or not."""
        raise NotImplementedError

    @property
    def armour_name(self) -> str | None:
        """None if she owns no armour."""
        raise NotImplementedError

    @property
    def carried(self) -> list[str]:
        return [name for name in self.owned if name not in self.put_down]

    def require_carried(self, weapon: str) -> None:
        if weapon in self.put_down:
            raise Refusal("put_down", f"{quoted(weapon)} has been put down. Take it up first.")

    def renamed_since(self, old: Self) -> dict[str, str]:
        """The new name of each weapon that an edit has renamed, by its old one."""
        gone = [name for name in old.owned if name not in self.owned]
        added = [name for name in self.owned if name not in old.owned]
        if len(gone) == len(added) == 1:
            return {gone[0]: added[0]}
        renamed: dict[str, str] = {}
        for was in gone:
            same = (n for n in added if self.owned[n] == old.owned[was])
            if now := next((n for n in same if n not in renamed.values()), None):
                renamed[was] = now
        return renamed

    def after_edit_of(self, old: Self) -> Self:
        """A renamed weapon keeps its place in the list, and stays down if it was put down."""
        renamed = self.renamed_since(old)
        places = [renamed.get(name, name) for name in old.owned] if renamed else []
        weapons = {name: self.owned[name] for name in (*places, *self.owned) if name in self.owned}
        put_down = (renamed.get(name, name) for name in self.put_down)
        return replace(
            self,
            weapons=weapons,
            put_down=tuple(name for name in put_down if name in weapons or name not in old.owned),
            armour_worn=self.armour_worn or self.armour_name is None,
        )
