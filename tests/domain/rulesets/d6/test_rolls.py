import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import Table, terms


def roll(table, faces, skill="blaster", **fields):
    return table.do("roll", "kira", {"skill": faces}, skill=skill, **fields).roll("skill")


@pytest.mark.parametrize(
    ("typed", "code"),
    [("4d+2", "4D+2"), ("4D6 + 2", "4D+2"), (" 4 d ", "4D"), ("4D\u22121", "4D-1"), ("0D", "0D")],
)
def test_a_code_is_read_as_people_type_it(typed, code):
    assert (
        Table({"skills": {"Melee Combat": typed}})["kira"]["sheet"]["skills"]["melee-combat"]
        == code
    )


@pytest.mark.parametrize("typed", ["4", "D", "4D8", "4D+", "-2D", "4D+2+1", "201D", "", "\u0664D"])
def test_nonsense_is_refused_with_its_field(typed):
    sheet = {"skills": {"blaster": typed}}
    refusal = Spec(D6).refused("add_character", character="x", name="X", sheet=sheet)
    assert (refusal.code, "skills.blaster" in refusal.message) == ("bad_sheet", True)


@pytest.mark.parametrize(
    ("typed", "power"),
    [
        ("Control Another\u2019s Pain", "control-anothers-pain"),
        ("Dim Other's Senses", "dim-anothers-senses"),
        ("injure/kill", "injure-kill"),
    ],
)
def test_a_power_is_read_as_people_type_it(typed, power):
    assert Table({"powers": [typed]})["kira"]["sheet"]["powers"] == [power]


def test_an_unknown_skill_is_refused_with_the_nearest():
    assert "'blaster'" in Table().refused("roll", character="kira", skill="blastr").message


@pytest.mark.parametrize(
    ("wild_die", "faces", "total", "flags"),
    [
        ("complication", [3, 4, 2, 5, 3, 1], 18, ["complication"]),
        ("plain", [3, 4, 2, 5, 3, 1], 18, []),
        ("drop_highest", [3, 4, 2, 5, 3, 1], 12, ["highest dropped"]),
        ("drop_highest", [3, 4, 2, 5, 3, 6, 1], 24, []),
        ("complication", [1, 1, 1, 1, 1, 6, 6, 2], 19, []),
        ("off", [6, 6, 6, 6, 6, 6], 36, []),
    ],
)
def test_the_wild_die(wild_die, faces, total, flags):
    rolled = roll(Table({"skills": {"blaster": "6D"}}, wild_die=wild_die), faces)
    assert (rolled["total"], rolled["flags"]) == (total, flags)


def test_one_die_is_the_wild_die_alone():
    rolled = roll(Table({"skills": {"blaster": "1D+2"}}), [6, 3])
    assert (rolled["total"], {die["kind"] for die in rolled["dice"]}) == (11, {"wild"})


def test_a_pool_below_one_die_cannot_be_rolled():
    table = Table({"skills": {"blaster": "1D+2"}})
    table.injure("kira", "wounded")
    assert table.no("roll", skill="blaster") == "no_dice"
    assert table.code("Blaster") == "no dice"
    forced = table.do("roll", "dash", skill="blaster", against="kira").roll("opposing")
    assert (forced["faces"], forced["total"]) == ([], 0)


@pytest.mark.parametrize(("total", "success"), [(14, False), (15, True)])
def test_equal_succeeds(total, success):
    rolled = roll(Table(), (4, total), difficulty="moderate")
    assert (rolled["target"], rolled["success"]) == (15, success)


def test_the_bands_are_an_option():
    assert roll(Table(band_values={"easy": 7}), (4, 8), difficulty="easy")["target"] == 7


def test_an_untrained_skill_is_its_attribute_and_a_specialisation_its_own():
    table = Table({"specialisations": {"X-wing": {"skill": "Starfighter Piloting", "dice": "6D"}}})
    assert terms(roll(table, (3, 9), "search")) == {"Search": "3D"}
    assert terms(roll(table, (6, 20), "x-wing")) == {"X-wing": "6D"}
    assert terms(roll(table, (2, 7), "starfighter-piloting")) == {"Starfighter piloting": "2D"}


@pytest.mark.parametrize(("theirs", "success"), [(12, True), (13, False)])
def test_the_initiator_wins_a_tie(theirs, success):
    rolls = {"skill": (3, 12), "opposing": (3, theirs)}
    outcome = Table().do(
        "roll", "kira", rolls, skill="sneak", against="vex", against_skill="search"
    )
    assert outcome.roll("skill")["success"] is success


def test_initiative_is_perception_and_takes_no_points():
    table = Table()
    faces = {
        "kira.initiative": [1, 2, 3],
        "dash.initiative": [5, 5, 5],
        "vex.initiative": [3, 3, 3],
    }
    table.when("start_combat", dice=faces)
    assert table.state()["scenes"]["main"]["combat"]["order"] == ["dash", "vex", "kira"]
    assert table["kira"]["offers"] == []


def test_each_declared_action_after_the_first_costs_a_die():
    table = Table().fight()
    table.do("declare", "kira", actions=3)
    for _ in range(3):
        assert terms(roll(table, (2, 7)))["3 actions"] == "-2D"
    assert table.no("roll", skill="blaster") == "no_actions_left"
    assert table.no("declare", actions=4) == "already_declared"
    table.next_round()
    assert table.code("Blaster") == "4D"


def test_undeclared_actions_are_counted_as_they_come():
    table = Table().fight()
    assert [len(roll(table, (n, 8))["faces"]) for n in (4, 3, 2)] == [4, 3, 2]


def test_outside_combat_each_command_is_a_round():
    table = Table()
    assert [len(roll(table, (4, 9))["faces"]) for _ in range(3)] == [4, 4, 4]
    assert (table["kira"]["clock"], table["dash"]["clock"]) == (15, 0)


def test_a_group_rolls_in_one_command_without_those_who_cannot():
    table = Table()
    table.injure("dash", "killed")
    outcome = table.do("roll", "dash", skill="search", others=["kira", "vex"])
    assert [each["character"] for each in outcome.of("rolled")] == ["kira", "vex"]
    assert table.no("roll", by="kira", skill="search", others=["vex"]) == "not_your_character"


def test_only_the_gm_gives_a_modifier():
    table = Table()
    assert table.no("roll", by="kira", skill="blaster", modifier="+1D") == "not_allowed"
    assert terms(roll(table, (3, 9), modifier="-1d+1"))["GM"] == "-1D-1"
    assert "modifier" in table.refused("roll", character="kira", skill="con", modifier="x").message


def test_an_effect_of_the_gms_changes_the_rolls_that_it_names():
    table = Table()
    table.do("add_effect", "kira", name="Smoke", reason="A fire", bonus="-2D", skills=["Blaster"])
    assert (table.code("Blaster"), table.code("Lightsaber")) == ("2D", "4D")
    assert terms(roll(table, (2, 5)))["Smoke"] == "-2D"


def test_armour_slows_dexterity():
    table = Table({"armour": {"penalty": "1D"}})
    assert [table.code(each) for each in ("Dexterity", "Blaster", "Strength")] == ["2D", "3D", "3D"]
