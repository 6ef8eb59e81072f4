"""Skills and powers under the names that other books, editions and programs give them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from holotable.domain.api import quoted, respelling, slug
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, Attribute

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Warn = Callable[[str], None]

# Mostly the first edition's names. Some of its skills were later split in two.
_OLD_SKILLS = {
    "alien-races": ("alien-species",),
    "climbing": ("climbing-jumping",),
    "computer-programming": ("computer-programming-repair",),
    "computers": ("computer-programming-repair",),
    "droid-programming-repair": ("droid-programming", "droid-repair"),
    "heavy-weapons": ("blaster-artillery", "vehicle-blasters"),
    "hide-sneak": ("hide", "sneak"),
    "lightsaber-repair-engineering": ("lightsaber-repair",),
    "medicine": ("first-aid",),
    "melee": ("melee-combat",),
    "melee-weapons": ("melee-combat",),
    "starship-piloting": ("space-transports", "starfighter-piloting"),
    "starship-repair": ("space-transports-repair", "starfighter-repair"),
    "thrown": ("thrown-weapons",),
}
_BY_LAST_WORD: dict[str, Attribute] = {
    "engineering": "technical",
    "repair": "technical",
    "operation": "mechanical",
    "piloting": "mechanical",
}
_SHORTEST_ABBREVIATION = 4


def listed_skills(rules: D6, name: str) -> tuple[str, ...]:
    """The skills of the table's packs that a name stands for: none, one, or rarely two."""
    listed = (*rules.content.skills, *FORCE_SKILLS)
    wanted = slug(name).replace("-and-", "-")
    if wanted in listed:
        return (wanted,)
    names = (*listed, *_OLD_SKILLS)
    key = wanted if wanted in names else respelling(wanted, names) or _in_full(wanted, names)
    meant = (key,) if key in listed else _OLD_SKILLS.get(key or "", ())
    return tuple(each for each in meant if each in listed)


def attribute_by_name(skill: str) -> Attribute | None:
    """For a skill that no pack lists, the attribute that its name gives away."""
    return _BY_LAST_WORD.get(skill.rpartition("-")[2])


def listed_power(rules: D6, name: str, warn: Warn) -> str | None:
    spellings = {
        slug(spelling): key
        for key, power in rules.content.powers.items()
        for spelling in (key, power.name, *power.aliases)
    }
    if slug(name) in spellings:
        return spellings[slug(name)]
    if meant := respelling(slug(name), spellings):
        warn(f"{quoted(name)} was taken to be {rules.content.powers[spellings[meant]].name}.")
        return spellings[meant]
    return None


def _in_full(short: str, names: tuple[str, ...]) -> str | None:
    """The one name that is abbreviated word by word, as in "Comp. Prog/Repair"."""
    words = [word.removesuffix("s") for word in short.split("-")]
    found = [
        name
        for name in names
        if name.count("-") + 1 == len(words) and all(map(str.startswith, name.split("-"), words))
    ]
    return found[0] if len(found) == 1 and len(short) >= _SHORTEST_ABBREVIATION else None
