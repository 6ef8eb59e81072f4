"""Weapons and armour from the words that describe them, such as "Knife (STR+2)"."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import slug
from holotable.domain.rulesets.d6.model.die_codes import Code, known, parse_bonus
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import Armour, Weapon, Zone, rising
from holotable.domain.rulesets.d6.sheets import usual_gear
from holotable.domain.rulesets.d6.sheets.names import Warn

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

# A die code within other text. The pips of "3D +1D" or "3D +1 energy" are not its own.
_PIPS = r"(?: ?\+ |\+| \+(?=[0-9]+(?! ?[a-z0-9])))[0-9]{1,2}(?![0-9dD])"
CODE = rf"[0-9]{{1,2}}[dD]6?(?![A-Za-z0-9])(?:{_PIPS})?"
BONUS = rf"(?:{CODE}|[0-9]{{1,2}}(?![0-9dD]))"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_STRENGTH = _pattern(rf"\bstr(?:ength)?\.? ?(?:\+ ?({BONUS})|(?=damage|\)))")
_DAMAGE = _pattern(rf"(?<![\w+/-])(?<![+-] )({CODE}(?: ?/ ?{CODE}){{0,9}})")
_CALLED_DAMAGE = _pattern(rf"\b(?:damage|dmg|stun)\b|\({CODE}[/;)]")
_RANGES = _pattern(
    r"(?<![\w/])(?:[0-9]+-)?([0-9]{1,5}) ?/ ?([0-9]{1,5}) ?/ ?([0-9]{1,5})(?![0-9/d])"
)
_RADII = _pattern(r"(?:radius|blast)\W{1,3}(?:0-)?([0-9]{1,4}(?:/[0-9]{1,4}){0,9})(?![0-9d])")
_DIFFICULTY = _pattern(r"\b(very easy|easy|moderate|very difficult|difficult|heroic)\b")
_FIGURES = _pattern(
    rf" ?(?:[(:\u2014]|\b(?:damage|str(?:ength)? ?\+)|(?<!\w)(?:[+-] ?[0-9]|{CODE}))"
)

_GIVES = _pattern(rf"(?<![\w])([+-]) ?({BONUS})")
_PHYSICAL = _pattern(r"\bphys|^ ?p\b")
_ENERGY = _pattern(r"\ben(?:ergy|g|rg)?\b|^ ?e\b|\bblaster")
_PROTECTS = _pattern(
    r"\bto str(?:ength)?(?: code)? for damage"
    r"|\bresist\w* (?:\w+ )?damage|\b(?:against|vs\.?) (?:all )?(?:damage|attacks)"
)
_SLOWS = _pattern(r"\bdex")

# The first of these that shares a word with a weapon's name is the skill that wields it.
_SKILL_BY_WORD = {
    "lightsaber": "lightsaber lightsabre lightfoil",
    "bowcaster": "bowcaster",
    "missile-weapons": "launcher missile rocket",
    "grenade": "grenade detonator frag",
    "thrown-weapons": "throwing thrown sling javelin bola",
    "archaic-guns": "musket powder",
    "firearms": "slugthrower shotgun revolver submachine",
    "bows": "bow crossbow longbow",
    "flamethrower": "flamethrower flame",
    "blaster": "blaster pistol rifle carbine gun repeater",
    "brawling": "bite claw fang teeth tusk horn talon tail tentacle sting stinger beak jaw kick "
    "trample glove gauntlet fist",
    "melee-combat": "knife knive dagger sword saber sabre blade ax axe pike staff spear club baton "
    "stick mace hammer whip bayonet vibroblade vibroknife vibroaxe vibrosword vibrodagger",
}
_ARMOUR_WORDS = {
    "armour",
    "vest",
    "helmet",
    "suit",
    "hide",
    "shell",
    "carapace",
    "scale",
    "plating",
}
_HARMLESS = {"smoke", "glop", "flash", "training", "toy"}


def name_in(text: str) -> str:
    """What comes before the figures."""
    return _FIGURES.split(text, maxsplit=1)[0].strip(" ,.-")


def stated_damage(text: str) -> tuple[str, bool] | None:
    """A weapon's damage, and whether that is added to Strength."""
    if found := _STRENGTH.search(text):
        return str(_code(found[1] or "0")), True
    found = _DAMAGE.search(text)
    return (str(_code(found[1].partition("/")[0])), False) if found else None


