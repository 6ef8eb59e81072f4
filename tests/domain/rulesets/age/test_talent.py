import pytest

from tests.domain.rulesets.age.tables import (
    FAILS,
    KIRA,
    PLAIN,
    doubles,
    health,
    refusal,
    shoot,
    spent,
    table,
    told,
    use,
)

DAY = 24 * 60
MASTER = {"talent": "master", "focuses": ["alter", "self-discipline"]}  # Self-Discipline at +4
DREAD = """
[pack]
name = "Dread"
ruleset = "age"
[powers.dread]
name = "Dread"
group = "alter"
target_number = 5
effect = { on = "targets", tests = -1, lasts = "encounter" }
"""


def kira(spec, command, **fields):
    return spec.when(command, by="kira", character="kira", **fields)


def total(spec, ability):
    return kira(spec, "roll", ability=ability, dice={"test": FAILS}).roll()["total"] - 6


@pytest.mark.parametrize(
    ("talent", "allowed"),
    [("none", 0), ("novice", 2), ("journeyman", 3), ("master", 5)],
)
def test_each_degree_adds_to_the_last(talent, allowed):
    commands = ["use_the_force", "conceal", "sense", "counter", "disrupt"]
    spec = table(talent=talent)
    for command in commands[:allowed]:
        kira(spec, command, **({"target": "thug"} if command in commands[3:] else {}))
    assert [refusal(spec, each) for each in commands[allowed:]] == ["no_talent"] * (5 - allowed)


def test_a_novice_adds_force_to_one_test_that_is_not_of_force():
    spec = table(talent="novice")
    kira(spec, "use_the_force")
    assert [total(spec, "force"), total(spec, "willpower"), total(spec, "willpower")] == [3, 5, 2]


def test_or_takes_it_off_every_test_against_her_until_her_next_turn():
    spec = table(talent="novice", thug=KIRA)
    spec.when("start_combat", order=["thug", "goon", "kira"])
    kira(spec, "use_the_force", mode="ward")
    assert shoot(spec, FAILS, None).roll()["total"] == 6 + 1 - 3
    spec.when("next_turn")
    push = spec.when(
        "use_power", character="goon", power="force-push", targets=["kira"], faces=FAILS
    )
    assert push.roll()["total"] == 6 + 5 - 3
    spec.when("next_turn")
    assert spec.effects("kira") == []


def test_the_daily_use_comes_back_with_a_new_day_and_not_before():
    spec = table()
    spec.when("pass_time", minutes=DAY - 60)
    kira(spec, "use_the_force")
    spec.when("start_combat", order=["kira"])
    assert spec.when("next_turn").of("rolled") == []
    spec.when("end_combat")
    spec.when("pass_time", minutes=59)
    assert refusal(spec, "use_the_force", mode="ward") == "used_today"
    spec.when("pass_time", minutes=1)
    assert (spent(spec), spec.effects("kira")) == ([], [])


def sensing():
    spec = table().given("oren", talent="novice").given("far", npc=True, talent="master")
    return spec.given("vex", npc=True, talent="novice", abilities={"willpower": 3})


def test_a_journeyman_senses_the_sensitive_within_20_yards_whatever_she_rolls():
    spec = sensing()
    outcome = kira(spec, "sense", beyond=["far"], dice={"test": [1, 1, 1]})
    assert told(spec.now(outcome, "kira"), "sensed") == [["oren", "vex"]]
    assert told(spec.now(outcome, "oren"), "sensed") == []


@pytest.mark.parametrize(("hiding", "sensed"), [([6, 4, 4], True), ([5, 6, 4], False)])
def test_one_who_hides_opposes_her_with_self_discipline(hiding, sensed):
    spec = sensing()
    spec.when("conceal", character="vex")
    outcome = kira(spec, "sense", dice={"test": PLAIN, "conceal": hiding})
    assert ("vex" in told(outcome, "sensed")[0]) is sensed
    assert [each["character"] for each in spec.now(outcome, "kira").of("rolled")] == ["kira"]


def test_a_hidden_character_is_sensed_but_not_named():
    spec = table().given("vex", hidden=True, talent="master")
    seen = spec.now(kira(spec, "sense"), "kira")
    assert told(seen, "unseen") == [1]
    assert "vex" not in str(seen.events).lower()


def duel(**arguments):
    spec = table(thug=KIRA, **MASTER, **arguments)
    spec.when("start_combat", order=["kira", "thug", "goon"])
    return spec


def push(spec, by="thug", faces=PLAIN, **dice):
    dice = {"test": faces, **dice}
    return spec.when("use_power", character=by, power="force-push", targets=["kira"], dice=dice)


