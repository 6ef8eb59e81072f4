import pytest

from tests.domain.rulesets.d6.tables import Table, loaded, terms

# With 2 Force Points, and 2 Dark Side Points once Rage has given its own, its rolls are at +2.
# The Sense roll on entry comes before that point, so it is at +3.
EXIT, WATCH, CALM = 27, 25, 22


def raging(rolls=None, **fields):
    table = Table({"dark_side_points": 1})
    table.raise_("rage", {"turning": [6], **(rolls or {})}, minutes=30, **fields)
    return table


def test_rage_needs_the_dark_side_and_its_target_stops_at_one():
    assert Table().no("use_power", power="rage") == "wrong_side"
    assert Table({"dark_side_points": 30}).targets("rage") == [1]


def test_rage_gives_ten_on_force_rolls_for_as_long_as_it_lasted():
    table = raging()
    assert table.no("roll", skill="control") == "cannot_act"
    assert table.no("drop", power="rage") == "not_active"
    assert table.wait(30, rolls={"exit": (5, EXIT)}).roll()["target"] == EXIT
    assert terms(table.use("magnify-senses").roll())["After Rage"] == "+10"
    table.wait(29)
    assert (table.code("Alter"), table.code("Blaster")) == ("5D+10", "4D")
    table.wait(1)
    assert table.code("Alter") == "5D"


def test_a_failed_exit_is_tried_each_hour_and_the_overrun_counts():
    table = raging()
    table.wait(30, rolls={"exit": (5, EXIT - 1)})
    assert table.no("leave_trance") == "too_soon"
    table.wait(60, rolls={"exit": (5, EXIT)})
    assert table.lasts("After Rage") == "1 hour 29 minutes 55 seconds left"


@pytest.mark.parametrize("sense", [WATCH, WATCH - 1])
def test_she_may_wake_for_a_named_person(sense):
    table = raging({"watch": (5, sense)}, targets=["dash"])
    if sense < WATCH:
        assert table.no("leave_trance") == "too_soon"
        return
    table.when("open_scene", scene="away", characters=["dash"])
    assert table.no("leave_trance") == "too_soon"
    table.when("close_scene", scene="away", dice=loaded({"exit": (5, EXIT)}))
    assert [each["name"] for each in table["kira"]["effects"]] == ["After Rage"]


def test_woken_early_she_attacks_the_waker_until_she_calms_down():
    table = raging()
    table.wait(10)
    table.do("rouse", "dash", by="dash", target="kira")
    assert table.lasts("After Rage") == "10 minutes 5 seconds left"
    assert [table.no("attack", target="vex"), table.no("roll", skill="con")] == ["berserk"] * 2
    table.do("attack", "kira", {"attack": (4, 5)}, target="dash")
    table.do("calm_down", "kira", {"control": (5, CALM - 11)})
    assert "Calm down" in table.prompts()
    table.do("calm_down", "kira", {"control": (5, CALM - 10)})
    assert "Berserk" not in table.effects("kira")


def test_woken_when_overdue_she_is_calm():
    table = raging()
    table.wait(30, rolls={"exit": (5, 9)})
    table.do("rouse", "dash", target="kira")
    assert table.effects("kira") == ["rage"]
    assert table.code("Control") == "5D+10"


@pytest.mark.parametrize(("dark", "code"), [(0, "5D+6"), (2, "5D+4"), (5, "5D+1")])
def test_emptiness_gives_six_less_her_dark_side_points(dark, code):
    table = Table({"dark_side_points": dark})
    table.raise_("emptiness", minutes=10)
    assert table.wait(10, rolls={"exit": (5, 20)}).roll()["target"] == 20
    assert table.code("Sense") == code
    table.wait(10)
    assert table.effects("kira") == []


def test_emptiness_hides_her_from_friend_and_foe():
    table = Table(dash={"skills": {"control": "4D"}, "powers": ["emptiness"]})
    table.use("emptiness", {"control": (4, 17)}, "dash")
    assert table.targets("farseeing", targets=["dash"]) == [5, 5 + 17]
    assert table.targets("control-anothers-pain", targets=["dash"]) == [5 + 17, 10]


def test_a_wound_lets_her_try_to_leave_emptiness_and_a_stun_does_not():
    table = Table()
    table.raise_("emptiness")
    assert table.injure("kira", "stunned").of("rolled") == []
    table.injure("kira", "wounded", {"exit": (3, 20)})
    assert "Emptiness" not in [each["name"] for each in table["kira"]["effects"]]


def test_emptiness_is_closed_to_the_fallen():
    assert Table({"dark_side_points": 6}).no("use_power", power="emptiness") == "wrong_side"
    table = Table({"dark_side_points": 1})
    table.do("give_dark_side_point", "kira", {"turning": [1]})
    assert table.no("use_power", power="emptiness") == "wrong_side"


def test_both_of_rages_entry_rolls_count_the_points_that_she_held_before_it():
    table = Table({"force_points": 2, "dark_side_points": 1})
    outcome = table.use("rage", {"control": (5, 28)}, targets=["dash"])
    assert [outcome.roll(each)["target"] for each in ("control", "watch")] == [23, 25]
