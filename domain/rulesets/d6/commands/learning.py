"""Raising skills, and learning Force skills and powers."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    CharacterId,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code
from holotable.domain.rulesets.d6.model.sheet import (
    ATTRIBUTES,
    CHARACTER_POINTS,
    FORCE_SKILLS,
    ForceSkill,
    Sheet,
)
from holotable.domain.rulesets.d6.rolls.action import require_able
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of, skill_named
from holotable.domain.rulesets.d6.state.effects import DAY
from holotable.domain.rulesets.d6.state.points import require_character_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_NEW_SKILL_COST = 10
_NEW_SKILL_TIME = 7 * DAY
_POWER_COST_PER_SKILL = 5
_TEACHERS_DICE = 3


class _Purchase(Struct, frozen=True):
    student: str
    cost: int
    sheet: Sheet
    what: str
    time: int

    def __call__(self, play: Play[D6]) -> None:
        play.spend(self.student, CHARACTER_POINTS, self.cost, self.what)
        play.set_sheet(self.student, self.sheet, self.what)
        play.pass_time(self.student, self.time)


class Study(Action, frozen=True, kw_only=True):
    teacher: CharacterId | None = None

    def student(self, view: View[D6]) -> tuple[Character, Sheet]:
        student = view.character(self.character)
        require_able(view.rules, student)
        if view.game.combat_of(student):
            raise Refusal("in_combat", f"{student.name} cannot study during a combat.")
        return student, view.rules.sheet(student)

    def teachers_sheet(self, view: View[D6]) -> tuple[Character, Sheet]:
        if self.teacher is None:
            raise Refusal("missing_input", "That needs a `teacher`.")
        teacher = view.characters((self.character, self.teacher))[1]
        if not (teacher.sheet_is_public or view.seat.is_gm):
            raise Refusal("not_allowed", f"Only the GM can have {teacher.name} teach.")
        return teacher, view.rules.sheet(teacher)

    def require_no_teacher(self) -> None:
        if self.teacher:
            raise Refusal("bad_field", "A `teacher` makes no difference to this.")

    def require_teacher_of(self, view: View[D6], skill: str, students: Code) -> None:
        teacher, sheet = self.teachers_sheet(view)
        code = score_of(view.rules, sheet, skill).code
        if code.dice < _TEACHERS_DICE or code.in_pips <= students.in_pips:
            raise Refusal(
                "unfit_teacher",
                f"To teach {skill}, {teacher.name} needs {_TEACHERS_DICE}D in it, and more than "
                f"the student's {students}.",
            )

    def require_teacher_knows(self, view: View[D6], power: str) -> None:
        teacher, sheet = self.teachers_sheet(view)
        if power not in sheet.powers:
            name = view.rules.content.powers[power].name
            raise Refusal("unfit_teacher", f"{teacher.name} does not know {name}.")

    def paying(self, student: Character, cost: int, sheet: Sheet, what: str, time: int = 0) -> Plan:
        require_character_points(student, cost)
        return _Purchase(student.id, cost, sheet, what, time)

    def odds(self, view: View[D6]) -> Odds:
        purchase = self.check(view)
        assert isinstance(purchase, _Purchase), "every study ends in `paying`"
        days = (Term("Days", str(purchase.time // DAY)),) if purchase.time else ()
        return Odds(None, (), cost=(Term("Character Points", str(purchase.cost)), *days))


class LearnSkill(Study, frozen=True):
    """Learn a Force skill at 1D, with one power. It takes a teacher, a week and 10 points."""

    skill: ForceSkill
    power: Annotated[
        Name | None, Meta(description="A power that uses the skill. It can be chosen later.")
    ] = None

    def check(self, view: View[D6]) -> Plan:
        student, sheet = self.student(view)
        if not sheet.force_sensitive:
            raise Refusal("not_sensitive", f"{student.name} is not Force-sensitive.")
        if score_of(view.rules, sheet, self.skill).code.dice:
            raise Refusal("already_known", f"{student.name} has {self.skill}. Use `raise_skill`.")
        self.require_teacher_of(view, self.skill, Code())
        sheet = replace(sheet, skills={**sheet.skills, self.skill: str(Code(1))})
        what = f"Learned {self.skill.capitalize()}"
        if self.power is None:
            sheet = _with_lessons(sheet, {self.skill: 1})
        else:
            key = view.rules.content.power_named(self.power)
            power = view.rules.content.powers[key]
            if self.skill not in power.checks:
                raise Refusal("wrong_skill", f"{power.name} does not use {self.skill}.")
            sheet = _with_power(view.rules, student, sheet, key)
            self.require_teacher_knows(view, key)
            what += f" and {power.name}"
        return self.paying(student, _NEW_SKILL_COST, sheet, what, _NEW_SKILL_TIME)


class RaiseSkill(Study, frozen=True):
    """Raise a skill by a pip, for as many points as it has dice. Alone, the Force costs double.

    A specialisation costs half.
    """

    skill: Name

    def check(self, view: View[D6]) -> Plan:
        student, sheet = self.student(view)
        key = skill_named(view.rules, sheet, self.skill)
        score = score_of(view.rules, sheet, key)
        if key in ATTRIBUTES:
            raise Refusal("bad_field", f"{score.name} is an attribute. Use `raise_attribute`.")
        if score.code.dice < 1:
            raise Refusal(
                "not_learned", f"{student.name} has no {key} to raise. Use `learn_skill`."
            )
        cost = raising_cost(score.code, specialised=score.specialised)
        raised = one_pip_more(score.code)
        if special := sheet.specialisations.get(key):
            better = {key: replace(special, dice=str(raised))}
            sheet = replace(sheet, specialisations={**sheet.specialisations, **better})
        else:
            sheet = replace(sheet, skills={**sheet.skills, key: str(raised)})
        for skill in FORCE_SKILLS:
            if skill == key:
                sheet = _with_lessons(sheet, {skill: 1})
                if self.teacher:
                    self.require_teacher_of(view, key, score.code)
                else:
                    cost *= 2
        return self.paying(student, cost, sheet, f"Raised {score.name} to {raised}")


class LearnPower(Study, frozen=True):
    """Learn a power from a teacher. Each skill in it takes a pip gained earlier, or 5 points."""

    power: Name

    def check(self, view: View[D6]) -> Plan:
        student, sheet = self.student(view)
        key = view.rules.content.power_named(self.power)
        power = view.rules.content.powers[key]
        sheet = _with_power(view.rules, student, sheet, key)
        if self.teacher is None and power.cost_alone is not None:
            return self.paying(student, power.cost_alone, sheet, f"Learned {power.name} alone")
        self.require_teacher_knows(view, key)
        earned = {skill: -1 for skill in power.checks if sheet.lessons.get(skill)}
        cost = _POWER_COST_PER_SKILL * (len(power.checks) - len(earned))
        return self.paying(student, cost, _with_lessons(sheet, earned), f"Learned {power.name}")


def one_pip_more(code: Code) -> Code:
    raised = Code.of_pips(code.in_pips + 1)
    if raised.dice > MOST_DICE:
        raise Refusal("too_many_dice", f"A skill may have {MOST_DICE} dice.")
    return raised


def raising_cost(code: Code, *, specialised: bool) -> int:
    return max(1, ceil(code.dice / 2) if specialised else code.dice)


def _with_power(rules: D6, student: Character, sheet: Sheet, key: str) -> Sheet:
    power = rules.content.powers[key]
    if key in sheet.powers:
        raise Refusal("already_known", f"{student.name} already knows {power.name}.")
    lacks = [rules.content.powers[each].name for each in power.requires if each not in sheet.powers]
    lacks += [s.capitalize() for s in power.checks if not score_of(rules, sheet, s).code.dice]
    if lacks:
        raise Refusal("prerequisite", f"{power.name} needs {' and '.join(lacks)} first.")
    return replace(sheet, powers=(*sheet.powers, key))


def _with_lessons(sheet: Sheet, changes: dict[ForceSkill, int]) -> Sheet:
    counts = {skill: sheet.lessons.get(skill, 0) + changes.get(skill, 0) for skill in FORCE_SKILLS}
    return replace(sheet, lessons={skill: count for skill, count in counts.items() if count})
