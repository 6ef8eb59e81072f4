import pytest

from tests.domain.rulesets.age.tables import (
    FAILS,
    KIRA,
    PLAIN,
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


def fight(order=("thug", "kira", "goon"), **arguments):
    spec = table(**arguments)
    spec.when("start_combat", order=order)
    return spec


def offers(spec, character="kira"):
    return [each["command"] for each in spec[character]["offers"]]


def test_a_hit_lands_at_once_and_offers_deflect():
    spec = fight()
    attack = shoot(spec)
    assert health(spec, "kira") == 21
    assert offers(spec) == [
        {"type": "interrupt", "character": "kira", "entry": attack.seq, "power": "deflect"}
    ]
    prompt = spec.actions("kira", "kira")[0]
    assert prompt["label"] == "Deflect the hit from Thug's Blaster: 9 damage"
    assert prompt["prompt"]


def test_play_goes_on_without_her_and_the_offer_ends_with_the_next_round():
    spec = fight()
    attack = shoot(spec)
    spec.when("next_round")
    spec.when("next_round")
    assert refusal(spec, "interrupt", entry=attack.seq) == "not_offered"
    assert (health(spec, "kira"), spent(spec)) == (21, [])


def test_nothing_is_offered_for_a_miss_without_the_talent_or_while_it_is_spent():
    missed, untalented, tired = fight(), fight(talent="none"), fight()
    shoot(missed, FAILS, None)
    shoot(untalented)
    use(tired, "deflect")
    shoot(tired)
    assert [offers(spec) for spec in (missed, untalented, tired)] == [[], [], []]


@pytest.mark.parametrize("command", ["interrupt", "use_power"])
def test_deflect_negates_the_hit_and_takes_no_action(command):
    spec = fight()
    attack = shoot(spec)
    fields = {"entry": attack.seq} if command == "interrupt" else {}
    outcome = spec.when(command, character="kira", power="Deflect", faces=[4, 3, 1], **fields)
    assert (outcome.roll("test")["total"], outcome.roll("test")["target"]) == (13, 13)
    assert (health(spec, "kira"), spent(spec), offers(spec)) == (30, ["deflect"], [])
    spec.when("next_turn")
    assert spec.stats("kira")["Actions left"]["value"] == "major and minor"


@pytest.mark.parametrize(("on_failure", "left"), [(True, ["deflect"]), (False, [])])
def test_a_failed_deflect_leaves_the_hit_and_cannot_be_tried_again(on_failure, left):
    spec = fight(options={"recharge_on_failure": on_failure})
    shoot(spec)
    use(spec, "deflect", FAILS)
    assert (health(spec, "kira"), spent(spec), offers(spec)) == (21, left, [])


def test_she_can_deflect_the_hit_that_felled_her():
    spec = fight(health=5)
    shoot(spec)
    assert spec["kira"]["conditions"] == ["defeated"]
    use(spec, "deflect")
    assert (health(spec, "kira"), spec["kira"]["conditions"]) == (5, [])


def test_she_can_ask_the_odds_first_even_when_felled():
    spec = fight(health=5)
    entry = shoot(spec).seq
    for command, fields in (("interrupt", {"entry": entry}), ("use_power", {"power": "deflect"})):
        assert spec.odds(command, by="kira", character="kira", **fields)["success"] == 181 / 216


def test_of_two_hits_she_can_deflect_either_but_only_one():
    spec = table()
    first, second = shoot(spec, damage=[6, 6]), shoot(spec, damage=[1, 1], by="goon")
    spec.when("interrupt", by="kira", character="kira", entry=first.seq, dice={"test": PLAIN})
    assert health(spec, "kira") == 28
    assert refusal(spec, "interrupt", entry=second.seq) == "not_offered"


def test_undoing_a_deflect_puts_the_damage_back_and_returns_the_power():
    spec = fight()
    shoot(spec)
    before = spec.state()
    deflect = use(spec, "deflect", doubles(4))
    reflect = buy(spec, {"reflect": 4})
    spec.void(deflect)
    assert spec.now(reflect).of("lapsed")
    assert spec.state() == before


def test_the_gm_can_overrule_a_deflect():
    spec = fight()
    attack = shoot(spec)
    use(spec, "deflect", FAILS)
    spec.amend({"type": "overrule", "entry": attack.seq, "character": "kira", "success": True})
    assert health(spec, "kira") == 30


@pytest.mark.parametrize(
    ("order", "turns"), [(["thug", "goon", "kira"], 2), (["kira", "thug", "goon"], 2)]
)
def test_shield_ends_when_her_turn_next_starts_this_round_or_the_next(order, turns):
    spec = fight(order)
    if order[0] == "kira":
        spec.when("next_turn")
    shoot(spec)
    use(spec, "deflect", doubles(3))
    buy(spec, {"shield": 3})
    for _ in range(turns):
        assert spec.stats("kira")["Defense"]["value"] == "15"
        spec.when("next_turn")
    assert spec.state()["scenes"]["main"]["combat"]["turn"] == "kira"
    assert (spec.effects("kira"), spec.stats("kira")["Defense"]["value"]) == ([], "12")


def test_shield_is_for_the_next_attack_only():
    spec = table()
    shoot(spec)
    use(spec, "deflect", doubles(4))
    buy(spec, {"shield": 4})
    assert shoot(spec, damage=None).roll("attack")["target"] == 16
    assert shoot(spec).roll("attack")["target"] == 12


def test_a_deflect_after_her_turn_has_begun_gets_its_recharge_die_and_no_shield():
    spec = fight()
    shoot(spec)
    spec.when("next_turn")
    use(spec, "deflect", doubles(4), {"recharge:deflect": [5]})
    assert spent(spec) == []
    assert refusal(spec, "buy_stunts", stunts={"shield": 1}) == "stunt_unusable"
    buy(spec, {"reflect": 4})
    assert health(spec, "thug") == 21


@pytest.mark.parametrize(("defense", "left"), [(15, 30 - 9 + 2), (16, 30)])
@pytest.mark.parametrize(
    ("stunts", "targets", "victim"),
    [({"reflect": 4}, [], "thug"), ({"redirect": 3}, ["goon"], "goon")],
)
def test_the_first_roll_meets_the_new_targets_defense(stunts, targets, victim, defense, left):
    spec = fight(thug={"defense": defense, "armour": 2})
    shoot(spec)
    use(spec, "deflect", doubles(4))
    buy(spec, stunts, targets=targets)
    assert (health(spec, victim), health(spec, "kira")) == (left, 30)


@pytest.mark.parametrize(("ranged", "where"), [(True, "in range"), (False, "adjacent")])
def test_redirect_says_where_the_new_target_must_be(ranged, where):
    spec = table(thug={"weapons": {"Arm": {"damage": "2d6", "ranged": ranged}}})
    shoot(spec)
    use(spec, "deflect", doubles(3))
    for target in ("thug", "kira"):
        assert refusal(spec, "buy_stunts", stunts={"redirect": 3}, targets=[target]) == "bad_target"
    assert where in buy(spec, {"redirect": 3}, targets=["goon"]).of("told")[1]["text"]


def test_a_deflection_cannot_be_deflected():
    spec = table(thug={"talent": "master"})
    shoot(spec)
    use(spec, "deflect", doubles(4))
    buy(spec, {"reflect": 4})
    assert (health(spec, "thug"), offers(spec, "thug")) == (21, [])


def test_a_deflected_throw_gains_nothing_from_critical_blow():
    spec = table(thug={**KIRA, "defense": 10})
    use(spec, "throw-weapon", doubles(4), {"attack": PLAIN, "damage": [5, 5]}, targets=["thug"])
    buy(spec, {"critical-blow": 4})
    assert health(spec, "thug") == 19
    spec.when("use_power", character="thug", power="deflect", dice={"thug.test": PLAIN})
    assert health(spec, "thug") == 30


def test_assault_must_beat_the_shield_that_the_throw_met():
    spec = table(thug={**KIRA, "defense": 10})
    spec.when("use_power", character="thug", power="deflect", dice={"test": doubles(3)})
    spec.when("buy_stunts", character="thug", stunts={"shield": 3})
    use(spec, "throw-weapon", doubles(2), {"attack": [5, 3, 1]}, targets=["thug"])
    assert told(buy(spec, {"assault": 2}), "hit") == [False]


def test_deflect_also_answers_a_hit_that_the_gm_only_narrated():
    spec = fight()
    assert told(use(spec, "deflect", doubles(2)), "stopped") == [True]
    buy(spec, {"shield": 2})
    assert (spent(spec), spec.effects("kira")) == (["deflect"], ["deflect"])


def test_reflecting_at_a_hidden_attacker_does_not_name_it():
    spec = table(thug=KIRA).given("sniper", hidden=True, weapons={"Rifle": {"damage": "2d6"}})
    shoot(spec, by="sniper", target="thug")
    spec.when("use_power", character="thug", power="deflect", dice={"thug.test": doubles(4)})
    bought = spec.when("buy_stunts", character="thug", stunts={"reflect": 4})
    assert health(spec, "sniper") == 21
    assert "sniper" not in str(spec.now(bought, "kira").events).lower()


def test_a_hidden_attackers_hit_can_be_deflected_without_naming_him():
    spec = table().given("sniper", hidden=True, weapons={"Rifle": {"damage": "2d6"}})
    whole = health(spec, "kira")
    shot = shoot(spec, by="sniper")
    assert health(spec, "kira") < whole
    [prompt] = [each for each in spec.actions("kira", by="kira") if each["prompt"]]
    assert prompt["label"] == "Deflect the unseen attack"
    assert prompt["odds"]["rolls"][0]["label"] == "Deflect"
    dice = {"kira.test": [6, 5, 4]}
    spec.when("interrupt", by="kira", character="kira", entry=shot.seq, dice=dice)
    assert (health(spec, "kira"), spent(spec)) == (whole, ["deflect"])
    heard = str([prompt, spec.now(shot, "kira").events]).lower()
    assert "sniper" not in heard
    assert "rifle" not in heard
