from itertools import pairwise

import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

TOUGH = {"attributes": {"strength": "150D"}}


def lightning(table, rolls=None, **fields):
    return table.raise_("force-lightning", rolls, targets=["dash"], **fields)


@pytest.mark.parametrize(
    ("alter", "fields", "damage"),
    [
        ("5D", {}, "2D"),
        ("5D+2", {}, "2D"),
        ("6D", {}, "3D"),
        ("5D", {"force_point": True, "force_point_on": "alter"}, "5D"),
    ],
)
def test_force_lightning_is_a_die_for_each_two_of_alter_and_ignores_armour(alter, fields, damage):
    table = Table({"skills": {"alter": alter}}, {"armour": {"energy": "2D"}}).fight()
    outcome = lightning(table, **fields)
    assert terms(outcome.roll("damage")) == {"Force Lightning": damage}
    assert terms(outcome.roll("strength")) == {"Strength": "3D"}


def test_kept_up_it_strikes_each_round_for_one_dark_side_point():
    table = Table().fight()
    lightning(table, {"damage": (2, 5), "strength": (3, 9)})
    table.next_round()
    table.next_round({"damage": (2, 11), "strength": (3, 5)})
    assert (table.conditions("dash"), table.pool("kira", "dark_side_points")) == ({"wounded"}, 1)
    table.next_round({"damage": (2, 23), "strength": (3, 5)})
    assert (table.conditions("dash"), table.effects("kira")) == ({"killed"}, [])


def test_outside_combat_it_strikes_with_each_of_her_actions_and_not_for_minutes():
    table = Table(dash=TOUGH)
    assert lightning(table).roll("damage")
    assert table.do("roll", "kira", skill="search").roll("damage")
    assert (table.wait(1).of("rolled"), table.effects("kira")) == ([], [])


def test_force_lightning_can_be_absorbed():
    table = Table(dash={"skills": {"control": "4D"}, "powers": ["absorb-dissipate-energy"]}).fight()
    table.use("absorb-dissipate-energy", who="dash", kind="bolt")
    assert told(lightning(table, {"damage": (2, 11), "absorb": (4, 15)}), "absorbed") == [11]


@pytest.mark.parametrize(
    ("alter", "conditions"),
    [
        (12, set()),
        (13, {"stunned"}),
        (15, {"stunned"}),
        (16, {"unconscious"}),
        (30, {"unconscious"}),
    ],
)
def test_inflict_pain_is_stun_damage_after_proximity(alter, conditions):
    table = Table()
    table.use(
        "inflict-pain",
        {"control": (5, 7), "alter": (5, alter), "resistance": (3, 10)},
        targets=["vex"],
        proximity="in_sight",
    )
    assert (table.conditions("vex"), "Agony" in table.effects("vex")) == (
        conditions,
        bool(conditions),
    )


def test_pain_is_resisted_with_willpower_and_cripples_for_this_round_and_the_next():
    table = Table(vex={"skills": {"willpower": "6D"}}).fight()
    table.use(
        "inflict-pain",
        {"control": (4, 7), "alter": (4, 11), "resistance": (6, 10)},
        targets=["vex"],
    )
    for _ in range(2):
        assert table.no("attack", "vex", target="kira") == "cannot_act"
        table.next_round()
    assert table.do("attack", "vex", target="kira").roll("attack")


# The damage, the backlash, and the rounds of blindness after the light's own.
EVER = "until ended"
BRIGHT, BLINDING = (None, "1D", None), (None, "1D", 1)
HEATED, BURNING = ("2D", "1D", 2), ("6D", "2D", 5)
SEARING, BLAZING, SUPERNOVA = ("14D", "5D", EVER), ("20D", "7D", EVER), ("30D", "10D", EVER)
INTENSITIES = ["candle", "daylight", "fluorescent", "searchlight", "engine-glow", "star"]
LIGHTS = {
    "unfocused": [(None, None, None)] * 3
    + [(None, "4D", 1), ("10D", "15D", 5), ("20D", "30D", EVER)],
    "thick": [BRIGHT, BRIGHT, BLINDING, HEATED, BURNING, SEARING],
    "thin": [BRIGHT, BLINDING, HEATED, BURNING, SEARING, BLAZING],
    "focused": [BLINDING, HEATED, BURNING, SEARING, BLAZING, SUPERNOVA],
}


@pytest.mark.parametrize(
    ("kind", "degree", "expected"),
    [(kind, *row) for kind, rows in LIGHTS.items() for row in zip(INTENSITIES, rows, strict=True)],
)
def test_force_lights(kind, degree, expected):
    table = Table({**TOUGH, "skills": {"control": "12D"}}, TOUGH).fight()
    outcome = table.raise_("force-lights", kind=kind, degree=degree, targets=["dash"])
    rolls = outcome.of("rolled")
    codes = {
        later["character"]: harm["terms"][0]["value"]
        for harm, later in pairwise(rolls)
        if later["roll"] == "strength"
    }
    blind = table.lasts("Blind", "dash") if "blind" in table.conditions("dash") else None
    damage, backlash, rounds = expected
    assert (codes.get("dash"), codes.get("kira")) == (damage, backlash)
    assert blind == (f"{rounds + 1} rounds left" if isinstance(rounds, int) else rounds)


def test_blindness_outlasts_the_light_and_spoils_attacks():
    table = Table(TOUGH, {"skills": {"blaster": "6D"}}).fight()
    table.raise_("force-lights", degree="searchlight", targets=["dash"])
    table.next_round(times=3)
    table.when("next_turn")
    table.do("drop", "kira", power="force-lights")
    table.next_round()
    assert table.code("Blaster", "dash") == "2D"
    table.next_round()
    assert table.code("Blaster", "dash") == "6D"


def test_each_further_beam_is_harder_and_has_its_own_backlash():
    table = Table(TOUGH)
    assert table.targets("force-lights", kind="thick", count=3) == [15 + 8, 5]
    assert table.targets("force-lights", targets=["dash", "vex"]) == [5, 5]
    outcome = table.raise_("force-lights", kind="thick", targets=["dash", "vex"])
    assert [each["label"] for each in outcome.of("rolled")].count("Backlash") == 2


def test_a_beam_that_misses_blinds_nobody_and_its_backlash_can_drop_it():
    table = Table()
    rolls = {"aim": (5, 9), "backlash": [5], "strength": (3, 4)}
    table.raise_("force-lights", rolls, kind="focused", targets=["dash"])
    assert (table.conditions("dash"), table.effects("kira")) == (set(), ["Stunned"])


def test_she_absorbs_her_own_heat_at_the_intensitys_difficulty():
    table = Table()
    table.raise_("absorb-dissipate-energy")
    outcome = table.raise_(
        "force-lights", {"damage": (4, 18), "absorb": (5, 20)}, degree="searchlight"
    )
    assert (outcome.roll("absorb")["target"], told(outcome, "absorbed")) == (20, [18])


def test_entered_dice_go_to_the_power_and_its_damage_before_the_roll_to_turn():
    faces = [6, 6, 6, 6, 5, 4, 4, 4, 4, 4, 2, 3]
    outcome = Table().use("force-lightning", targets=["vex"], faces=faces)
    assert outcome.roll("damage")["faces"] == [2, 3]
    assert outcome.of("rolled")[-1]["roll"] == "turning"


def test_every_beam_that_is_paid_for_is_aimed():
    table = Table()
    beams = table.raise_("force-lights", kind="thin", degree="daylight", count=3, targets=["vex"])
    rolls = [each["roll"].partition("#")[0] for each in beams.of("rolled")]
    assert rolls.count("aim") == 3
