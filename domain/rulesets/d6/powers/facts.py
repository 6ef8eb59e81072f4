"""The names that a power's formulas can use, and their values. docs/d6.md lists them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from holotable.domain.api import (
    DISTANCE_NAMES,
    Character,
    Facts,
    distance_facts,
)
from holotable.domain.rulesets.d6.model.options import PROXIMITIES, RELATIONSHIPS
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.model.sheet import (
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
    FORCE_SKILLS,
)
from holotable.domain.rulesets.d6.powers.reach import proximity_of
from holotable.domain.rulesets.d6.powers.relationships import relationship_of
from holotable.domain.rulesets.d6.powers.use import (
    Request,
    Results,
    Use,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    score_of,
)
from holotable.domain.rulesets.d6.state import points, wounds
from holotable.domain.rulesets.d6.state.movement import move_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


_POOLS = (FORCE_POINTS, CHARACTER_POINTS, DARK_SIDE_POINTS)
_STATES = (
    "sensitive",
    "trained",
    "fallen",
    "droid",
    "unwilling",
    "wounds",
    "chosen",
    "move",
    "knows",
    "enemy",
)
_OF_THE_REQUEST = ("count", "targets", "enemies", "proximity", "relationship", "kind", "degree")
_OF_A_ROLL = ("total", "difficulty", "margin", "resistance")


def names_of_the_user(skills: Iterable[str]) -> list[str]:
    """Those that a check can read, whoever sends the command."""
    return [*_OF_THE_REQUEST, *DISTANCE_NAMES, *_of_sides(skills, "user")]


def names_before_rolls(skills: Iterable[str]) -> list[str]:
    return [*names_of_the_user(skills), *_of_sides(skills, "target")]


def names_after_rolls(skills: Iterable[str], power: Power) -> list[str]:
    by_skill = (f"{fact}.{skill}" for fact in _OF_A_ROLL for skill in power.checks)
    return [*_OF_A_ROLL, "shortfall", *by_skill, *names_before_rolls(skills)]


def names_in_a_trigger(skills: Iterable[str]) -> list[str]:
    """A trigger has these as well."""
    return ["amount", *_of_sides(skills, "other")]


def facts_of(
    rules: D6, use: Use, sides: Mapping[str, Character | None], results: Results, amount: int = 0
) -> Facts:
    """A name is 0 if it speaks of a side that nobody is on, or of a roll that was not made."""

    def fact(name: str) -> int:
        subject, _, detail = name.partition(".")
        if subject in _OF_A_ROLL:
            by_skill = {str(skill): result for skill, result in results.items()}
            result = by_skill.get(detail or use.decisive_skill)
            return getattr(result, subject.replace("difficulty", "target")) if result else 0
        if subject in _OF_THE_REQUEST:
            return _of_request(rules, use, sides, subject)
        if subject in DISTANCE_NAMES:
            far_end = sides.get("other") or sides.get("target")
            return distance_facts(sides.get("user"), far_end)[subject]
        if subject == "shortfall":
            return max([0, *(each.target - each.total for each in results.values())])
        if subject == "amount":
            return amount
        character = sides.get(subject)
        return _of_character(rules, use.request, character, detail) if character else 0

    return fact


def _of_sides(skills: Iterable[str], *sides: str) -> list[str]:
    details = (*_POOLS, *_STATES, *map(_spelt, skills))
    return [f"{side}.{detail}" for side in sides for detail in details]


def _spelt(skill: str) -> str:
    """A hyphen in a formula would be a minus."""
    return skill.replace("-", "_")


def _of_request(rules: D6, use: Use, sides: Mapping[str, Character | None], name: str) -> int:
    request = use.request
    if name in ("kind", "degree"):
        rows = [*use.power.tables[name].rows] if name in use.power.tables else []
        return next((n for n, key in enumerate(rows, 1) if key == getattr(request, name)), 0)
    user, target = sides.get("user"), sides.get("target")
    if name == "relationship":
        relationship = request.relationship
        if user and target:
            relationship = relationship_of(rules, use, user, [target])
        return RELATIONSHIPS[relationship] if relationship else 0
    if name == "proximity":
        proximity = request.proximity
        if user and target and distance_facts(user, target)["on_map"]:
            proximity = proximity_of(request, user, [target])
        return PROXIMITIES[proximity] if proximity else 0
    return {
        "count": request.count,
        "targets": len(request.targets),
        "enemies": len(request.enemies),
    }[name]


def _of_character(rules: D6, request: Request, character: Character, name: str) -> int:
    sheet = rules.sheet(character)

    def dice(skill: str) -> int:
        return score_of(rules, sheet, skill).code.dice

    if name in _POOLS:
        return character.pools[name].value
    if name not in _STATES:
        return dice(next((key for key in rules.content.skills if _spelt(key) == name), name))
    return {
        "sensitive": sheet.force_sensitive,
        "trained": any(map(dice, FORCE_SKILLS)),
        "fallen": points.has_fallen(character),
        "droid": sheet.droid,
        "unwilling": request.resisted or sheet.unwilling,
        "wounds": wounds.LEVELS.index(wounds.level_of(character)),
        "chosen": dice(request.skill or request.attribute_for(character.id)),
        "move": move_of(rules, character).value,
        "knows": request.power in sheet.powers,
        "enemy": character.id in request.enemies,
    }[name]
