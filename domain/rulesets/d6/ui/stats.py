"""A character's numbers as they stand now."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Stat, Term, View
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.mechanics import Purpose
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS, Sheet
from holotable.domain.rulesets.d6.rolls import weapons
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    Task,
    damage_pool,
    pool_for,
    purpose_of,
    score_of,
)
from holotable.domain.rulesets.d6.state import points, wounds
from holotable.domain.rulesets.d6.state.action_count import Load, load_of, round_of
from holotable.domain.rulesets.d6.state.movement import move_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def stats(view: View[D6], character: Character) -> Iterator[Stat]:
    """Each code is what she would roll for her next action."""
    rules, sheet = view.rules, view.rules.sheet(character)
    so_far = round_of(character)
    left = so_far.declared is None or so_far.taken < so_far.declared
    load = load_of(rules, character, so_far.acting(int(left)))
    for key, group in rollable(sheet).items():
        purpose: Purpose = "power" if key in FORCE_SKILLS else purpose_of(rules, sheet, key)
        unhurried = purpose == "power" and not view.game.combat_of(character)
        pool = pool_for(rules, character, Task(key, purpose, Load() if unhurried else load))
        value = str(pool.code) if pool.code.dice > 0 else "no dice"
        attribute = None if key in ATTRIBUTES else score_of(rules, sheet, key).attribute
        yield Stat(group, pool.label, value, pool.terms, attribute and in_words(attribute))

    for key in dict.fromkeys([weapons.in_hand(rules, sheet).key, *sheet.carried]):
        wielded = weapons.wielded(rules, sheet, key)
        task = Task(wielded.weapon.skill, "damage", load)
        pool = damage_pool(rules, character, wielded.name, wielded.weapon, task, None)
        yield Stat("Combat", f"{wielded.name} damage", str(pool.code), pool.terms)
    if armour := sheet.worn:
        terms = Term("Physical", f"+{armour.physical}"), Term("Energy", f"+{armour.energy}")
        yield Stat("Combat", armour.name, f"+{armour.physical} / +{armour.energy}", terms)
    yield Stat(
        "Combat", "Standing defence", "Full dodge" if so_far.full_dodge else in_words(sheet.defence)
    )
    pace = move_of(rules, character)
    yield Stat("Combat", "Move", f"{pace.value} m", pace.terms)
    if relief := first(each.pain_relief(character) for each in rules.hooks):
        yield Stat("Combat", relief, "Working")
    if stuns := wounds.stuns_of(character):
        yield Stat("Combat", "Stuns that count", str(len(stuns)))
    for spent in points.ungraded(character).values():
        yield Stat("Force Points to grade", f"Entry {spent.entry}", spent.on)


def rollable(sheet: Sheet) -> dict[str, str]:
    """Each attribute, skill and specialisation on a sheet, with its heading."""
    return {
        **dict.fromkeys(ATTRIBUTES, "Attributes"),
        **{key: "The Force" for key in FORCE_SKILLS if key in sheet.skills},
        **{key: "Skills" for key in sheet.skills if key not in FORCE_SKILLS},
        **dict.fromkeys(sheet.specialisations, "Skills"),
    }
