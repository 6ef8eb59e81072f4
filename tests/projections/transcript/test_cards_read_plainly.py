"""What a card says of wounds, effects and failed powers."""

import pytest

from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.projections.transcript.lines import UNTOLD
from holotable.projections.views.history import cards
from holotable.testing import Spec

JEDI = {
    "force_sensitive": True,
    "skills": {"control": "5D", "sense": "4D+2"},
    "powers": ["control-pain", "lightsaber-combat"],
}


@pytest.fixture
def spec():
    spec = Spec(D6, wild_die="off", entered_dice=True)
    return spec.given("kira", **JEDI).given("vex", npc=True)


def lines(spec, seat="gm"):
    """Those of the latest card, without its rolls."""
    seq = spec.log.table.seq
    [card] = cards(spec.log.history, seq - 1, seq, spec.seat(seat))
    assert UNTOLD not in card.lines
    return [line for line in card.lines if " rolls " not in line]


def injure(spec, who, level):
    spec.when("injure", character=who, level=level, reason="Shot")


def test_a_death_is_one_line(spec):
    injure(spec, "vex", "mortally_wounded")
    assert lines(spec) == ["Vex is now mortally wounded and unconscious (Shot)."]
    injure(spec, "vex", "killed")
    assert lines(spec) == [
        "Vex is now killed (Shot), having been mortally wounded and unconscious."
    ]
    assert lines(spec, "kira") == ["Vex is killed."]


def test_a_knockout_is_one_line_though_its_length_is_rolled(spec):
    injure(spec, "kira", "incapacitated")
    assert lines(spec) == ["Kira is now incapacitated and unconscious (Shot)."]


@pytest.mark.parametrize("visibility", ["table", "blind"])
def test_falling_prone_is_part_of_the_wounds_line(spec, visibility):
    prone = "and gains Prone: Knocked down, they lose the rest of this round's actions."
    spec.given("dash").when("start_combat", order=["dash", "vex"])
    spec.when("injure", character="dash", level="wounded", reason="Shot", visibility=visibility)
    why = " (Shot)" if visibility == "table" else ""
    assert lines(spec) == [f"Dash is now wounded (Shot), {prone}"]
    assert lines(spec, "dash") == [f"Dash is now wounded{why}, {prone}"]
    spec.when("next_round")
    injure(spec, "dash", "wounded")
    assert lines(spec) == [f"Dash is now wounded twice (Shot), having been wounded, {prone}"]
    injure(spec, "vex", "incapacitated")
    assert lines(spec) == [f"Vex is now incapacitated and unconscious (Shot), {prone}"]
    assert lines(spec, "dash") == ["Vex is incapacitated."]


def test_a_stun_is_told_once_and_so_is_its_end(spec):
    injure(spec, "vex", "stunned")
    assert lines(spec) == ["Vex is now stunned (Shot)."]
    spec.when("pass_time", minutes=1, characters=["vex"])
    assert lines(spec) == [
        "Time passes for Vex: 1 minute.",
        "After 5 seconds:",
        "Vex is no longer stunned.",
    ]


def test_what_the_table_is_told_of_an_npc_is_not_repeated_to_the_gm():
    spec = Spec(AGE).given("kira").given("vex", npc=True, health=5)
    spec.when("adjust", character="vex", pool="health", value=0, reason="A fall")
    assert lines(spec)[1:] == ["Vex is now defeated (No health left)."]
    assert lines(spec, "kira") == ["Vex goes down."]


def test_a_power_says_that_it_failed_or_else_what_it_gives(spec):
    spec.when("use_power", character="kira", power="lightsaber-combat", faces=[1] * 9)
    assert lines(spec)[-1] == "Kira's Lightsaber Combat fails."
    spec.when("use_power", character="kira", power="lightsaber-combat", faces=[6] * 9)
    _, gains, amounts = lines(spec)
    assert gains.startswith("Kira gains Lightsaber Combat: +Sense on Lightsaber attack rolls")
    assert amounts == "Kira's Sense is 4D+2 and Control is 5D."