def read_weapon(rules: D6, text: str, warn: Warn, certain: bool = False) -> Weapon | None:
    """None if this is no weapon, or has no figures to be found. `certain` says that it is one."""
    name, stated = name_in(text), stated_damage(text)
    words = _words(name)
    usual = _usual_weapon(rules, words, certain or bool(stated))
    if stated is None:
        if usual:
            damage = f"{'Strength + ' if usual.adds_strength else ''}{usual.damage}"
            warn(f"{name} has no figures, so it was given the usual damage of {damage}.")
        return usual
    damage, adds_strength = stated
    skill = usual.skill if usual else None
    skill = next((key for key, each in _SKILL_BY_WORD.items() if {*each.split()} & {*words}), skill)
    if not (skill or certain or adds_strength or _CALLED_DAMAGE.search(text)):
        return None
    if adds_strength and skill == "blaster":
        skill = None
    if skill not in rules.content.skills:
        skill = "melee-combat" if adds_strength else "blaster" if skill is None else "dexterity"
        warn(f"{name} was taken to be used with {in_words(skill)}.")
    if re.search(r"(?<!or )\bstun\b", text.removeprefix(name), re.IGNORECASE):
        warn(f"The damage of {name} is stun damage, which the sheet does not mark.")
    weapon = usual if usual and usual.skill == skill else Weapon(skill, damage)
    weapon = replace(weapon, damage=damage, adds_strength=adds_strength)
    if difficulty := _DIFFICULTY.search(text.removeprefix(name)):
        weapon = replace(weapon, difficulty=slug(difficulty[1]).replace("-", "_"))
    ranges = _RANGES.search(_RADII.sub("", text))
    if ranges and rising(metres := tuple(map(int, ranges.groups()))):
        weapon = replace(weapon, ranges=metres)
    elif ranges:
        warn(f"Left out: the ranges of {name}, which do not rise from short to long.")
    return replace(weapon, blast=_zones(name, text, weapon, warn))


def read_armour(text: str, warn: Warn, certain: bool = False) -> Armour | None:
    """None if this is no armour, or has no figures to be found. `certain` says that it is."""
    name = name_in(text) or "Armour"
    words = _words(name)
    certain = certain or bool(_ARMOUR_WORDS & {*words})
    figures: dict[str, str] = {}
    # After the split, each sign and its amount are followed by the words that say what it is for.
    parts = _GIVES.split(text)
    for sign, amount, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        code = str(_code(amount))
        if sign == "-":
            figures |= {"penalty": code} if _SLOWS.search(after) else {}
            continue
        kinds = [k for k, p in (("physical", _PHYSICAL), ("energy", _ENERGY)) if p.search(after)]
        unqualified = certain and not re.match(r" ?\w", after)
        if not kinds and (unqualified or _PROTECTS.search(after)) and "physical" not in figures:
            kinds = ["physical", "energy"]
            warn(f"The +{amount} of {name} was taken to count against physical and energy damage.")
        figures = dict.fromkeys(kinds, code) | figures
    if figures.keys() - {"penalty"}:
        return Armour(name, **figures)
    if key := _best_match(words, usual_gear.ARMOUR):
        usual = replace(usual_gear.ARMOUR[key], name=name, **figures)
        physical, energy = known(usual.physical).signed, known(usual.energy).signed
        warn(f"{name} was given the usual {physical} physical and {energy} energy.")
        return usual
    return None


def one_suit(pieces: Sequence[Armour], warn: Warn) -> Armour | None:
    """A sheet has one suit. A helmet and a vest cover different parts, so they do not add up."""
    if len(pieces) < 2:
        return next(iter(pieces), None)
    best = max(pieces, key=lambda each: known(each.physical).in_pips + known(each.energy).in_pips)
    warn(f"Of {len(pieces)} pieces of armour, the best is worn: {best.name}. The rest are gear.")
    return best


def _zones(name: str, text: str, weapon: Weapon, warn: Warn) -> tuple[Zone, ...]:
    found, given = _DAMAGE.search(text), _RADII.search(text)
    damages = [str(_code(each)) for each in found[1].split("/")] if found else []
    radii = [int(each) for each in given[1].split("/")] if given else []
    if weapon.adds_strength or not (weapon.skill == "grenade" or radii):
        if len(damages) > 1:
            warn(f"{name} has several damage codes, and was given the first.")
        return ()
    if len(damages) == 1 and len(radii) != 1:
        first = known(weapon.damage)
        damages = [str(Code(dice, first.pips)) for dice in range(first.dice, 0, -1)]
        damages = damages[: len(radii or usual_gear.GRENADE.blast)]
        warn(f"{name} was taken to do 1D less in each zone beyond the first.")
    if len(radii) < len(damages) or not rising(radii):
        radii = [zone.radius for zone in weapon.blast or usual_gear.GRENADE.blast]
        warn(f"The zones of {name} were taken to end at {', '.join(map(str, radii))} metres.")
    return tuple(map(Zone, radii, damages))


def _usual_weapon(rules: D6, words: Sequence[str], certain: bool) -> Weapon | None:
    weapons = usual_gear.WEAPONS | rules.content.weapons
    key = _best_match(words, weapons)
    # "Blaster power packs" are not a blaster.
    if key is None or _HARMLESS & {*words} or not (certain or words[-1] in _words(key)):
        return None
    return weapons[key]


def _best_match(words: Sequence[str], keys: Collection[str]) -> str | None:
    """The key with the most words that are all among these. Of equals, the last."""
    within = [key for key in keys if {*_words(key)} <= {*words}]
    return max(reversed(within), key=lambda key: key.count("-"), default=None)


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    """In the singular, and in one spelling."""
    plain = re.sub(r"\barmou?r(?:ed)?\b", "armour", slug(name).replace("holdout", "hold-out"))
    return tuple(word.removesuffix("s") for word in plain.split("-"))


def _code(text: str) -> Code:
    return parse_bonus(text) or Code()
