"""An od6s actor's weapons and armour."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from holotable.domain.api import Actor, Data, Item, slug, unused
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, PIPS_PER_DIE, Code, parse_code
from holotable.domain.rulesets.d6.model.options import BANDS

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_PIPS = MOST_DICE * PIPS_PER_DIE
# Such as "Vibroblade (STR+1D+2)". Templates' weapons often have the right damage only here.
_NAMED_DAMAGE = re.compile(r"\((STR\+)?(\d{1,2}D(?:\+\d)?)[ )]", re.IGNORECASE)


def pips(field: Data) -> int:
    """People sometimes type a die code where the system wants pips."""
    typed = parse_code(field.text)
    return field.number(most=_MOST_PIPS) if typed is None else typed.in_pips


def code(in_pips: int) -> str:
    return str(Code.of_pips(max(0, min(in_pips, _MOST_PIPS))))


def weapons(
    rules: D6, actor: Actor, wielding: Callable[[Item], str | None]
) -> tuple[dict[str, Any], str | None]:
    """Her weapons, and the first that she has equipped."""
    arms: dict[str, Any] = {}
    in_hand = None
    for item in actor.take("weapon"):
        skill = wielding(item)
        weapon = _weapon(actor, item, skill) if skill else _usual(rules, actor, item)
        if weapon:
            name = unused(item.name, arms)
            arms[name] = weapon
            in_hand = in_hand or (name if item.system["equipped"].flag else None)
    return arms, in_hand


def _weapon(actor: Actor, item: Item, skill: str) -> dict[str, Any]:
    system = item.system
    melee = system["subtype"].text.lower().endswith("melee")
    energy = system["damage.type"].text.lower() == "e"
    damage = pips(system["damage.score"]) + system["mods.damage"].number(least=-_MOST_PIPS)
    stated = system["damage.muscle"].flag or (melee and system["damage.str"].flag)
    # Older versions have no switch: they add Strength to any melee weapon, even a lightsaber.
    guessed = melee and not (stated or energy or system["damage.str"].given)
    weapon = {
        "skill": skill,
        "damage": code(damage),
        "adds_strength": stated or guessed,
        "melee": melee if system["subtype"].given else None,
        "energy": energy if system["damage.type"].given else None,
    }
    if named := _named_damage(item):
        if any(weapon[key] != value for key, value in named.items()):
            actor.warn(f"The damage of {item.name} was read from its name, not its {code(damage)}.")
        weapon |= named
    elif guessed:
        actor.warn(f"{item.name} was taken to add its {code(damage)} to Strength.")
    elif damage <= 0:
        actor.warn(f"{item.name} has no damage dice. Check it.")
    difficulty = system["difficulty"].text.lower().removeprefix("od6s.difficulty_")
    if melee and difficulty in BANDS:
        weapon["difficulty"] = difficulty
    extras = ("mods.attack", "mods.difficulty", "scale.score", "stun.score", "blast_radius.1.range")
    held = (f"{key} {system[key].text}" for key in extras if system[key].text not in ("", "0"))
    actor.leave_out(f"from {item.name}", held)
    actor.warn("Left out: the weapons' ranges and ammunition.")
    return weapon


def _usual(rules: D6, actor: Actor, item: Item) -> dict[str, Any] | None:
    """A template may hold no more of a weapon than its name."""
    usual = rules.content.weapons.get(slug(item.name.partition("(")[0]))
    if usual is None:
        actor.warn(f"Left out: the weapon {item.name}, which names no skill.")
        return None
    actor.warn(f"{item.name} names no skill, so it was taken to be the usual one of that name.")
    return {**asdict(usual), **_named_damage(item)}


def _named_damage(item: Item) -> dict[str, Any]:
    found = _NAMED_DAMAGE.search(item.name)
    return {"damage": found[2].upper(), "adds_strength": bool(found[1])} if found else {}


def armour(actor: Actor) -> dict[str, str] | None:
    """All that she wears, as one suit. Its cost in Dexterity is an active effect."""
    suits = actor.take("armor")
    worn = [item for item in suits if item.system["equipped"].flag]
    actor.leave_out("armour that is not worn", (item.name for item in suits if item not in worn))
    penalty, others = 0, []
    for change in actor.changes():
        slows = change.field == "attributes.agi.mod" and change.value.text.startswith("-")
        if slows and change.adds and change.item in worn:
            penalty -= change.value.number(least=-_MOST_PIPS)
        else:
            others.append(f"{change.source} ({change.field} {change.value.text})")
    actor.leave_out("active effects", others)
    if not worn:
        return None
    if len(worn) > 1:
        actor.warn(f"She wears {len(worn)} pieces of armour, which were added together.")
    return {
        "name": worn[0].name if len(worn) == 1 else "Armour",
        "physical": code(sum(pips(item.system["pr"]) for item in worn)),
        "energy": code(sum(pips(item.system["er"]) for item in worn)),
        "penalty": code(penalty),
    }
