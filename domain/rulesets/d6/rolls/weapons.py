"""The weapon in a character's hand."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import choose, slug
from holotable.domain.rulesets.d6.model.mechanics import Harm
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import Sheet, Weapon
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

UNARMED = "unarmed"
BRAWLING = "brawling"
_FISTS = Weapon(BRAWLING, "0D", adds_strength=True, melee=True, difficulty="very_easy")
_BARE_PARRY = "brawling-parry"


class Wielded(NamedTuple):
    key: str
    name: str
    weapon: Weapon
    melee: bool
    harm: Harm
    parry: str  # the skill with which she parries while holding it


def armoury(rules: D6, sheet: Sheet) -> dict[str, Weapon]:
    """Her own weapons first, then those that anyone can pick up."""
    common = {**rules.content.weapons, UNARMED: _FISTS}
    return {**sheet.weapons, **common, **sheet.weapons}


def explosives(rules: D6, sheet: Sheet) -> list[str]:
    """Those that she carries, has in hand or is trained for. Her own stands for a common one."""
    own = {slug(name) for name in sheet.weapons}
    return [
        key
        for key, weapon in armoury(rules, sheet).items()
        if weapon.blast
        and (
            key in sheet.weapons
            or key == sheet.weapon
            or (weapon.skill in sheet.skills and key not in own)
        )
    ]


def weapon_named(rules: D6, sheet: Sheet, word: str | None) -> Wielded:
    if word is None:
        return in_hand(rules, sheet)
    key = choose("weapon", word, armoury(rules, sheet))
    sheet.require_carried(key)
    return wielded(rules, sheet, key)


def in_hand(rules: D6, sheet: Sheet) -> Wielded:
    """The sheet's choice, or its first weapon, or the usual one for a skill that she has."""
    if sheet.weapon in armoury(rules, sheet):
        return wielded(rules, sheet, sheet.weapon)
    common = rules.content.weapons.items()
    usual = (key for key, each in common if each.skill in sheet.skills and not each.blast)
    return wielded(rules, sheet, next(iter(sheet.carried), None) or next(usual, UNARMED))


def wielded(rules: D6, sheet: Sheet, key: str) -> Wielded:
    weapon = armoury(rules, sheet)[key]
    skill = rules.content.skills.get(score_of(rules, sheet, weapon.skill).skill)
    melee, energy = weapon.melee, weapon.energy
    if melee is None:
        melee = skill.use == "melee" if skill else weapon.adds_strength
    if energy is None:
        energy = bool(skill and skill.energy)
    harm: Harm = "physical" if not energy else "energy" if melee else "bolt"
    name = key if key in sheet.weapons and not key.islower() else in_words(key)
    return Wielded(key, name, weapon, melee, harm, (skill and skill.parry) or _BARE_PARRY)
