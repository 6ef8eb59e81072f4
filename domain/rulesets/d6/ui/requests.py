"""What a form for a plain roll asks, whether a player makes it or the GM asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Ask, RequestForm
from holotable.domain.rulesets.d6.commands.roll import Roll
from holotable.domain.rulesets.d6.model.options import BANDS, in_words
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def request_form(rules: D6) -> RequestForm:
    skill = Ask("skill", required=True, choices=_skills(rules), open=True)
    difficulty, *opposition = resistance(rules)
    asks = skill, difficulty, Ask("modifier"), *opposition, Ask("free")
    return RequestForm(Roll, asks, "difficulty", ("character_points", "force_point"))


def resistance(rules: D6) -> tuple[Ask, ...]:
    """What a roll is made against: a level, any number, or someone else's roll."""
    levels = {str(band): f"{in_words(band)} ({rules.options.number(band)})" for band in BANDS}
    return (
        Ask("difficulty", choices=levels, open=True),
        Ask("against"),
        Ask("against_skill", choices=_skills(rules), open=True),
    )


def _skills(rules: D6) -> dict[str, str]:
    return {key: in_words(key) for key in (*ATTRIBUTES, *FORCE_SKILLS, *rules.content.skills)}
