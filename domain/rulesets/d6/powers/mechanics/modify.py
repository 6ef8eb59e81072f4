"""`modify`: a bonus or a penalty on some rolls. `rolls/dice_pool.py` applies it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from holotable.domain.api import (
    Problem,
)
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.model.mechanics import (
    Modify,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.pack_problems import bad_bonus, unknown_names
from holotable.domain.rulesets.d6.powers.handler import Handler, Outcome

_ONLY = {
    "chosen_attribute": "one attribute and its skills",
    "chosen_skill": "one action",
}
_ASKS = {"chosen_attribute": "attribute", "chosen_skill": "skill"}


class ModifyHandler(Handler[Modify]):
    kinds = (Modify,)

    def phrase(self, rule: Modify) -> str:
        return f"{_change(rule)} on {_rolls(rule)}"

    def problems(self, rule: Modify, skills: Sequence[str]) -> Iterator[Problem]:
        yield from bad_bonus("bonus", rule.bonus)
        yield from unknown_names("skills", rule.skills, skills)

    def asks(self, rule: Modify) -> Iterator[str]:
        if rule.only in _ASKS:
            yield _ASKS[rule.only]

    def bind(self, outcome: Outcome, bearer: str, rule: Modify) -> Iterator[Modify]:
        request = outcome.use.request
        if rule.only == "chosen_attribute":
            rule = replace(rule, attribute=request.attribute)
        elif rule.only == "chosen_skill" and request.skill:
            rule = replace(rule, skills=(request.skill,))
        elif rule.only == "against_targets":
            rule = replace(rule, opponents=tuple(each.id for each in outcome.targets))
        yield rule


def _change(modify: Modify) -> str:
    parts = [known(modify.bonus).signed] if known(modify.bonus) else []
    if modify.less_per_dark_side_point:
        parts.append(f"(less {modify.less_per_dark_side_point} a Dark Side Point)")
    if modify.dice_of:
        parts.append(f"+{in_words(modify.dice_of)}")
    if modify.lose_pips:
        parts.append(f"-{modify.lose_pips} pip{'s' * (modify.lose_pips > 1)}")
    return " ".join(parts) or "+0"


def _rolls(modify: Modify) -> str:
    if modify.attribute:
        return f"{in_words(modify.attribute)} and its skills"
    skills = ", ".join(map(in_words, modify.skills))
    if skills and (modify.only or not modify.rolls or len(modify.skills) > 1):
        return skills
    if modify.only in _ONLY:
        return _ONLY[modify.only]
    rolls = " and ".join(modify.rolls) or "all action"
    against = " against the opponents named" if modify.only else ""
    return f"{skills} {rolls} rolls{against}".strip()
