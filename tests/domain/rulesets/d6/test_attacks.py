import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

HIT = {"attack": (4, 20)}


def shoot(table, rolls, who="vex", target="kira", **fields):
    return table.do("attack", who, rolls, target=target, **fields)


@pytest.mark.parametrize(
    ("excess", "conditions"),
    [
        (0, set()),
        (1, {"stunned"}),
        (3, {"stunned"}),
        (4, {"wounded"}),
        (8, {"wounded"}),
        (9, {"incapacitated", "unconscious"}),
        (12, {"incapacitated", "unconscious"}),
        (13, {"mortally_wounded", "unconscious"}),
        (15, {"mortally_wounded", "unconscious"}),
        (16, {"killed"}),
    ],
)
def test_the_damage_chart(excess, conditions):
    table = Table()
    shoot(table, {**HIT, "damage": (4, 6 + excess), "strength": (3, 6)}, target="dash")
    assert table.conditions("dash") == conditions


@pytest.mark.parametrize(
    ("distance", "target"), [("point_blank", 5), ("short", 10), ("medium", 15), ("long", 20)]
)
def test_a_shot_that_nobody_dodges_goes_by_range(distance, target):
    outcome = shoot(Table(), {"attack": (4, target - 1)}, range=distance)
    assert (outcome.roll()["target"], outcome.roll()["success"]) == (target, False)


def test_a_dodge_is_the_difficulty_and_one_action_for_the_round():
    table = Table({"defence": "dodge"}).fight()
    for total in (13, 14):
        outcome = shoot(table, {"defence": (3, total), "attack": (3, 9)}, actions=2)
        assert outcome.roll("attack")["target"] == total
    assert table.code("Blaster") == "3D"


def test_a_declared_reaction_costs_nothing_more():
    table = Table({"defence": "dodge"}).fight()
    table.do("declare", "kira", actions=1, reactions=1)
    shoot(table, {"defence": (2, 11), "attack": (4, 5)})
    assert table.code("Blaster") == "3D"


@pytest.mark.parametrize(
    ("weapon", "parry"),
    [("lightsaber", "Lightsaber"), ("knife", "Melee parry"), ("unarmed", "Brawling parry")],
)
def test_a_blow_is_parried_with_what_she_holds(weapon, parry):
    table = Table({"defence": "dodge"})
    table.do("set_stance", "kira", by="kira", weapon=weapon)
    assert parry in terms(shoot(table, None, weapon="knife").roll("defence"))


def test_a_melee_weapon_adds_strength():
    outcome = shoot(Table(), {"attack": (3, 15), "damage": (6, 8)}, weapon="vibroblade")
    assert terms(outcome.roll("damage")) == {"Strength": "3D", "Vibroblade": "+3D"}


@pytest.mark.parametrize(
    ("weapon", "attack", "number"), [("blaster-pistol", 4, 4), ("knife", 3, 5)]
)
def test_armour_adds_by_the_kind_of_damage(weapon, attack, number):
    table = Table({"armour": {"physical": "2D", "energy": "1D"}})
    rolls = {"attack": (attack, 15), "damage": (4, 10), "strength": (number, 10)}
    assert told(shoot(table, rolls, weapon=weapon), "injury") == [None]


def test_strength_against_damage_takes_no_penalty():
    table = Table().fight()
    table.do("declare", "kira", actions=3)
    table.injure("kira", "wounded")
    assert terms(shoot(table, HIT).roll("strength")) == {"Strength": "3D"}


def test_a_stun_setting_knocks_out_for_2d_minutes():
    table = Table()
    rolls = {**HIT, "damage": (4, 20), "strength": (3, 4), "unconscious": [3, 4]}
    shoot(table, rolls, target="dash", stun=True)
    table.wait(6)
    assert table.conditions("dash") == {"unconscious"}
    table.wait(1)
    assert table.conditions("dash") == set()


def test_a_defender_adds_a_reaction_afterwards():
    table = Table().fight()
    shot = shoot(table, {"attack": (4, 12), "damage": (4, 15), "strength": (3, 10)})
    assert "Dodge or parry Vex's attack: needs 13" in table.prompts()
    table.do("react", "kira", {"defence": (3, 13)}, by="kira", entry=shot.seq)
    assert table.conditions() == set()


def test_a_defender_adds_points_to_her_strength_afterwards():
    table = Table().fight()
    shot = shoot(table, {**HIT, "damage": (4, 15), "strength": (3, 10)})
    assert table.conditions() == {"wounded"}
    table.do("add_points", "kira", {"strength": [3]}, by="kira", entry=shot.seq, points=1)
    assert table.conditions() == {"stunned"}


def test_a_squad_attacks_in_one_command_and_each_defence_takes_its_own_points():
    table = Table({"defence": "dodge"})
    table.when(
        "add_character",
        character="t",
        name="Trooper",
        npc=True,
        copies=2,
        sheet={"weapon": "blaster-rifle"},
    )
    rolls = {"defence": (3, 9), "defence#2": (3, 7), "t-1_attack": (2, 8), "t-2_attack": (2, 8)}
    volley = shoot(table, rolls, "t-1", others=["t-2"])
    assert [each["character"] for each in volley.of("rolled") if each["roll"] == "damage"] == [
        "t-2"
    ]
    after = table.do(
        "add_points", "kira", {"defence#2": [2]}, entry=volley.seq, points=1, roll="defence#2"
    )
    assert [each["total"] for each in after.of("rolled")] == [9, 8, 9, 8]


def test_a_player_sees_an_npc_fall_and_nothing_of_her_sheet():
    table = Table()
    shot = shoot(table, {**HIT, "damage": (5, 15), "strength": (3, 10)}, "kira", "vex", by="kira")
    seen = table.now(shot, seen_by="kira")
    assert "Vex is wounded." in [each["text"] for each in seen.of("told")]
    assert seen.roll("strength")["terms"] == []


def test_an_attack_without_a_target_is_refused():
    assert Table().refused("attack", character="kira").message == "An attack needs a `target`."


def test_a_hazard_is_resisted_like_a_hit():
    table = Table()
    table.do("hazard", "dash", {"damage": (5, 14), "strength": (3, 10)}, damage="5d")
    assert table.conditions("dash") == {"wounded"}
