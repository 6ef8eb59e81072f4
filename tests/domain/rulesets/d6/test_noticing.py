"""What a power lets a character notice unasked, and what her player is told of it."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import check_properties, check_secrecy
from tests.domain.rulesets.d6.tables import Table, told


def test_danger_sense_warns_of_a_hidden_attacker_without_a_name():
    game = Table().given("assassin", hidden=True, skills={"blaster": "8D"})
    game.raise_("danger-sense")
    game.when("start_combat", order=["kira", "assassin"])
    declared = game.do("attack", "assassin", target="kira")
    heard = game.now(declared, "kira")
    assert (told(heard, "forewarned"), "ssassin" in str(heard.events)) == (["kira"], False)
    assert game.now(declared, "dash").events == []
    game.next_round()
    assert game.do("attack", "assassin", target="kira").roll("attack")


@pytest.mark.parametrize("mover", ["vex", "kira"])
def test_life_detection_notices_a_return(mover):
    game = Table(vex={"attributes": {"perception": "1D"}}, wild_die="off")
    game.use("life-detection", {"sense": [6] * 5})
    game.when("open_scene", scene="away", characters=[mover])
    game.wait(minutes=60)
    back = game.when("move_characters", scene="main", characters=[mover])
    assert "Vex" in told(game.now(back, "kira"), "detected")
    assert told(game.wait(minutes=1), "detected") == []


def test_life_sense_reports_each_change_once_and_to_its_user_alone():
    game = Table()
    game.raise_("life-sense", targets=["vex"])
    changes = [
        game.injure("vex", "wounded"),
        game.injure("dash", "wounded"),
        game.do("adjust", "vex", condition="poisoned", reason="A dart"),
        game.wait(minutes=1),
        game.injure("vex", "killed"),
    ]
    assert [told(game.now(each, "kira"), "health") for each in changes] == [
        ["wounded"],
        [],
        ["wounded, poisoned"],
        [],
        ["poisoned, killed"],
    ]
    assert told(game.now(changes[0], "dash"), "health") == []


@pytest.mark.parametrize("visibility", [None, "gm", "blind"])
def test_a_thought_arrives_without_its_sender(visibility):
    game = Table().given("oren")
    fields = {"targets": ["dash"], "manner": "Run!", "by": "kira", "visibility": visibility}
    sent = game.use("projective-telepathy", {"control": (5, 20), "sense": (5, 20)}, **fields)
    heard = game.now(sent, "dash")
    assert told(heard, "manner") == ["Run!"]
    assert [each["type"] for each in heard.events if each["type"] != "clock_advanced"] == ["told"]
    assert "Kira" not in str(heard.events)
    assert "Run!" not in str(game.now(sent, "oren").events)


def test_a_thought_that_fails_does_not_arrive():
    game = Table(wild_die="off")
    fields = {"targets": ["dash"], "manner": "Run!", "by": "kira", "kind": "silent"}
    sent = game.use("projective-telepathy", {"control": [1] * 5}, **fields)
    assert "Run!" not in str(game.now(sent, "dash").events)


@pytest.mark.parametrize(
    ("total", "hazard", "absorbed"),
    [
        (12, {"reason": "Radiation storm"}, 0),
        (20, {"reason": "Radiation storm"}, 20),
        (12, {"reason": "Intense sun"}, 12),
        (12, {"reason": "A leaking reactor", "intensity": "moderate"}, 0),
        (12, {"reason": "A leaking reactor"}, 12),
    ],
)
def test_absorb_must_meet_the_energy_that_comes(total, hazard, absorbed):
    game = Table()
    game.use("absorb-dissipate-energy", {"control": (5, total)}, kind="sunburn")
    burnt = game.do("hazard", "kira", {"damage": (5, 22)}, damage="5D", harm="ambient", **hazard)
    assert told(burnt, "absorbed") == [absorbed]


SENSITIVES = """\
table Noticing ruleset=d6
gm: add_character jedi Jedi copies=3 sheet={skills={control=6D, sense=6D}, force_sensitive=true,
    powers=[projective-telepathy, life-sense, life-detection, danger-sense]}
gm: add_character spy Spy hidden=true sheet={skills={blaster=5D, control=4D}}
gm: invite ana characters=[jedi-1]
gm: invite ben characters=[jedi-2]
gm: invite cy characters=[jedi-3]
gm: use_power jedi-1 danger-sense difficulty=1
gm: use_power jedi-2 life-sense targets=[jedi-3] difficulty=1
gm: use_power jedi-3 life-detection difficulty=1
"""


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_undo_and_secrecy_hold_among_those_who_notice(seed):
    assert check_properties(D6, seed, steps=80, script=SENSITIVES, editions=()).powers
    assert check_secrecy(D6, seed, steps=8, script=SENSITIVES)
