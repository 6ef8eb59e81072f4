"""What holds for every power: its difficulties, its failure, and how it is raised and kept up."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import CONTENT, Table, terms

# The default row's target for each skill. R is a resistance roll. Then whether it takes proximity
# and relationship, skill by skill.
R = "resistance"
POWERS = {
    "absorb-dissipate-energy": ({"control": 5}, "", ""),
    "accelerate-healing": ({"control": 10}, "", ""),
    "concentration": ({"control": 10}, "", ""),
    "control-pain": ({"control": 5}, "", ""),
    "detoxify-poison": ({"control": 5}, "", ""),
    "emptiness": ({"control": 15}, "", ""),
    "enhance-attribute": ({"control": 15}, "", ""),
    "hibernation-trance": ({"control": 20}, "", ""),
    "rage": ({"control": 20 + 2 * 2 - 1}, "", ""),
    "reduce-injury": ({"control": 15}, "", ""),
    "remain-conscious": ({"control": 15}, "", ""),
    "resist-stun": ({"control": 10}, "", ""),
    "short-term-memory-enhancement": ({"control": 20}, "", ""),
    "combat-sense": ({"sense": 15}, "", ""),
    "danger-sense": ({"sense": 15}, "", ""),
    "life-detection": ({"sense": 5}, "", "sense"),
    "life-sense": ({"sense": 5}, "sense", "sense"),
    "magnify-senses": ({"sense": 5}, "sense", ""),
    "receptive-telepathy": ({"sense": 5}, "sense", "sense"),
    "sense-force": ({"sense": 10}, "sense", ""),
    "injure-kill": ({"alter": R}, "", ""),
    "telekinesis": ({"alter": 15}, "alter", ""),  # a person, so up to 100 kg
    "warp-matter": ({"alter": 10}, "", ""),
    "farseeing": ({"control": 5, "sense": 5}, "control", "sense"),
    "lightsaber-combat": ({"control": 15, "sense": 10}, "", ""),
    "projective-telepathy": ({"control": 5, "sense": 5}, "control", "sense"),
    "accelerate-anothers-healing": ({"control": 10, "alter": 5}, "", "control"),
    "control-anothers-pain": ({"control": 5, "alter": 20}, "control", "control"),
    "force-lights": ({"control": 5, "alter": 5}, "", ""),
    "force-lightning": ({"control": R, "alter": 15}, "alter", ""),
    "inflict-pain": ({"control": 5, "alter": R}, "control alter", ""),
    "return-another-to-consciousness": ({"control": 10, "alter": 20}, "control", "control"),
    "transfer-force": ({"control": 10, "alter": 15}, "control", "control"),
    "dim-anothers-senses": ({"sense": 10, "alter": R}, "sense", ""),
    "affect-mind": ({"control": 5, "sense": R, "alter": 5}, "control", ""),
}
DARK = {"rage", "injure-kill", "force-lightning", "inflict-pain"}
COSTLY = {"reduce-injury", "transfer-force"}
RESISTANCE = 9
OWN_INJURY = {
    "accelerate-healing": "wounded",
    "reduce-injury": "incapacitated",
    "remain-conscious": "incapacitated",
}


def attempt(key, short=None, **fields):
    """Meet each target exactly, or fall one short on one skill."""
    table = Table({"dark_side_points": 1, "skills": dict.fromkeys(POWERS[key][0], "4D")})
    table.injure("dash", "mortally_wounded")
    if key in OWN_INJURY:
        table.injure("kira", OWN_INJURY[key])
    bases, near, close = POWERS[key]
    wanted = {
        skill: (RESISTANCE if base == R else base)
        + (5 if skill in near and "proximity" in fields else 0)
        + (7 if skill in close and "relationship" in fields else 0)
        for skill, base in bases.items()
    }
    number = 3 if key == "accelerate-healing" else 4
    rolls = {skill: (number, target - (skill == short)) for skill, target in wanted.items()}
    if R in bases.values():
        rolls["resistance"] = (3, RESISTANCE)
    targets = ["dash"] if CONTENT.powers[key].targets and key != "rage" else []
    outcome = table.use(key, rolls, by="kira", targets=targets, **fields)
    return table, outcome, wanted


@pytest.mark.parametrize("key", CONTENT.powers)
def test_a_power_succeeds_on_its_numbers(key):
    distance = {} if CONTENT.powers[key].touch else {"proximity": "within_100_m"}
    table, outcome, wanted = attempt(key, relationship="acquaintances", **distance)
    first = outcome.of("rolled")[: len(wanted)]
    assert [(r["roll"], r["target"], r["success"]) for r in first] == [
        (skill, target, True) for skill, target in wanted.items()
    ]
    assert outcome.of("effect_began") or outcome.of("told") or outcome.of("condition_lost")
    assert table.pool("kira", "dark_side_points") == 1 + (key in DARK)
    assert table.pool("kira", "force_points") == 2 - (key in COSTLY)


@pytest.mark.parametrize(
    ("key", "skill"), [(key, skill) for key in POWERS for skill in POWERS[key][0]]
)
def test_one_short_on_any_skill_fails_and_still_costs(key, skill):
    table, outcome, _ = attempt(key, short=skill)
    assert outcome.roll(skill)["success"] is False
    assert [each["data"] for each in outcome.of("told")] == [{"failed": key}]
    assert not outcome.of("condition_lost")
    assert key not in table.effects("kira") + table.effects("dash")
    assert table.pool("kira", "dark_side_points") == 1 + (key in DARK)
    assert table.pool("kira", "force_points") == 2 - (key in COSTLY)


def test_a_power_must_be_learned():
    assert Table({"powers": []}).no("use_power", power="resist-stun") == "not_learned"


@pytest.mark.parametrize(
    ("key", "unlearned", "learned"),
    [
        ("receptive-telepathy", [10], [5]),
        ("lightsaber-combat", [15, 15], [10, 10]),
        ("affect-mind", [20] * 3, [15] * 3),
        ("warp-matter", None, [10]),
        ("force-lights", None, [15, 15]),
    ],
)
def test_flat_difficulties(key, unlearned, learned):
    assert Table(difficulty_mode="flat").targets(key) == learned
    novice = Table({"powers": []}, difficulty_mode="flat")
    if unlearned:
        assert novice.targets(key) == unlearned
    else:
        assert novice.no("use_power", power=key) == "not_learned"


@pytest.mark.parametrize("key", ["projective-telepathy", "farseeing"])
@pytest.mark.parametrize(("resistance", "target"), [(8, 10), (17, 17)])
def test_in_the_flat_mode_resistance_counts_if_it_is_higher(key, resistance, target):
    fields = {"targets": ["vex"], "resisted": True, "relationship": "close_friends"}
    outcome = Table(difficulty_mode="flat").use(key, {"resistance": (3, resistance)}, **fields)
    assert outcome.roll("sense")["target"] == target + 2


@pytest.mark.parametrize(
    ("choice", "skill"), [("best", "Control"), ("perception", "Perception"), ("control", "Control")]
)
def test_the_defender_picks_her_resistance_and_rolls_it_in_full(choice, skill):
    table = Table(dash={"skills": {"control": "4D"}, "resists_with": choice})
    table.injure("dash", "wounded")
    assert [*terms(table.use("affect-mind", targets=["dash"]).roll("resistance"))] == [skill]


def test_in_one_round_each_skill_is_an_action():
    outcome = (
        Table().fight().use("affect-mind", dict.fromkeys(["control", "sense", "alter"], (3, 9)))
    )
    assert [terms(each)["3 actions"] for each in outcome.of("rolled")] == ["-2D"] * 3


def begun():
    table = Table().fight()
    table.use("lightsaber-combat", {"control": (5, 15)}, over_rounds=True)
    return table


def test_over_several_rounds_each_skill_has_its_full_dice():
    table = begun()
    assert table.no("use_power", power="lightsaber-combat") == "too_soon"
    table.next_round()
    assert table.prompts() == ["Lightsaber Combat"]
    assert table.use("lightsaber-combat", {"sense": (5, 10)}).roll()["target"] == 10
    assert table.effects("kira") == ["lightsaber-combat"]


@pytest.mark.parametrize(
    "interruption",
    [
        lambda table: table.next_round(),
        lambda table: table.injure("kira", "stunned"),
        lambda table: table.use("lightsaber-combat", {"sense": (5, 9)}),
    ],
)
def test_a_skipped_round_a_stun_or_a_failure_ends_the_raising(interruption):
    table = begun()
    table.next_round()
    interruption(table)
    assert set(table.effects("kira")) <= {"Stunned"}


@pytest.mark.parametrize(("upkeep", "code"), [("per_skill", "1D"), ("per_power", "2D")])
def test_upkeep_costs_actions_until_the_power_is_dropped(upkeep, code):
    table = Table(upkeep=upkeep)
    table.raise_("lightsaber-combat")
    table.raise_("resist-stun")
    assert table.code("Blaster") == code
    assert table.no("use_power", power="resist-stun") == "already_active"
    for power in ("lightsaber-combat", "Resist Stun"):
        table.do("drop", "kira", by="kira", power=power)
    assert table.code("Blaster") == "4D"


def test_a_power_that_is_not_kept_up_ends_with_the_round():
    table = Table().fight()
    table.raise_("resist-stun", keep_up=False)
    table.next_round()
    assert table.effects("kira") == []


def test_the_dark_side_point_is_an_option():
    table = Table(auto_dsp=False)
    table.use("force-lightning")
    assert table.pool("kira", "dark_side_points") == 0


def test_a_roll_that_is_ruled_a_success_has_the_least_margin():
    table = Table()
    failed = table.use("enhance-attribute", {"control": (5, 6)})
    table.amend({"type": "overrule", "entry": failed.seq, "success": True})
    assert table.code("Strength") == "4D"


@pytest.mark.parametrize(
    "power", ["lightsaber-combat", "danger-sense", "magnify-senses", "sense-force", "concentration"]
)
def test_a_power_that_works_on_its_user_may_name_whom_it_is_meant_for(power):
    table = Table()
    outcome = table.raise_(power, targets=["vex"])
    assert outcome.of("power_declared")[0]["targets"] == ["vex"]
    assert {each["character"] for each in outcome.of("rolled")} == {"kira"}
    assert table.effects("vex") == []


def test_a_power_that_could_be_taken_for_a_gift_refuses_a_target():
    assert Table().no("use_power", power="control-pain", targets=["dash"]) == "too_many_targets"


def test_a_power_kept_up_on_one_target_can_be_turned_on_another():
    table = Table()
    table.raise_("receptive-telepathy", targets=["dash"])
    table.use("receptive-telepathy", {"sense": (5, 5)}, targets=["vex"], difficulty=30)
    [first] = table["kira"]["effects"]
    table.raise_("receptive-telepathy", targets=["vex"])
    [second] = table["kira"]["effects"]
    assert first["id"] != second["id"]


def test_scales_are_read_as_a_gm_types_them_and_stored_as_ids():
    sheet = {"skills": {"sense": "4D"}, "powers": ["life-sense"]}
    table = Spec(D6).given("oren").given("kira", **sheet, relationships={"oren": "Close Friends"})
    rolled = table.when("roll", character="kira", skill="sense", difficulty="Very Difficult")
    assert rolled.roll()["target"] == 25
    assert table.log.history.entry(rolled.seq).intent.command["difficulty"] == "very_difficult"
    seeking = {"power": "Life Sense", "targets": ["oren"], "proximity": "line of sight"}
    assert table.when("use_power", character="kira", **seeking).roll()["target"] == 5 + 2 + 2
