import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told


@pytest.mark.parametrize(
    ("alter", "conditions"), [(10, set()), (13, {"stunned"}), (14, {"wounded"}), (26, {"killed"})]
)
def test_injure_kill_is_alter_against_resistance_whatever_the_armour(alter, conditions):
    table = Table(vex={"armour": {"physical": "5D", "energy": "5D"}})
    table.use("injure-kill", {"alter": (5, alter), "resistance": (3, 10)}, targets=["vex"])
    assert table.conditions("vex") == conditions


@pytest.mark.parametrize(("touch", "conditions"), [(5, {"wounded"}), (4, set())])
def test_in_combat_injure_kill_needs_a_brawling_hit(touch, conditions):
    table = Table().fight()
    table.use(
        "injure-kill",
        {"alter": (4, 14), "resistance": (3, 10), "touch": (2, touch)},
        targets=["vex"],
    )
    assert table.conditions("vex") == conditions


def test_an_unarmed_hit_this_round_is_touch_enough():
    table = Table().fight()
    rolls = {"attack": (3, 9), "damage": (3, 4), "strength": (3, 9)}
    table.do("attack", "kira", rolls, target="vex", weapon="unarmed")
    outcome = table.use("injure-kill", targets=["vex"])
    assert "touch" not in [each["roll"] for each in outcome.of("rolled")]
    table.next_round()
    assert table.no("use_power", power="injure-kill", proximity="in_sight") == "out_of_reach"


@pytest.mark.parametrize(
    ("volume", "surcharge"),
    [
        (499.9, 0),
        (500, 10),
        (5_000, 10),
        (5_001, 25),
        (1e6, 25),
        (5e6, 40),
        (5e6 + 1, 65),
        (1e7, 65),
    ],
)
def test_warp_matter_by_volume(volume, surcharge):
    assert Table().targets("warp-matter", amount=volume) == [10 + surcharge]


def test_warp_matter_reshapes_only_lifeless_things_of_ten_cubic_metres():
    table = Table()
    assert table.no("use_power", power="warp-matter", amount=1e7 + 1) == "too_much"
    assert table.no("use_power", power="warp-matter", targets=["vex"]) == "too_many_targets"
    outcome = table.raise_("warp-matter", kind="gas", amount=600)
    assert outcome.of("told")[0]["text"] == "Kira reshapes up to 5,000 cm³ of gas, for good."


def test_telekinesis_by_mass_speed_and_manoeuvre():
    table = Table()
    assert [table.targets("telekinesis", amount=kg)[0] for kg in (1, 1.5, 100_000)] == [5, 10, 35]
    assert table.targets("telekinesis", count=3, kind="easy", surcharge=9) == [5 + 10 + 9]
    assert table.no("use_power", power="telekinesis", kind="easy", surcharge=11) == "bad_field"


@pytest.mark.parametrize(
    ("fields", "difficulty"),
    [
        ({}, 5),
        ({"targets": ["dash"]}, 15),
        ({"targets": ["dash"], "amount": 8}, 10),
        ({"targets": ["dash"], "kind": "hurl"}, 5),
    ],
)
def test_someone_who_is_lifted_is_moderate_unless_her_mass_is_given(fields, difficulty):
    assert Table().targets("telekinesis", **fields)[0] == difficulty


def test_an_unwilling_target_adds_her_resistance_to_telekinesis():
    outcome = Table().use(
        "telekinesis", {"resistance": (3, 8)}, targets=["vex"], amount=80, resisted=True
    )
    assert outcome.roll("alter")["target"] == 15 + 8


def test_each_object_held_is_another_action():
    table = Table()
    for _ in range(2):
        table.raise_("telekinesis")
    assert (table.code("Blaster"), table.pool("kira", "dark_side_points")) == ("2D", 0)


@pytest.mark.parametrize(
    ("kg", "code", "scale"),
    [
        (1, "1D", None),
        (10, "2D", None),
        (100, "4D", None),
        (1e3, "3D", "+2D"),
        (1e4, "3D", "+6D"),
        (1e5, "5D", "+6D"),
    ],
)
def test_a_hurled_object_is_aimed_and_does_damage_by_its_mass(kg, code, scale):
    table = Table()
    outcome = table.raise_("telekinesis", {"aim": (5, 10)}, kind="hurl", amount=kg, targets=["vex"])
    damage = terms(outcome.roll("damage"))
    assert (outcome.roll("aim")["target"], damage["Telekinesis"], damage.get("Scale")) == (
        10,
        code,
        scale,
    )
    assert (table.pool("kira", "dark_side_points"), table.effects("kira")) == (1, [])


def test_a_hurled_object_can_be_dodged():
    table = Table(vex={"defence": "dodge"})
    outcome = table.raise_(
        "telekinesis", {"aim": (5, 12), "defence": (3, 13)}, kind="hurl", targets=["vex"]
    )
    assert told(outcome, "injury") == []
