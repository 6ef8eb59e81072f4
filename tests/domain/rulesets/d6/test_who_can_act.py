"""The dead, the sleeping and the unwilling, and powers that would do nothing."""

import pytest

from tests.domain.rulesets.d6.published import table
from tests.domain.rulesets.d6.tables import Table, told


def knock_out(game, who):
    game.do("adjust", who, condition="unconscious", reason="Gas")


@pytest.mark.parametrize(
    "power",
    ["receptive-telepathy", "projective-telepathy", "affect-mind", "life-sense", "inflict-pain"],
)
def test_a_corpse_has_no_mind_to_reach(power):
    game = Table()
    game.injure("vex", "killed")
    refusal = game.refused("use_power", by="kira", character="kira", power=power, targets=["vex"])
    assert (refusal.code, "Vex is dead" in refusal.message) == ("no_effect", True)


def test_a_corpse_can_be_lifted_and_does_not_resist():
    game = Table(vex={"unwilling": True})
    game.injure("vex", "killed")
    lifted = game.use("telekinesis", targets=["vex"])
    assert [each["character"] for each in lifted.of("rolled")] == ["kira"]


def test_a_sleeper_cannot_choose_to_resist_or_to_hide():
    game = Table(dash={"unwilling": True})
    knock_out(game, "dash")
    read = game.use("receptive-telepathy", {"sense": (5, 6)}, targets=["dash"])
    assert (read.roll()["target"], told(read, "depth")) == (5, ["surface"])
    found = game.use("life-detection", {"sense": (5, 12)}, targets=["dash"])
    assert (found.roll()["character"], "Dash" in told(found, "detected")) == ("kira", True)


@pytest.mark.parametrize(
    "remove",
    [
        lambda game: game.injure("kira", "killed"),
        lambda game: knock_out(game, "kira"),
        lambda game: game.raise_("emptiness"),
        lambda game: game.raise_("hibernation-trance"),
    ],
)
def test_a_healer_must_be_awake_to_touch(remove):
    game = Table()
    game.injure("dash", "wounded")
    game.raise_("accelerate-anothers-healing", targets=["dash"])
    remove(game)
    assert game.no("healing_roll", "dash") == "out_of_reach"


@pytest.mark.parametrize("trance", ["hibernation-trance", "emptiness", "rage"])
def test_a_trance_ends_every_other_power(trance):
    game = Table({"dark_side_points": 1}, auto_dsp=False)
    game.raise_("dim-anothers-senses", targets=["dash"])
    game.raise_(trance)
    assert (game.effects("kira"), game.effects("dash")) == ([trance], [])


def test_so_does_a_trance_that_someone_else_brings_on():
    game = table(dash={"skills": {"control": "4D"}, "powers": ["resist-stun"]})
    game.raise_("resist-stun", who="dash")
    game.raise_("place-another-in-hibernation-trance", targets=["dash"])
    assert game.effects("dash") == ["place-another-in-hibernation-trance"]


def test_and_so_does_the_gms_word_that_she_is_unconscious():
    game = Table()
    game.raise_("resist-stun")
    knock_out(game, "kira")
    assert game.effects("kira") == []


@pytest.mark.parametrize("power", ["control-anothers-pain", "dim-anothers-senses", "life-sense"])
@pytest.mark.parametrize(
    "remove",
    [lambda game: game.injure("dash", "killed"), lambda game: game.do("retire_character", "dash")],
)
def test_a_power_ends_with_its_only_target(power, remove):
    game = Table()
    game.raise_(power, targets=["dash"])
    game.raise_(power, targets=["vex"])
    remove(game)
    assert game.effects("kira") == [power]


def test_a_power_with_another_target_goes_on():
    game = Table()
    game.raise_("force-lights", targets=["dash", "vex"])
    game.injure("dash", "killed")
    assert game.effects("kira") == ["force-lights"]
    game.injure("vex", "killed")
    assert game.effects("kira") == []


@pytest.mark.parametrize("power", ["receptive-telepathy", "life-bond"])
def test_a_link_ends_the_moment_that_consent_does(power):
    game = table()
    game.raise_(power, targets=["dash"], **({"kind": "senses"} if power == "life-bond" else {}))
    assert game.effects("kira") == [power]
    game.do("set_stance", "dash", by="dash", unwilling=True)
    assert (game.effects("kira"), game.effects("dash")) == ([], [])


@pytest.mark.parametrize(
    ("power", "changes", "reason"),
    [
        ("affect-mind", {"dash": {"droid": True}}, "Dash is a droid"),
        ("life-bond", {"dash": {"unwilling": True}}, "Dash is unwilling"),
        ("force-lightning", {"kira": {"skills": {"alter": "1D+2"}}}, "takes 2D of Alter"),
    ],
)
def test_a_power_that_would_do_nothing_is_refused(power, changes, reason):
    refusal = table(**changes).refused("use_power", character="kira", power=power, targets=["dash"])
    assert (refusal.code, reason in refusal.message) == ("no_effect", True)


def test_nobody_is_returned_to_a_consciousness_that_they_have():
    game = Table()
    game.injure("dash", "wounded")
    fields = {"power": "return-another-to-consciousness", "targets": ["dash"]}
    assert "Dash is conscious" in game.refused("use_power", character="kira", **fields).message


def test_a_sleeper_opposes_no_roll():
    game = Table()
    knock_out(game, "vex")
    assert game.no("roll", skill="sneak", against="vex") == "cannot_act"
