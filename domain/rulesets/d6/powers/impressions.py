"""What a power can sense of a character, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import (
    Character,
)
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    score_of,
)
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def is_alive(rules: D6, character: Character) -> bool:
    return wounds.level_of(character) != "killed" and not rules.sheet(character).droid


def force_in(rules: D6, character: Character) -> str:
    sheet = rules.sheet(character)
    trained = any(score_of(rules, sheet, skill).code for skill in FORCE_SKILLS)
    sensitive = "Force-sensitive" if sheet.force_sensitive else "not Force-sensitive"
    return f"{sensitive}, with {'' if trained else 'no '}Force skills"


def health_of(character: Character) -> str:
    bodily = [each for each in character.conditions if each != wounds.FALLEN]
    return ", ".join(bodily).replace("_", " ") or "unhurt"
