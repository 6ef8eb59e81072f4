import pytest

from tests.domain.rulesets.d6.tables import Table, terms

STEADY = {"turning": [6]}


def call(table, total, **fields):
    return table.do("call_on_dark_side", "kira", {"skill": (5, total), **STEADY}, **fields)


def darkness(table):
    return table.pool("kira", "dark_side_points")


def test_the_lure_is_off_unless_the_table_wants_it():
    table = Table({"dark_side_points": 2, "refuses_lure": True})
    assert (table.code("Control"), table.targets("enhance-attribute")) == ("5D", [15])
    assert Table({"dark_side_points": 2}).code("Control") == "5D"


@pytest.mark.parametrize(("points", "control"), [(0, "5D"), (2, "7D"), (5, "10D"), (6, "5D")])
def test_the_lure_adds_a_die_a_point_to_force_skills_until_she_falls(points, control):
    table = Table({"dark_side_points": points}, dark_side_lure=True)
    assert (table.code("Control"), table.code("Blaster")) == (control, "4D")


def test_refusing_the_lure_makes_her_powers_a_level_harder():
    table = Table({"dark_side_points": 2}, dark_side_lure=True)
    assert terms(table.use("resist-stun").roll())["The lure"] == "+2D"
    table.do("set_stance", "kira", by="kira", refuses_lure=True)
    assert table.code("Control") == "5D"
    assert table.targets("lightsaber-combat") == [20, 15]
    assert table.targets("detoxify-poison", kind="neurotoxin") == [35]


@pytest.mark.parametrize(
    ("who", "harmless", "target"),
    [("kira", False, 10), ("kira", True, 20), ("dash", False, 15), ("dash", True, 25)],
)
def test_a_call_is_harder_for_the_insensitive_and_the_harmless(who, harmless, target):
    assert Table().do("call_on_dark_side", who, harmless=harmless).roll("skill")["target"] == target


def test_a_failed_call_still_darkens_her_and_makes_the_next_harder_that_adventure():
    table = Table()
    assert [call(table, 9).roll("skill")["target"] for _ in range(3)] == [10, 13, 16]
    assert (darkness(table), table.effects("kira")) == (3, [])
    table.when("end_adventure")
    assert call(table, 9).roll("skill")["target"] == 10


@pytest.mark.parametrize(("scope", "second"), [("roll", False), ("round", True)])
def test_a_call_doubles_as_a_force_point_does_and_is_no_action(scope, second):
    table = Table(fp_scope=scope).fight()
    call(table, 10)
    assert table.no("roll", skill="blaster", force_point=True) == "points_clash"
    first, later = (terms(table.do("roll", "kira", skill="blaster").roll()) for _ in range(2))
    assert first == {"Blaster": "4D", "Force Point": "+4D"}
    assert ("Force Point" in later) is second
    assert (darkness(table), table.pool("kira", "force_points")) == (1, 2)


def test_the_dark_sides_point_cannot_be_saved():
    table = Table().fight()
    call(table, 10)
    table.next_round()
    assert table.code("Blaster") == "4D"


def test_outside_combat_a_call_doubles_her_next_action():
    table = Table()
    call(table, 10)
    assert table.code("Blaster") == "8D"


def atoning():
    table = Table({"dark_side_points": 2})
    table.do("atone", "kira")
    return table


def test_atonement_takes_forty_days():
    table = atoning()
    assert table.no("atone") == "already_active"
    table.wait(days=39)
    assert darkness(table) == 2
    table.wait(days=100)
    assert (darkness(table), table.effects("kira")) == (1, [])


def test_atonement_takes_two_adventures():
    table = atoning()
    table.when("end_adventure")
    assert darkness(table) == 2
    table.when("end_adventure")
    table.wait(days=40)
    assert (darkness(table), table.effects("kira")) == (1, [])


def test_a_new_dark_side_point_spoils_her_atonement():
    table = atoning()
    table.do("give_dark_side_point", "kira", STEADY)
    table.wait(days=40)
    assert darkness(table) == 3


@pytest.mark.parametrize(("points", "code"), [(0, "no_effect"), (6, "wrong_side")])
def test_neither_the_blameless_nor_the_fallen_atone(points, code):
    assert Table({"dark_side_points": points}).no("atone") == code
