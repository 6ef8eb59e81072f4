"""What a character can do, for a client to draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from holotable.domain.api import Ask, Character, Choice, Ring, View
from holotable.domain.rulesets.d6.combat.attacks import Attack
from holotable.domain.rulesets.d6.combat.blast import Blast, zone_labels
from holotable.domain.rulesets.d6.combat.defence import SetStance
from holotable.domain.rulesets.d6.combat.full_dodge import FullDodge
from holotable.domain.rulesets.d6.combat.ranges import (
    ARMS_REACH,
    goes_by_the_map,
    reach_of,
    rings_of,
)
from holotable.domain.rulesets.d6.commands import advancement, equipment
from holotable.domain.rulesets.d6.commands.dark_side import Atone, CallOnDarkSide
from holotable.domain.rulesets.d6.commands.first_aid import FirstAid, Repair, Treat
from holotable.domain.rulesets.d6.commands.gm import GiveDarkSidePoint, Hazard, Injure
from holotable.domain.rulesets.d6.commands.learning import LearnPower, LearnSkill, RaiseSkill
from holotable.domain.rulesets.d6.commands.roll import Declare, Roll
from holotable.domain.rulesets.d6.model.mechanics import (
    Modify,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.pack_schema import Power, Table
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS, Sheet
from holotable.domain.rulesets.d6.powers import eligibility
from holotable.domain.rulesets.d6.powers.advice import remedies
from holotable.domain.rulesets.d6.powers.command import UsePower
from holotable.domain.rulesets.d6.powers.handler import POINTS
from holotable.domain.rulesets.d6.powers.mechanics import HANDLERS, handler_of
from holotable.domain.rulesets.d6.powers.request import skills_on_offer
from holotable.domain.rulesets.d6.powers.upkeep import Extend
from holotable.domain.rulesets.d6.powers.waking import Rouse
from holotable.domain.rulesets.d6.rolls import weapons
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of
from holotable.domain.rulesets.d6.state.effects import (
    Raising,
    held,
    traits,
)
from holotable.domain.rulesets.d6.ui.reference import group_of
from holotable.domain.rulesets.d6.ui.requests import resistance
from holotable.domain.rulesets.d6.ui.stats import rollable

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_HAZARD_DICE = 12


def choices(view: View[D6], character: Character) -> Iterator[Choice]:
    sheet = view.rules.sheet(character)
    yield from _pressing(view, character)
    by_map = goes_by_the_map(view, character)
    yield from _combat(view, character, sheet, by_map)
    prompted = {key for key, _ in remedies(view.rules, character)}
    prompted |= {raising.power for _, raising in traits(character, Raising)}
    for key, power in eligibility.repertoire(view.rules, character):
        asks = tuple(_power_asks(view, character, power, by_map))
        use, reach = UsePower(character.id, key), _power_reach(power)
        yield Choice(power.name, group_of(power), use, asks, key in prompted, reach=reach)
        for kind, row in power.kind.rows.items() if power.kind else ():
            if row.readied:
                ready = UsePower(character.id, key, kind=kind)
                yield Choice(f"{power.name}: {row.label}", group_of(power), ready)
    yield from _rolls(view, character, sheet)
    call = Ask("harmless"), Ask("character_points")
    yield Choice("Call on the dark side", "The Force", CallOnDarkSide(character.id), call)
    if not view.game.combat_of(character):
        yield from _studies(view.rules, character, sheet)
        yield from advancement.choices(view.rules, character.id, sheet)
    yield from equipment.choices(view.rules, character.id, sheet)
    if view.seat.is_gm:
        yield from _rulings(character.id)


def sheet_choices(rules: D6) -> dict[str, dict[str, str]]:
    content = rules.content
    return {
        "attributes": _labelled(ATTRIBUTES),
        "skills": _labelled([*FORCE_SKILLS, *content.skills]),
        "powers": {key: power.name for key, power in content.powers.items()},
        "weapon": _labelled(content.weapons),
    }


def _power_reach(power: Power) -> tuple[Ring, ...]:
    rings = {ring for each in power.mechanics() for ring in handler_of(each).reach(each)}
    rings |= {ARMS_REACH} if power.touch else set()
    return tuple(sorted(rings, key=lambda ring: (ring.metres, ring.label)))


def _pressing(view: View[D6], character: Character) -> Iterator[Choice]:
    """What her present effects offer, or are waiting for."""
    who = character.id
    for handler in HANDLERS:
        yield from handler.choices(character)
    for effect in character.effects:
        if held(effect).extendable and effect.power:
            yield Choice(
                f"Extend {effect.name}", "Active", Extend(who, effect.power), (Ask("points"),)
            )
    for other in view.cast(character.scene):
        if other.id != who and any(each.can_be_roused(other) for each in view.rules.hooks):
            yield Choice(f"Wake {other.name}", "Care", Rouse(who, other.id))


def _combat(view: View[D6], character: Character, sheet: Sheet, by_map: bool) -> Iterator[Choice]:
    rules, who = view.rules, character.id
    if view.game.combat_of(character):
        asks = Ask("actions", required=True), Ask("reactions"), Ask("next_attacks")
        yield Choice("Declare actions", "Combat", Declare(who), asks)
        yield Choice("Full dodge", "Combat", FullDodge(who))
    lent = any("damage" in each.rolls and each.dice_of for _, each in traits(character, Modify))
    for key in dict.fromkeys([weapons.in_hand(rules, sheet).key, *sheet.carried, weapons.UNARMED]):
        wielded = weapons.wielded(rules, sheet, key)
        if wielded.weapon.blast:
            continue
        wanted = {
            "range": not (wielded.melee or (by_map and wielded.weapon.ranges)),
            "cover": not wielded.melee,
            "sight": True,
            "stun": wielded.harm == "bolt",
            "control_dice": lent and key != weapons.UNARMED,
            "others": character.npc,
        }
        attack = (Ask("target", required=True), *_those(wanted), *POINTS)
        reach = (
            (reach_of(view.rules, character, wielded),)
            if wielded.melee
            else rings_of(wielded.weapon.ranges)
        )
        yield Choice(
            f"Attack: {wielded.name}", "Combat", Attack(who, weapon=key), attack, reach=reach
        )
    for key in weapons.explosives(rules, sheet):
        yield _throw(character, weapons.wielded(rules, sheet, key), by_map)
    armoury = {
        key: weapons.wielded(rules, sheet, key).name
        for key in weapons.armoury(rules, sheet)
        if key not in sheet.put_down
    }
    stance = Ask("defence"), Ask("weapon", choices=armoury), Ask("resists_with"), Ask("unwilling")
    lure = _those({"refuses_lure": rules.options.dark_side_lure})
    yield Choice("Change stance", "Combat", SetStance(who), (*stance, *lure))
    care, near = (Ask("target"), *POINTS), (ARMS_REACH,)
    yield Choice("First aid", "Care", FirstAid(who, medpac=True), care, reach=near)
    stabilise = Ask("target", required=True), *POINTS
    yield Choice("Stabilise the dying", "Care", FirstAid(who), stabilise, reach=near)
    # Whether an NPC is a droid is on her sheet, which a player cannot see.
    seen = (rules.sheet(each) for each in view.cast(character.scene) if each.sheet is not None)
    if Repair.skill in sheet.skills or any(each.droid for each in seen):
        yield Choice("Repair a droid", "Care", Repair(who), care, reach=near)


def _throw(character: Character, wielded: weapons.Wielded, by_map: bool) -> Choice:
    weapon, placed = wielded.weapon, character.position is not None
    asks = [*_those({"target": placed, "at": placed})]
    if not by_map:
        zones = {str(n): each for n, each in enumerate(zone_labels(weapon.blast), 1)}
        asks.append(Ask("zones", required=not placed, row_choices=zones, oneself=True))
    asks += _those({"range": not (by_map and weapon.ranges), "stun": True})
    return Choice(
        f"Throw: {wielded.name}",
        "Combat",
        Blast(character.id, weapon=wielded.key),
        (*asks, *POINTS),
        reach=rings_of(weapon.ranges),
        area=tuple(Ring(zone.damage, zone.radius) for zone in weapon.blast),
    )


def _power_asks(view: View[D6], character: Character, power: Power, by_map: bool) -> Iterator[Ask]:
    checks = power.checks.values()
    read = {field for each in power.mechanics() for field in handler_of(each).asks(each)}
    fighting = view.game.combat_of(character) is not None
    if power.targets:
        yield Ask("targets")
    if power.enemies:
        yield Ask("enemies")
    if power.skills:
        yield Ask("skills", choices=_labelled(skills_on_offer(view.rules, power)))
    for field, table in power.tables.items():
        if not (table.of_distance and by_map):
            someone = (
                f", or {table.carried:g} {table.unit} to move someone" if table.carried else ""
            )
            usual = f"By default, the first{someone}."
            yield Ask(field, choices=_rows(table), label=table.label, help=usual)
    if "skill" in read:
        yield Ask("skill", choices=_labelled(rollable(view.rules.sheet(character))))
    if power.count and power.count.of_targets:
        yield Ask("count", label=f"{power.count.label} in all", help="If more than are picked.")
    elif power.count:
        yield Ask("count", label=power.count.label, help="")
    yield from _those(
        {
            "to": "to" in read and character.position,
            "proximity": any(check.proximity for check in checks),
            "relationship": any(check.relationship for check in checks),
            "resisted": power.resisted == "if_unwilling",
            "attribute": "attribute" in read,
            "enemy_attribute": "attribute" in read and power.enemies,
            "minutes": "minutes" in read,
            "range": "range" in read and not by_map,
            "keep_up": power.kept_up != "no",
            "over_rounds": fighting and len(checks) > 1,
            "manner": True,
        }
    )
    yield from POINTS
    if view.seat.is_gm:
        if power.touch and character.position and not any(check.proximity for check in checks):
            yield Ask("proximity", choices=_labelled(["touching"]))
        yield Ask("difficulty")
        yield from _those({"surcharge": any(row.adds_up_to for row in power.rows)})
    if len(checks) > 1:
        skills = _labelled(power.checks)
        yield from (
            Ask("character_points_on", choices=skills),
            Ask("force_point_on", choices=skills),
        )


def _rolls(view: View[D6], character: Character, sheet: Sheet) -> Iterator[Choice]:
    rules = view.rules
    asks = *resistance(rules), *POINTS
    for key, group in rollable(sheet).items():
        yield Choice(score_of(rules, sheet, key).name, group, Roll(character.id, key), asks)
    if untrained := [key for key in rules.content.skills if key not in sheet.skills]:
        skill = Ask("skill", required=True, choices=_labelled(untrained))
        yield Choice("Another skill", "Skills", Roll(character.id, untrained[0]), (skill, *asks))


def _studies(rules: D6, character: Character, sheet: Sheet) -> Iterator[Choice]:
    who, teacher = character.id, Ask("teacher")
    if skills := [key for key in rollable(sheet) if key not in ATTRIBUTES]:
        skill = Ask("skill", required=True, choices=_labelled(skills))
        cheapest = min(skills, key=lambda key: score_of(rules, sheet, key).code.dice)
        yield Choice("Raise a skill", "Learning", RaiseSkill(who, cheapest), (skill, teacher))
    if not sheet.force_sensitive:
        return
    for force_skill in FORCE_SKILLS:
        if force_skill not in sheet.skills:
            label = f"Learn {force_skill.capitalize()}"
            yield Choice(label, "Learning", LearnSkill(who, force_skill), (teacher,))
    within_reach = {
        key: power.name
        for key, power in rules.content.powers.items()
        if key not in sheet.powers
        and set(power.requires) <= set(sheet.powers)
        and power.checks.keys() <= sheet.skills.keys()
    }
    if within_reach:
        asks = Ask("power", required=True, choices=within_reach), teacher
        yield Choice("Learn a power", "Learning", LearnPower(who, next(iter(within_reach))), asks)


def _rulings(who: str) -> Iterator[Choice]:
    yield Choice(
        "Injure",
        "GM",
        Injure(character=who, level="wounded"),
        (Ask("level", required=True), Ask("others")),
    )
    codes = {f"{dice}D": f"{dice}D" for dice in range(1, _MOST_HAZARD_DICE + 1)}
    hazard = Ask("damage", required=True, choices=codes), Ask("others"), Ask("harm"), Ask("stun")
    yield Choice("Hazard", "GM", Hazard(character=who, damage="4D"), hazard)
    yield Choice("Treat", "GM", Treat(character=who), (Ask("level"),))
    yield Choice("Give a Dark Side Point", "GM", GiveDarkSidePoint(character=who), (Ask("reason"),))
    yield Choice("Begin atonement", "GM", Atone(character=who))


def _those(wanted: Mapping[str, object]) -> Iterator[Ask]:
    return (Ask(field) for field, asked in wanted.items() if asked)


def _rows(table: Table) -> dict[str, str]:
    return {key: row.label for key, row in table.rows.items()}


def _labelled(keys: Iterable[str]) -> dict[str, str]:
    return {key: in_words(key) if key.islower() else key for key in keys}
