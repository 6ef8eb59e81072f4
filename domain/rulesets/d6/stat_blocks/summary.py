"""A sheet written back as a stat block, so that it can be checked against the text at a glance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, Armour, Sheet, Weapon
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def summary(rules: D6, sheet: Sheet) -> Iterator[tuple[str, str]]:
    scores = [score_of(rules, sheet, key) for key in (*sheet.skills, *sheet.specialisations)]

    def skills(attribute: str | None, force: bool = False) -> str:
        return ", ".join(
            f"{each.name} ({in_words(each.skill)}) {each.code}"
            if each.specialised
            else f"{each.name} {each.code}"
            for each in scores
            if each.attribute == attribute and (each.skill in FORCE_SKILLS) == force
        )

    for attribute, code in sheet.attributes.items():
        yield f"{in_words(attribute)} {code}", skills(attribute)
    figures = {
        "Force Points": sheet.force_points,
        "Character Points": sheet.character_points,
        "Dark Side Points": sheet.dark_side_points,
        "Move": sheet.move,
        "Credits": sheet.credits,
    }
    kinds = (sheet.species, sheet.droid and "Droid", sheet.force_sensitive and "Force-sensitive")
    rows = {
        "Other skills": skills(None),
        "Force skills": skills(None, force=True),
        "Powers": ", ".join(rules.content.powers[key].name for key in sheet.powers),
        "Weapons": ", ".join(f"{name} ({_weapon(each)})" for name, each in sheet.weapons.items()),
        "Armour": _armour(sheet.armour) if sheet.armour else "",
        "Gear": ", ".join(sheet.gear),
        "Also": ", ".join(
            [*(k for k in kinds if k), *(f"{name} {n:,}" for name, n in figures.items() if n)]
        ),
        "Description": sheet.description,
        "Notes": sheet.notes,
    }
    yield from ((heading, text) for heading, text in rows.items() if text)


def _weapon(weapon: Weapon) -> str:
    damage = f"Strength{known(weapon.damage).signed}" if weapon.adds_strength else weapon.damage
    if weapon.blast:
        radii = "/".join(str(zone.radius) for zone in weapon.blast)
        damage = f"{'/'.join(zone.damage for zone in weapon.blast)} out to {radii} m"
    ranges = f"range {'/'.join(map(str, weapon.ranges))} m" if weapon.ranges else ""
    return ", ".join(filter(None, (damage, ranges, f"with {in_words(weapon.skill)}")))


def _armour(armour: Armour) -> str:
    figures = {
        "physical": known(armour.physical),
        "energy": known(armour.energy),
        "Dexterity": -known(armour.penalty),
    }
    said = ", ".join(f"{code.signed} {against}" for against, code in figures.items() if code)
    return f"{armour.name} ({said})"