@pytest.mark.parametrize(("faces", "stopped"), [([6, 4, 1], True), ([5, 4, 1], False)])
def test_a_master_counters_by_meeting_forcepower(faces, stopped):
    spec = duel()
    kira(spec, "counter", target="thug")
    assert spec.stats("kira")["Actions left"]["value"] == "major or minor"
    spec.when("next_turn")
    assert push(spec, faces=doubles(3), counter=faces).roll("counter")["target"] == 10 + 3 + 2
    assert spec["kira"]["conditions"] == ([] if stopped else ["prone"])
    assert spec.pool("thug", "stunt_points") == (0 if stopped else 3)
    assert (spent(spec, "thug"), spec.effects("kira")) == (["force-push"], [])


def test_a_counter_waits_for_its_opponents_success_until_her_next_turn():
    spec = duel()
    kira(spec, "counter", target="thug")
    spec.when("next_turn")
    assert len(push(spec, faces=FAILS).of("rolled")) == 1
    spec.when("next_turn")
    assert len(push(spec, "goon").of("rolled")) == 1
    assert spec.effects("kira") == ["counter"]
    spec.when("next_turn")
    assert spec.effects("kira") == []


def test_a_counter_that_names_nobody_waits_for_any_opponent_and_spares_allies():
    spec = duel().given("oren", **KIRA)
    kira(spec, "counter")
    assert len(push(spec, "oren").of("rolled")) == 1
    spec.when("next_turn")
    assert told(push(spec, counter=[6, 4, 1]), "countered") == [True]


def test_an_npc_who_names_nobody_counters_the_players_characters():
    spec = table(thug=MASTER)
    spec.when("counter", character="thug")
    assert told(use(spec, "force-push", dice={"counter": [6, 6, 1]}), "countered") == [True]


def test_a_countered_deflect_lets_the_hit_land():
    spec = duel()
    kira(spec, "counter", target="thug")
    kira(spec, "attack", target="thug", dice={"attack": PLAIN, "damage": [1, 1]})
    spec.when(
        "use_power", character="thug", power="deflect", dice={"test": PLAIN, "counter": PLAIN}
    )
    assert (health(spec, "thug"), spent(spec, "thug")) == (27, ["deflect"])


def test_a_hidden_master_counters_unnamed():
    spec = table().given("vex", hidden=True, **MASTER)
    armed = spec.when("counter", character="vex", target="kira")
    outcome = use(spec, "force-push", dice={"counter": [6, 6, 6]})
    seen = spec.now(outcome, "kira")
    assert told(seen, "countered") == [True]
    assert "vex" not in str([seen, spec.now(armed, "kira")]).lower()


@pytest.mark.parametrize(("faces", "left"), [([6, 5, 1], []), ([6, 4, 1], ["dread"])])
def test_a_master_disrupts_an_ongoing_effect_with_a_major_action(faces, left):
    spec = duel(packs=[DREAD])
    dice = {"test": PLAIN}
    spec.when("use_power", character="thug", power="dread", targets=["kira"], free=True, dice=dice)
    assert spec.odds("disrupt", character="kira", target="thug")["success"] == 81 / 216
    assert spec.odds("disrupt", by="kira", character="kira", target="thug")["success"] is None
    kira(spec, "disrupt", target="thug", dice={"test": faces})  # +4, less 1 for the dread
    assert (spec.effects("kira"), spec.effects("thug")) == (left, left)
    assert spec.stats("kira")["Actions left"]["value"] == "minor"


def test_doubles_on_a_disruption_give_stunt_points_which_her_next_test_forfeits():
    spec = duel(packs=[DREAD])
    dice = {"test": PLAIN}
    spec.when("use_power", character="thug", power="dread", targets=["kira"], free=True, dice=dice)
    kira(spec, "disrupt", target="thug", dice={"test": doubles(2)})
    assert spec.pool("kira", "stunt_points") == 2
    kira(spec, "sense", dice=dice)
    assert spec.pool("kira", "stunt_points") == 0


def test_disrupting_nothing_makes_no_roll():
    spec = duel()
    assert refusal(spec, "disrupt") == "missing_input"
    assert refusal(spec, "disrupt", target="kira") == "bad_target"
    assert kira(spec, "disrupt", target="thug").of("rolled") == []


@pytest.mark.parametrize(
    ("command", "fields", "cost"),
    [
        ("counter", {}, {"source": "Action", "value": "minor"}),
        ("take_action", {"action": "major"}, {"source": "Action", "value": "major"}),
        ("use_the_force", {}, {"source": "Use the Force", "value": "today's one use"}),
    ],
)
def test_an_action_with_no_roll_still_says_what_it_costs(command, fields, cost):
    assert duel().odds(command, character="kira", **fields)["cost"] == [cost]
