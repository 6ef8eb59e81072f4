"""An od6s actor's weapons, armour and gear."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from holotable.domain.api import Actor, Data, Item, unused
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, PIPS_PER_DIE, Code, parse_code
from holotable.domain.rulesets.d6.model.options import BANDS
from holotable.domain.rulesets.d6.model.sheet import FARTHEST, rising
from holotable.domain.rulesets.d6.sheets.gear_text import (
    one_suit,
    read_armour,
    read_weapon,
    stated_damage,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_PIPS = MOST_DICE * PIPS_PER_DIE
_ZONES = ("1", "2", "3", "4")


def pips(field: Data) -> int:
    """People sometimes type a die code where the system wants pips."""
    typed = parse_code(field.text)
    return field.number(most=_MOST_PIPS) if typed is None else typed.in_pips


def code(in_pips: int) -> str:
    return str(Code.of_pips(max(0, min(in_pips, _MOST_PIPS))))


class Equipment:
    """A template's items hold nothing but their names, and none is marked as equipped."""

    def __init__(self, rules: D6, actor: Actor, worn_by_default: bool) -> None:
        self._rules = rules
        self._actor = actor
        self._worn_by_default = worn_by_default
        self._gear = [_counted(item) for item in actor.take("gear")]

    def sheet(self, wielding: Callable[[Item], str | None]) -> dict[str, Any]:
        """`wielding` gives the skill that a weapon names, if it names one."""
        arms: dict[str, Any] = {}
        in_hand = None
        for item in self._actor.take("weapon"):
            skill = wielding(item)
            if weapon := _weapon(self._actor, item, skill) if skill else self._by_name(item):
                name = unused(item.name, arms)
                arms[name] = weapon
                in_hand = in_hand or (name if item.system["equipped"].flag else None)
        fields = {"weapons": arms, "weapon": in_hand, "armour": self._armour()}
        return fields | ({"gear": self._gear} if self._gear else {})

    def _by_name(self, item: Item) -> dict[str, Any] | None:
        weapon = read_weapon(self._rules, item.name, self._actor.warn, certain=True)
        if weapon is None:
            self._carry(item, "it has no figures to fight with")
            return None
        return dict(msgspec.to_builtins(weapon))

    def _armour(self) -> dict[str, str] | None:
        suits = self._actor.take("armor")
        bare = [item for item in suits if self._worn_by_default and not item.system.fields()]
        worn = [item for item in suits if item.system["equipped"].flag]
        for item in (each for each in suits if each not in (*bare, *worn)):
            self._carry(item, "it is not worn")
        stated = _stated_armour(self._actor, worn)
        named = {item: read_armour(item.name, self._actor.warn, certain=True) for item in bare}
        suit = None if stated else one_suit([*filter(None, named.values())], self._actor.warn)
        for item, piece in named.items():
            if piece is None:
                self._carry(item, "it has no figures to fight with")
            elif piece is not suit:
                self._gear.append(item.name)
        return stated or msgspec.to_builtins(suit)

    def _carry(self, item: Item, why: str) -> None:
        self._gear.append(item.name)
        self._actor.warn(f"Kept as gear, since {why}: {item.name}.")


def _counted(item: Item) -> str:
    count = item.system["quantity"].number(default=1)
    return item.name if count == 1 else f"{item.name[:190]} ({count})"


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
    if zones := _zones(actor, item):
        weapon |= {"blast": zones, "damage": code(damage) if damage > 0 else zones[0]["damage"]}
    elif named := _named_damage(item):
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
    if not melee:
        weapon["ranges"] = _ranges(actor, item)
    extras = ("mods.attack", "mods.difficulty", "scale.score", "stun.score", "ammo")
    held = (f"{key} {system[key].text}" for key in extras if system[key].text not in ("", "0"))
    actor.leave_out(f"from {item.name}", held)
    return weapon


def _zones(actor: Actor, item: Item) -> list[dict[str, Any]]:
    """Unlike everything else in od6s, a zone's damage is in whole dice."""
    zones = [item.system[f"blast_radius.{key}"] for key in _ZONES]
    given = [(zone["range"].number(most=FARTHEST), zone["damage"]) for zone in zones]
    given = [(radius, damage) for radius, damage in given if radius]
    if rising(radius for radius, _ in given):
        return [{"radius": r, "damage": f"{dice.number(most=MOST_DICE)}D"} for r, dice in given]
    actor.warn(f"Left out: the blast of {item.name}, whose zones do not widen one by one.")
    return []


def _ranges(actor: Actor, item: Item) -> list[int]:
    """People type either the far end of each range, or both ends, as in "3-10"."""
    typed = [item.system[f"range.{band}"].text for band in ("short", "medium", "long")]
    ends = [each.rpartition("-")[2].strip() for each in typed]
    metres = [int(end) for end in ends if end.isdecimal() and int(end) <= FARTHEST]
    if len(metres) == len(typed) and rising(metres):
        return metres
    if set(typed) - {"", "0"}:
        actor.warn(
            f"Left out: the ranges of {item.name} ({'/'.join(typed)}), which do not rise in metres."
        )
    return []


def _named_damage(item: Item) -> dict[str, Any]:
    """Such as "Vibroblade (STR+1D+2)". A weapon often has the right damage only there."""
    found = stated_damage(item.name.partition("(")[2])
    return {"damage": found[0], "adds_strength": found[1]} if found else {}


def _stated_armour(actor: Actor, worn: list[Item]) -> dict[str, str] | None:
    """All that is worn, as one suit. Its cost in Dexterity is an active effect."""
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
        actor.warn(f"The {len(worn)} pieces of armour that are worn were added together.")
    return {
        "name": worn[0].name if len(worn) == 1 else "Armour",
        "physical": code(sum(pips(item.system["pr"]) for item in worn)),
        "energy": code(sum(pips(item.system["er"]) for item in worn)),
        "penalty": code(penalty),
    }
