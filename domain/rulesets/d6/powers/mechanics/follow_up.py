"""`follow_up`: a roll of an ordinary skill that the power leads to, such as the jump itself."""

from __future__ import annotations

from collections.abc import Iterator

from holotable.domain.api import Problem, unknown_names
from holotable.domain.rulesets.d6.model.mechanics import FollowUp, Plain
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.difficulty import harder
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state.action_count import keep_round, load_of, round_of


class FollowUpHandler(Handler[FollowUp]):
    kinds = (FollowUp,)

    def phrase(self, rule: FollowUp) -> str:
        parts = [f"the user rolls {in_words(rule.skill)} at {in_words(rule.difficulty).lower()}"]
        parts += [f"({rule.levels}) levels harder"] if rule.levels else []
        parts += [f"plus ({rule.adds})"] if rule.adds else []
        parts += ["and if that fails:"] if rule.failure else []
        return ", ".join(parts)

    def parts(self, rule: FollowUp) -> dict[str, Plain]:
        return {f"failure[{n}]": each for n, each in enumerate(rule.failure)}

    def problems(self, rule: FollowUp, scope: Scope) -> Iterator[Problem]:
        yield from unknown_names("skill", [rule.skill], scope.skills)
        yield from scope.condition("levels", rule.levels)
        yield from scope.condition("adds", rule.adds)

    def happen(self, outcome: Outcome, rule: FollowUp) -> None:
        for bearer in outcome.bearers(rule):
            if not _succeeds(outcome, rule, bearer):
                hers = [
                    each for each in outcome.targets if rule.on != "target" or each.id == bearer
                ]
                for each in rule.failure:
                    outcome._replace(targets=hers).carry_out(each)


def _succeeds(outcome: Outcome, rule: FollowUp, who: str) -> bool:
    play, rules = outcome.play, outcome.play.rules
    so_far = round_of(play.character(who)).acting(1)
    keep_round(play, who, so_far)
    roller = play.character(who)
    pool = pool_for(rules, roller, Task(rule.skill, "action", load_of(rules, roller, so_far)))
    target = Target.of(in_words(rule.difficulty), rules.options.number(rule.difficulty))
    target = harder(rules, target, outcome.figure(rule.levels or 0, who))
    target = target.plus(outcome.use.power.name, outcome.figure(rule.adds or 0, who))
    return bool(rolling.roll(play, who, "skill", pool, target).success)
