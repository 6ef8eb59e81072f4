"""What a long wait does not do: heal or kill a droid, or kill a player's character unannounced."""

import pytest

from tests.domain.rulesets.d6.tables import Table, told

DAY = 24 * 60 * 60
# She holds for two rounds, and 2 is below the third.
FAILS_THIRD = {"death": [1, 1], "death#2": [1, 1], "death#3": [1, 1]}


@pytest.mark.parametrize("level", ["wounded", "incapacitated", "mortally_wounded"])
def test_a_droid_stays_as_it_is(level):
    table = Table(dash={"droid": True})
    table.injure("dash", level)
    assert table.wait(days=100).of("rolled") == []
    assert table.fight().next_round(times=3).of("rolled") == []
    assert level in table.conditions("dash")


def test_a_droid_is_repaired_and_not_given_first_aid():
    table = Table(kira={"skills": {"droid-repair": "4D"}}, dash={"droid": True})
    table.injure("dash", "incapacitated")
    table.injure("vex", "wounded")
    assert table.no("first_aid", target="dash", medpac=True) == "no_effect"
    assert table.no("repair", target="vex") == "no_effect"
    assert "Repair a droid" in [each["label"] for each in table.actions("kira", by="kira")]
    table.do("repair", "kira", {"skill": (4, 14)}, target="dash")
    assert "incapacitated" in table.conditions("dash")
    table.do("repair", "kira", {"skill": (4, 15)}, target="dash")
    assert table.conditions("dash") == {"wounded_twice"}


@pytest.fixture
def dying():
    table = Table()
    table.injure("dash", "mortally_wounded")
    return table


def test_time_stops_for_everyone_where_she_would_die(dying):
    waited = dying.wait(days=3, rolls=FAILS_THIRD)
    assert told(waited, "would_die") == ["dash"]
    assert told(dying.now(waited, "kira"), "would_die") == []
    assert "mortally_wounded" in dying.conditions("dash")
    assert {dying[who]["clock"] for who in ("kira", "dash", "vex")} == {15}


def test_she_dies_if_the_gm_goes_on(dying):
    dying.wait(days=3, rolls=FAILS_THIRD)
    dying.wait(days=3)
    assert dying.conditions("dash") == {"killed"}
    assert dying["kira"]["clock"] == 15 + 3 * DAY


def test_help_in_time_saves_her(dying):
    dying.wait(days=3, rolls=FAILS_THIRD)
    dying.do("first_aid", "kira", {"skill": (2, 15)}, target="dash")
    assert told(dying.wait(30), "would_die") == []
    assert "mortally_wounded" in dying.conditions("dash")


def test_it_stops_when_a_wound_worsens_to_the_point_of_death():
    table = Table()
    table.injure("dash", "incapacitated")
    waited = table.wait(days=100, rolls={"healing": (3, 5), **FAILS_THIRD})
    assert told(waited, "seconds") == [14 * DAY + 15] == [table["vex"]["clock"]]


def test_it_stops_at_a_fatal_healing_roll(dying):
    dying.do("treat", "dash")
    assert told(dying.wait(days=50, rolls={"healing": (3, 5)}), "seconds") == [35 * DAY]
    dying.wait(5)
    assert dying.conditions("dash") == {"killed"}


def test_it_does_not_stop_for_an_npc_or_for_one_minute(dying):
    dying.wait(1, rolls=FAILS_THIRD)
    dying.injure("vex", "mortally_wounded")
    dying.wait(60, rolls=FAILS_THIRD)
    assert dying.conditions("dash") == dying.conditions("vex") == {"killed"}
