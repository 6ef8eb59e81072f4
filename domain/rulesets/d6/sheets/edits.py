"""What an edit of a sheet leaves as it was."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import limits
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import Sheet
from holotable.domain.rulesets.d6.rolls import weapons

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def follow_edit(rules: D6, old: Sheet, typed: Sheet) -> Sheet:
    """A power that the table has lost since she learned it becomes a note, and bars no edit."""
    gone = [key for key in typed.powers if key in old.powers and key not in rules.content.powers]
    if gone:
        noted = f"{typed.notes}\nOther powers: {'; '.join(map(in_words, gone))}".strip()
        kept = tuple(key for key in typed.powers if key not in gone)
        typed = replace(
            typed, powers=kept, notes=noted if len(noted) <= limits.NOTE else typed.notes
        )
    return _keeping_weapon(rules, old, typed)


def _keeping_weapon(rules: D6, old: Sheet, typed: Sheet) -> Sheet:
    """Unless the edit chooses another, the weapon in hand stays there, even under a new name."""
    sheet = typed.after_edit_of(old)
    if typed.weapon != old.weapon or (typed.weapons, typed.put_down) == (old.weapons, old.put_down):
        return sheet
    held = weapons.in_hand(rules, old).key
    if held == weapons.UNARMED:
        return sheet
    held = typed.renamed_since(old).get(held, held)
    if held in sheet.put_down or (held in old.weapons and held not in sheet.weapons):
        return replace(sheet, weapon=next(iter(sheet.carried), weapons.UNARMED))
    is_default = sheet.weapon is None and sheet.carried[:1] == [held]
    return sheet if is_default else replace(sheet, weapon=held)
