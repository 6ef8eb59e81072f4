"""Characters from Foundry's age-system."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from holotable.domain.api import (
    Actor,
    Converter,
    Data,
    Gauge,
    Item,
    Reading,
    Refusal,
    match_name,
    quoted,
    slug,
    unused,
)
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import DEGREES, HEALTH, focus_id

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_HEALTH = Gauge("health.value", HEALTH)
_ABILITIES = {
    "acc": "accuracy",
    "comm": "communication",
    "cons": "constitution",
    "dex": "dexterity",
    "fight": "fighting",
    "magic": "force",
    "int": "intelligence",
    "per": "perception",
    "str": "strength",
    "will": "willpower",
}
# The kinds of item modifier that have a place on the sheet.
_MODIFIERS = {*_ABILITIES, "defense", "impactArmor", "maxHealth"}
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,2}")
_DEGREE_NAMES = {"novice": 1, "journeyman": 2, "expert": 2, "master": 3}
# The system's own defaults, which its packs leave out.
_USUAL_HEALTH, _USUAL_DEFENSE = 15, 10


def _read(rules: AGE, actor: Actor) -> Reading:
    system = actor.system
    bonuses = _bonuses(actor)
    abilities = {
        name: system[f"abilities.{key}"].number(0, -50, 50) + bonuses[key]
        for key, name in _ABILITIES.items()
    }
    if abilities["force"]:
        actor.warn(f"age-system has no Force ability, so Magic ({abilities['force']}) stands in.")
    else:
        actor.warn("Force is 0: age-system has no such ability, and Magic, its stand-in, is 0.")
    focuses = [focus for item in actor.take("focus") for focus in _focus(rules, actor, item)]
    groups = _groups(rules, actor)
    mode = system[f"gameMode.specs.{system['gameMode.selected'].text}"]
    if mode.fields():
        actor.warn(f"Health and Defense are for the game mode {system['gameMode.selected'].text}.")
    health = max(0, _health(actor, mode) + bonuses["maxHealth"])
    base = system["defense.base"].number(_USUAL_DEFENSE, 0, 50) + mode["defense"].number(0, 0, 20)
    defense = base + abilities["dexterity"] + bonuses["defense"]
    weapons: dict[str, Any] = {}
    for item in actor.take("weapon"):
        weapons[unused(item.name, weapons)] = _weapon(actor, item)
    sheet = {
        "abilities": abilities,
        "focuses": focuses,
        "talent": _talent(actor, bool(groups)),
        "trained": _trained(rules, actor, [*groups, *focuses]),
        "health": health,
        "defense": max(0, min(100, defense)),
        "armour": max(0, system["armor.impact"].number(0, 0, 50) + bonuses["impactArmor"]),
        "weapons": weapons,
    }
    actor.leave_out("active effects", (f"{c.source} on {c.field}" for c in actor.changes()))
    actor.leave_out_fields(
        *("abilities.cunn", "level", "powerPoints", "conviction", "fatigue.entered", "speed.base"),
        *("armor.ballistic", "injury.marks", "testMod", "attackMod", "dmgMod", "initiativeMod"),
        *("xp", "ancestry", "profession", "gp", "sp", "cp", "currency"),
    )
    return Reading(sheet, {_HEALTH: system["health"].number(health, least=-10_000)})


def _health(actor: Actor, mode: Data) -> int:
    """The system works its maximum out from the game mode, so the stored one may be stale."""
    for stated in (mode["health"], actor.system["health.set"], actor.system["health.max"]):
        if stated.given:
            return stated.number(_USUAL_HEALTH)
    guess = actor.system["health"].number(_USUAL_HEALTH)
    actor.warn(f"The actor gives no maximum health, so it was taken as {guess}.")
    return guess


def _bonuses(actor: Actor) -> Counter[str]:
    """What the items that she has equipped or activated add to her numbers."""
    bonuses: Counter[str] = Counter()
    for item in actor.items:
        in_use = item.system["equiped"].flag or item.system["activate"].flag  # sic
        for kind, amount in _modifiers(item):
            if in_use and kind in _MODIFIERS and _WHOLE_NUMBER.fullmatch(amount):
                bonuses[kind] += int(amount)
                actor.warn(f"{item.name} gives {kind} {int(amount):+}, which is counted in.")
            else:
                why = "" if in_use else ", which is not in use"
                actor.warn(f"Left out: {kind} {amount} from {item.name}{why}.")
    return bonuses


def _modifiers(item: Item) -> Iterator[tuple[str, str]]:
    """Old versions keep one of every kind in `itemMods`, most of them switched off."""
    new = [(each["type"].text, each["formula"], each) for each in item.system["modifiers"].each()]
    old = [(kind, each["value"], each) for kind, each in item.system["itemMods"].fields()]
    for kind, amount, modifier in new or old:
        if modifier["isActive"].flag and amount.text not in ("", "0"):
            yield kind, amount.text


def _focus(rules: AGE, actor: Actor, item: Item) -> list[str]:
    """A sheet lists a focus once for +2, and twice for +3."""
    bonus = item.system["initialValue"].number(2) + item.system["improved"].flag
    if bonus not in (2, 3):
        actor.warn(f"The focus {item.name} gives +{bonus}. Here a focus gives +2, or +3 at most.")
    key = focus_id(item.name)
    return [_group(rules, actor, key) or key] * (2 if bonus >= 3 else 1)


def _group(rules: AGE, actor: Actor, name: str) -> str | None:
    return match_name(actor, name, ((key, key) for key in rules.content.groups))


def _groups(rules: AGE, actor: Actor) -> list[str]:
    """Powers come by the group here, so each one that she has stands for its group."""
    known = [(power.name, key) for key, power in rules.content.powers.items()]
    groups, unknown = [], []
    for item in actor.take("power"):
        if key := match_name(actor, item.name, known):
            groups.append(rules.content.powers[key].group)
        else:
            unknown.append(item.name)
    actor.leave_out("powers that no pack of this table has", unknown)
    return groups


def _trained(rules: AGE, actor: Actor, signs: list[str]) -> list[str]:
    trained = [key for key in rules.content.groups if key in signs]
    if trained:
        actor.warn(f"The powers and focuses suggest training in {', '.join(trained)}.")
    return trained


def _talent(actor: Actor, has_powers: bool) -> str:
    talents = actor.take("talent")
    found = next((item for item in talents if "force-sensitiv" in slug(item.name)), None)
    actor.leave_out("other talents", (item.name for item in talents if item is not found))
    if found is None:
        if has_powers:
            actor.warn(
                "With powers and no Force Sensitive talent, the character is taken as a novice."
            )
        return DEGREES[has_powers]
    # The degree counts from 0 for novice. Old versions keep it as a word.
    degree = found.system["degree"]
    return DEGREES[_DEGREE_NAMES.get(degree.text.lower()) or degree.number(0, 0, 2) + 1]


def _weapon(actor: Actor, item: Item) -> dict[str, Any]:
    system = item.system
    dice = f"{system['nrDice'].text or 1}d{system['diceType'].text or 6}"
    extra = system["extraValue"].number(0, -100, 100)
    damage = system["damageFormula"].text or (f"{dice} {extra:+}" if extra else dice)
    if ability := _ABILITIES.get(system["dmgAbl"].text or "str"):
        damage += f" + {ability}"
    try:
        formula(damage)
    except Refusal:
        actor.warn(f"The damage of {item.name}, {quoted(damage)}, was taken as 1d6.")
        damage = "1d6"
    return {
        "damage": damage,
        "ranged": system["ranged"].flag,
        "ability": _ABILITIES.get(system["useAbl"].text or "acc"),
        "focus": focus_id(system["useFocus"].text) or None,
        "penetrating": system["dmgSource"].text == "penetrating",
    }


CONVERTER = Converter(
    systems=("age-system",),
    types=("char",),
    recognises=lambda actor: actor.type == "char",
    read=_read,
    gauges=(_HEALTH,),
)
