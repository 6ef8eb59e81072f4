import pytest

from holotable.domain.validation import limits


def test_twelve_numbered_copies_arrive_in_one_entry(spec):
    added = spec.when("add_character", character="trooper", name="Trooper", npc=True, copies=12)
    assert [each["name"] for each in added.of("character_added")] == [
        f"Trooper {n}" for n in range(1, 13)
    ]
    spec.when("adjust", character="trooper-7", pool="force_points", value=1, reason="Hit")
    assert [spec.pool(f"trooper-{n}", "force_points") for n in (6, 7)] == [20, 1]


def test_a_player_sees_an_npc_but_not_its_sheet(spec):
    vex = spec.state("kira")["characters"]["vex"]
    assert (vex["name"], vex["sheet"], vex["pools"]) == ("Vex", None, {})


def test_an_npcs_open_roll_shows_its_faces_and_total_but_not_its_terms(spec):
    rolled = spec.when("roll", character="vex", faces=[30])
    seen = spec.now(rolled, "kira").roll()
    assert (seen["faces"], seen["total"], seen["terms"], seen["target"]) == ([30], 30, [], None)
    assert (rolled.roll()["target"], len(rolled.roll()["terms"])) == (65, 2)


def test_a_hidden_npc_is_nowhere_until_it_is_revealed_even_on_its_turn(spec):
    spec.given("lurker", hidden=True)
    spec.when("start_combat", order=["lurker", "kira"])
    assert "lurker" not in str(spec.state("kira"))
    assert spec.state("kira")["scenes"]["main"]["combat"]["turn"] is None

    spec.when("reveal_character", character="lurker")
    seen = spec.state("kira")
    assert seen["scenes"]["main"]["combat"] == {
        "order": ["lurker", "kira"],
        "round": 1,
        "turn": "lurker",
    }
    assert seen["characters"]["lurker"]["sheet"] is None


def test_a_hidden_npcs_roll_is_revealed_only_after_it_is(spec):
    rolled = spec.given("lurker", hidden=True).when("roll", character="lurker")
    assert spec.refused("reveal", entry=rolled.seq).code == "hidden_character"
    spec.when("reveal_character", character="lurker")
    [revealed] = spec.now(spec.when("reveal", entry=rolled.seq), "kira").events
    assert [(each["faces"], each["terms"]) for each in revealed["events"]] == [
        (rolled.roll()["faces"], [])
    ]


def test_a_seen_character_cannot_name_a_hidden_one(spec):
    spec.given("lurker", hidden=True)
    bolt = {"character": "kira", "power": "force-lightning", "targets": ["lurker"]}
    assert spec.refused("use_power", **bolt).code == "hidden_character"


def test_an_edit_changes_only_the_fields_given(spec):
    spec.when("edit_character", character="kira", name="Kira Voss", sheet={"bonus": 10})
    assert spec["kira"]["name"] == "Kira Voss"
    assert spec.when("roll", character="kira").roll()["target"] == 70


@pytest.mark.parametrize(("most", "value"), [(30, 13), (15, 8), (7, 0)])
def test_a_new_maximum_only_ever_cuts_a_pool(spec, most, value):
    spec.when("use_power", character="kira", power="shield", faces=[1])
    spec.when("edit_character", character="kira", sheet={"force_points": most})
    assert spec["kira"]["pools"]["force_points"] == {"value": value, "held": 7, "max": most}
    assert spec.refused("edit_character", character="kira", sheet={"force_points": 6}).code == (
        "points_held"
    )


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ({"force_pwer": 60}, "'force_power'"),
        ({"force_power": "sixty"}, "force_power"),
        ({"force_points": 10**20}, "force_points"),
        ({"disciplines": ["lightening"]}, "'lightning'"),
        ({"defences": {"doge": 1}}, "'dodge'"),
        ({"side": "grey"}, "dark, light"),
    ],
)
def test_a_bad_sheet_names_the_field(spec, sheet, cause):
    assert cause in spec.refused("add_character", character="new", name="New", sheet=sheet).message


def test_a_retired_character_leaves_play_and_her_id_is_never_reused(spec):
    spec.when("start_combat", order=["kira", "oren"])
    spec.when("retire_character", character="kira")
    assert spec.state()["scenes"]["main"]["combat"]["turn"] == "oren"
    assert spec.refused("roll", by="kira", character="kira").code == "retired"
    assert spec.refused("add_character", character="kira", name="Again").code == "id_taken"


def test_nor_is_the_id_of_one_whose_arrival_was_voided(spec):
    spec.void(spec.when("add_character", character="oops", name="Oops"))
    assert "oops" not in spec.state()["characters"]
    assert spec.refused("add_character", character="oops", name="Oops").code == "id_taken"


def test_the_limit_on_characters_leaves_out_the_retired(spec):
    spec.when("add_character", character="t", name="T", npc=True, copies=limits.CHARACTERS - 3)
    assert spec.refused("add_character", character="a", name="A").code == "too_many_characters"
    spec.when("retire_character", character="t-1")
    assert spec.when("add_character", character="a", name="A").of("character_added")


@pytest.mark.parametrize(("name", "cause"), [("x" * 201, "200"), (" \n", "blank")])
def test_a_name_is_neither_blank_nor_too_long(spec, name, cause):
    assert cause in spec.refused("add_character", character="a", name=name).message


def test_a_word_that_happens_to_be_a_hidden_characters_id_names_nobody(spec):
    spec.given("shield", hidden=True)
    raised = spec.when("use_power", character="kira", power="shield", visibility="blind")
    assert spec.now(spec.when("reveal", entry=raised.seq), "oren").of("revealed")
    assert spec.refused("reveal", entry=raised.seq).code == "not_hidden"


def test_a_hidden_character_joins_and_leaves_a_combat_unheard(spec):
    spec.given("lurker", hidden=True).when("start_combat", order=["kira"])
    for command, order in [("join_combat", ["kira", "lurker"]), ("leave_combat", ["kira"])]:
        assert spec.now(spec.when(command, character="lurker"), "kira").events == []
        assert spec.state()["scenes"]["main"]["combat"]["order"] == order
