"""Rolling a power's skills."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Hidden, Play, RollOdds, View
from holotable.domain.rulesets.d6.model.sheet import ForceSkill
from holotable.domain.rulesets.d6.powers.difficulty import bar_for
from holotable.domain.rulesets.d6.powers.use import Result, Results, Use
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, resistance_pool
from holotable.domain.rulesets.d6.rolls.probability import highest
from holotable.domain.rulesets.d6.rolls.rolling import Thrown

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def attempt(
    play: Play[D6],
    who: str,
    use: Use,
    skills: Iterable[ForceSkill],
    pool_of: Callable[[Character, ForceSkill], DicePool],
    points: Mapping[ForceSkill, int],
) -> Results:
    """Every skill is rolled, even after a failure. The table hears the user's rolls first."""
    results: Results = {}
    resistance: dict[str, Thrown] = {}
    for skill in skills:
        user = play.character(who)
        bar, pool = (
            bar_for(play.rules, use, user, use.targets(play), skill),
            pool_of(user, skill),
        )
        thrown = rolling.throw(play, who, skill, pool, points.get(skill, 0))
        for each in bar.resisters:
            if each.id not in resistance:
                theirs = resistance_pool(play.rules, each, use.power.resisted_with)
                resistance[each.id] = rolling.throw(play, each.id, "resistance", theirs)
        best = max((resistance[each.id].total for each in bar.resisters), default=None)
        target = bar.against(best)
        rolled = rolling.announce(play, thrown, target)
        results[skill] = Result(
            rolled.total,
            target.value,
            bool(rolled.success),
            bar.resistance(best),
            pool.doubled,
        )
    for thrown in resistance.values():
        rolling.announce(play, thrown)
    return results


def succeeded(results: Results) -> bool:
    return all(each.success for each in results.values())


def odds_of(
    view: View[D6], user: Character, use: Use, skill: ForceSkill, pool: DicePool, points: int
) -> RollOdds:
    rules = view.rules
    try:
        bar = bar_for(rules, use, user, view.characters(use.request.targets), skill)
        theirs = [resistance_pool(rules, each, use.power.resisted_with) for each in bar.resisters]
    except Hidden:
        return rolling.odds_of(rules, pool, points, None)
    if not theirs:
        return rolling.odds_of(rules, pool, points, bar.against(None))
    best = highest([rolling.spread_of(rules, each) for each in theirs])
    chance = rolling.spread_of(rules, pool, points).against(best, lambda n: bar.against(n).value)
    return rolling.odds_of(rules, pool, points, None, chance)
