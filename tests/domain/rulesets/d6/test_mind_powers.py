import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told


@pytest.mark.parametrize(
    ("margins", "past", "future"),
    [((0, 10), 50, 10), ((11, 20), 75, 25), ((21, 30), 90, 50), ((31, 60), 100, 75)],
)
def test_the_accuracy_of_farseeing_goes_by_the_sense_margin(margins, past, future):
    table = Table()
    for margin in margins:
        for kind, accuracy in (("past", past), ("present", past), ("future", future)):
            outcome = table.use(
                "farseeing", {"control": (5, 15), "sense": (5, 5 + margin)}, kind=kind
            )
            assert told(outcome, "accuracy") == [accuracy]


@pytest.mark.parametrize(("kind", "least", "most"), [("past", 5, 20), ("future", 10, 30)])
def test_the_gm_gives_the_surcharge_within_its_range(kind, least, most):
    table = Table()
    assert table.targets("farseeing", kind=kind, surcharge=most) == [5 + most, 5]
    for surcharge in (least - 1, most + 1):
        assert (
            table.no("use_power", power="farseeing", kind=kind, surcharge=surcharge) == "bad_field"
        )


def test_farseeing_takes_a_calm_minute_and_adds_any_resistance():
    table = Table()
    outcome = table.use("farseeing", {"resistance": (3, 9)}, targets=["vex"], resisted=True)
    assert (outcome.roll("sense")["target"], table["kira"]["clock"]) == (14, 60)
    assert table.fight().no("use_power", power="farseeing") == "in_combat"


def test_a_blind_farseeing_looks_the_same_however_it_goes_until_it_is_revealed():
    seen = []
    for sense in (5, 38):
        table = Table()
        rolls = {"control": (5, sense), "sense": (5, sense)}
        vision = table.use("farseeing", rolls, by="kira", visibility="blind", kind="future")
        seen.append((table.now(vision, "kira").events, table.state("kira")))
    assert seen[0] == seen[1]
    revealed = table.when("reveal", entry=vision.seq)
    shown, hers = table.now(revealed, "kira").of("revealed")
    assert [each["data"]["accuracy"] for each in hers["events"]] == [75]
    assert table.now(revealed, "dash").of("revealed") == [shown]
    assert [each["total"] for each in shown["events"] if each["type"] == "rolled"] == [38, 38]


def test_a_revealed_vision_that_is_corrected_reaches_her_again():
    table = Table()
    rolls = {"control": (5, 20), "sense": (5, 20)}
    vision = table.use("farseeing", rolls, visibility="blind")
    table.when("reveal", entry=vision.seq)
    command = {"type": "use_power", "character": "kira", "power": "farseeing", "kind": "future"}
    amended = table.amend({"type": "replace", "entry": vision.seq, "command": command})
    _, hers = table.now(amended, "kira").of("revealed")
    assert [each["data"]["accuracy"] for each in hers["events"]] == [25]
    assert len(table.now(amended, "dash").of("revealed")) == 1


def test_a_projected_thought_reaches_the_targets_player_without_a_name():
    table = Table()
    outcome = table.use("projective-telepathy", by="kira", targets=["dash"], manner="Run {user}!")
    assert [each["text"] for each in table.now(outcome, "dash").of("told")] == [
        "Dash hears a thought from outside: Run {user}!"
    ]
    assert table.effects("kira") == []


@pytest.mark.parametrize(
    ("margins", "standard", "alternate"),
    [
        ((0, 5), "4D+2", "4D+2"),
        ((6, 10), "4D+1", "4D+1"),
        ((11, 15), "4D", "4D"),
        ((16, 20), "3D", "3D+2"),
        ((21, 25), "2D", "3D+1"),
        ((26, 30), "2D", "3D"),
        ((31, 35), "2D", "2D+2"),
        ((36, 40), "2D", "2D+1"),
        ((41, 60), "2D", "2D"),
    ],
)
def test_dim_anothers_senses_by_margin(margins, standard, alternate):
    for dim_table, code in (("standard", standard), ("alternate", alternate)):
        table = Table(vex={"attributes": {"perception": "5D"}}, dim_table=dim_table)
        for margin in margins:
            rolls = {"sense": (5, 10), "alter": (5, 9 + margin), "resistance": (5, 9)}
            table.use("dim-anothers-senses", rolls, targets=["vex"])
            assert table.code("Perception", "vex") == code
            table.do("drop", "kira", power="dim-anothers-senses")


def test_dimmed_senses_reach_skills_stop_at_nothing_and_end_with_the_power():
    table = Table(vex={"attributes": {"perception": "2D"}, "skills": {"search": "5D+1"}})
    rolls = {"sense": (5, 10), "alter": (5, 30), "resistance": (2, 5)}
    table.use("dim-anothers-senses", rolls, targets=["vex"])
    search = table.do("roll", "vex", {"skill": (2, 5)}, skill="search").roll()
    assert (search["total"], terms(search)["Dim Another's Senses"]) == (6, "-3D")
    assert [table.code(each, "vex") for each in ("Perception", "Blaster")] == ["no dice", "4D"]
    table.injure("kira", "stunned")
    assert table.code("Perception", "vex") == "2D"


def test_affect_mind_reports_its_degree_and_passes_droids_by():
    table = Table(dash={"droid": True})
    assert told(table.raise_("affect-mind", targets=["vex"], degree="strict-orders"), "degree") == [
        "a conclusion under strict orders"
    ]
    unaware = Table(vex={"droid": True})
    dice = {"control": (5, 20), "sense": (5, 20), "alter": (5, 20), "resistance": (3, 5)}
    assert told(unaware.use("affect-mind", dice, by="kira", targets=["vex"]), "degree") == []
