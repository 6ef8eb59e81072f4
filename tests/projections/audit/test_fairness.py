import pytest

from holotable.projections.audit import audit
from holotable.projections.audit.fairness import verdict
from tests.projections.audit.tables import kira


def counts(table, **view):
    return {
        (each.seat, each.sides, each.source): [band.count for band in each.bands]
        for each in table.report(**view).dice
    }


def test_dice_are_counted_by_seat_size_and_source():
    table = kira()
    table.roll("2d6", [1, 6])
    table.roll("d4", [2])
    table.roll("d6", [3], by="gm")
    table.roll("2d6", [6, 6], entered=True)
    assert counts(table) == {
        ("gm", 6, "server"): [0, 0, 1, 0, 0, 0],
        ("kira", 4, "server"): [0, 1, 0, 0],
        ("kira", 6, "server"): [1, 0, 0, 0, 0, 1],
        ("kira", 6, "entered"): [0, 0, 0, 0, 0, 2],
    }


def test_voided_and_rerolled_dice_count_once_each():
    table = kira()
    voided, rerolled = table.roll("d6", [1]), table.roll("d6", [2])
    table.void(voided)
    table.amend({"type": "reroll", "entry": rerolled.seq}, dice={"dice": [3]})
    table.amend({"type": "reroll", "entry": rerolled.seq}, dice={"dice": [4]})
    table.amend({"type": "restore", "entry": voided.seq})
    assert counts(table) == {("kira", 6, "server"): [1, 1, 1, 1, 0, 0]}


def test_a_characters_dice_are_her_players_whoever_acts():
    table = kira().given("raider", npc=True)
    table.roll("d6", [5], by="gm", character="kira")
    table.roll("d6", [2], by="gm", character="raider")
    table.roll("d6", [6], by="gm", character="kira", entered=True)
    assert counts(table) == {
        ("gm", 6, "server"): [0, 1, 0, 0, 0, 0],
        ("gm", 6, "entered"): [0, 0, 0, 0, 0, 1],
        ("kira", 6, "server"): [0, 0, 0, 0, 1, 0],
    }


def test_a_die_belongs_to_the_session_in_which_it_was_drawn():
    table = kira()
    first = table.roll("d6", [1])
    table.when("start_session")
    table.amend({"type": "reroll", "entry": first.seq}, dice={"dice": [6]})
    assert counts(table, session=1) == {("kira", 6, "server"): [1, 0, 0, 0, 0, 0]}
    assert counts(table, session=2) == {("kira", 6, "server"): [0, 0, 0, 0, 0, 1]}


def test_a_seats_report_counts_no_die_that_is_hidden_from_her():
    table = kira()
    table.roll("d6", [1], visibility="blind")
    table.roll("d6", [2])
    assert counts(table, seat="kira") == {("kira", 6, "server"): [0, 1, 0, 0, 0, 0]}


def test_a_large_die_is_counted_in_bands():
    table = kira()
    table.roll("4d100", [1, 10, 11, 100])
    table.roll("d13", [13])
    odd, percentile = table.report().dice
    assert [band.count for band in percentile.bands] == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]
    assert (percentile.average, percentile.fair_average) == (30.5, 50.5)
    assert (odd.bands[-1].low, odd.bands[-1].expected, odd.p) == (12, 2 / 13, None)


def test_loaded_dice_stand_out_and_even_ones_do_not():
    table = kira()
    table.roll("8d6", [6] * 8, entered=True)
    table.roll("60d6", [1, 2, 3, 4, 5, 6] * 10)
    even, loaded = table.report().dice
    assert (even.p, even.verdict) == (1, "looks fair")
    assert (loaded.p, loaded.verdict) == (pytest.approx(6 / 6**8), "unusual")
    words = " ".join(audit(table.export()).split())
    assert "2 comparisons" in words
    assert "only under 0.025" in words
    assert "Small samples say little" in words


@pytest.mark.parametrize(
    ("p", "large", "comparisons", "said"),
    [
        (0.02, True, 1, "unusual"),
        (0.02, True, 6, "uneven, within chance"),
        (0.008, False, 6, "unusual"),
        (0.5, True, 6, "looks fair"),
        (0.5, False, 6, "too few to tell"),
        (None, False, 1, "too few to tell"),
    ],
)
def test_the_verdict_allows_for_sample_size_and_comparisons(p, large, comparisons, said):
    assert verdict(p, large, comparisons) == said
