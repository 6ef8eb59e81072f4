import pytest

from holotable.domain.rulesets.age import AGE
from holotable.testing import Spec
from tests.domain.rulesets.age.tables import (
    FAILS,
    PLAIN,
    buy,
    doubles,
    health,
    refusal,
    spent,
    table,
    told,
    use,
)

WEAK = {"resist": FAILS}
POWERS = [("deflect", 13, 5), ("force-pull", 13, 4), ("force-push", 13, 4), ("throw-weapon", 15, 5)]


@pytest.mark.parametrize(("power", "number", "recharge"), POWERS)
def test_target_numbers_and_recharge_numbers(power, number, recharge):
    spec = table()
    spec.when("start_combat", order=["kira"])
    just_enough = [number - 5 - 4, 3, 1]
    rolled = use(spec, power, just_enough).roll()
    assert (rolled["total"], rolled["target"], rolled["success"]) == (number, number, True)

    tick = spec.when("next_turn", faces=[recharge - 1]).of("recharge_ticked")[0]
    assert (tick["power"], tick["ready"], spent(spec)) == (power, False, [power])
    assert refusal(spec, "use_power", power=power) == "recharging"
    assert spec.when("next_turn", faces=[recharge]).of("recharge_ticked")[0]["ready"]
    assert use(spec, power, [number - 5 - 5, 3, 1]).roll()["success"] is False


def test_each_spent_power_has_its_own_die_on_its_owners_turn():
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    use(spec, "force-push")
    use(spec, "deflect")
    assert spec.when("next_turn").of("rolled") == []
    spec.when("next_turn", dice={"recharge:force-push": [4], "recharge:deflect": [4]})
    assert spent(spec) == ["deflect"]


def test_an_npcs_recharge_is_the_gms():
    spec = table(thug={"talent": "novice"})
    spec.when("start_combat", order=["thug"])
    spec.when("use_power", character="thug", power="force-push")
    turn = spec.when("next_turn")
    assert turn.roll("recharge:force-push")
    assert "force-push" not in str(spec.now(turn, "kira").events)


def test_the_end_of_an_encounter_restores_everything():
    spec = table()
    use(spec, "force-push")
    assert spent(spec) == ["force-push"]
    spec.when("pass_time", minutes=1)
    assert spent(spec) == []
    spec.when("start_combat", order=["kira"])
    use(spec, "force-pull", doubles(2))
    spec.when("end_combat")
    assert (spent(spec), spec.pool("kira", "stunt_points")) == ([], 0)


@pytest.mark.parametrize(("option", "left"), [(True, ["force-push"]), (False, [])])
def test_recharge_on_failure(option, left):
    spec = table({"recharge_on_failure": option})
    assert told(use(spec, "force-push", FAILS, targets=["thug"]), "spaces") == []
    assert (spent(spec), spec["thug"]["conditions"]) == (left, [])


@pytest.mark.parametrize(("face", "left"), [(3, ["force-push"]), (4, [])])
def test_recharge_after_use(face, left):
    spec = table({"recharge_timing": "after_use"})
    spec.when("use_power", character="kira", power="force-push", faces=[*PLAIN, face])
    assert spent(spec) == left


@pytest.mark.parametrize(
    ("options", "total"),
    [({}, 18), ({"untrained_penalty": 4}, 16), ({"untrained_penalty": -4}, 16)],
)
def test_untrained_costs_2_but_keeps_the_focus_and_the_distance(options, total):
    outcome = use(table(options, trained=[]), "force-push")
    assert (outcome.roll()["total"], told(outcome, "spaces")) == (total, [6])


def test_training_is_no_focus():
    assert use(table(focuses=[]), "force-push").roll()["total"] == 15 + 3


def test_powers_need_the_talent():
    assert refusal(table(talent="none"), "use_power", power="force-push") == "no_talent"
    assert use(table(talent="novice"), "Force Push").roll()["success"]


