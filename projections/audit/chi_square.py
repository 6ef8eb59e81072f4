"""Pearson's test: how often would fair dice fall at least this unevenly?"""

from collections.abc import Sequence
from functools import cache
from math import comb, erfc, exp, gamma, sqrt

# The usual condition for trusting the chi-square curve: this many expected in every class.
ENOUGH = 5


def p_value(counts: Sequence[int], widths: Sequence[int]) -> float | None:
    """For dice counted in classes of `widths` faces each. None if no sound figure can be given."""
    dice, sides = sum(counts), sum(widths)
    if is_large(dice, widths):
        expected = [dice * width / sides for width in widths]
        statistic = sum((seen - due) ** 2 / due for seen, due in zip(counts, expected, strict=True))
        return upper_tail(statistic, len(counts) - 1)
    return exact_tail(counts) if len(set(widths)) == 1 else None


def is_large(dice: int, widths: Sequence[int]) -> bool:
    return dice * min(widths) >= ENOUGH * sum(widths)


def upper_tail(statistic: float, freedom: int) -> float:
    """The chi-square distribution's, which for whole degrees of freedom is a finite sum."""
    half = statistic / 2
    odd = freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    series: float = sum(half**power / gamma(power + 1) for power in powers)
    return min(1.0, (erfc(sqrt(half)) if odd else 0) + exp(-half) * series)


def exact_tail(counts: Sequence[int]) -> float:
    """The same chance for equal classes, by counting every way that the dice could have fallen.

    With equal classes, Pearson's statistic rises with the sum of the squared counts.
    """

    @cache
    def ways(dice: int, classes: int, squares: int) -> int:
        """Sequences of dice over the classes whose squared counts add up to this or more."""
        if squares * classes <= dice * dice:  # even the most even spread gets there
            return int(classes**dice)
        if squares > dice * dice:  # not even all in one class does
            return 0
        return sum(
            comb(dice, first) * ways(dice - first, classes - 1, squares - first * first)
            for first in range(dice + 1)
        )

    dice, classes = sum(counts), len(counts)
    return ways(dice, classes, sum(count * count for count in counts)) / int(classes**dice)
