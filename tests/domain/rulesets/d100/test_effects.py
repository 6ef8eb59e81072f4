"""A pack's powers heal, drain and give bonuses."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec
from tests.test_docs import blocks

HEAD = """
[pack]
name = "Effects"
ruleset = "d100"

[powers.trial]
name = "Trial"
discipline = "telepathy"
casting = 2
"""


def table(*lines, health=20):
    spec = Spec(D100, packs=[HEAD + "\n".join(lines)])
    spec.given("kira", disciplines=["telepathy"], health=20).given("dash", health=health)
    spec.when("adjust", character="kira", pool="health", value=5, reason="A fall")
    return spec


def use(spec, check=30, target="dash", amount=(), **fields):
    dice = {"check": [check], **({"amount": amount} if amount else {})}
    return spec.when(
        "use_power", character="kira", power="trial", targets=[target], dice=dice, **fields
    )


def health(spec):
    return spec.pool("kira", "health"), spec.pool("dash", "health")


def test_healing_grows_with_extra_points():
    spec = table('effects = [{ type = "heal", amount = "1d6 + 2 * extra" }]')
    use(spec, target="kira", amount=[4], points=5)
    assert health(spec) == (5 + 4 + 6, 20)


def test_a_drain_feeds_the_user_only_what_the_target_had():
    spec = table('effects = [{ type = "drain", amount = "margin / 2" }]', health=7)
    use(spec, 30)
    assert health(spec) == (5 + 7, 0)


def test_force_points_can_be_drained():
    spec = table('effects = [{ type = "drain", pool = "force_points", amount = 6, feeds = false }]')
    use(spec)
    assert [spec.pool(who, "force_points") for who in ("kira", "dash")] == [18, 14]


def test_without_health_on_the_sheet_the_figure_is_left_to_the_gm():
    spec = table('effects = [{ type = "heal", amount = 3 }]', health=None)
    assert [each["data"] for each in use(spec).of("told")] == [{"pool": "health", "change": 3}]


def test_a_failure_has_its_own_effects():
    spec = table(
        'effects = [{ type = "heal", on = "user", amount = 9 }]',
        'failure = [{ type = "drain", on = "user", amount = 1, only_if = "margin >= 20" }]',
    )
    use(spec, 69)
    use(spec, 70)
    assert health(spec) == (4, 20)


def test_a_bonus_does_not_stack_and_runs_out():
    bonus = 'type = "bonus", amount = "user.force_power / 5", checks = ["dodge"], minutes = 10'
    spec = table(f"effects = [{{ {bonus} }}]")
    use(spec)
    use(spec)
    stats = spec.stats("dash")
    assert (stats["Dodge"]["value"], stats["Force Power"]["value"]) == ("10", "50")
    spec.when("pass_time", minutes=10)
    assert spec.stats("dash")["Dodge"]["value"] == "0"


def test_a_channel_works_while_it_lasts_and_when_it_ends():
    spec = table(
        "channeling = 3",
        'effects = [{ type = "bonus", amount = -10 }]',
        'each_round = [{ type = "drain", amount = "points" }]',
        'on_end = [{ type = "heal", amount = 1 }]',
    )
    spec.when("start_combat", order=["kira", "dash"])
    use(spec)
    spec.when("next_round")
    spec.when("next_round")
    assert (health(spec), spec.stats("dash")["Force Power"]["value"]) == ((9, 16), "40")
    spec.when("drop", character="kira", power="trial")
    assert (health(spec), spec.stats("dash")["Force Power"]["value"]) == ((9, 17), "50")


def test_the_example_in_the_manual():
    [leech] = [each for each in blocks("docs/packs.md", "toml") if each.startswith("# leech")]
    spec = Spec(D100, packs=[leech]).given("kira", disciplines=["darkness"]).given("dash", health=9)
    spec.when("start_combat", order=["kira", "dash"])
    spec.when("use_power", character="kira", power="leech", targets=["dash"], points=4, faces=[1])
    spec.when("next_round", dice={"amount": [3]})
    assert (spec.pool("dash", "health"), spec.stats("dash")["Force Power"]["value"]) == (6, "43")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('effects = [{ type = "heal", amount = "user.dodg" }]', "Did you mean 'user.dodge'"),
        ('effects = [{ type = "heal", amount = 1, pool = "helth" }]', "Did you mean 'health'"),
        ('effects = [{ type = "bonus", amount = 1, checks = ["doge"] }]', "Did you mean 'dodge'"),
        ('on_end = [{ type = "heal", amount = 1 }]', "no `channeling`"),
    ],
)
def test_problems(line, said):
    assert said in Spec(D100).refused("load_pack", text=HEAD + line).message
