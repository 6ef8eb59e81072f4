"""A block's weapons, armour, gear and credits."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from holotable.domain.api import limits, quoted, unused
from holotable.domain.rulesets.d6.model.sheet import Armour, Weapon
from holotable.domain.rulesets.d6.sheets.gear_text import (
    CODE,
    name_in,
    one_suit,
    read_armour,
    read_weapon,
    stated_damage,
)
from holotable.domain.rulesets.d6.sheets.names import Warn
from holotable.domain.rulesets.d6.stat_blocks.phrases import capitalised, split

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_AND = re.compile(
    r"(?<=[)0-9D]) and (?![+-])| and (?=an? |[0-9]|carries |wears |has )|(?<=[a-z]{5})\. (?=[A-Z])"
)
_LEAD_IN = re.compile(
    r"(?:and )?(?:(?:he|she|it|they|each) )?(?:also )?"
    r"(?:carr(?:y|ies|ying)|wear(?:s|ing)?|wields?|ha(?:s|ve)|(?:is |are )?armed with)?"
    r"\b ?(?:an? )?",
    re.IGNORECASE,
)
# More of the item before it, as in "Blast vest +1D physical, +1 energy".
_MORE_FIGURES = re.compile(
    rf"[+-] ?[0-9]|{CODE}(?! cred)|[0-9-]{1, 12}/[0-9]|str ?\+"
    r"|(?:damage|ranges?|ammo|(?:blast )?radius|difficulty)\b",
    re.IGNORECASE,
)
_CREDITS = re.compile(
    r"([0-9]{1,3}(?:[,. ][0-9]{3}){1,2}|[0-9]{1,9}) ?(?:standard )?(?:credits?|cr\b)"
    r"(?: standard| in cash)?",
    re.IGNORECASE,
)
_COUNT = re.compile(r"(?:[0-9]{1,3}x?|two|three|four|five|six) |one ", re.IGNORECASE)


class Possessions:
    def __init__(self, rules: D6, warn: Warn) -> None:
        self._rules = rules
        self._warn = warn
        self._weapons: dict[str, Weapon] = {}
        self._armour: dict[Armour, str] = {}
        self._gear: list[str] = []
        self.credits = 0

    @staticmethod
    def phrases(text: str) -> list[str]:
        """The items of a list or of a sentence, each with all of its figures."""
        items: list[str] = []
        for piece in (each for item in split(text) for each in split(item, _AND)):
            if items and _MORE_FIGURES.match(piece):
                items[-1] += f", {piece}"
            else:
                items.append(_LEAD_IN.sub("", piece, count=1) or piece)
        return items

    def add(self, item: str, heading: str) -> None:
        """An item from a list of possessions. Whatever has no use in a fight is gear."""
        if found := _CREDITS.fullmatch(item):
            self.credits += int(re.sub(r"\D", "", found[1]))
        elif item.lower() != "none" and not self.arm(item, heading):
            if heading in ("weapons", "armour"):
                self._warn(f"Kept as gear, since it has no figures to fight with: {quoted(item)}.")
            self._carry(item)

    def arm(self, item: str, heading: str = "") -> bool:
        """Take an item if it is armour or a weapon. Under "abilities", it is part of the body."""
        natural = heading == "abilities"
        if len(name_in(item)) > limits.NAME:
            return False
        if armour := read_armour(item, self._warn, certain=heading == "armour"):
            self._armour[replace(armour, name=capitalised(armour.name))] = item
            return True
        if natural and not (stated_damage(item) and re.search(r"(?i)damage|str ?\+", item)):
            return False
        count = _COUNT.match(item)
        single = item[count.end() :] if count else item
        name = capitalised(name_in(single))
        # A body's weapons are all used by brawling, so no guess about them is worth a warning.
        warn = (lambda _: None) if natural else self._warn
        weapon = name and read_weapon(self._rules, capitalised(single), warn, heading == "weapons")
        if not weapon:
            return False
        if natural and "brawling" in self._rules.content.skills:
            weapon = replace(weapon, skill="brawling")
        self._weapons[unused(name, self._weapons)] = weapon
        if count:
            self._carry(name_in(item))
        return True

    def sheet(self, wielder: Callable[[str, Weapon], str]) -> dict[str, Any]:
        worn = one_suit(list(self._armour), self._warn)
        for item in (item for piece, item in self._armour.items() if piece != worn):
            self._carry(item)
        weapons = {name: replace(w, skill=wielder(name, w)) for name, w in self._weapons.items()}
        return {
            "weapons": msgspec.to_builtins(weapons),
            "weapon": next(iter(weapons), None),
            "armour": msgspec.to_builtins(worn),
            "gear": self._gear,
        }

    def _carry(self, item: str) -> None:
        if len(item) > limits.NAME:
            self._warn(f"Cut short at {limits.NAME} characters: {quoted(item)}.")
        self._gear.append(capitalised(item)[: limits.NAME])
