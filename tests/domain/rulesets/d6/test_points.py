import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import Table, terms, told


def shoot(table, faces, **fields):
    return table.do("roll", "kira", {"skill": faces}, skill="blaster", difficulty=15, **fields)


def add(table, outcome, faces, roll="skill", **fields):
    return table.do("add_points", "kira", {roll: faces}, by="kira", entry=outcome.seq, **fields)


def test_a_character_point_adds_a_die_that_explodes_and_whose_one_is_harmless():
    table = Table()
    rolled = shoot(table, [2, 2, 2, 2, 6, 3, 1], character_points=2).roll()
    assert (rolled["total"], rolled["flags"]) == (18, [])
    assert table.pool("kira", "character_points") == 3
    assert table.no("roll", skill="blaster", character_points=4) == "not_enough_points"


def test_points_are_added_after_the_roll_until_her_next_action():
    table = Table()
    missed = shoot(table, (4, 12))
    assert add(table, missed, [2], points=1).roll()["success"] is False
    rolled = add(table, missed, [4], points=1).roll()
    assert (rolled["total"], rolled["success"]) == (18, True)
    assert table.pool("kira", "character_points") == 3
    shoot(table, (4, 12))
    assert table.no("add_points", entry=missed.seq, points=1) == "not_offered"


def test_late_points_go_on_the_roll_that_is_named():
    table = Table()
    failed = table.use("lightsaber-combat", {"control": (5, 15), "sense": (5, 8)})
    assert table.no("add_points", entry=failed.seq, points=1, roll="alter") == "unknown_roll"
    table.do("add_points", "kira", {"sense": [2]}, entry=failed.seq, points=1, roll="Sense")
    assert table.effects("kira") == ["lightsaber-combat"]


def test_the_books_limits_are_an_option():
    table = Table({"character_points": 20}, cp_limits="book")
    assert table.no("roll", skill="blaster", character_points=3) == "too_many_points"
    assert table.no("roll", skill="dodge", character_points=6) == "too_many_points"
    table.do("roll", "kira", skill="dodge", character_points=5)
    shot = shoot(table, [1, 1, 1, 2, 1], character_points=1)
    assert table.no("add_points", entry=shot.seq, points=2) == "too_many_points"
    assert add(table, shot, [3], points=1).roll()["total"] == 9


def test_a_force_point_doubles_dice_and_pips_before_any_penalty():
    table = Table({"skills": {"blaster": "4D+2"}})
    assert shoot(table, (8, 20), force_point=True).roll()["total"] == 24
    table.injure("kira", "wounded")
    doubled = shoot(table, (7, 20), force_point=True)
    assert terms(doubled.roll()) == {"Blaster": "4D+2", "Force Point": "+4D+2", "Wounded": "-1D"}
    assert table.no("add_points", entry=doubled.seq, points=1) == "not_offered"
    assert table.no("roll", skill="blaster", force_point=True) == "not_enough_points"


def test_the_two_kinds_of_point_never_share_a_roll():
    table = Table()
    assert table.no("roll", skill="blaster", force_point=True, character_points=1) == "points_clash"
    rolls = {"control": [3] * 6, "sense": (10, 30)}
    table.use("farseeing", rolls, force_point=True, force_point_on="sense", character_points=1)
    assert [table.pool("kira", each) for each in ("force_points", "character_points")] == [1, 4]


def test_a_force_point_can_last_the_round():
    table = Table(fp_scope="round").fight()
    shoot(table, (8, 20), force_point=True)
    shoot(table, (7, 20))
    assert table.no("roll", skill="blaster", force_point=True) == "points_clash"
    assert table.no("roll", skill="blaster", character_points=1) == "points_clash"
    table.next_round()
    assert table.code("Blaster") == "4D"


@pytest.mark.parametrize(
    ("sheet", "pool"),
    [
        ({}, (1, 5)),
        ({"force_sensitive": True}, (2, None)),
        ({"force_points": 9}, (5, 5)),
        ({"force_points": 9, "force_sensitive": True}, (9, None)),
    ],
)
def test_starting_force_points_and_their_cap(sheet, pool):
    found = Spec(D6).given("x", **sheet)["x"]["pools"]["force_points"]
    assert (found["value"], found["max"]) == pool


@pytest.mark.parametrize(
    ("before", "face", "fallen"), [(2, [3], False), (2, [2], True), (0, [1], False), (5, [], True)]
)
def test_she_turns_on_a_roll_below_her_dark_side_points_or_at_six(before, face, fallen):
    table = Table({"dark_side_points": before})
    table.do("give_dark_side_point", "kira", {"turning": face})
    assert table.pool("kira", "dark_side_points") == before + 1
    assert ("fallen" in table.conditions()) is fallen


@pytest.mark.parametrize(
    ("grade", "force_points", "dark"),
    [("evil", 1, 1), ("unheroic", 1, 0), ("heroic", 2, 0), ("dramatic", 3, 0)],
)
def test_ending_an_adventure_grades_each_force_point(grade, force_points, dark):
    table = Table()
    spent = shoot(table, (8, 20), force_point=True)
    assert f"entry {spent.seq} (Kira: Blaster)" in table.refused("end_adventure").message
    table.when(
        "end_adventure", grades={str(spent.seq): grade}, character_points=8, awards={"dash": 3}
    )
    pools = {name: pool["value"] for name, pool in table["kira"]["pools"].items()}
    assert pools == {"force_points": force_points, "character_points": 13, "dark_side_points": dark}
    assert [table.pool(each, "character_points") for each in ("dash", "vex")] == [8, 5]
    assert told(table.when("end_adventure"), "adventure") == [2]


def test_a_grade_for_the_wrong_entry_is_refused_and_one_for_a_void_entry_does_no_harm():
    table = Table()
    spent = shoot(table, (8, 20), force_point=True)
    slip = {"grades": {str(spent.seq - 1): "evil"}, "other_grades": "heroic"}
    assert f"Choose from: {spent.seq}." in table.refused("end_adventure", **slip).message
    table.when("end_adventure", grades={str(spent.seq): "unheroic"}, character_points=8)
    table.void(spent)
    assert table.pool("kira", "character_points") == 5 + 8


def test_force_points_past_the_cap_are_lost_and_logged():
    table = Table(dash={"force_points": 5})
    table.do("roll", "dash", skill="blaster", force_point=True)
    assert told(table.when("end_adventure", other_grades="dramatic"), "lost") == [1]
    assert table.pool("dash", "force_points") == 5


def test_a_hero_with_no_force_point_can_earn_one():
    table = Table(dash={"force_points": 0})
    table.when("end_adventure", heroes=["dash", "kira"])
    assert [table.pool(each, "force_points") for each in ("dash", "kira")] == [1, 2]
