"""Rolling a power's skills."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Hidden, Play, RollOdds, View
from holotable.domain.rulesets.d6.model.sheet import ForceSkill
from holotable.domain.rulesets.d6.powers.difficulty import Bar, bar_for
from holotable.domain.rulesets.d6.powers.mechanics import HANDLERS
from holotable.domain.rulesets.d6.powers.use import Result, Results, Use
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, resistance_pool
from holotable.domain.rulesets.d6.rolls.probability import Spread, highest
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
    resistance: dict[str, list[Thrown]] = {}  # her own roll, and then those of her wards
    warded: list[str] = []
    for skill in skills:
        user = play.character(who)
        bar, pool = (
            bar_for(play.rules, use, user, use.targets(play), skill),
            pool_of(user, skill),
        )
        thrown = rolling.throw(play, who, skill, pool, points.get(skill, 0))
        for each in bar.resisters:
            if each.id not in resistance:
                own, *wards = _resisting(play.rules, each, use)
                resistance[each.id] = [
                    rolling.throw(play, each.id, "resistance", own),
                    *(rolling.throw(play, each.id, "ward", ward) for ward in wards),
                ]
        totals = {each.id: [roll.total for roll in resistance[each.id]] for each in bar.resisters}
        best = max(map(sum, totals.values()), default=None)
        target = bar.against(best)
        rolled = rolling.announce(play, thrown, target)
        results[skill] = Result(
            rolled.total,
            target.value,
            bool(rolled.success),
            bar.resistance(best),
            pool.doubled,
        )
        if not rolled.success:
            warded += _saved_by_wards(bar, totals, rolled.total)
    for thrown in chain.from_iterable(resistance.values()):
        rolling.announce(play, thrown)
    for defender in dict.fromkeys(warded):
        for hooks in play.rules.hooks:
            hooks.on_warded(play, defender, who)
    return results


def succeeded(results: Results) -> bool:
    return all(each.success for each in results.values())


def odds_of(
    view: View[D6], user: Character, use: Use, skill: ForceSkill, pool: DicePool, points: int
) -> RollOdds:
    rules = view.rules
    try:
        bar = bar_for(rules, use, user, view.characters(use.request.targets), skill)
        theirs = [_resisting(rules, each, use) for each in bar.resisters]
    except Hidden:
        return rolling.odds_of(rules, pool, points, None)
    if not theirs:
        return rolling.odds_of(rules, pool, points, bar.against(None))
    spreads = ([rolling.spread_of(rules, each) for each in pools] for pools in theirs)
    best = highest([reduce(Spread.plus, each) for each in spreads])
    chance = rolling.spread_of(rules, pool, points).against(best, lambda n: bar.against(n).value)
    return rolling.odds_of(rules, pool, points, None, chance)


def _resisting(rules: D6, character: Character, use: Use) -> list[DicePool]:
    wards = (ward for handler in HANDLERS for ward in handler.wards(rules, character, use))
    return [resistance_pool(rules, character, use.power.resisted_with), *wards]


def _saved_by_wards(bar: Bar, totals: Mapping[str, list[int]], rolled: int) -> list[str]:
    """Those whose wards stopped a roll that had beaten everyone's own resistance."""
    unaided = max((own for own, *_ in totals.values()), default=None)
    if rolled < bar.against(unaided).value:
        return []
    return [who for who, rolls in totals.items() if rolled < bar.against(sum(rolls)).value]
