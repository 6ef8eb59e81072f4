"""Those who are out cast nothing, channel nothing and do not defend."""

import pytest

from tests.domain.rulesets.d100.test_effects import table, use

OUT = ["dead", "unconscious", "defeated"]


def put_out(spec, who, condition):
    spec.when("adjust", character=who, condition=condition, reason="A fall")


@pytest.mark.parametrize("condition", OUT)
def test_channels_end_and_are_paid_for_and_nothing_is_cast(condition):
    spec = table("channeling = 7")
    full = spec.pool("kira", "force_points")
    use(spec)
    put_out(spec, "kira", condition)
    assert (spec.effects("kira"), spec.effects("dash")) == ([], [])
    assert spec.pool("kira", "force_points") == full - 2
    refusal = spec.refused("use_power", character="kira", power="trial")
    assert (refusal.code, refusal.message) == ("cannot_act", f"Kira is {condition}.")


def test_running_out_of_health_ends_a_channel():
    spec = table("channeling = 7")
    use(spec)
    spec.when("adjust", character="kira", pool="health", value=0, reason="A fall")
    assert spec.effects("kira") == []


@pytest.mark.parametrize("condition", OUT)
def test_no_defence_is_rolled(condition):
    spec = table('countered_by = ["trial"]')
    put_out(spec, "dash", condition)
    assert use(spec).roll()["character"] == "kira"


def test_a_channel_outlasts_a_sleeping_target_but_not_a_dead_or_retired_one():
    spec = table("channeling = 7").given("oren")
    use(spec)
    put_out(spec, "dash", "unconscious")
    assert spec.effects("kira") == ["trial"]
    put_out(spec, "dash", "dead")
    assert spec.effects("kira") == []
    use(spec, target="oren")
    spec.when("retire_character", character="oren")
    assert spec.effects("kira") == []


def test_healing_the_unhurt_or_the_dead_is_refused():
    spec = table('effects = [{ type = "heal", amount = 3 }]')
    fields = {"character": "kira", "power": "trial", "targets": ["dash"]}
    assert "Dash has lost no health" in spec.refused("use_power", **fields).message
    put_out(spec, "dash", "dead")
    assert "Dash is dead" in spec.refused("use_power", **fields).message


def test_the_dead_do_not_teach():
    spec = table()
    put_out(spec, "kira", "dead")
    refusal = spec.refused("train", character="dash", discipline="telepathy", teacher="kira")
    assert refusal.message == "Kira is dead."
