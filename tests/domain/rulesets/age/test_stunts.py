import pytest

from tests.domain.rulesets.age.tables import (
    COSTS,
    FAILS,
    buy,
    doubles,
    health,
    refusal,
    shoot,
    table,
    told,
    use,
)


def points(spec):
    return spec.pool("kira", "stunt_points")


@pytest.mark.parametrize(
    ("power", "stunt", "cost"),
    [(power, stunt, cost) for power, stunts in COSTS.items() for stunt, cost in stunts.items()],
)
def test_each_stunt_has_its_cost_and_needs_no_target(power, stunt, cost):
    spec = table()
    use(spec, power, doubles(cost), attack=stunt == "impact")
    too_much = "not_enough_points" if cost == 1 else "bad_cost"
    assert refusal(spec, "buy_stunts", stunts={stunt: cost + 1}) == too_much
    assert buy(spec, {stunt: cost}).of("points_spent")[0]["amount"] == cost


def test_points_are_spent_at_once_and_the_rest_are_lost():
    spec = table()
    use(spec, "force-push", doubles(5))
    odds = spec.odds("buy_stunts", character="kira", stunts={"shove": 2})
    assert odds["cost"] == [{"source": "Stunt Points", "value": "2 of 5"}]
    assert odds["note"] == "That leaves 3 unspent, and lost."
    buy(spec, {"shove": 2})
    assert points(spec) == 0
    assert refusal(spec, "buy_stunts", stunts={"cast-off": 3}) == "not_enough_points"


def test_a_refused_purchase_loses_nothing():
    spec = table()
    use(spec, "force-push", doubles(6))
    for stunts, code in [
        ({"yank": 4}, "unknown_stunt"),
        ({"cast-off": 6}, "bad_cost"),
        ({"cast-off": 2}, "bad_cost"),
        ({"shove": 1, "Shove": 1}, "repeated_stunt"),
        ({"cast-off": 3, "hard-landing": 4}, "not_enough_points"),
        ({"shove": 0}, "bad_field"),
    ]:
        assert refusal(spec, "buy_stunts", stunts=stunts) == code
    assert points(spec) == 6


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("next_turn", {}),
        ("take_action", {"character": "kira"}),
        ("roll", {"character": "kira"}),
        ("buy_stunts", {"character": "kira"}),
    ],
)
def test_points_go_with_her_next_action_or_her_turn(command, fields):
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    use(spec, "force-push", doubles(5))
    spec.when(command, **fields)
    assert points(spec) == 0


def test_doubles_on_a_failure_give_points_only_if_the_gm_overrules_it():
    spec = table()
    failed = use(spec, "force-push", [2, 2, 3])
    assert points(spec) == 0
    spec.amend({"type": "overrule", "entry": failed.seq, "success": True})
    assert points(spec) == 3


def test_stunts_lapse_with_their_roll_and_can_be_bought_again_when_voided():
    spec = table()
    pushed = use(spec, "force-push", doubles(4), targets=["thug"])
    spec.void(buy(spec, {"shove": 4}))
    assert points(spec) == 4
    bought = buy(spec, {"hard-landing": 4}, dice={"damage": [6]})
    assert health(spec, "thug") == 21
    spec.amend({"type": "reroll", "entry": pushed.seq}, dice={"test": FAILS})
    assert spec.now(bought).of("lapsed")
    assert (health(spec, "thug"), spec["thug"]["conditions"]) == (30, [])


def test_a_target_who_has_been_retired_is_left_out():
    spec = table()
    use(spec, "force-push", doubles(4), targets=["thug"])
    spec.when("retire_character", character="thug")
    buy(spec, {"hard-landing": 4})
    assert health(spec, "thug") == 30


def test_the_menu_prompts_with_each_way_to_spend_the_points():
    spec = table()
    use(spec, "force-push", doubles(5))
    prompts = [each for each in spec.actions("kira", "kira") if each["prompt"]]
    assert [each["label"] for each in prompts] == [
        "Shove (5)",
        "Cast Off (3) and Shove (2)",
        "Hard Landing (4) and Shove (1)",
        "Choose stunts",
        "No stunts",
    ]
    assert [each["refusal"] for each in prompts] == [None] * 5
    assert [ask["field"] for ask in prompts[1]["asks"]] == ["targets"]
    buy(spec, prompts[1]["command"]["stunts"])
    assert not any(each["prompt"] for each in spec.actions("kira", "kira"))


def test_a_blind_power_keeps_its_stunt_points_for_the_gm_to_spend():
    spec = table()
    use(spec, "force-push", doubles(4), targets=["thug"], visibility="blind")
    assert spec.pool("kira", "stunt_points") == 4
    assert refusal(spec, "buy_stunts", stunts={"hard-landing": 4}) == "not_allowed"
    assert not any(each["prompt"] for each in spec.actions("kira", "kira"))
    spec.when("buy_stunts", character="kira", stunts={"hard-landing": 4}, faces=[2])
    assert health(spec, "thug") == 30 - 2 - 3


def test_a_stunt_with_nobody_to_work_on_says_what_is_left_to_the_gm():
    spec = table()
    use(spec, "force-push", doubles(3), targets=["thug"])
    assert told(buy(spec, {"cast-off": 3}), "left_to_gm") == ["Cast Off"]
    shoot(spec)
    use(spec, "deflect", doubles(3))
    assert "meets Defense 15, for 9 damage" in buy(spec, {"redirect": 3}).of("told")[-1]["text"]
