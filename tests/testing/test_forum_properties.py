"""Random play that starts with half the party in a private scene, and faults that it must catch."""

import pytest

from holotable.domain.commands import turns
from holotable.domain.engine import decide
from holotable.domain.rulesets.d100 import D100
from holotable.server.scripts.runner import ScriptRun
from holotable.testing.properties import Broken, check_properties
from tests.forums import in_every_game


def by_post(game):
    """The game's demo, after which all but one of the party withdraw with its NPCs."""
    everyone = ScriptRun(game.demo).repository.table.game.characters.values()
    party = [each.id for each in everyone if not each.npc]
    inside = [each.id for each in everyone if each.id != party[-1] and not each.retired]
    return f"""{game.demo}
gm: set_options {{players_run_scenes=true, turn_wait_hours=48, players_rest=true}}
gm: open_scene vault private=true characters=[{", ".join(inside)}]
gm: start_combat scene=vault
"""


@pytest.mark.slow
@in_every_game
@pytest.mark.parametrize("seed", range(3))
def test_the_properties_hold(game, seed):
    report = check_properties(game, seed, script=by_post(game), editions=())
    assert report.commands["next_turn"]


@pytest.mark.slow
def test_a_private_scene_that_is_told_to_everyone_is_caught(monkeypatch):
    monkeypatch.setattr(decide, "circle_for", lambda *_: None)
    with pytest.raises(Broken, match=r"^secrecy"):
        check_properties(D100, 0, script=by_post(D100))


@pytest.mark.slow
def test_a_turn_that_anyone_may_end_is_caught(monkeypatch):
    monkeypatch.setattr(turns.NextTurn, "permit_player", lambda *_: None)
    with pytest.raises(Broken, match=r"^own characters"):
        check_properties(D100, 0, steps=400, script=by_post(D100))
