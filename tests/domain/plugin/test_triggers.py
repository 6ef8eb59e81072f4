"""Triggers and conditions in the packs of AGE and D100."""

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec, check_properties

AGE_POWER = """[pack]
name = "Test"
ruleset = "age"
[powers.hex]
name = "Hex"
group = "alter"
target_number = 3
"""
D100_POWER = """[pack]
name = "Test"
ruleset = "d100"
[powers.hex]
name = "Hex"
discipline = "darkness"
casting = 1
channeling = 1
"""
FIST = {"weapons": {"Fist": {"damage": "6"}}}


def health(spec):
    return [spec.pool(each, "health") for each in ("kira", "oren")]


def age(trigger, on="targets", more=""):
    effect = f'effect = {{ on = "{on}", lasts = "dropped", triggers = [{{ {trigger} }}] }}\n'
    spec = Spec(AGE, packs=[AGE_POWER + effect + more])
    spec.given("kira", talent="novice", trained=["alter"], abilities={"willpower": 2}, **FIST)
    spec.given("oren", **FIST)
    spec.when("use_power", character="kira", power="hex", targets=["oren"], faces=[1, 2, 3])
    return spec


def d100(trigger):
    spec = Spec(D100, packs=[f"{D100_POWER}triggers = [{{ {trigger} }}]"])
    spec.given("kira", disciplines=["darkness"], health=30)
    spec.given("oren", disciplines=["darkness"], health=30)
    hex_(spec, "kira", "oren")
    return spec


def hex_(spec, user, target):
    return spec.when("use_power", character=user, power="hex", targets=[target], faces=[5])


def punch(spec, attacker, target):
    return spec.when("attack", character=attacker, target=target, faces=[6, 5, 4])


def test_an_age_effect_burns_each_round_with_its_users_ability_until_dropped():
    spec = age('occasion = "round_start", damage = "1 + willpower"')
    spec.when("start_combat", order=["kira", "oren"])
    spec.when("next_round")
    assert health(spec) == [30, 24]
    spec.when("drop", character="kira", power="hex")
    spec.when("next_round")
    assert health(spec) == [30, 24]


def test_an_age_effect_strikes_back_and_can_be_undone():
    spec = age('occasion = "hit", on = "attacker", damage = 4, conditions = ["prone"]', on="user")
    blow = punch(spec, "oren", "kira")
    assert (health(spec), spec["oren"]["conditions"]) == ([24, 26], ["prone"])
    spec.void(blow)
    assert health(spec) == [30, 30]


@pytest.mark.parametrize(("least", "left"), [(6, 23), (7, 24)])
def test_a_trigger_tests_its_condition_and_does_not_set_itself_off(least, left):
    spec = age(f'occasion = "damage", damage = 1, only_if = "amount >= {least}"')
    punch(spec, "kira", "oren")
    assert health(spec) == [30, left]


def test_an_age_effect_does_something_as_it_ends():
    spec = age('occasion = "end", on = "user", damage = 5')
    spec.when("drop", character="kira", power="hex")
    assert health(spec) == [25, 30]


@pytest.mark.parametrize(("sign", "left"), [(">", 27), ("<", 30)])
def test_an_age_power_works_only_on_those_who_meet_its_condition(sign, left):
    only = f'damage = 3\nonly_if = "user.willpower {sign} target.willpower"'
    spec = age('occasion = "end", heal = 1', more=only)
    assert (health(spec), spec.effects("oren")) == ([30, left], ["hex"] * (left < 30))


def test_time_is_counted_from_when_the_channel_began():
    drain = '{ type = "drain", amount = "2 * amount", feeds = false }'
    spec = d100(f'occasion = "time", every = 10, of = "target", effects = [{drain}]')
    for minutes, left in [(9, 30), (1, 28), (35, 22), (5, 20)]:
        spec.when("pass_time", minutes=minutes)
        assert health(spec) == [30, left]


