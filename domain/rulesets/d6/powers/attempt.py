"""Rolling a power's skills."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING

from msgspec import UNSET
from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Hidden,
    Play,
    RollOdds,
    View,
    distance_terms,
    metres_to_farthest,
)
from holotable.domain.rulesets.d6.model.die_codes import Code
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import ForceSkill
from holotable.domain.rulesets.d6.powers.difficulty import Bar, bar_for
from holotable.domain.rulesets.d6.powers.mechanics import HANDLERS
from holotable.domain.rulesets.d6.powers.reach import proximity_of
from holotable.domain.rulesets.d6.powers.totals import more_is_better
from holotable.domain.rulesets.d6.powers.use import Result, Results, Use, results_against
from holotable.domain.rulesets.d6.rolls import late_points, rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, resistance_pool
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.rolls.probability import Spread, highest
from holotable.domain.rulesets.d6.rolls.rolling import Thrown
from holotable.domain.rulesets.d6.state.action_count import Load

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
    bars: dict[ForceSkill, Bar] = {}
    for skill in skills:
        user = play.character(who)
        bar, pool = (
            bar_for(play.rules, use, user, use.targets(play), skill),
            pool_of(user, skill),
        )
        pool = _with_distance(pool, user, use, use.targets(play))
        thrown = rolling.throw(play, who, skill, pool, points.get(skill, 0))
        for each in bar.resisters:
            if each.id not in resistance:
                own, *wards = _resisting(play.rules, each, use)
                resistance[each.id] = [
                    rolling.throw(play, each.id, "resistance", own),
                    *(rolling.throw(play, each.id, "ward", ward) for ward in wards),
                ]
        totals = {each.id: [roll.total for roll in resistance[each.id]] for each in bar.resisters}
        separately = use.power.resisters == "each" and bool(totals)
        sums = _resistances(use.targets(play), totals)
        best = (
            min(sums.values(), key=lambda n: bar.against(n).value)
            if separately
            else max(map(sum, totals.values()), default=None)
        )
        target = replace(bar.against(best), more_is_better=more_is_better(use.power))
        rolled = rolling.announce(play, thrown, target)
        bars[skill] = bar
        results[skill] = Result(
            rolled.total,
            target.value,
            bool(rolled.success),
            bar.resistance(best),
            pool.doubled,
            {key: (bar.against(n).value, bar.resistance(n)) for key, n in sums.items()}
            if separately
            else UNSET,
        )
        if separately:
            for defender, rolls in totals.items():
                warded += _saved_by_wards(bar, {defender: rolls}, rolled.total)
        elif not rolled.success:
            warded += _saved_by_wards(bar, totals, rolled.total)
    for defender, throws in resistance.items():
        short = _short_of_resisting(defender, sum(each.total for each in throws), bars, results)
        for thrown in throws:
            rolled = rolling.announce(play, thrown)
            needs = short and rolled.total + short
            stake = Stake(needs, f"to resist {use.power.name}", moot=not short, answers_hit=True)
            late_points.restate(play, rolled, stake)
    for defender in dict.fromkeys(warded):
        for hooks in play.rules.hooks:
            hooks.on_warded(play, defender, who)
    return results


def task_for(use: Use, skill: ForceSkill, load: Load) -> Task:
    other = use.power.checks[skill].rolled_with
    return Task(other, "action", load) if other else Task(skill, "power", load)


def with_count(pool: DicePool, use: Use, skill: ForceSkill) -> DicePool:
    count, number = use.power.count, use.request.count
    if not (count and count.skill == skill):
        return pool
    return pool.plus(f"{count.label}: {number}", Code(count.dice * (number - 1)))


def succeeded(results: Results) -> bool:
    return all(each.success for each in results.values())


def odds_of(
    view: View[D6], user: Character, use: Use, skill: ForceSkill, pool: DicePool, points: int
) -> RollOdds:
    rules, targets = view.rules, view.characters(use.request.targets)
    pool = _with_distance(pool, user, use, targets)
    try:
        bar = bar_for(rules, use, user, targets, skill)
        theirs = [_resisting(rules, each, use) for each in bar.resisters]
    except Hidden:
        return rolling.odds_of(rules, pool, points, None)
    if not theirs or bar.resist == "apart":
        return rolling.odds_of(rules, pool, points, bar.against(None))
    spreads = ([rolling.spread_of(rules, each) for each in pools] for pools in theirs)
    totals, mine = (
        [reduce(Spread.plus, each) for each in spreads],
        rolling.spread_of(rules, pool, points),
    )
    if use.power.resisters == "best":
        chance = mine.against(highest(totals), lambda n: bar.against(n).value)
    else:  # the chance of reaching anyone
        unresisted = [bar.against(None).value] * (len(theirs) < len(use.request.targets))
        chance = mine.against(_lowest(totals), lambda n: min([bar.against(n).value, *unresisted]))
    return rolling.odds_of(rules, pool, points, None, chance)


def _with_distance(
    pool: DicePool, user: Character, use: Use, targets: Sequence[Character]
) -> DicePool:
    measured = any(check.proximity for check in use.power.checks.values())
    proximity = proximity_of(use.request, user, targets) if measured else None
    words = in_words(proximity).lower() if proximity else ""
    return pool.noting(distance_terms(metres_to_farthest(user, targets), words))


def _short_of_resisting(
    who: str, resisted: int, bars: Mapping[ForceSkill, Bar], results: Results
) -> int | None:
    """How much more would have stopped a power that reached her, or softened it."""
    if not succeeded(results_against(results, who)):
        return None
    shorts = (
        total - resisted
        for skill, bar in bars.items()
        if any(each.id == who for each in bar.resisters)
        for total in range(resisted + 1, results[skill].total + 2)
        if bar.resist == "apart" or bar.against(total).value > results[skill].total
    )
    return min(shorts, default=None)


def _resistances(
    targets: Iterable[Character], totals: Mapping[str, list[int]]
) -> dict[str, int | None]:
    """Each target's total, or None if she does not resist."""
    return {each.id: sum(totals[each.id]) if each.id in totals else None for each in targets}


def _lowest(spreads: Sequence[Spread]) -> Spread:
    """The worst of several rolls."""
    start = min(each.lowest for each in spreads)
    totals = range(start, min(each.lowest + len(each.chances) for each in spreads) + 1)
    at_least = [prod(each.at_least(total) for each in spreads) for total in totals]
    return Spread(start, [here - above for here, above in pairwise(at_least)])


def _resisting(rules: D6, character: Character, use: Use) -> list[DicePool]:
    wards = (ward for handler in HANDLERS for ward in handler.wards(rules, character, use))
    return [resistance_pool(rules, character, use.power.resisted_with), *wards]


def _saved_by_wards(bar: Bar, totals: Mapping[str, list[int]], rolled: int) -> list[str]:
    """Those whose wards stopped a roll that had beaten everyone's own resistance."""
    unaided = max((own for own, *_ in totals.values()), default=None)
    if rolled < bar.against(unaided).value:
        return []
    return [who for who, rolls in totals.items() if rolled < bar.against(sum(rolls)).value]
