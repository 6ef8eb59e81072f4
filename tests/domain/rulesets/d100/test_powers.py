import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec

ALL = [
    "shielding",
    "lightning",
    "telepathy",
    "concealment",
    "telekinesis",
    "pyrokinesis",
    "darkness",
]


def table(options=None, **sheet):
    sheet = {"force_power": 60, "bonus": 5, "force_points": 20, "disciplines": ALL, **sheet}
    return Spec(D100, **options or {}).given("kira", **sheet)


def use(spec, power, face=1, dice=None, **fields):
    dice = {"kira.check": [face], **(dice or {})}
    return spec.when("use_power", by="kira", character="kira", power=power, dice=dice, **fields)


def refusal(spec, power, **fields):
    return spec.refused("use_power", by="kira", character="kira", power=power, **fields)


def points(spec):
    return spec.pool("kira", "force_points")


def test_the_channeling_example():
    spec = table()
    assert points(spec) == 20
    use(spec, "shield")
    assert spec["kira"]["pools"]["force_points"] == {"value": 13, "held": 7, "max": 20}
    use(spec, "force-lightning")
    assert points(spec) == 9
    dropped = spec.when("drop", by="kira", character="kira", power="shield")
    assert dropped.of("dropped")[0]["releases"] == {"force_points": 7}
    assert dropped.of("points_spent")[0]["amount"] == 2
    assert spec["kira"]["pools"]["force_points"] == {"value": 14, "held": 0, "max": 20}
    assert spec.effects("kira") == []


@pytest.mark.parametrize(
    ("force_power", "bonus", "ties", "face", "success"),
    [
        (60, 5, True, 65, True),
        (60, 5, True, 66, False),
        (60, 5, False, 65, False),
        (60, 5, False, 64, True),
        (95, 5, False, 100, True),
        (0, 0, True, 1, False),
        (10, -20, True, 1, False),
    ],
)
def test_a_check_is_at_or_under_force_power_plus_bonus(force_power, bonus, ties, face, success):
    spec = table({"tie_succeeds": ties}, force_power=force_power, bonus=bonus)
    roll = use(spec, "force-lightning", face).roll()
    assert (roll["total"], roll["target"], roll["success"]) == (face, force_power + bonus, success)


def test_the_declaration_has_the_power_the_manner_and_the_points():
    [declared] = use(table(), "Force Lightning", manner="At the lock", points=6).of(
        "power_declared"
    )
    assert (declared["power"], declared["manner"]) == ("force-lightning", "At the lock")
    assert declared["points"] == 6


def test_a_failure_costs_all_the_points_declared():
    spec = table()
    use(spec, "force-lightning", 99, points=6)
    assert points(spec) == 14


def test_a_failed_channel_costs_the_casting_cost_and_holds_nothing():
    spec = table()
    use(spec, "shield", 99)
    assert spec["kira"]["pools"]["force_points"] == {"value": 18, "held": 0, "max": 20}
    assert spec.effects("kira") == []


def test_the_points_declared_lie_between_the_cost_and_the_pool():
    spec = table()
    assert refusal(spec, "force-lightning", points=3).code == "too_few_points"
    assert refusal(spec, "force-lightning", points=21).code == "not_enough_points"
    use(spec, "force-lightning", points=20)
    assert points(spec) == 0


def test_a_channel_needs_its_holding_cost():
    assert refusal(table(force_points=6), "shield").code == "not_enough_points"


def test_several_channels_run_at_once_but_one_for_each_power():
    spec = table()
    use(spec, "shield")
    use(spec, "force-cloak")
    assert spec["kira"]["pools"]["force_points"] == {"value": 8, "held": 12, "max": 20}
    assert refusal(spec, "shield").code == "already_active"


def test_spending_may_not_touch_what_a_channel_will_still_owe():
    spec = table(force_points=11)
    use(spec, "mind-domination")  # holds 6 and will cost 8, so 2 of the other 5 are spoken for
    assert "2 will be owed" in refusal(spec, "force-lightning").message
    use(spec, "pyrokinesis")
    spec.when("drop", character="kira", power="mind-domination")
    assert points(spec) == 0


@pytest.mark.parametrize(
    ("ending", "fields"),
    [("end_effect", {"effect": "shield", "reason": "Knocked out"}), ("retire_character", {})],
)
def test_any_ending_pays_the_casting_cost(ending, fields):
    spec = table()
    use(spec, "shield")
    spec.when(ending, character="kira", **fields)
    assert points(spec) == 18


def test_a_misspelt_power_suggests_the_nearest():
    assert "'force lightning'" in refusal(table(), "force-lightening").message


