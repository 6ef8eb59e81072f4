import pytest

from holotable.domain.rulesets.age import AGE
from holotable.testing import Spec
from tests.domain.rulesets.age.tables import PLAIN, buy, doubles, health, refusal, shoot, table, use


def swing(spec, faces=PLAIN, damage=(4, 4), **fields):
    dice = {"attack": faces, **({"damage": damage} if damage else {})}
    return spec.when("attack", by="kira", character="kira", target="thug", dice=dice, **fields)


def test_defense_is_10_plus_dexterity_plus_shield_and_equal_hits():
    spec = table(defense=None, abilities={"dexterity": 2}, shield=1)
    assert shoot(spec, [5, 4, 3], None).roll("attack")["success"] is False
    rolled = shoot(spec, [6, 4, 3]).roll("attack")
    assert (rolled["total"], rolled["target"], rolled["success"]) == (13, 13, True)
    assert health(spec, "kira") == 30 - 9


@pytest.mark.parametrize(
    ("armour", "weapon", "lost"),
    [
        (0, {}, 9),
        (4, {}, 5),
        (12, {}, 0),
        (4, {"penetrating": True}, 9),
        (1, {"trained": False}, 3),
    ],
)
def test_armour_comes_off_the_damage(armour, weapon, lost):
    spec = table(thug={"armour": armour}, weapons={"Saber": {"damage": "2d6+Strength", **weapon}})
    swing(spec)
    assert health(spec, "thug") == 30 - lost


def test_a_weapon_says_what_it_attacks_with():
    weapons = {"Bow": {"ranged": True, "focus": "bows", "bonus": 1}, "Whip": {"trained": False}}
    spec = table(abilities={"accuracy": 4, "fighting": 1}, focuses=["bows"], weapons=weapons)
    assert swing(spec, damage=[1]).roll("attack")["total"] == 15 + 4 + 2 + 1
    assert swing(spec, damage=[1], weapon="whip").roll("attack")["total"] == 15 + 1 - 2
    assert swing(spec, damage=[3], weapon="unarmed").roll("damage")["total"] == 3
    assert refusal(spec, "attack", target="thug", weapon="bwo") == "unknown_weapon"
    assert refusal(spec, "attack", target="kira") == "bad_target"
    assert refusal(spec, "attack") == "missing_input"


def test_with_no_health_she_is_defeated_until_healed():
    spec = table(health=8)
    shoot(spec)
    assert (health(spec, "kira"), spec["kira"]["conditions"]) == (0, ["defeated"])
    assert refusal(spec, "attack", target="thug") == "defeated"
    spec.when("adjust", character="kira", pool="health", change=1, reason="A medpac")
    assert spec["kira"]["conditions"] == []


def test_the_gm_can_give_or_lift_defeat_whatever_her_health():
    spec = table(health=8)
    shoot(spec)
    spec.when("adjust", character="kira", condition="defeated", present=False, reason="Grit")
    spec.when("adjust", character="thug", condition="defeated", reason="Surrenders")
    assert [spec[each]["conditions"] for each in ("kira", "thug")] == [[], ["defeated"]]


def test_a_hidden_attack_that_does_no_harm_leaves_no_trace():
    spec = table(armour=9).given("sniper", hidden=True, weapons={"Rifle": {"damage": "2d6"}})
    for attack in (shoot(spec, by="sniper"), shoot(spec, [1, 2, 3], None, by="sniper")):
        assert spec.now(attack, "kira").events == []


def test_a_player_learns_neither_an_npcs_defense_nor_its_armour():
    def seen(**thug):
        spec = table(thug=thug)
        return spec.now(swing(spec, doubles(2)), "kira").events

    assert seen(defense=9, armour=1) == seen(defense=14, armour=6)
    odds = table().odds("attack", by="kira", character="kira", target="thug")
    assert (odds["success"], odds["rolls"][0]["target"]) == (None, None)
    assert table().odds("attack", character="thug", target="kira")["success"] == 81 / 216


def test_an_attack_gives_stunt_points():
    spec = table()
    swing(spec, doubles(3))
    assert buy(spec, {"improvise": 3}).of("points_spent")[0]["amount"] == 3


def test_the_gm_can_overrule_a_hit():
    spec = table()
    attack = swing(spec)
    spec.amend({"type": "overrule", "entry": attack.seq, "success": False})
    assert health(spec, "thug") == 30


def act(spec, action):
    return spec.when("take_action", by="kira", character="kira", action=action)


@pytest.mark.parametrize("taken", [("major", "minor"), ("minor", "major"), ("minor", "minor")])
def test_a_turn_is_two_actions(taken):
    spec = table()
    spec.when("start_combat", order=["kira"])
    for action in taken:
        act(spec, action)
    assert spec.stats("kira")["Actions left"]["value"] == "none"
    assert refusal(spec, "take_action", action="minor") == "no_action_left"
    spec.when("next_turn")
    assert spec.stats("kira")["Actions left"]["value"] == "major and minor"


def test_a_turn_has_one_major_action():
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    swing(spec)
    assert refusal(spec, "use_power", power="force-push") == "no_action_left"
    spec.when("next_turn")
    assert refusal(spec, "use_power", power="force-push") == "not_your_turn"
    assert spec.when("use_power", character="kira", power="force-push", free=True).roll("test")


def test_standing_up_is_a_minor_action():
    spec = table().given("oren")
    use(spec, "force-push", targets=["oren"])
    spec.when("start_combat", order=["oren"])
    spec.when("take_action", by="oren", character="oren", action="stand_up")
    assert spec["oren"]["conditions"] == []
    assert spec.stats("oren")["Actions left"]["value"] == "major or minor"
    assert spec.refused("take_action", character="oren", action="stand_up").code == "no_change"


def test_a_round_is_15_seconds():
    spec = table()
    spec.when("start_combat", order=["kira"])
    spec.when("next_round")
    assert spec["kira"]["clock"] == 15


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("2d6 + strenght", "Did you mean 'strength'?"),
        ("2d6 +", "Add up dice"),
        ("__import__('os')", "Add up dice"),
        ("3 - 1d6", "Add up dice"),
        ("99d6", "1 to 30 dice"),
        ("0d6", "1 to 30 dice"),
        ("2d1", "2 to 100 sides"),
        ("", "Add up dice"),
    ],
)
def test_a_bad_damage_formula_is_refused_with_its_cause(damage, cause):
    sheet = {"weapons": {"Axe": {"damage": damage}}}
    refused = Spec(AGE).refused("add_character", character="a", name="A", sheet=sheet)
    assert refused.code == "bad_sheet"
    assert "'Axe'" in refused.message
    assert cause in refused.message
