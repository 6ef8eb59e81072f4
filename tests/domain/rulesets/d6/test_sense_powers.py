import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

ADEPT = {"skills": {"sense": "4D", "control": "4D"}, "powers": ["combat-sense"]}


def order(table):
    return table.state()["scenes"]["main"]["combat"]["order"]


def test_combat_sense_is_harder_for_each_opponent():
    table = Table()
    assert table.targets("combat-sense", targets=["vex", "dash"]) == [18]
    assert table.targets("combat-sense", count=4) == [24]


def test_combat_sense_gives_two_dice_for_exactly_ten_rounds():
    table = Table().fight()
    table.use("combat-sense", {"sense": (5, 15)}, targets=["vex"])
    for _ in range(10):
        assert table.code("Blaster") == "6D"
        shot = table.do("attack", "kira", {"attack": (6, 7)}, target="vex")
        assert terms(shot.roll())["Combat Sense"] == "+2D"
        table.next_round()
    assert (table.code("Blaster"), table.effects("kira")) == ("4D", [])
    table.do("attack", "kira", {"attack": (4, 7)}, target="vex")


def test_combat_sense_helps_defence_and_only_against_those_named():
    table = Table({"defence": "dodge"})
    table.raise_("combat-sense", targets=["vex"])
    table.do("attack", "vex", {"defence": (5, 9), "attack": (4, 5)}, target="kira")
    table.do("attack", "dash", {"defence": (3, 9), "attack": (4, 5)}, target="kira")
    assert table.code("Perception") == "3D"


def test_the_highest_combat_sense_chooses_when_to_act():
    table = Table(dash=ADEPT)
    table.use("combat-sense", {"sense": (5, 16)})
    table.use("combat-sense", {"sense": (4, 17)}, "dash")
    assert [each["character"] for each in table.when("start_combat").of("rolled")] == ["vex"]
    assert order(table) == ["dash", "kira", "vex"]
    table.do("choose_place", "kira", by="kira")
    assert order(table) == ["dash", "vex", "kira"]
    table.do("choose_place", "kira", by="kira", before="dash")
    assert order(table) == ["dash", "kira", "vex"]
    assert table.no("choose_place", "vex") == "not_active"


def wary(**vex):
    table = Table(vex=vex).fight()
    table.use("danger-sense", {"sense": (5, 16)})
    return table


def test_danger_sense_makes_an_attack_wait_a_round():
    table = wary()
    for _ in range(2):
        waited = table.do("attack", "vex", target="kira")
        assert (told(waited, "forewarned"), waited.of("rolled")) == (["kira"], [])
    table.next_round()
    assert table.do("attack", "vex", {"attack": (4, 5)}, target="kira").roll()["total"] == 5


def test_danger_sense_warns_again_of_an_attacker_who_paused():
    table, waited = wary(), []
    for pause in (1, 1, 2, 1, 1):
        outcome = table.do("attack", "vex", target="kira", difficulty=1000)
        waited.append(bool(told(outcome, "forewarned")))
        table.next_round(times=pause)
    assert waited == [True, False, False, True, False]


def test_an_attack_can_be_declared_a_round_ahead():
    table = wary()
    table.do("declare", "vex", next_attacks=["kira"])
    table.next_round()
    assert table.do("attack", "vex", target="kira").roll("attack")


@pytest.mark.parametrize(("control", "sensed"), [(16, True), (17, False)])
def test_an_attacker_hides_her_intent_with_control(control, sensed):
    outcome = wary(**ADEPT).do("attack", "vex", {"intent": (4, control)}, target="kira")
    assert bool(told(outcome, "forewarned")) is sensed


def test_danger_sense_warns_of_a_harmful_power():
    table = wary(skills={"alter": "4D"}, powers=["injure-kill"])
    assert told(table.use("injure-kill", who="vex", targets=["kira"]), "forewarned") == ["kira"]
    assert table.pool("vex", "dark_side_points") == 0


def detect(table, sense, hiding):
    rolls = {"sense": (5, sense), **({"hiding": (3, hiding)} if hiding else {})}
    outcome = table.use("life-detection", rolls, by="kira", targets=["vex"])
    return [each["data"] for each in table.now(outcome, "kira").of("told")]


@pytest.mark.parametrize(
    ("sensitive", "sense", "hiding", "found"),
    [(True, 5, 5, True), (False, 9, None, False), (False, 10, 10, True), (False, 10, 11, False)],
)
def test_life_detection_goes_by_the_subject_and_her_roll(sensitive, sense, hiding, found):
    expected = [{"detected": "Vex", "insight": False}] if found else []
    assert detect(Table(vex={"force_sensitive": sensitive}), sense, hiding) == expected


