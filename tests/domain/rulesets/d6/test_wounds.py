import pytest

from tests.domain.rulesets.d6.tables import Table, told

LADDER = {"wounded", "wounded_twice", "incapacitated", "mortally_wounded", "killed"}


def hurt(*injuries, **sheet):
    table = Table(dash=sheet)
    for injury in injuries:
        table.injure("dash", injury)
    return table


def level(table):
    [found] = table.conditions("dash") & LADDER or ["healthy"]
    return found


@pytest.mark.parametrize(
    ("injuries", "result"),
    [
        (["wounded", "wounded"], "wounded_twice"),
        (["wounded", "wounded", "wounded"], "incapacitated"),
        (["wounded", "incapacitated"], "incapacitated"),
        (["incapacitated", "wounded"], "mortally_wounded"),
        (["incapacitated", "incapacitated"], "mortally_wounded"),
        (["mortally_wounded", "wounded"], "mortally_wounded"),
        (["mortally_wounded", "incapacitated"], "killed"),
        (["mortally_wounded", "mortally_wounded"], "killed"),
    ],
)
def test_wounds_stack(injuries, result):
    assert level(hurt(*injuries)) == result


def test_a_wound_costs_the_round_and_a_die_for_each():
    table = Table().fight()
    table.injure("dash", "wounded")
    assert table.no("roll", "dash", skill="blaster") == "cannot_act"
    table.next_round()
    assert table.code("Blaster", "dash") == "3D"
    table.injure("dash", "wounded")
    table.when("end_combat")
    assert len(table.do("roll", "dash", {"skill": [2, 2]}, skill="blaster").roll()["faces"]) == 2


def test_a_stun_costs_a_die_this_round_and_the_next():
    table = Table().fight()
    table.injure("dash", "stunned")
    table.next_round()
    assert table.code("Blaster", "dash") == "3D"
    table.next_round()
    assert (table.code("Blaster", "dash"), table.conditions("dash")) == ("4D", set())


@pytest.mark.parametrize(
    ("minutes", "rest", "out"), [(29, "active", True), (30, "active", False), (1, "normal", False)]
)
def test_as_many_stuns_as_strength_dice_knock_out(minutes, rest, out):
    table = hurt("stunned", "stunned")
    table.wait(minutes, rest=rest)
    table.injure("dash", "stunned")
    assert ("unconscious" in table.conditions("dash")) is out


def test_the_incapacitated_are_out_for_10d_minutes_and_cannot_act_after():
    table = Table()
    table.injure("dash", "incapacitated", {"unconscious": [2] * 10})
    table.wait(19)
    assert "unconscious" in table.conditions("dash")
    table.wait(1)
    assert table.conditions("dash") == {"incapacitated"}
    assert table.no("roll", "dash", skill="blaster") == "cannot_act"


def test_she_dies_on_a_roll_below_the_rounds_spent_dying():
    table = hurt("mortally_wounded").fight()
    for total in (2, 2, 3):
        assert table.next_round({"death": (2, total)}).roll()["success"]
    assert table.next_round({"death": (2, 3)}).roll()["target"] == 4
    assert table.conditions("dash") == {"killed"}


def test_first_aid_stabilises_for_an_hour_and_treatment_for_good():
    table = hurt("mortally_wounded")
    assert table.do("first_aid", "kira", {"skill": (2, 15)}, target="dash").roll()["target"] == 15
    assert table.wait(59).of("rolled") == []
    treated = table.do("treat", "dash")
    assert table.wait(days=30).of("rolled") == []
    table.void(treated)
    table.wait(1)
    assert level(table) == "killed"


@pytest.mark.parametrize(
    ("injury", "target", "after"),
    [
        ("stunned", 5, set()),
        ("wounded", 10, set()),
        ("incapacitated", 15, {"wounded_twice"}),
        ("mortally_wounded", 20, {"incapacitated"}),
    ],
)
def test_a_medpac_eases_an_injury_by_a_level(injury, target, after):
    table = hurt(injury)
    outcome = table.do("first_aid", "kira", {"skill": (2, target)}, target="dash", medpac=True)
    assert (outcome.roll()["target"], table.conditions("dash")) == (target, after)


@pytest.mark.parametrize(
    ("injuries", "days", "results"),
    [
        (["wounded"], 3, {4: "wounded_twice", 5: "wounded", 6: "wounded", 7: "healthy"}),
        (
            ["wounded"] * 2,
            3,
            {4: "incapacitated", 5: "wounded_twice", 6: "wounded_twice", 7: "wounded"},
        ),
        (
            ["incapacitated"],
            14,
            {
                6: "mortally_wounded",
                7: "incapacitated",
                8: "incapacitated",
                9: "wounded_twice",
                10: "wounded_twice",
            },
        ),
        (
            ["mortally_wounded"],
            35,
            {6: "killed", 7: "mortally_wounded", 8: "mortally_wounded", 9: "incapacitated"},
        ),
    ],
)
def test_natural_healing(injuries, days, results):
    for total, result in results.items():
        table = hurt(*injuries)
        if injuries == ["mortally_wounded"]:
            table.do("treat", "dash")
        assert "healing" not in [each["roll"] for each in table.wait(-1, days).of("rolled")]
        table.wait(1, rolls={"healing": (3, total)})
        assert level(table) == result


@pytest.mark.parametrize(("rest", "days", "number"), [("active", 3, 2), ("twice_as_long", 6, 4)])
def test_the_kind_of_rest_changes_the_healing_roll(rest, days, number):
    table = hurt("wounded")
    table.wait(days=days, rolls={"healing": (number, 7)}, rest=rest)
    assert level(table) == "healthy"


@pytest.mark.parametrize("injury", ["wounded", "incapacitated", "mortally_wounded"])
def test_ten_years_are_few_events(injury):
    table = hurt(injury, attributes={"strength": "1D+4"})
    assert len(table.wait(days=3_650, characters=["dash"]).events) < 50


def test_the_gm_changes_wounds_by_hand():
    table = hurt("incapacitated")
    table.do("adjust", "dash", condition="wounded", reason="Bacta")
    assert (table.conditions("dash"), table.effects("dash")) == ({"wounded"}, [])
    table.injure("dash", "stunned")
    table.do("adjust", "dash", condition="stunned", present=False, reason="A stim")
    assert (table.code("Blaster", "dash"), table.effects("dash")) == ("3D", [])


def test_someone_brought_back_to_a_grave_wound_is_unconscious():
    table = hurt("killed")
    table.do("treat", "dash", level="incapacitated")
    assert table.conditions("dash") == {"incapacitated", "unconscious", "maimed"}


def test_no_power_lasts_on_the_dead():
    table = hurt("killed")
    assert table.no("use_power", power="dim-anothers-senses", targets=["dash"]) == "no_effect"


def test_the_gm_is_told_of_rest_that_brought_no_healing_roll():
    table = Table()
    table.injure("dash", "wounded")
    rolls = {f"dash_healing{n}": (3, 5) for n in ("", "#2", "#3", "#4", "#5")}
    assert told(table.wait(days=21, rolls=rolls), "days") == [6]


def test_a_wound_in_combat_leaves_her_prone_for_the_round():
    table = Table().fight()
    table.injure("dash", "wounded")
    assert [each["name"] for each in table["dash"]["effects"]] == ["Prone"]
    assert table.no("roll", "dash", skill="blaster") == "cannot_act"
    table.next_round()
    assert (table["dash"]["effects"], table.conditions("dash")) == ([], {"wounded"})