def test_a_sheet_may_be_empty_and_an_overspent_one_only_warns():
    spec = Spec(AGE).given("nobody")
    assert (health(spec, "nobody"), spec.stats("nobody")["Defense"]["value"]) == (30, "10")
    sheet = {"abilities": {"force": 1}, "talent": "journeyman", "trained": ["Dark Side", "alter"]}
    added = spec.when("add_character", character="a", name="A", sheet=sheet)
    assert told(added, "warning") == [True, True]
    assert spec["a"]["sheet"]["trained"] == ["dark-side", "alter"]


@pytest.mark.parametrize(("willpower", "spaces"), [(2, 6), (0, 4), (-6, 0)])
def test_push_moves_4_plus_willpower_and_knocks_prone(willpower, spaces):
    spec = table(abilities={"force": 3, "willpower": willpower})
    outcome = use(spec, "force-push", targets=["thug"])
    assert (told(outcome, "spaces"), told(outcome, "direction")) == ([spaces], ["away"])
    assert spec["thug"]["conditions"] == ["prone"]
    assert len(outcome.of("rolled")) == 1  # nobody resists


@pytest.mark.parametrize("power", ["force-push", "force-pull"])
def test_120_kg_is_the_limit(power):
    assert told(use(table(thug={"weight_kg": 120}), power, targets=["thug"]), "spaces")
    spec = table(thug={"weight_kg": 121})
    assert refusal(spec, "use_power", power=power, object="crate", weight_kg=121) == "too_heavy"
    outcome = use(spec, power, targets=["thug"])
    assert (told(outcome, "spaces"), told(outcome, "too_heavy")) == ([], [True])
    assert spec["thug"]["conditions"] == []


def test_a_power_has_one_target():
    spec, push = table(), {"power": "force-push"}
    assert refusal(spec, "use_power", targets=["thug", "goon"], **push) == "too_many_targets"
    assert refusal(spec, "use_power", targets=["thug"], object="box", **push) == "too_many_targets"
    assert refusal(spec, "use_power", attack=True, **push) == "bad_field"


def test_shove_adds_a_space_for_each_point():
    spec = table()
    use(spec, "force-push", doubles(4), targets=["thug"])
    assert told(buy(spec, {"shove": 3}), "spaces") == [6 + 3]


def test_cast_off_pushes_two_more_and_shove_counts_for_them():
    spec = table()
    use(spec, "force-push", doubles(5), targets=["thug"])
    for targets, code in [
        (["thug"], "bad_target"),
        (["goon", "brute", "kira"], "too_many_targets"),
    ]:
        assert refusal(spec, "buy_stunts", stunts={"cast-off": 3}, targets=targets) == code
    outcome = buy(spec, {"cast-off": 3, "shove": 2}, targets=["goon", "brute"])
    assert told(outcome, "spaces") == [8, 8, 8]
    assert [spec[each]["conditions"] for each in ("goon", "brute")] == [["prone"], ["prone"]]


