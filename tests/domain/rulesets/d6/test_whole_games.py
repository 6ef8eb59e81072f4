from pathlib import Path

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.projections.views.actions import actions
from holotable.server.scripts.runner import ScriptRun
from holotable.testing import check_properties
from tests.domain.rulesets.d6.tables import CONTENT

DUEL = Path(__file__).parents[4] / "fixtures" / "d6-duel.session"
MOST_GAMES = 30
CAST = """\
table Random ruleset=d6 entered_dice=on
gm: add_character jedi Jedi copies=3
    sheet={{skills={{control=8D, sense=7D, alter=7D, lightsaber=5D}}, force_sensitive=true,
           force_points=3, dark_side_points=1, defence=parry, powers=[{powers}]}}
gm: add_character sith Sith npc=true
    sheet={{skills={{control=7D, sense=6D, alter=6D}}, dark_side_points=3, powers=[{powers}]}}
gm: add_character trooper Trooper npc=true sheet={{skills={{blaster=4D}}}}
gm: invite ana characters=[jedi-1]
gm: invite ben characters=[jedi-2, jedi-3]
gm: injure jedi-2 wounded
gm: injure jedi-3 mortally_wounded
gm: treat jedi-3
gm: injure trooper mortally_wounded
gm: treat trooper
"""


@pytest.mark.slow
def test_undo_holds_with_every_power_in_random_play():
    """Each game gives the cast only the powers that no earlier one has reached."""
    waiting = set(CONTENT.powers)
    for seed in range(MOST_GAMES):
        script = CAST.format(powers=", ".join(sorted(waiting)))
        waiting -= check_properties(D6, seed, steps=75, script=script).powers
        if not waiting:
            break
    assert waiting == set()


def test_the_demo_knows_every_power_and_stops_on_a_roll_that_is_one_short():
    repository = ScriptRun(D6.demo).repository
    known = {
        key for each in repository.table.game.characters.values() for key in each.sheet["powers"]
    }
    assert known == set(CONTENT.powers)
    [roll] = [
        e for e in repository.history.played(repository.table.seq - 1).events if e.tag() == "rolled"
    ]
    assert roll.target - roll.total == 1


@pytest.mark.parametrize("seed", "123")
def test_the_demo_shows_the_tools_of_a_firefight_and_leaves_one_prompt(seed):
    repository = ScriptRun(D6.demo, seed=seed).repository
    table = repository.table
    sent = {each.entry.intent.command["type"] for each in repository.history.span(1, table.seq)}
    assert sent >= {"request_roll", "whisper", "delay_turn", "full_dodge", "blast", "roll_dice"}
    gm = table.record.seats["gm"]
    menus = (actions(repository.plugin, table, gm, key) for key in table.game.characters)
    assert [each.label for menu in menus for each in menu if each.prompt] == [
        "Add Character Points to Alter: 24 so far, needs 25"
    ]


def test_the_duel():
    repository = ScriptRun(DUEL.read_text("utf-8")).repository
    played = [e for each in repository.history.span(0, repository.table.seq) for e in each.events]
    assert max(event.round for event in played if event.tag() == "round_began") == 11
    cast = repository.table.game.characters
    assert {key for key, each in cast.items() if "killed" in each.conditions} >= {
        "trooper-1",
        "trooper-2",
    }
    pools = {name: pool.value for name, pool in cast["kira"].pools.items()}
    assert pools == {
        "force_points": 3 - 1 + 2,
        "character_points": 10 - 1 + 8,
        "dark_side_points": 0,
    }
    assert (cast["kira"].conditions, repository.table.record.contests) == ((), ())
