"""Raising attributes and buying specialisations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import Ask, Choice, Name, Plan, Refusal, View, slug
from holotable.domain.rulesets.d6.commands.learning import Study, one_pip_more, raising_cost
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import (
    ATTRIBUTES,
    FORCE_SKILLS,
    AttributeName,
    Sheet,
    Specialisation,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of, skill_named

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_ATTRIBUTE_COST_PER_DIE = 10
_MOST_SPECIALISATIONS = 100


class RaiseAttribute(Study, frozen=True):
    """Raise an attribute and its skills by a pip, for 10 points for each die that it has."""

    attribute: AttributeName

    def check(self, view: View[D6]) -> Plan:
        student, sheet = self.student(view)
        self.require_no_teacher()
        code = score_of(view.rules, sheet, self.attribute).code
        raised = one_pip_more(code)
        scores = {
            key: score_of(view.rules, sheet, key) for key in (*sheet.skills, *sheet.specialisations)
        }
        better = {
            key: str(one_pip_more(score.code))
            for key, score in scores.items()
            if score.attribute == self.attribute
        }
        sheet = replace(
            sheet,
            attributes={**sheet.attributes, self.attribute: str(raised)},
            skills={key: better.get(key, was) for key, was in sheet.skills.items()},
            specialisations={
                key: replace(was, dice=better.get(key, was.dice))
                for key, was in sheet.specialisations.items()
            },
        )
        cost = _ATTRIBUTE_COST_PER_DIE * max(1, code.dice)
        return self.paying(student, cost, sheet, f"Raised {in_words(self.attribute)} to {raised}")


class Specialise(Study, frozen=True):
    """Buy a specialisation at a pip above its skill, for half the cost of raising the skill."""

    skill: Name
    name: Annotated[Name, Meta(description="What it covers, such as Heavy blaster pistol.")] = ""

    def check(self, view: View[D6]) -> Plan:
        student, sheet = self.student(view)
        self.require_no_teacher()
        rules, name = view.rules, self.name.strip()
        key = skill_named(rules, sheet, self.skill)
        if key not in _narrowable(rules, sheet):
            raise Refusal("bad_field", f"Only an ordinary skill has specialisations, not {key}.")
        code = score_of(rules, sheet, key).code
        if not name:
            raise Refusal("missing_input", "Give the specialisation a `name`.")
        taken = (*ATTRIBUTES, *FORCE_SKILLS, *_narrowable(rules, sheet), *sheet.specialisations)
        if (slug(name) or name) in (slug(each) or each for each in taken):
            raise Refusal("already_known", f"There is {name} already. Raise it as a skill.")
        if len(sheet.specialisations) >= _MOST_SPECIALISATIONS:
            raise Refusal("too_many", f"A sheet holds {_MOST_SPECIALISATIONS} specialisations.")
        bought = Specialisation(key, str(one_pip_more(code)))
        sheet = replace(sheet, specialisations={**sheet.specialisations, name: bought})
        what = f"Specialised in {name} at {bought.dice}"
        return self.paying(student, raising_cost(code, specialised=True), sheet, what)


def choices(rules: D6, who: str, sheet: Sheet) -> Iterator[Choice]:
    cheapest = min(ATTRIBUTES, key=lambda key: score_of(rules, sheet, key).code.dice)
    attribute = Ask("attribute", required=True)
    yield Choice("Raise an attribute", "Learning", RaiseAttribute(who, cheapest), (attribute,))
    if skills := {key: in_words(key) for key in _narrowable(rules, sheet)}:
        asks = Ask("skill", required=True, choices=skills), Ask("name", required=True)
        yield Choice("Specialise", "Learning", Specialise(who, next(iter(skills))), asks)


def _narrowable(rules: D6, sheet: Sheet) -> list[str]:
    """Her own skills first."""
    return [key for key in {**sheet.skills, **rules.content.skills} if key not in FORCE_SKILLS]
