"""`modify`: a bonus or a penalty on some rolls. `rolls/dice_pool.py` applies it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Effect,
    Play,
    Problem,
    unknown_names,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code, known
from holotable.domain.rulesets.d6.model.mechanics import (
    Modify,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.pack_problems import bad_bonus
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of
from holotable.domain.rulesets.d6.state.effects import swap_trait, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6
from holotable.domain.rulesets.d6.state.effects import held

_ONLY = {
    "chosen_attribute": "one attribute and its skills",
    "chosen_skill": "one action",
    "chosen_skills": "the chosen skills",
}
_ASKS = {"chosen_attribute": "attribute", "chosen_skill": "skill"}


class ModifyHandler(Handler[Modify]):
    kinds = (Modify,)

    def phrase(self, rule: Modify) -> str:
        return f"{_change(rule)} on {_rolls(rule)} {rule.during}".strip()

    def problems(self, rule: Modify, scope: Scope) -> Iterator[Problem]:
        yield from bad_bonus("bonus", rule.bonus)
        yield from unknown_names("skills", rule.skills, scope.skills)
        yield from scope.amount("dice", rule.dice)
        yield from scope.amount("pips", rule.pips)
        if rule.whose == "user" and not rule.dice_of:
            yield Problem("whose", "It needs `dice_of`, the skill to read.")

    def asks(self, rule: Modify) -> Iterator[str]:
        if rule.only in _ASKS:
            yield _ASKS[rule.only]

    def on_begin(self, outcome: Outcome, bearer: str, effect: Effect) -> None:
        """A bonus that is one of her own skills has no fixed amount, so say what it is today."""
        play = outcome.play
        character = play.character(bearer)
        lent = (each.dice_of for each in held(effect).traits if isinstance(each, Modify))
        sheet = play.rules.sheet(character)
        scores = [score_of(play.rules, sheet, each) for each in dict.fromkeys(lent) if each]
        if scores:
            codes = " and ".join(f"{each.name} is {each.code}" for each in scores)
            play.tell(bearer, f"{character.name}'s {codes}.", to="controller")

    def bind(self, outcome: Outcome, bearer: str, rule: Modify) -> Iterator[Modify]:
        request = outcome.use.request
        if rule.only == "chosen_skills":
            for skill in request.skills:  # a formula reads each in turn, as `chosen`
                use = outcome.use._replace(request=replace(request, skill=skill))
                yield from self.bind(
                    outcome._replace(use=use), bearer, replace(rule, only=None, skills=(skill,))
                )
            return
        if rule.only == "chosen_attribute":
            rule = replace(rule, attribute=request.attribute_for(bearer))
        elif rule.only == "chosen_skill" and request.skill:
            rule = replace(rule, skills=(request.skill,))
        elif rule.only == "against_targets":
            named, count = tuple(each.id for each in outcome.targets), outcome.use.power.count
            counted = request.count if count and count.of_targets else 0
            rule = replace(rule, opponents=named, unnamed=max(0, counted - len(named)))
        if not rule.is_worked_out:
            yield rule
            return
        bonus = _worked_out(outcome, bearer, rule)
        lent = rule.dice_of if rule.whose == "bearer" else None
        rule = replace(rule, dice=None, pips=None, whose="bearer", dice_of=lent, says="")
        if bonus.dice < 0 < bonus.pips:  # one code cannot say this, since -1D+1 is minus 1D+1
            yield replace(rule, bonus=Code(0, bonus.pips).signed, dice_of=None, lose_pips=0)
            bonus = Code(bonus.dice)
        yield replace(rule, bonus=bonus.signed)

    def spends_action_on(self, character: Character, reaction: str) -> bool:
        return any(
            each.is_focus and reaction in each.skills for _, each in traits(character, Modify)
        )

    def on_attacked(self, play: Play[D6], who: str, attacker: str) -> None:
        _count_opponent(play, who, attacker)
        _count_opponent(play, attacker, who)


def _count_opponent(play: Play[D6], who: str, opponent: str) -> None:
    """Someone hidden takes no place, since her sheet would then name him."""
    foe = play.game.characters[opponent]
    for effect, modify in traits(play.character(who), Modify):
        if modify.unnamed and opponent not in modify.opponents and not foe.hidden:
            met = replace(
                modify, opponents=(*modify.opponents, opponent), unnamed=modify.unnamed - 1
            )
            play.change_effect(who, swap_trait(effect, modify, met), f"It is fixed on {foe.name}")


def _worked_out(outcome: Outcome, bearer: str, rule: Modify) -> Code:
    rules, user = outcome.play.rules, outcome.play.character(outcome.user)
    bonus = known(rule.bonus)
    bonus += Code(outcome.figure(rule.dice or 0, bearer), outcome.figure(rule.pips or 0, bearer))
    if rule.dice_of and rule.whose == "user":
        bonus += score_of(rules, rules.sheet(user), rule.dice_of).code
    return Code(*(max(-MOST_DICE, min(each, MOST_DICE)) for each in (bonus.dice, bonus.pips)))


def _change(modify: Modify) -> str:
    parts = [known(modify.bonus).signed] if known(modify.bonus) else []
    if modify.less_per_dark_side_point:
        parts.append(f"(less {modify.less_per_dark_side_point} a Dark Side Point)")
    if modify.dice_of:
        whose = "the user's " if modify.whose == "user" else ""
        parts.append(f"+{whose}{in_words(modify.dice_of)}")
    if modify.dice:
        parts.append(f"+({modify.dice})D")
    if modify.pips:
        parts.append(f"+({modify.pips})")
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
