"""A new sheet: tidying it, and what is odd about it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Pool, Refusal, choose, quoted, slug, suggestion
from holotable.domain.rulesets.d6.model.die_codes import Code, known, read_code
from holotable.domain.rulesets.d6.model.sheet import (
    ATTRIBUTES,
    AVERAGE,
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
    FORCE_SKILLS,
    Sheet,
    Weapon,
)
from holotable.domain.rulesets.d6.rolls import weapons
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of, skill_named
from holotable.domain.rulesets.d6.state.points import FORCE_POINT_CAP

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_ATTRIBUTE_DICE = Code(18)


def accept(rules: D6, sheet: Sheet) -> Sheet:
    given = {
        choose("attribute", name, ATTRIBUTES): _code(code, f"attributes.{name}")
        for name, code in sheet.attributes.items()
    }
    sheet = replace(
        sheet,
        attributes={name: given.get(name, AVERAGE) for name in ATTRIBUTES},
        skills={_skill(name): _code(code, f"skills.{name}") for name, code in sheet.skills.items()},
        skill_attributes={_skill(name): each for name, each in sheet.skill_attributes.items()},
        specialisations={
            name: replace(
                each,
                skill=slug(each.skill) or each.skill,
                dice=_code(each.dice, f"specialisations.{name}.dice"),
            )
            for name, each in sheet.specialisations.items()
        },
        powers=tuple(dict.fromkeys(map(rules.content.power_named, sheet.powers))),
        force_points=pools(sheet)[FORCE_POINTS].value
        if sheet.force_points is None
        else sheet.force_points,
    )
    arms = {
        name: _weapon(rules, sheet, each, f"weapons.{name}") for name, each in sheet.weapons.items()
    }
    sheet = replace(sheet, weapons=arms)
    if armour := sheet.armour:
        fields = ("physical", "energy", "penalty")
        codes = {field: _code(getattr(armour, field), f"armour.{field}") for field in fields}
        sheet = replace(sheet, armour=replace(armour, **codes))
    in_hand = sheet.weapon and weapons.weapon_named(rules, sheet, sheet.weapon).key
    return replace(sheet, weapon=in_hand)


def pools(sheet: Sheet) -> dict[str, Pool]:
    starting = 2 if sheet.force_sensitive else 1
    force = Pool(starting if sheet.force_points is None else sheet.force_points)
    if not sheet.force_sensitive:
        force = Pool(min(force.value, FORCE_POINT_CAP), max=FORCE_POINT_CAP)
    return {
        FORCE_POINTS: force,
        CHARACTER_POINTS: Pool(sheet.character_points),
        DARK_SIDE_POINTS: Pool(sheet.dark_side_points),
    }


def warnings(rules: D6, sheet: Sheet) -> Iterator[str]:
    force = [known(sheet.skills[skill]) for skill in FORCE_SKILLS if skill in sheet.skills]
    spent = sum(each.in_pips for each in (*map(known, sheet.attributes.values()), *force))
    if spent > _ATTRIBUTE_DICE.in_pips:
        yield (
            f"Attributes and Force skills come to {Code.of_pips(spent)}. A starting character "
            f"pays for both from {_ATTRIBUTE_DICE}."
        )
    if not sheet.force_sensitive and any(force):
        yield "She has Force skills, and is not Force-sensitive."
    if not sheet.force_sensitive and (sheet.force_points or 0) > FORCE_POINT_CAP:
        yield f"She is not Force-sensitive, so she keeps only {FORCE_POINT_CAP} Force Points."
    for key in sheet.powers:
        power = rules.content.powers[key]
        for missing in (each for each in power.requires if each not in sheet.powers):
            yield f"{power.name} is normally learned after {rules.content.powers[missing].name}."
    for skill in sheet.skills:
        if skill not in FORCE_SKILLS and score_of(rules, sheet, skill).attribute is None:
            hint = suggestion(skill, [*rules.content.skills, *FORCE_SKILLS])
            yield f"No pack lists the skill {quoted(skill)}, so it has no attribute. {hint}"


def _weapon(rules: D6, sheet: Sheet, weapon: Weapon, field: str) -> Weapon:
    for name, advice in weapon.bad_distances():
        raise Refusal("bad_sheet", f"In field `{field}.{name}`: {advice}")
    return replace(
        weapon,
        skill=skill_named(rules, sheet, weapon.skill),
        damage=_code(weapon.damage, f"{field}.damage"),
        blast=tuple(
            replace(zone, damage=_code(zone.damage, f"{field}.blast")) for zone in weapon.blast
        ),
    )


def _skill(name: str) -> str:
    if slug(name) in ATTRIBUTES:
        raise Refusal("bad_sheet", f"In field `skills`: {quoted(name)} belongs in `attributes`.")
    return slug(name) or name


def _code(text: str, field: str) -> str:
    return str(read_code(text, field, "bad_sheet"))
