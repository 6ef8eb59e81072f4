"""Taking up and putting down. In D6 these also settle which weapon is in hand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain import api
from holotable.domain.api import Choice, View
from holotable.domain.rulesets.d6.model.sheet import Sheet
from holotable.domain.rulesets.d6.rolls import weapons

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class TakeUp(api.TakeUp, frozen=True):
    """Take a weapon in hand, or put armour on. It takes no action."""

    def before(self, view: View[D6], sheet: Sheet) -> Sheet:
        return _with_weapon_in_hand(view.rules, sheet) if self.weapon else sheet

    def after(self, view: View[D6], sheet: Sheet, weapon: str) -> Sheet:
        return replace(sheet, weapon=weapon)


class PutDown(api.PutDown, frozen=True):
    """Put a weapon down, or take armour off. It stays on the sheet, and takes no action."""

    def before(self, view: View[D6], sheet: Sheet) -> Sheet:
        return _with_weapon_in_hand(view.rules, sheet) if self.weapon else sheet

    def after(self, view: View[D6], sheet: Sheet, weapon: str) -> Sheet:
        return replace(sheet, weapon=weapons.UNARMED) if sheet.weapon == weapon else sheet


def choices(rules: D6, who: str, sheet: Sheet) -> Iterator[Choice]:
    return api.equipment_choices(who, _with_weapon_in_hand(rules, sheet), TakeUp, PutDown)


def _with_weapon_in_hand(rules: D6, sheet: Sheet) -> Sheet:
    """A pack's weapon becomes her own, so that she still has it once it leaves her hand."""
    held = weapons.in_hand(rules, sheet)
    if held.key in (weapons.UNARMED, *sheet.weapons):
        return replace(sheet, weapon=held.key)
    return replace(sheet, weapon=held.name, weapons={**sheet.weapons, held.name: held.weapon})
