"""A new sheet: tidying it, and what is odd about it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Pool, Refusal, Review, choose, nearest, quoted, slug, suggestion
from holotable.domain.rulesets.d6.model.die_codes import Code, known
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import (
    ABBREVIATIONS,
    ATTRIBUTES,
    AVERAGE,
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
    FORCE_SKILLS,
    Armour,
    Attribute,
    Sheet,
    Specialisation,
    Weapon,
)
from holotable.domain.rulesets.d6.rolls import weapons
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of, skill_named
from holotable.domain.rulesets.d6.sheets import as_written, usual_gear
from holotable.domain.rulesets.d6.sheets.budget import ATTRIBUTE_DICE, attribute_pips
from holotable.domain.rulesets.d6.sheets.following import follow_attributes, in_full
from holotable.domain.rulesets.d6.sheets.names import listed_skills
from holotable.domain.rulesets.d6.state.points import FORCE_POINT_CAP

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def reviewed(rules: D6, typed: Sheet, review: Review) -> Sheet:
    """For a form, whatever has a problem is left out of the result."""
    content = rules.content
    labels = (each.name for each in content.powers.values())
    sheet = replace(
        typed,
        attributes=_attributes(typed, review),
        skill_attributes=dict(_skill_attributes(typed, review)),
    )
    sheet = replace(sheet, skills=_skills(rules, sheet, review))
    sheet = replace(
        sheet,
        specialisations=dict(_specialisations(rules, sheet, review)),
        powers=review.powers("powers", sheet.powers, content.power_named, labels),
        force_points=pools(sheet)[FORCE_POINTS].value
        if sheet.force_points is None
        else sheet.force_points,
        put_down=review.choices("put_down", "weapon", sheet.put_down, sheet.weapons),
    )
    sheet = replace(
        sheet,
        weapons={name: _weapon(rules, sheet, name, review) for name in sheet.weapons},
        armour=sheet.armour and _armour(sheet.armour, review),
    )
    with review.field("weapon"):
        in_hand = sheet.weapon and weapons.weapon_named(rules, sheet, sheet.weapon).key
        sheet = replace(sheet, weapon=in_hand)
    follow_attributes(rules, typed, sheet, review)
    return sheet


def pools(sheet: Sheet) -> dict[str, Pool]:
    starting = 2 if sheet.force_sensitive else 1
    force = Pool(starting if sheet.force_points is None else sheet.force_points)
    if not sheet.force_sensitive:
        force = Pool(min(force.value, FORCE_POINT_CAP), max=FORCE_POINT_CAP)
    return {
        FORCE_POINTS: force,
        CHARACTER_POINTS: Pool(sheet.character_points),
        DARK_SIDE_POINTS: Pool(sheet.dark_side_points),
        **sheet.purse(),
    }


def warnings(rules: D6, sheet: Sheet) -> Iterator[str]:
    force = [known(sheet.skills[skill]) for skill in FORCE_SKILLS if skill in sheet.skills]
    if (spent := attribute_pips(sheet)) > ATTRIBUTE_DICE.in_pips:
        yield (
            f"Attributes and Force skills come to {Code.of_pips(spent)}. A starting character "
            f"pays for both from {ATTRIBUTE_DICE}."
        )
    if not sheet.force_sensitive and any(force):
        yield "The character has Force skills, and is not Force-sensitive."
    if not sheet.force_sensitive and (sheet.force_points or 0) > FORCE_POINT_CAP:
        yield f"A character who is not Force-sensitive keeps only {FORCE_POINT_CAP} Force Points."
    for key in sheet.powers:
        power = rules.content.powers[key]
        for missing in (each for each in power.requires if each not in sheet.powers):
            yield f"{power.name} is normally learned after {rules.content.powers[missing].name}."
    for name, weapon in sheet.weapons.items():
        if not weapon.blast and _usual_explosive(rules, name):
            yield f"The weapon {quoted(name)} has no zones under Blast, so it hits only one target."
    for skill in sheet.skills:
        if skill not in FORCE_SKILLS and score_of(rules, sheet, skill).attribute is None:
            hint = suggestion(skill, [*rules.content.skills, *FORCE_SKILLS])
            yield f"No pack lists the skill {quoted(skill)}, so it has no attribute. {hint}"


def _attributes(sheet: Sheet, review: Review) -> dict[str, str]:
    given: dict[str, str] = {}
    spelt: dict[str, str] = {}
    for name, code in sheet.attributes.items():
        with review.field("attributes", name):
            key = choose("attribute", ABBREVIATIONS.get(slug(name), name), ATTRIBUTES)
            if slug(first := spelt.setdefault(key, name)) != slug(name):
                both = f"{quoted(first)} and {quoted(name)} are the same name. Keep one of them."
                raise Refusal("bad_sheet", f"In field `attributes`: {both}")
            given[key] = as_written.code(code, f"attributes.{name}")
    return {name: given.get(name, AVERAGE) for name in ATTRIBUTES}


def _skills(rules: D6, sheet: Sheet, review: Review) -> dict[str, str]:
    skills, untrained = {}, replace(sheet, skills={}, specialisations={})
    for name, code in sheet.skills.items():
        _query_slip(rules, sheet, name, ("skills", name), review)
        with review.field("skills", name):
            key = _skill(name)
            skills[key] = as_written.code(in_full(rules, untrained, key, code), f"skills.{name}")
    return skills


def _skill_attributes(sheet: Sheet, review: Review) -> Iterator[tuple[str, Attribute]]:
    for name, attribute in sheet.skill_attributes.items():
        with review.field("skill_attributes", name):
            yield _skill(name), attribute


def _specialisations(
    rules: D6, sheet: Sheet, review: Review
) -> Iterator[tuple[str, Specialisation]]:
    broad = replace(sheet, specialisations={})
    for name, each in sheet.specialisations.items():
        _query_slip(rules, sheet, each.skill, ("specialisations", name, "skill"), review)
        with review.field("specialisations", name, "dice"):
            skill = slug(each.skill) or each.skill
            dice = in_full(rules, broad, skill, each.dice)
            yield name, Specialisation(skill, as_written.code(dice, f"specialisations.{name}.dice"))


def _query_slip(rules: D6, sheet: Sheet, name: str, path: tuple[str, ...], review: Review) -> None:
    """A sheet may have a skill that no pack lists, but more often the name is mistyped."""
    listed = (*FORCE_SKILLS, *rules.content.skills)
    if not review.for_form or slug(name) in (
        *listed,
        *ATTRIBUTES,
        *map(slug, sheet.skill_attributes),
    ):
        return
    meant = next(iter(listed_skills(rules, name)), None) or nearest(slug(name), listed)
    hint = f"Did you mean {in_words(meant)}?" if meant else "It will have no attribute."
    review.query(path, f"No pack lists {quoted(name)}. {hint}")


def _weapon(rules: D6, sheet: Sheet, name: str, review: Review) -> Weapon:
    weapon, field = sheet.weapons[name], f"weapons.{name}"
    for part, advice in weapon.bad_distances():
        with review.field("weapons", name, part):
            raise Refusal("bad_sheet", f"In field `{field}.{part}`: {advice}")
    with review.field("weapons", name, "skill"):
        weapon = replace(weapon, skill=skill_named(rules, sheet, weapon.skill))
    with review.field("weapons", name, "damage"):
        damage, added = as_written.damage(weapon.damage, f"{field}.damage", weapon.adds_strength)
        weapon = replace(weapon, damage=damage, adds_strength=added)
    zones = []
    for place, zone in enumerate(weapon.blast):
        with review.field("weapons", name, "blast", place, "damage"):
            zones.append(replace(zone, damage=as_written.code(zone.damage, f"{field}.blast")))
    return _with_usual_blast(rules, name, replace(weapon, blast=tuple(zones)))


def _with_usual_blast(rules: D6, name: str, weapon: Weapon) -> Weapon:
    """Whoever writes "Frag grenade, 5D" means its zones too."""
    usual = _usual_explosive(rules, name)
    if weapon.blast or not usual or weapon.damage != usual.damage:
        return weapon
    return replace(weapon, blast=usual.blast, ranges=weapon.ranges or usual.ranges)


def _usual_explosive(rules: D6, name: str) -> Weapon | None:
    known = usual_gear.WEAPONS | rules.content.weapons
    usual = known.get(slug(name)) or known.get(slug(name).removesuffix("s"))
    return usual if usual and usual.blast else None


def _armour(armour: Armour, review: Review) -> Armour:
    readers = {
        "physical": as_written.bonus,
        "energy": as_written.bonus,
        "penalty": as_written.penalty,
    }
    for field, read in readers.items():
        with review.field("armour", field):
            armour = replace(armour, **{field: read(getattr(armour, field), f"armour.{field}")})
    return armour


def _skill(name: str) -> str:
    if slug(name) in ATTRIBUTES:
        raise Refusal("bad_sheet", f"In field `skills`: {quoted(name)} belongs in `attributes`.")
    return slug(name) or name