def test_a_side_bars_only_the_other_sides_powers():
    assert refusal(table(side="light"), "force-lightning").code == "wrong_side"
    assert use(table(side="light"), "shield").roll()["success"]
    assert use(table(side="dark"), "force-lightning").roll()["success"]


def test_a_learned_discipline_opens_every_tier():
    assert use(table(tier=1), "mind-domination").roll()["success"]


DEFENCES = {"dodge": 30, "lightsaber_parry": 70, "mental_discipline": 40, "perception": 50}


@pytest.mark.parametrize(
    ("power", "area", "score"),
    [
        ("force-lightning", False, 70),
        ("pyrokinesis", False, 70),
        ("ray-of-darkness", False, 70),
        ("force-lightning", True, 30),
        ("mind-trick", False, 40),
        ("mind-reading", False, 40),
        ("mind-domination", False, 40),
        ("force-cloak", False, 50),
        ("lift", False, 40),
    ],
)
def test_the_defender_rolls_her_best_legal_defence(power, area, score):
    spec = table().given("oren", defences=DEFENCES)
    assert use(spec, power, targets=["oren"], area=area).roll("defence")["target"] == score


def test_nobody_defends_against_a_failed_check():
    spec = table().given("oren", defences=DEFENCES)
    assert len(use(spec, "force-lightning", 99, targets=["oren"]).of("rolled")) == 1


def test_a_defence_cancels_the_effect_and_the_cost_stands():
    spec = table().given("oren", defences=DEFENCES)
    use(spec, "mind-domination", targets=["oren"], dice={"defence": [40]})
    assert (points(spec), spec.effects("kira"), spec.effects("oren")) == (12, [], [])


def test_the_table_is_told_of_a_defence_when_it_cannot_see_the_cost():
    spec = table({"private_sheets": True}).given("oren", defences=DEFENCES)
    used = use(spec, "force-lightning", targets=["oren"], dice={"defence": [40]})
    told = spec.now(used, seen_by="oren").of("told")
    assert [each["text"] for each in told] == ["Kira's Force Lightning is resisted."]


def test_a_channel_holds_each_target_who_fails_until_it_is_dropped():
    spec = table().given("oren", defences=DEFENCES).given("vex", defences=DEFENCES)
    dice = {"oren.defence": [41], "vex.defence": [40]}
    use(spec, "mind-domination", targets=["oren", "vex"], dice=dice)
    assert (spec.effects("oren"), spec.effects("vex")) == (["Under Mind Domination"], [])
    spec.when("drop", character="kira", power="mind-domination")
    assert spec.effects("oren") == []


def test_push_defends_against_pull_for_one_who_knows_it():
    spec = table().given("oren", force_power=75, disciplines=["telekinesis"], defences=DEFENCES)
    assert use(spec, "pull", targets=["oren"]).roll("defence")["terms"] == [
        {"source": "Push", "value": "75"}
    ]


@pytest.mark.parametrize(
    ("power", "spent", "kg"),
    [("lift", 1, 300), ("lift", 3, 900), ("push", 1, 150), ("pull", 4, 450)],
)
def test_extra_points_move_more_mass(power, spent, kg):
    assert use(table(), power, points=spent).of("told")[0]["data"]["amount"] == kg


def test_grip_does_1d4_and_one_more_for_each_two_points_up_to_ten():
    spec = table()
    assert use(spec, "grip", points=7, dice={"damage": [4]}).roll("damage")["total"] == 7
    assert refusal(spec, "grip", points=11).code == "too_many_points"


def test_an_effect_of_the_gms_is_a_named_term_on_the_sheet_and_in_the_dice():
    spec = table()
    spec.when("add_effect", character="kira", name="Nexus", reason="The old stones", bonus=10)
    roll = use(spec, "force-lightning", 75).roll()
    assert roll["success"]
    assert roll["terms"][-1] == {"source": "Nexus", "value": "+10"}
    assert spec.stats("kira")["Force Power"]["terms"] == roll["terms"]


def test_only_the_gm_gives_a_modifier():
    spec = table()
    assert refusal(spec, "shield", modifier=30).code == "not_allowed"
    assert spec.when("roll", character="kira", modifier=-20).roll()["target"] == 45


def test_the_odds_count_a_defence_only_when_it_can_be_seen():
    spec = table().given("oren", defences={"dodge": 20}).given("vex", npc=True)
    ask = {"by": "kira", "character": "kira", "power": "force-lightning"}
    seen = spec.odds("use_power", targets=["oren"], **ask)
    assert [roll["success"] for roll in seen["rolls"]] == [0.65, 0.2]
    assert "52%" in seen["note"]
    assert len(spec.odds("use_power", targets=["vex"], **ask)["rolls"]) == 1