def test_a_d100_channel_answers_whoever_hits_its_user():
    drain = '{ type = "drain", amount = "3 + points", feeds = false }'
    spec = d100(f'occasion = "hit", at_attacker = true, effects = [{drain}]')
    hex_(spec, "oren", "kira")
    assert health(spec) == [30, 26]


def test_a_d100_channel_answers_lost_health():
    heal = '{ type = "heal", on = "user", amount = "amount / 2" }'
    spec = d100(f'occasion = "damage", effects = [{heal}]')
    bite = {"name": "Bite", "discipline": "darkness", "casting": 1}
    bite["effects"] = [{"type": "drain", "amount": 9}]
    spec.when("save_powers", powers=[{"fields": bite}])
    spec.when("use_power", character="oren", power="bite", targets=["kira"], faces=[5])
    assert health(spec) == [25, 30]


def test_a_d100_channel_follows_its_target_into_another_scene():
    drain = '{ type = "drain", amount = 2 }'
    spec = d100(f'occasion = "scene_entered", of = "target", effects = [{drain}]')
    spec.when("open_scene", scene="hall", name="Hall", characters=["oren"])
    assert health(spec) == [30, 28]


@pytest.mark.parametrize(
    ("game", "trigger", "cause"),
    [
        (age, 'occasion = "time", heal = 1', "gives its minutes"),
        (age, 'occasion = "end"', "would do nothing"),
        (age, 'occasion = "end", on = "attacker", heal = 1', "has an attacker"),
        (age, 'occasion = "end", heal = 1, only_if = "user.helth"', "user.health"),
        (age, 'occasion = "end", heal = "lots"', "not an ability"),
        (
            d100,
            'occasion = "end", effects = [{ type = "heal", amount = "margin" }]',
            "unknown here",
        ),
        (
            d100,
            'occasion = "end", at_attacker = true, effects = [{ type = "heal", amount = 1 }]',
            "has an attacker",
        ),
    ],
)
def test_a_faulty_trigger_is_refused_with_the_cause(game, trigger, cause):
    with pytest.raises(Refusal, match=cause):
        game(trigger)


def test_cards_say_what_a_power_does():
    spec = age('occasion = "hit", on = "attacker", damage = "1d6"', more='heal = "2d6"')
    rules = spec.referee.view(spec.log.table.game, spec.seat("gm")).rules
    facts = {each.source: each.value for each in [*rules.powers()][-1].facts}
    assert facts["Heals"] == "2d6"
    assert facts["Trigger"] == "When the bearer is hit, on the attacker: damage 1d6"


OCCASIONS = ['"round_start"', '"hit"', '"damage"', '"time", every = 1', '"scene_entered"', '"end"']


@pytest.mark.slow
def test_the_properties_hold_when_the_built_in_powers_are_full_of_triggers():
    burns = ", ".join(f'{{ occasion = {each}, drain = "1d4" }}' for each in OCCASIONS)
    effect = f'effect = {{ on = "targets", lasts = "dropped", triggers = [{burns}] }}'
    drain = 'effects = [{ type = "drain", pool = "force_points", amount = "1d2" }]'
    drains = ", ".join(
        f'{{ occasion = {each}, of = "{side}", {drain} }}'
        for each in OCCASIONS
        for side in ("user", "target")
    )
    channel = f"channeling = 1\ntriggers = [{drains}]"
    for game, keys, fields in [
        (AGE, ("force-push", "force-pull"), effect),
        (D100, ("push", "pull", "lift", "grip", "mind-trick", "shield"), channel),
    ]:
        changes = "".join(f"[powers.{key}]\n{fields}\n" for key in keys)
        pack = f'[pack]\nname = "Triggers"\nruleset = "{game.id}"\n{changes}'
        loaded = type(game.__name__, (game,), {"starter_packs": (*game.starter_packs, pack)})
        assert check_properties(loaded, seed=1, script=game.demo).powers & set(keys)
