import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.projections.views.history import cards
from holotable.testing import Spec


def drained(**options):
    """Kira, with 10 of her 100 points."""
    spec = Spec(D100, **options).given("kira", force_points=100, disciplines=["shielding"])
    spec.when("adjust", character="kira", pool="force_points", value=10, reason="A long day")
    return spec


def rest(spec, minutes, activity="meditation", **fields):
    spec.when("pass_time", minutes=minutes, activity=activity, **fields)
    return spec.pool("kira", "force_points")


def shield(spec, face=1):
    spec.when("use_power", character="kira", power="shield", faces=[face])


@pytest.mark.parametrize(
    ("activity", "rate"),
    [
        ("heavy", 0),
        ("moderate", 1),
        ("relaxing", 2),
        ("sleeping", 3),
        ("meditation", 5),
        ("revelry", 7),
    ],
)
def test_each_activity_has_its_hourly_rate(activity, rate):
    spec = drained()
    [tick] = spec.when("pass_time", minutes=180, activity=activity).of("recharge_ticked")
    assert tick["amount"] == 3 * rate
    assert spec.pool("kira", "force_points") == 10 + 3 * rate


def test_the_rates_are_the_tables_to_change():
    assert rest(drained(recharge_table={"sleeping": 4}), 120, "sleeping") == 18


def test_revelry_spent_on_a_ritual_restores_nothing():
    assert rest(drained(), 120, "revelry", ritual=True) == 10


def test_a_rest_that_restores_nothing_says_so_in_words():
    spec = drained()
    idle = spec.when("pass_time", minutes=120, activity="revelry", ritual=True)
    [card] = cards(spec.log.history, idle.seq - 1, idle.seq, spec.seat("kira"))
    assert any(line.startswith("Kira regains no Force Points") for line in card.lines)


def test_minutes_carry_while_the_activity_is_unchanged():
    spec = drained()
    assert [rest(spec, 40), rest(spec, 40), rest(spec, 40)] == [10, 15, 20]


def test_a_change_of_activity_discards_the_carry():
    spec = drained()
    assert [rest(spec, 40), rest(spec, 40, "sleeping"), rest(spec, 40)] == [10, 10, 10]


def test_force_use_discards_the_carry():
    spec = drained()
    rest(spec, 40)
    shield(spec, 99)
    assert rest(spec, 40) == 8


def test_combat_discards_the_carry_and_is_no_rest():
    spec = drained()
    rest(spec, 40)
    spec.when("start_combat", order=["kira"])
    assert rest(spec, 120) == 10
    spec.when("end_combat")
    assert rest(spec, 40) == 10


def test_nothing_comes_back_while_channeling():
    spec = drained()
    shield(spec)
    assert rest(spec, 600) == 3


def test_where_it_does_the_held_points_count_toward_the_maximum():
    spec = drained(recharge_while_channeling=True)
    shield(spec)
    assert rest(spec, 6_000) == 93
    spec.when("drop", character="kira", power="shield")
    assert spec.pool("kira", "force_points") == 98


def test_ten_years_pass_in_a_handful_of_events():
    spec = drained()
    assert len(spec.when("pass_time", minutes=10 * 365 * 24 * 60).events) == 2
    assert spec.pool("kira", "force_points") == 100


def test_one_character_sleeps_while_another_does_not():
    spec = drained().given("oren")
    rest(spec, 480, "sleeping", characters=["kira"])
    assert (spec["kira"]["clock"], spec["oren"]["clock"]) == (8 * 3_600, 0)


def test_a_player_rests_her_own_characters_only_under_the_option():
    hour = {"by": "kira", "minutes": 60}
    assert drained().refused("pass_time", characters=["kira"], **hour).code == "not_allowed"

    spec = drained(players_rest=True).given("oren")
    assert rest(spec, 60, by="kira", characters=["kira"]) == 15
    assert spec.refused("pass_time", **hour).code == "not_allowed"
    assert spec.refused("pass_time", characters=["oren"], **hour).code == "not_your_character"
    spec.when("start_combat", order=["kira"])
    assert spec.refused("pass_time", characters=["kira"], **hour).code == "in_combat"