@pytest.mark.parametrize(("trained", "lost"), [(["alter"], 4 + 3 - 1), ([], (4 + 3) // 2 - 1)])
def test_hard_landing_does_1d6_plus_force(trained, lost):
    spec = table(thug={"armour": 1}, trained=trained)
    use(spec, "force-push", doubles(4), targets=["thug"])
    buy(spec, {"Hard Landing": 4}, dice={"damage": [4]})
    assert health(spec, "thug") == 30 - lost


def test_hard_landing_hurts_every_target():
    spec = table()
    use(spec, "force-push", doubles(6), targets=["thug"])
    spec.when("adjust", character="kira", pool="stunt_points", change=1, reason="Style")
    buy(spec, {"hard-landing": 4, "cast-off": 3}, targets=["goon"], dice={"damage": [2]})
    assert [health(spec, each) for each in ("thug", "goon", "brute")] == [25, 25, 30]


@pytest.mark.parametrize(("faces", "spaces"), [([6, 4, 1], 7), ([6, 5, 1], 3)])
def test_pull_moves_5_plus_willpower_and_might_halves_it(faces, spaces):
    spec = table(thug={"abilities": {"strength": 1}, "focuses": ["might"]})
    outcome = use(spec, "force-pull", targets=["thug"], dice={"resist": faces})
    assert outcome.roll("resist")["target"] == 10 + 3 + 2
    assert (told(outcome, "spaces"), told(outcome, "direction")) == ([spaces], ["toward"])
    assert spec["thug"]["conditions"] == []


def test_pull_brings_an_object_to_hand():
    outcome = use(table(), "force-pull", object="the saber", weight_kg=1)
    assert told(outcome, "spaces") == [7]
    assert "The saber" in outcome.of("told")[0]["text"]
    assert "into the hand" in outcome.of("told")[0]["text"]


@pytest.mark.parametrize(
    ("defense", "faces", "lost"),
    [(17, [5, 3, 2], 3 + 4 + 2), (18, [5, 3, 2], 0), (10, [4, 2, 1], 0)],
)
def test_pulls_attack_is_one_roll_against_13_and_defense_less_2(defense, faces, lost):
    spec = table(thug={"defense": defense})
    dice = {"damage": [3, 4]} if lost else {}
    outcome = use(spec, "force-pull", faces, dice, targets=["thug"], attack=True)
    assert health(spec, "thug") == 30 - lost
    assert told(outcome, "spaces") == []


@pytest.mark.parametrize(
    ("trained", "armour", "lost"),
    [(["alter"], 0, 14), (["alter"], 11, 3), ([], 0, 7), ([], 5, 2)],
)
def test_impact_adds_1d6_before_halving_and_armour(trained, armour, lost):
    spec = table(thug={"armour": armour}, trained=trained)
    use(spec, "force-pull", doubles(3), {"damage": [3, 4]}, targets=["thug"], object="a crate")
    buy(spec, {"impact": 3}, dice={"damage": [5]})
    assert health(spec, "thug") == 30 - lost


def test_impact_is_only_for_an_attack():
    spec = table()
    use(spec, "force-pull", doubles(3), WEAK, targets=["thug"])
    assert refusal(spec, "buy_stunts", stunts={"impact": 3}) == "stunt_unusable"


def test_utilized_helps_every_test_on_the_creature_until_the_encounter_ends():
    spec = table()
    spec.when("start_combat", order=["kira", "thug"])
    use(spec, "force-pull", doubles(2), WEAK, targets=["thug"])
    buy(spec, {"utilized": 2})
    spec.when("next_round")

    def total(target):
        return spec.when("roll", character="kira", target=target, dice={"test": FAILS}).roll()[
            "total"
        ]

    assert [total("thug"), total("thug"), total("goon")] == [8, 8, 6]
    attack = spec.when("attack", character="kira", target="thug", dice={"attack": FAILS})
    assert attack.roll("attack")["total"] == 6 + 1 + 2
    spec.when("end_combat")
    assert total("thug") == 6


def test_utilized_helps_attacks_with_the_object():
    spec = table()
    use(spec, "force-pull", doubles(1), object="the saber")
    buy(spec, {"utilized": 1})
    attack = spec.when("attack", character="kira", target="goon", dice={"attack": FAILS})
    assert attack.roll("attack")["total"] == 6 + 1 + 1


@pytest.mark.parametrize(("moved_first", "left"), [(False, "major or minor"), (True, "none")])
def test_yank_makes_it_a_minor_action(moved_first, left):
    spec = table()
    spec.when("start_combat", order=["kira"])
    if moved_first:
        spec.when("take_action", character="kira")
    use(spec, "force-pull", doubles(4))
    buy(spec, {"yank": 4})
    assert spec.stats("kira")["Actions left"]["value"] == left
    if not moved_first:
        use(spec, "force-push")
        assert refusal(spec, "take_action") == "no_action_left"


def throw(spec, faces=PLAIN, attack=PLAIN, damage=(5, 5)):
    dice = {"attack": attack, **({"damage": damage} if damage else {})}
    return use(spec, "throw-weapon", faces, dice, targets=["thug"])


@pytest.mark.parametrize(
    ("trained", "armour", "lost"), [(["alter"], 0, 5), (["alter"], 2, 3), ([], 0, 2)]
)
def test_a_throw_does_half_damage_gives_no_stunt_points_and_comes_back(trained, armour, lost):
    spec = table(thug={"armour": armour}, trained=trained)
    outcome = throw(spec, attack=doubles(6))
    assert outcome.roll("attack")["total"] == 18 + 1
    assert outcome.roll("damage")["total"] == 11
    assert (health(spec, "thug"), spec.pool("kira", "stunt_points")) == (30 - lost, 0)
    assert told(outcome, "returned") == [True]


def test_a_throw_reaches_8_plus_willpower_and_takes_a_melee_weapon():
    spec = table(weapons={"Bow": {"ranged": True}})
    assert refusal(spec, "use_power", power="throw-weapon", distance=11) == "out_of_range"
    assert refusal(spec, "use_power", power="throw-weapon", weapon="bow") == "bad_weapon"
    assert told(use(spec, "throw-weapon", distance=10), "range") == [10]


@pytest.mark.parametrize(("points", "lost"), [(1, 0), (2, 5)])
def test_assault_adds_1_to_the_attack_for_each_point(points, lost):
    spec = table()
    throw(spec, doubles(2), [4, 3, 1], None)  # 9 against 11
    buy(spec, {"assault": points}, dice={"damage": [5, 5]} if lost else {})
    assert health(spec, "thug") == 30 - lost


def test_wide_arc_attacks_again_and_assault_covers_it():
    spec = table()
    throw(spec, doubles(5))
    dice = {"attack": [3, 3, 2], "damage": [6, 6]}
    outcome = buy(spec, {"wide-arc": 3, "assault": 2}, targets=["goon"], dice=dice)
    assert outcome.roll("attack")["total"] == 11
    assert (health(spec, "thug"), health(spec, "goon")) == (25, 24)
    assert spec.pool("kira", "stunt_points") == 0


def test_wide_arc_goes_by_default_to_the_same_foe():
    spec = table()
    throw(spec, doubles(3))
    buy(spec, {"wide-arc": 3}, dice={"attack": PLAIN, "damage": [1, 2]})
    assert health(spec, "thug") == 30 - 5 - 2


@pytest.mark.parametrize(
    ("trained", "armour", "lost"), [(["alter"], 0, 11), (["alter"], 7, 4), ([], 0, 5)]
)
def test_critical_blow_does_full_damage(trained, armour, lost):
    spec = table(thug={"armour": armour}, trained=trained)
    throw(spec, doubles(4))
    buy(spec, {"critical-blow": 4})
    assert health(spec, "thug") == 30 - lost


def test_critical_blow_covers_a_hit_that_assault_made():
    spec = table()
    throw(spec, doubles(6), [4, 3, 1], None)
    buy(spec, {"assault": 2, "critical-blow": 4}, dice={"damage": [5, 5]})
    assert health(spec, "thug") == 30 - 11


def test_the_odds_of_a_power_and_of_what_follows():
    spec = table()
    pull = {"character": "kira", "power": "force-pull", "targets": ["thug"]}
    assert [r["success"] for r in spec.odds("use_power", **pull)["rolls"]] == [181 / 216, 20 / 216]
    assert [r["success"] for r in spec.odds("use_power", by="kira", **pull)["rolls"]] == [181 / 216]
    thrown = spec.odds("use_power", **{**pull, "power": "throw-weapon"})
    assert [r["success"] for r in thrown["rolls"]] == [135 / 216, 135 / 216]
    hurled = table(thug={"defense": 18}).odds("use_power", attack=True, **pull)
    assert hurled["rolls"][1]["success"] == 108 / 216
