from itertools import product

import pytest

from holotable.projections.audit.chi_square import exact_tail, p_value, upper_tail


@pytest.mark.parametrize(
    ("freedom", "critical", "chance"),
    [  # from a printed table of the distribution
        (1, 3.841, 0.05),
        (2, 5.991, 0.05),
        (3, 7.815, 0.05),
        (5, 11.070, 0.05),
        (5, 20.515, 0.001),
        (7, 18.475, 0.01),
        (9, 16.919, 0.05),
        (9, 3.325, 0.95),
        (11, 24.725, 0.01),
    ],
)
def test_the_curve_matches_the_table(freedom, critical, chance):
    assert upper_tail(critical, freedom) == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize(
    ("counts", "widths", "p"),
    [  # from scipy.stats.chisquare
        ([5, 8, 9, 8, 10, 20], [1] * 6, 0.01990522033477438),
        ([16, 18, 16, 14, 12, 12], [1] * 6, 0.8491450360846096),
        ([30, 10, 10, 10, 10, 10, 10, 20, 10, 10], [1, 1, 1, 2, 1, 1, 2, 1, 1, 2], 1.44272266e-10),
    ],
)
def test_a_large_sample(counts, widths, p):
    assert p_value(counts, widths) == pytest.approx(p)


def test_the_extremes_of_a_large_sample():
    assert p_value([10] * 6, [1] * 6) == 1
    assert p_value([10**6, *[0] * 11], [1] * 12) == 0


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (5, 6), (9, 2), (7, 3), (4, 10)])
def test_a_small_sample_matches_a_count_of_every_outcome(dice, sides):
    def pearson(counts):
        return round(sum((count - dice / sides) ** 2 / (dice / sides) for count in counts), 9)

    rolls = product(range(sides), repeat=dice)
    outcomes = [tuple(map(roll.count, range(sides))) for roll in rolls]
    statistics = [pearson(counts) for counts in outcomes]
    for statistic, counts in dict(zip(statistics, outcomes, strict=True)).items():
        as_uneven = sum(other >= statistic for other in statistics)
        assert p_value(counts, [1] * sides) == pytest.approx(as_uneven / sides**dice)


def test_the_largest_small_sample():
    assert exact_tail([59, *[0] * 11]) == pytest.approx(12 / 12**59)


def test_a_small_sample_in_unequal_bands_gets_no_figure():
    assert p_value([3, 0], [1, 2]) is None