def test_the_gms_effect_gives_its_amount_and_runs_out(spec):
    rage = {"character": "kira", "name": "Rage", "reason": "Taunted", "bonus": "+1D", "minutes": 1}
    spec.when("add_effect", **rage)
    assert lines(spec) == ["Kira gains Rage (Taunted): +1D on all action rolls."]
    spec.when("pass_time", minutes=1, characters=["kira"])
    assert lines(spec)[-1] == "Kira's Rage ran out."
    spec.when("add_effect", **rage, note="Sees red")
    assert lines(spec) == ["Kira gains Rage (Taunted): Sees red.", "Rage: +1D on all action rolls."]


def test_control_pain_says_when_it_can_be_used_and_when_it_works(spec):
    spec.when("start_combat", order=["kira", "vex"])
    injure(spec, "kira", "wounded")
    assert lines(spec, "kira")[-1] == "Kira can answer this injury with Control Pain (next round)."
    spec.when("next_round")
    spec.when("use_power", character="kira", power="control-pain", faces=[6] * 4)
    assert "after the round in which it is raised" in lines(spec, "kira")[-1]
    working = "Control Pain is now working: Kira acts as if unhurt."
    spec.when("next_round")
    assert working in lines(spec, "kira")
    spec.when("next_round")
    assert working not in lines(spec, "kira")


@pytest.mark.parametrize(
    ("game", "sheet", "power", "faces", "effect", "amounts"),
    [
        (
            AGE,
            {"talent": "novice"},
            "force-push",
            [1, 1, 2],
            {"bonus": 2, "ability": "accuracy", "armour": -1},
            "+2 on Accuracy tests, -1 armour",
        ),
        (
            D100,
            {"force_power": 50, "force_points": 9, "disciplines": ["telekinesis"]},
            "push",
            [99],
            {"bonus": -10},
            "-10 on Force Power",
        ),
    ],
)
def test_the_other_games_say_the_same(game, sheet, power, faces, effect, amounts):
    spec = Spec(game, entered_dice=True).given("kira", **sheet).given("vex", npc=True)
    spec.when("use_power", character="kira", power=power, targets=["vex"], faces=faces)
    assert any(line.endswith("Push fails.") for line in lines(spec))
    spec.when("add_effect", character="kira", name="Fog", reason="Smoke", **effect)
    assert lines(spec) == [f"Kira gains Fog (Smoke): {amounts}."]


def test_names_stand_where_ids_did(spec):
    added = spec.when("add_character", character="st-17", name="Sergeant Kol", npc=True)
    spec.when("start_combat", order=["kira", "st-17"])
    spec.when("add_effect", character="kira", name="Pinned", reason="Fire", until_turn_of="st-17")
    [effect] = spec.state("kira")["characters"]["kira"]["effects"]
    assert effect["lasts"] == "until the start of Sergeant Kol's next turn"
    spec.when("edit_character", character="st-17", name="Captain Kol")
    assert lines(spec) == ["Sergeant Kol is now called Captain Kol."]
    spec.when("set_options", options={"fp_scope": "round", "wild_die": "drop_highest"})
    assert lines(spec) == ["Options change: Force Point scope is round, Wild die is drop highest."]
    shot = spec.when("attack", character="kira", target="st-17")
    spec.void(added)
    [lapsed] = spec.now(shot).of("lapsed")
    assert lapsed["reason"] == "One of its characters is no longer at the table."


def test_time_is_one_line_for_the_party_and_says_when_someone_wakes(spec):
    spec.given("dash")
    spec.when("injure", character="dash", level="incapacitated", reason="Shot", faces=[4] * 10)
    spec.when("pass_time", minutes=60)
    woken = ["After 40 minutes:", "Dash is no longer unconscious."]
    assert lines(spec) == ["Time passes for Kira, Vex and Dash: 1 hour.", *woken]
    assert lines(spec, "kira") == ["Time passes for Kira and Dash: 1 hour.", *woken]


@pytest.mark.parametrize("ruleset", [AGE, D100])
def test_time_is_one_line_in_the_other_games_too(ruleset):
    spec = Spec(ruleset).given("kira").given("oren")
    spec.when("pass_time", minutes=30)
    assert lines(spec) == ["Time passes for Kira and Oren: 30 minutes."]
