"""Late answers, skipped turns, and what is noticed or ended with no command."""

import pytest

from tests.domain.rulesets.age.tables import (
    KIRA,
    THREE_GROUPS,
    buy,
    doubles,
    health,
    refusal,
    shoot,
    spent,
    table,
    told,
    use,
)

WARD = """
[pack]
name = "Ward"
ruleset = "age"
[powers.ward]
name = "Ward"
group = "alter"
target_number = 9
targets = 2
effect = { on = "targets", defense = 2, lasts = "dropped" }
[powers.mend]
name = "Mend"
group = "alter"
target_number = 9
heal = "1d6"
"""


def hit_as_the_round_ends():
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    spec.when("next_turn")
    shoot(spec)
    spec.when("next_turn")
    return spec


def test_the_last_hit_of_a_round_can_be_deflected_in_the_next():
    spec = hit_as_the_round_ends()
    assert health(spec, "kira") == 30 - 9
    use(spec, "deflect")
    assert health(spec, "kira") == 30


@pytest.mark.parametrize(
    "too_late",
    [lambda spec: spec.when("next_round"), lambda spec: spec.when("take_action", character="kira")],
)
def test_a_deflect_that_is_too_late_is_refused_and_not_spent(too_late):
    spec = hit_as_the_round_ends()
    too_late(spec)
    assert (refusal(spec, "use_power", power="deflect"), spent(spec)) == ("too_late", [])
    spec.when("use_power", character="kira", power="deflect", free=True)
    assert spent(spec) == ["deflect"]


def test_a_reflected_hit_keeps_the_damage_that_a_stunt_gave_it():
    spec = table().given("malak", npc=True, **KIRA | {"weapons": {"Saber": {"damage": "3d6"}}})
    dice = {"test": [4, 4, 4], "attack": [6, 5, 4], "damage": [5, 5, 5]}
    spec.when("use_power", character="malak", power="throw-weapon", targets=["kira"], dice=dice)
    spec.when("buy_stunts", character="malak", stunts={"critical-blow": 4})
    use(spec, "deflect", doubles(4))
    buy(spec, {"reflect": 4})
    assert (health(spec, "kira"), health(spec, "malak")) == (30, 30 - 15)


@pytest.mark.parametrize(("face", "left"), [(4, []), (3, ["force-push"])])
def test_next_round_rolls_the_recharge_of_a_turn_that_it_skips(face, left):
    spec = table()
    spec.when("start_combat", order=["thug", "kira"])
    spec.when("use_power", character="kira", power="force-push", free=True)
    spec.when("next_round", dice={"recharge:force-push": [face]})
    assert spent(spec) == left


def test_a_skipped_turn_ends_what_lasted_until_it():
    spec = table()
    spec.when("start_combat", order=["thug", "kira"])
    spec.when("use_the_force", character="kira", mode="ward")
    spec.when("next_round")
    assert spec.effects("kira") == []


def sensed(spec, outcome, seat="kira"):
    return told(spec.now(outcome, seat), "sensed")


def test_a_journeyman_senses_whoever_comes():
    spec = table().given("oren", talent="novice")
    sheet = {"talent": "novice"}
    added = spec.when("add_character", character="malak", name="Malak", npc=True, sheet=sheet)
    assert (sensed(spec, added), sensed(spec, added, "oren")) == ([["malak"]], [])
    assert sensed(spec, spec.when("open_scene", scene="far", characters=["kira"])) == []
    back = spec.when("move_characters", scene="main", characters=["kira"])
    assert sensed(spec, back) == [["oren", "malak"]]


def test_but_not_the_hidden_or_concealed_until_they_show():
    spec = table().given("malak", hidden=True, talent="novice").given("oren", talent="novice")
    spec.when("conceal", character="oren")
    spec.when("open_scene", scene="far", characters=["kira"])
    assert sensed(spec, spec.when("move_characters", scene="main", characters=["kira"])) == []
    assert sensed(spec, spec.when("drop", character="oren", power="conceal")) == [["oren"]]
    shown = spec.when("reveal_character", character="malak")
    assert sensed(spec, shown) == [["malak"]]


def kill(spec, who):
    spec.when("adjust", character=who, condition="dead", reason="A fall")


def test_the_fallen_do_not_resist():
    spec = table()
    spec.when("adjust", character="thug", pool="health", value=0, reason="A fall")
    pulled = use(spec, "force-pull", targets=["thug"])
    assert (pulled.roll()["character"], told(pulled, "spaces")) == ("kira", [5 + 2])


def test_a_power_ends_with_its_last_target_or_when_its_user_falls():
    spec = table(packs=[WARD])
    use(spec, "ward", targets=["thug", "goon"])
    kill(spec, "thug")
    assert spec.effects("kira") == ["ward"]
    spec.when("retire_character", character="goon")
    assert spec.effects("kira") == []
    use(spec, "ward", targets=["brute"])
    spec.when("adjust", character="kira", pool="health", value=0, reason="A fall")
    assert spec.effects("brute") == []


@pytest.mark.parametrize(
    ("power", "reason"), [("mend", "Thug is unhurt"), ("force-push", "more than 120 kg")]
)
def test_a_power_that_would_do_nothing_is_refused(power, reason):
    spec = table(thug={"weight_kg": 121}, packs=[WARD])
    assert (
        reason in spec.refused("use_power", character="kira", power=power, targets=["thug"]).message
    )


@pytest.mark.parametrize(
    "away",
    [{"type": "end_combat"}, {"type": "open_scene", "scene": "far", "characters": ["kira"]}],
)
def test_stepping_out_of_a_fight_restores_nothing_until_it_is_behind_her(away):
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    use(spec, "force-push")
    spec.when("leave_combat", character="kira")
    assert spent(spec) == ["force-push"]
    spec.when(away)
    assert spent(spec) == []


def test_the_dead_oppose_no_test():
    spec = table()
    kill(spec, "thug")
    assert refusal(spec, "roll", target="thug", opposed_by="perception") == "defeated"


def test_the_unhurt_may_still_try_a_healing_power_for_its_stunts():
    spec = table(packs=[THREE_GROUPS])
    use(spec, "healing-trance", doubles(3))
    buy(spec, {"iron-skin": 3})
    assert spec.effects("kira") == ["healing-trance"]
