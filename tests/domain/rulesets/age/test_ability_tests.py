from itertools import product

import icepool
import pytest

from tests.domain.rulesets.age.tables import FAILS, PLAIN, doubles, refusal, table, told


def roll(spec, faces, dice=None, **fields):
    dice = {"test": faces, **(dice or {})}
    return spec.when("roll", by="kira", character="kira", dice=dice, **fields)


def test_all_216_rolls_give_the_right_stunt_points():
    spec = table()
    successes = with_points = with_doubles = 0
    for a, b, stunt in product(range(1, 7), repeat=3):
        rolled = roll(spec, [a, b, stunt], ability="willpower", difficulty=13).roll()
        matched = a in (b, stunt) or b == stunt
        success = a + b + stunt + 2 >= 13
        assert rolled["success"] is success
        assert spec.pool("kira", "stunt_points") == (stunt if matched and success else 0)
        successes += rolled["success"]
        with_points += spec.pool("kira", "stunt_points") > 0
        with_doubles += "doubles" in rolled["flags"]
    assert (with_doubles, successes, with_points) == (96, 108, 48)


def test_the_stunt_die_is_entered_last():
    spec = table()
    rolled = spec.when("use_power", character="kira", power="force-push", faces=[5, 5, 2]).roll()
    assert [(die["kind"], die["face"]) for die in rolled["dice"]] == [
        ("plain", 5),
        ("plain", 5),
        ("stunt", 2),
    ]
    assert spec.pool("kira", "stunt_points") == 2


@pytest.mark.parametrize(
    ("focuses", "bonus"),
    [([], 0), (["might"], 2), (["Strength (Might)", "MIGHT"], 3), (["might"] * 3, 3)],
)
def test_a_focus_gives_2_or_3_if_taken_twice(focuses, bonus):
    rolled = roll(table(focuses=focuses), FAILS, ability="strength", focus="Might").roll()
    assert rolled["total"] == 6 + 1 + bonus
    assert rolled["label"] == "Strength (Might)"


def test_a_bare_roll_is_for_the_gm_to_judge():
    spec = table()
    rolled = roll(spec, doubles(3)).roll()
    assert (rolled["total"], rolled["success"]) == (15, None)
    assert spec.pool("kira", "stunt_points") == 0


@pytest.mark.parametrize(
    ("ours", "their_strength", "theirs", "wins"),
    [
        ([4, 3, 2], 1, [3, 3, 2], True),  # the higher total
        ([1, 3, 5], 1, [4, 3, 2], True),  # then the higher stunt die
        ([4, 3, 2], 1, [1, 3, 5], False),
        ([4, 3, 2], 0, [5, 3, 2], True),  # then the higher ability
        ([4, 3, 2], 2, [5, 1, 2], False),
        ([4, 3, 2], 1, [3, 4, 2], False),  # then the defender
    ],
)
def test_opposed_tests_and_their_ties(ours, their_strength, theirs, wins):
    spec = table(thug={"abilities": {"strength": their_strength}})
    fields = {"ability": "strength", "target": "thug", "opposed_by": "strength"}
    assert roll(spec, ours, {"oppose": theirs}, **fields).roll("test")["success"] is wins


def test_an_opposed_test_needs_its_opponent():
    spec = table()
    assert refusal(spec, "roll", opposed_by="strength") == "missing_input"
    assert refusal(spec, "roll", target="thug", opposing_focus="might") == "missing_input"
    assert refusal(spec, "roll", target="kira") == "bad_target"
    assert refusal(spec, "roll", target="thug", opposed_by="force", difficulty=9) == "bad_field"


def test_odds_agree_with_icepool():
    spec, three = table(), 3 @ icepool.d6
    for difficulty in range(1, 24):
        odds = spec.odds("roll", character="kira", ability="force", difficulty=difficulty)
        assert odds["success"] == pytest.approx(float((three + 3).probability(">=", difficulty)))
    odds = spec.odds("roll", character="kira", ability="willpower", difficulty=13)
    assert "22%" in odds["note"]  # 48 of 216


def test_opposed_odds_agree_with_icepool():
    def standing(ability):
        return icepool.map(
            lambda plain, stunt: (plain + stunt + ability) * 100 + stunt * 10 + ability,
            2 @ icepool.d6,
            icepool.d6,
        )

    fields = {"character": "kira", "ability": "willpower", "target": "thug", "opposed_by": "force"}
    spec = table(thug={"abilities": {"force": 1}})
    expected = float((standing(2) > standing(1)).probability(True))
    assert spec.odds("roll", **fields)["success"] == pytest.approx(expected)
    assert spec.odds("roll", by="kira", **fields)["success"] is None


def test_only_the_gm_gives_a_modifier():
    spec = table()
    assert refusal(spec, "roll", modifier=1) == "not_allowed"
    assert refusal(spec, "use_power", power="force-push", modifier=1) == "not_allowed"
    assert refusal(spec, "use_power", power="force-push", free=True) == "not_allowed"
    rolled = spec.when("roll", character="kira", modifier=-2, dice={"test": PLAIN}).roll()
    assert (rolled["total"], rolled["terms"]) == (13, [{"source": "GM", "value": "-2"}])


def test_a_gms_effect_is_on_the_sheet_and_in_the_dice_for_as_long_as_it_lasts():
    spec = table()
    fog = {"name": "Fog", "reason": "Gas", "minutes": 1, "bonus": -1, "ability": "strength"}
    spec.when("add_effect", character="kira", defense=2, armour=3, **fog)
    stats = spec.stats("kira")
    shown = [stats[name]["value"] for name in ("Strength", "Willpower", "Defense", "Armour")]
    assert shown == ["+0", "+2", "14", "3"]
    assert roll(spec, PLAIN, ability="strength").roll()["terms"] == stats["Strength"]["terms"]
    spec.when("pass_time", minutes=1)
    assert roll(spec, PLAIN, ability="strength").roll()["total"] == 16


def test_a_blind_tests_stunt_points_are_told_only_to_the_gm():
    spec = table()
    outcome = roll(spec, doubles(4), difficulty=5, visibility="blind")
    assert spec.pool("kira", "stunt_points") == 0
    assert told(outcome, "stunt_points") == [4]
    assert spec.now(outcome, "kira").events == []
    roll(spec, doubles(4), difficulty=5, visibility="gm")
    assert spec.pool("kira", "stunt_points") == 4


def test_with_no_order_a_combat_goes_by_initiative():
    spec = table(abilities={"dexterity": 2})
    dice = {"kira": [3, 3, 2], "thug": [6, 6, 6], "goon": [1, 4, 5], "brute": [1, 1, 1]}
    spec.when("start_combat", dice={f"{who}.initiative": faces for who, faces in dice.items()})
    assert spec.state()["scenes"]["main"]["combat"]["order"] == ["thug", "goon", "kira", "brute"]