def test_beating_the_subject_by_ten_tells_more():
    table = Table({"relationships": {"vex": "friends"}}, vex={"force_sensitive": True})
    assert detect(table, 15, 5) == [
        {
            "detected": "Vex",
            "insight": True,
            "force": "Force-sensitive, with no Force skills",
            "met": True,
        }
    ]
    assert detect(Table(), 14, 5)[0]["insight"] is False
    assert detect(Table({"relationships": {"vex": "strangers"}}), 29, None) == []


def test_kept_up_it_finds_a_newcomer_once_and_does_not_name_her():
    table = Table(dash={"droid": True}, vex={"droid": True})
    assert told(table.use("life-detection", {"sense": (5, 12)}), "detected") == []
    table.given("lurker", hidden=True).given("ghost", hidden=True)
    passed = table.wait(1, rolls={"lurker_hiding": (2, 5), "ghost_hiding": (2, 13)})
    seen = table.now(passed, "kira")
    assert [each["text"] for each in seen.of("told")] == ["Kira senses an unseen being."]
    assert "ghost" not in str(seen.events).lower()
    assert table.now(passed, "dash").of("told") == []
    assert table.wait(1).of("told") == []


def test_life_sense_tells_her_alone_how_the_target_fares():
    table = Table()
    table.injure("vex", "wounded")
    outcome = table.use("life-sense", by="kira", targets=["vex"])
    assert told(table.now(outcome, "kira"), "health") == ["wounded"]
    assert table.now(outcome, "dash").of("told") == []
    assert table.effects("kira") == ["life-sense"]


def test_a_hiding_targets_control_is_added_to_life_sense():
    table = Table(vex={**ADEPT, "unwilling": True})
    assert (
        table.use("life-sense", {"resistance": (4, 11)}, targets=["vex"]).roll("sense")["target"]
        == 16
    )


@pytest.mark.parametrize(("power", "margin"), [("magnify-senses", 13), ("sense-force", 8)])
def test_a_sensing_power_reports_its_margin_and_does_not_last(power, margin):
    table = Table()
    assert told(table.use(power, {"sense": (5, 20)}, proximity="in_sight"), "margin") == [margin]
    assert table.effects("kira") == []


@pytest.mark.parametrize(("sense", "depths"), [(19, ["surface"]), (20, ["surface", "memories"])])
def test_twice_the_difficulty_opens_a_days_memories(sense, depths):
    table = Table()
    outcome = table.use(
        "receptive-telepathy", {"sense": (5, sense)}, targets=["vex"], relationship="friends"
    )
    assert (told(outcome, "depth"), table.effects("kira")) == (depths, ["receptive-telepathy"])


def test_a_mind_that_resists_sets_the_difficulty_and_cannot_be_held():
    table = Table()
    rolls = {"sense": (5, 12), "resistance": (3, 12)}
    outcome = table.use("receptive-telepathy", rolls, targets=["vex"], resisted=True)
    assert (outcome.roll("sense")["target"], told(outcome, "depth")) == (12, ["surface"])
    assert table.effects("kira") == []


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.do("set_stance", "dash", by="dash", unwilling=True),
        lambda table: table.when("open_scene", scene="away", characters=["dash"]),
    ],
)
def test_a_telepathic_link_holds_while_the_target_is_willing_and_as_near(change):
    table = Table()
    table.raise_("receptive-telepathy", targets=["dash"])
    table.wait(5)
    assert table.effects("kira") == ["receptive-telepathy"]
    change(table)
    table.wait(1)
    assert table.effects("kira") == []


def test_a_stranger_among_the_subjects_does_not_hide_a_friend():
    table = Table({"relationships": {"vex": "strangers", "dash": "friends"}})
    rolls = {"sense": (5, 15), "hiding": (3, 9)}
    outcome = table.use("life-detection", rolls, by="kira", targets=["dash", "vex"])
    assert told(table.now(outcome, "kira"), "detected") == ["Dash"]


def test_claiming_kinship_unmasks_nobody():
    table = Table(dash={"droid": True}, vex={"droid": True})
    table.given("lurker", hidden=True)
    rolls = {"sense": (5, 25), "hiding": (2, 4)}
    outcome = table.use("life-detection", rolls, by="kira", relationship="close_kin")
    seen = table.now(outcome, "kira")
    assert (told(seen, "detected"), told(seen, "met")) == ([None], [False])
