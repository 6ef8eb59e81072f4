"""What a starting character may spend."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Allowance
from holotable.domain.rulesets.d6.model.die_codes import PIPS_PER_DIE, Code, known
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, Sheet
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

ATTRIBUTE_DICE = Code(18)
_SKILL_DICE = Code(7)
_MOST_IN_A_SKILL = Code(2)


def budget(rules: D6, sheet: Sheet) -> Iterator[Allowance]:
    yield _allowance("Attribute dice", attribute_pips(sheet), ATTRIBUTE_DICE, "Force skills too.")

    def pips(of: Sheet, key: str) -> int:
        return score_of(rules, of, key).code.in_pips

    untrained = replace(sheet, skills={})
    skills = (key for key in sheet.skills if key not in FORCE_SKILLS)
    added = [max(0, pips(sheet, key) - pips(untrained, key)) for key in skills]
    narrowed = sum(
        max(0, pips(sheet, name) - pips(sheet, each.skill))
        for name, each in sheet.specialisations.items()
    )
    spent = sum(added) + ceil(narrowed / PIPS_PER_DIE)
    yield _allowance("Skill dice", spent, _SKILL_DICE, "1D buys three specialisations of +1D.")
    if max(added, default=0) > _MOST_IN_A_SKILL.in_pips:
        yield _allowance("Most in one skill", max(added), _MOST_IN_A_SKILL, "Above its attribute.")


def attribute_pips(sheet: Sheet) -> int:
    force = (sheet.skills[skill] for skill in FORCE_SKILLS if skill in sheet.skills)
    return sum(known(each).in_pips for each in (*sheet.attributes.values(), *force))


def _allowance(name: str, pips: int, allowed: Code, note: str) -> Allowance:
    return Allowance(name, str(Code.of_pips(pips)), str(allowed), allowed.in_pips - pips, note)
