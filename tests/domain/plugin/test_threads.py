"""Where players run scenes, a player's character acts only on those who are with her."""

import pytest

from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import Table

FAR = "same_planet"


def d6(**options):
    return Table(**options)


def age(**options):
    spec = Spec(AGE, **options)
    return spec.given("kira", talent="novice", trained=["alter"]).given("dash")


def d100(**options):
    spec = Spec(D100, **options)
    return spec.given("kira", disciplines=["lightning"], force_points=20).given("dash")


def apart(spec):
    spec.when("open_scene", scene="pit", name="The Pit", characters=["dash"])
    return spec


AIMED = pytest.mark.parametrize(
    ("table", "command", "fields"),
    [
        (d6, "attack", {"target": "dash", "weapon": "blaster-pistol"}),
        (d6, "use_power", {"power": "telekinesis", "targets": ["dash"], "proximity": FAR}),
        (d6, "use_power", {"power": "life-detection", "targets": ["dash"], "proximity": FAR}),
        (age, "attack", {"target": "dash"}),
        (age, "use_power", {"power": "force-push", "targets": ["dash"]}),
        (d100, "use_power", {"power": "force-lightning", "targets": ["dash"]}),
    ],
)


@AIMED
def test_she_cannot_act_on_someone_in_another_thread_until_she_joins_it(table, command, fields):
    spec = apart(table(players_run_scenes=True))
    refusal = spec.refused(command, by="kira", character="kira", **fields)
    assert refusal.code == "other_scene"
    assert refusal.message == "Dash is in another scene, The Pit, and out of Kira's reach."
    spec.when("move_characters", by="kira", scene="pit", characters=["kira"])
    assert spec.when(command, by="kira", character="kira", **fields).of("rolled")


@AIMED
@pytest.mark.parametrize(("option", "seat"), [(False, "kira"), (True, "gm")])
def test_the_gm_can_and_so_can_she_at_another_table(table, command, fields, option, seat):
    spec = apart(table(players_run_scenes=option))
    assert spec.when(command, by=seat, character="kira", **fields).of("rolled")


@pytest.mark.parametrize("power", ["life-sense", "projective-telepathy", "farseeing"])
def test_a_sense_or_a_thought_crosses_threads_at_the_proximity_that_she_gives(power):
    spec = apart(d6(players_run_scenes=True))
    use = {"by": "kira", "character": "kira", "power": power, "targets": ["dash"]}
    for near in None, "in_sight":
        assert "Give a proximity" in spec.refused("use_power", proximity=near, **use).message
    terms = [
        t
        for roll in spec.when("use_power", proximity=FAR, **use).of("rolled")
        for t in roll["target_terms"]
    ]
    assert {"source": "Same planet", "value": "+15"} in terms


def test_she_can_still_whisper_and_pay():
    spec = apart(d6(players_run_scenes=True, kira={"credits": 5}))
    assert spec.when("whisper", by="kira", character="kira", to="dash", text="Run").of("whispered")
    spec.when("pay", by="kira", character="kira", to="dash", amount=5)
    assert spec.pool("kira", "credits") == 0


def test_the_refusal_does_not_tell_where_someone_hides():
    def refusal(spec):
        return spec.refused("attack", by="kira", character="kira", target="spy").message

    empty, haunted = (apart(d6(players_run_scenes=True)) for _ in range(2))
    haunted.when("add_character", character="spy", name="Spy", hidden=True, scene="pit")
    assert refusal(haunted) == refusal(empty)
