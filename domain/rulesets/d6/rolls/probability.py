"""The chance of each total of a roll."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product, zip_longest
from math import fsum, prod
from typing import NamedTuple

from holotable.domain.rulesets.d6.model.die_codes import Code
from holotable.domain.rulesets.d6.model.options import WildDie

# Chances are lists, indexed by total. An exploding die has no highest total, so a list stops
# where all that follows is too small for a float to add to 1.
Chances = Sequence[float]
_NEGLIGIBLE = 1e-18
_WORTH_SHOWING = 1e-6


class Spread(NamedTuple):
    lowest: int
    chances: Chances

    def at_least(self, target: int) -> float:
        if not any(self.chances[: max(0, target - self.lowest)]):
            return 1.0
        return min(1.0, fsum(self.chances[target - self.lowest :]))

    @property
    def mean(self) -> float:
        return fsum(total * chance for total, chance in enumerate(self.chances, self.lowest))

    def against(self, other: "Spread", target_for: Callable[[int], int]) -> float:
        """The chance of meeting a target that depends on another roll's total."""
        totals = enumerate(other.chances, other.lowest)
        return min(1.0, fsum(chance * self.at_least(target_for(n)) for n, chance in totals))

    def plus(self, other: "Spread") -> "Spread":
        """The sum of two rolls."""
        chances = [0.0] * (len(self.chances) + len(other.chances) - 1)
        for (mine, chance), (theirs, also) in product(
            enumerate(self.chances), enumerate(other.chances)
        ):
            chances[mine + theirs] += chance * also
        return Spread(self.lowest + other.lowest, chances)

    def shown(self) -> tuple[tuple[int, float], ...]:
        totals = enumerate(self.chances, self.lowest)
        return tuple((total, chance) for total, chance in totals if chance >= _WORTH_SHOWING)


@lru_cache(maxsize=256)
def spread(code: Code, wild_die: WildDie, points: int = 0) -> Spread:
    """A roll of a code, with a die for each Character Point. Below 1D the total is 0."""
    if code.dice < 1:
        return Spread(0, (1.0,))
    if wild_die == "off":
        return Spread(code.pips, _plain(code.dice + points))
    others = _plain(code.dice - 1)
    chances = _with_exploding_die(others)
    if wild_die == "drop_highest":
        # One time in six the Wild Die shows 1, and takes the highest other die with it.
        columns = zip_longest(chances, [0.0, *others], _less_highest(code.dice - 1), fillvalue=0.0)
        chances = [max(0.0, total + (cut - counted) / 6) for total, counted, cut in columns]
    for _ in range(points):
        chances = _with_exploding_die(chances)
    return Spread(code.pips, chances)


def with_points(total: int, wild_die: WildDie, points: int) -> Spread:
    """A roll that has been made, and a die for each Character Point that is added to it."""
    if wild_die == "off":
        return Spread(total, _plain(points))
    chances: Chances = [1.0]
    for _ in range(points):
        chances = _with_exploding_die(chances)
    return Spread(total, chances)


def highest(spreads: Sequence[Spread]) -> Spread:
    """The best of several rolls."""
    lowest = max(each.lowest for each in spreads)
    totals = range(lowest, max(each.lowest + len(each.chances) for each in spreads))
    at_most = [prod(1 - each.at_least(total + 1) for each in spreads) for total in totals]
    return Spread(lowest, [upto - below for below, upto in pairwise([0.0, *at_most])])


def _plain(dice: int, top: int = 6) -> Chances:
    """Ordinary dice, counting only the throws in which none is above `top`."""
    chances: Chances = [1.0]
    for _ in range(dice):
        chances = _with_faces(chances, top)
    return chances


def _with_faces(chances: Chances, top: int) -> list[float]:
    running = [0.0, *accumulate([*chances, *[0.0] * (top - 1)])]
    earlier = [*[0.0] * top, *running]
    return [(upto - before) / 6 for upto, before in zip(running, earlier, strict=False)]


def _with_exploding_die(chances: Chances) -> Chances:
    """The die stops on 1 to 5, or shows 6 and starts again from a total that is 6 higher."""
    stopped = _with_faces(chances, 5)
    result = stopped[:6]
    while len(result) < len(stopped) or max(result[-6:]) > _NEGLIGIBLE:
        total = len(result)
        result.append((stopped[total] if total < len(stopped) else 0.0) + result[total - 6] / 6)
    while result[-1] < _NEGLIGIBLE:
        result.pop()
    return result


def _less_highest(dice: int) -> Chances:
    if not dice:
        return [1.0]
    result = [0.0] * (6 * dice + 1)
    lower: Chances = []
    for top in range(1, 7):
        upto = _plain(dice, top)
        for total, (chance, without) in enumerate(zip_longest(upto, lower, fillvalue=0.0)):
            if total >= top:
                result[total - top] += chance - without
        lower = upto
    return result
