import pytest

from holotable.domain.rulesets.age import AGE
from holotable.testing import Spec
from tests.domain.rulesets.age.tables import (
    FAILS,
    PLAIN,
    THREE_GROUPS,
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


def pack(body, header=""):
    return f'[pack]\nname = "Mine"\nruleset = "age"\n{header}\n{body}'


def adept(**arguments):
    abilities = {"force": 3, "willpower": 2, "perception": 2}
    trained = ["control", "senses", "dark-side"]
    return table(packs=[THREE_GROUPS], abilities=abilities, trained=trained, **arguments)


def test_healing_trance():
    spec = adept()
    shoot(spec, damage=[6, 6])
    assert (
        refusal(spec, "use_power", power="healing-trance", targets=["thug"]) == "too_many_targets"
    )
    use(spec, "healing-trance", doubles(5), {"heal": [3]})
    assert health(spec, "kira") == 18 + 3 + 2
    buy(spec, {"deep-breath": 2, "iron-skin": 3})
    assert (health(spec, "kira"), spec.stats("kira")["Armour"]["value"]) == (25, "2")


def test_foresight():
    spec = adept()
    spec.when("start_combat", order=["kira", "thug"])
    use(spec, "foresight", doubles(5))
    buy(spec, {"opening": 2, "unreadable": 3})
    attack = spec.when("attack", character="kira", target="thug", dice={"attack": FAILS})
    assert attack.roll()["total"] == 6 + 2
    spec.when("next_turn")
    rolled = shoot(spec, damage=None).roll()
    assert (rolled["total"], rolled["target"]) == (15 - 2, 12 + 2)
    spec.when("next_turn")
    assert spec.effects("kira") == []


@pytest.mark.parametrize(
    ("resist", "lost", "sticks"), [(FAILS, 5 + 2 + 1, True), (PLAIN, 8 // 2, False)]
)
def test_force_choke(resist, lost, sticks):
    spec = adept(thug={"armour": 5})
    use(spec, "force-choke", doubles(4), {"resist": resist, "damage": [5]}, targets=["thug"])
    buy(spec, {"crush": 1, "on-your-knees": 3})
    assert health(spec, "thug") == 30 - lost
    assert spec["thug"]["conditions"] == (["prone"] if sticks else [])
    assert spec.stats("thug")["Accuracy"]["value"] == ("-2" if sticks else "+0")


def test_a_second_target_does_not_free_the_first_and_dropping_frees_both():
    spec = adept()
    use(spec, "force-choke", doubles(4), {"resist": FAILS}, targets=["thug"])
    buy(spec, {"both-hands": 4}, targets=["goon"], dice={"resist": FAILS})
    assert [spec.effects(each) for each in ("thug", "goon")] == [["force-choke"]] * 2
    spec.when("drop", by="kira", character="kira", power="force-choke")
    assert [spec.effects(each) for each in ("thug", "goon")] == [[], []]


def test_a_power_may_need_a_higher_degree():
    assert refusal(adept(talent="novice"), "use_power", power="force-choke") == "no_talent"


def test_a_pack_changes_a_power_of_the_game():
    changes = pack(
        "[powers.force-pull]\ntarget_number = 9\nstunts.yank.cost = 1",
        'remove = ["powers.force-pull.resist", "powers.force-pull.recharge"]',
    )
    spec = table(packs=[changes])
    outcome = use(spec, "force-pull", [2, 2, 1], targets=["thug"])
    assert (outcome.roll()["target"], told(outcome, "spaces"), spent(spec)) == (9, [7], [])
    assert buy(spec, {"yank": 1}).of("points_spent")


SHOCK = pack("""
[powers.shock]
name = "Shock"
group = "alter"
target_number = 10
attack = { damage = "1d6" }
conditions = ["stunned"]
stunts.aim = { name = "Aim", cost = 1, scales = true, attack_bonus = 1 }

[powers.riposte]
name = "Riposte"
group = "alter"
action = "interrupt"
target_number = 10
damage = "force"

[attack_stunts.mighty-blow]
name = "Mighty Blow"
cost = 2
extra_damage = "1d6"
""")


def test_what_else_an_attacking_power_does_comes_only_with_a_hit():
    spec = table(packs=[SHOCK], thug={"defense": 21})
    use(spec, "shock", doubles(2), targets=["thug"])
    assert spec["thug"]["conditions"] == []
    buy(spec, {"aim": 2}, dice={"damage": [4]})
    assert (health(spec, "thug"), spec["thug"]["conditions"]) == (26, ["stunned"])


def test_a_second_interrupt_is_still_offered_when_the_first_fails():
    spec = table(packs=[SHOCK])
    shoot(spec)
    use(spec, "deflect", FAILS)
    spec.when("use_power", character="kira", power="riposte", dice={"test#2": PLAIN})
    assert (health(spec, "kira"), health(spec, "thug")) == (30, 27)


def test_a_pack_adds_stunts_to_ordinary_attacks():
    spec = table(packs=[SHOCK])
    dice = {"attack": doubles(2), "damage": [1, 1]}
    spec.when("attack", character="kira", target="thug", dice=dice)
    buy(spec, {"mighty-blow": 2}, dice={"damage": [6]})
    assert health(spec, "thug") == 30 - 3 - 6


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('[powers.deflect]\ngroup = "altr"', "powers.deflect.group: No pack defines 'altr'. Did"),
        ('[powers.force-push]\nmove.spaces = "1d6"', "move.spaces: It may have numbers and"),
        ('[powers.force-push]\ndamage = "1d6 + forse"', "Did you mean 'force'?"),
        ("[powers.deflect.stunts.shield]\nspaces = 1", "it needs a power with `move`"),
        ('[powers.force-push.stunts.shove]\nredirect = "another"', "it needs an interrupt"),
        ("[test_stunts.improvise]\nextra_damage = 1", "test_stunts.improvise.extra_damage: It"),
        ("[powers.force-pull]\ntargets = 0", "powers.force-pull.resist: It needs a target"),
        ("[powers.force-pull.weapon_attack]", "not both"),
        ("[powers.deflect.weapon_attack]", "An interrupt cannot attack"),
        ('[powers.counter]\nname = "C"\ngroup = "alter"\ntarget_number = 9', "talent uses that id"),
    ],
)
def test_problems(body, problem):
    assert problem in Spec(AGE).refused("load_pack", text=pack(body)).message
