"""`ward`: a second roll is added to her resistance to powers."""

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
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code
from holotable.domain.rulesets.d6.model.mechanics import (
    Ward,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Use,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.state.effects import (
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class WardHandler(Handler[Ward]):
    kinds = (Ward,)

    def phrase(self, rule: Ward) -> str:
        dice = f"{rule.dice}D" if isinstance(rule.dice, int) else f"({rule.dice})D"
        rolled = [in_words(rule.skill)] if rule.skill else []
        rolled += [dice] if rule.dice else []
        return f"adds {' + '.join(rolled)} to resist {'dark ' * rule.dark_only}powers"

    def problems(self, rule: Ward, scope: Scope) -> Iterator[Problem]:
        yield from unknown_names("skill", filter(None, [rule.skill]), scope.skills)
        yield from unknown_names("not_against", rule.not_against, scope.powers)
        yield from scope.amount("dice", rule.dice)
        if not (rule.skill or rule.dice):
            yield Problem("", "Give a `skill`, some `dice`, or both.")

    def bind(self, outcome: Outcome, bearer: str, rule: Ward) -> Iterator[Ward]:
        yield replace(rule, dice=max(0, min(outcome.figure(rule.dice, bearer), MOST_DICE)))

    def wards(self, rules: D6, character: Character, against: Use) -> Iterator[DicePool]:
        for effect, ward in traits(character, Ward):
            suited = against.dark_side or not ward.dark_only
            if suited and against.request.power not in ward.not_against:
                yield _pool(rules, character, effect, ward)

    def on_warded(self, play: Play[D6], who: str, attacker: str) -> None:
        """A ward ends when it has no dice left. Triggers that wear it down have already fired."""
        character = play.character(who)
        for effect, ward in traits(character, Ward):
            if _pool(play.rules, character, effect, ward).code.dice < 1:
                play.end_effect(who, effect, "It has no dice left")


def _pool(rules: D6, character: Character, effect: Effect, ward: Ward) -> DicePool:
    dice = Code(int(ward.dice))
    if ward.skill is None:
        return DicePool.of(effect.name, dice)
    pool = pool_for(rules, character, Task(ward.skill, "resistance"))
    return pool.plus(effect.name, dice).called(effect.name)
