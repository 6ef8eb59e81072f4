from tests.domain.rulesets.d6.tables import Table


def patient(*injuries, **dash):
    table = Table(dash=dash)
    for injury in injuries:
        table.injure("dash", injury)
    return table


def test_anothers_healing_rolls_need_the_healer_there():
    table = patient("wounded", "wounded")
    table.raise_("accelerate-anothers-healing", targets=["dash"])
    assert table.do("healing_roll", "dash", {"healing": (3, 5)}, by="dash").roll()["total"] == 7
    assert table.conditions("dash") == {"wounded"}
    table.when("open_scene", scene="away", characters=["kira"])
    assert table.no("healing_roll", "dash") == "out_of_reach"


def test_anothers_healing_is_tried_once_a_day_on_each_patient():
    table = patient("wounded")
    table.injure("vex", "stunned")
    table.raise_("accelerate-anothers-healing", targets=["dash"])
    assert (
        table.no("use_power", power="accelerate-anothers-healing", targets=["dash"]) == "not_ready"
    )
    table.raise_("accelerate-anothers-healing", targets=["vex"])
    assert table.conditions("vex") == set()


def soothed():
    table = patient("wounded").fight()
    table.use(
        "control-anothers-pain",
        {"control": (4, 7), "alter": (4, 10)},
        targets=["dash"],
        proximity="in_sight",
    )
    assert table.code("Blaster", "dash") == "3D"
    table.next_round()
    return table


def test_anothers_pain_is_controlled_from_the_next_round_at_the_users_cost():
    table = soothed()
    assert (table.code("Blaster", "dash"), table.code("Blaster")) == ("4D", "2D")
    table.do("drop", "kira", power="control-anothers-pain")
    assert table.code("Blaster", "dash") == "3D"


def test_a_new_injury_to_the_patient_calls_for_new_rolls():
    table = soothed()
    outcome = table.injure("dash", "incapacitated", {"control": (4, 7), "alter": (4, 15)})
    assert [each["target"] for each in outcome.of("rolled")] == [7, 15]
    table.next_round()
    assert table.code("Blaster", "dash") == "4D"
    table.injure("dash", "wounded", {"alter": (4, 19)})
    assert (table.effects("kira"), "unconscious" in table.conditions("dash")) == ([], True)


def test_so_does_an_injury_to_the_user():
    table = soothed()
    table.injure("kira", "stunned", {"control": (3, 6)})
    assert table.effects("dash") == []


def test_someone_returned_to_consciousness_has_one_action():
    table = patient("incapacitated").fight()
    table.raise_("return-another-to-consciousness", targets=["dash"])
    table.do("roll", "dash", {"skill": (4, 9)}, skill="blaster")
    assert table.no("roll", "dash", skill="blaster") == "no_actions_left"
    table.next_round()
    assert "unconscious" in table.conditions("dash")


def sustained():
    table = patient("mortally_wounded")
    table.raise_("transfer-force", targets=["dash"])
    return table


def test_transfer_force_holds_off_death_for_six_weeks():
    table = sustained()
    assert table.wait(days=42).of("rolled") == []
    assert table.conditions("dash") == {"mortally_wounded", "unconscious"}
    assert table.wait(1).of("rolled")[0]["roll"] == "death"


def test_a_new_injury_brings_back_the_death_rolls():
    table = sustained().fight()
    assert table.next_round().of("rolled") == []
    table.injure("dash", "wounded")
    assert table.next_round().roll()["roll"] == "death"


def test_its_force_point_is_heroic_unless_the_gm_says_otherwise():
    table = sustained()
    table.when("end_adventure", other_grades="unheroic")
    assert table.pool("kira", "force_points") == 2


def test_transfer_force_is_for_the_willing_and_the_dying():
    assert (
        patient("wounded").no("use_power", power="transfer-force", targets=["dash"]) == "no_effect"
    )
    table = patient("mortally_wounded", unwilling=True)
    assert table.no("use_power", power="transfer-force", targets=["dash"]) == "no_effect"


def test_a_player_is_not_refused_over_what_an_npcs_sheet_says():
    table = Table()
    outcome = table.use(
        "transfer-force", {"control": (5, 20), "alter": (5, 20)}, by="kira", targets=["vex"]
    )
    assert outcome.of("told")[0]["text"] == "Transfer Force has no effect on Vex."
