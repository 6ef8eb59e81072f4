"""Random play uses the map, and notices when a hidden character's position gets out."""

from collections import Counter

import pytest

from holotable.domain.commands.positions import Place
from holotable.domain.events.characters import Placed
from holotable.domain.events.story import Told
from holotable.domain.plugin import view
from holotable.domain.plugin.resolution import Play
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import TABLE
from holotable.server.application.queries.actions import OddsQuery
from holotable.server.plugins import load_plugin
from holotable.testing import Broken, check_hidden_positions, check_properties

GAMES = pytest.mark.parametrize("game", ["d6", "age", "d100"])
OF_THE_MAP = {"place", "place_squad", "unplace", "draw_scenery", "change_scenery", "erase_scenery"}


def rules(game):
    return load_plugin(game).ruleset


def complaint(check, game, **how):
    with pytest.raises(Broken) as caught:
        [check(rules(game), seed, **how) for seed in range(8)]
    return str(caught.value)


@pytest.mark.slow
def test_random_play_sends_every_command_of_the_map():
    sent, seeds = Counter(), iter(range(20))
    while not {*sent} >= OF_THE_MAP:
        sent += check_properties(rules("d100"), next(seeds), editions=()).commands
    assert sent["place"] >= 5


@GAMES
def test_no_seat_can_tell_where_someone_hidden_stands(game):
    assert check_hidden_positions(rules(game), 0, steps=15)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "finder"), [("d6", "life-detection"), ("age", "sense"), ("d100", "at")]
)
def test_nor_by_an_area_or_by_sensing(game, finder):
    sent = [each for seed in range(1, 5) for each in check_hidden_positions(rules(game), seed)]
    assert any(finder in (*each, each["type"], each.get("power")) for each in sent)


def lurkers(characters, near):
    """How far off they are who stand differently in the two games."""
    measured = ((each, near.metres_to(each)) for each in characters if each.name == "Lurker")
    return [metres for _, metres in measured if metres is not None]


def a_move_is_told_to_all(patch):
    emit = Play.emit

    def aloud(play, event, heard_by=None):
        if isinstance(event, Placed) and play.character(event.character).hidden:
            emit(play, Told(None, "Someone moves.", {"to": event.position and point(event)}), TABLE)
        emit(play, event, heard_by)

    def point(event):
        return {"x": event.position.x, "y": event.position.y}

    patch.setattr(Play, "emit", aloud)


def a_refusal_says_that_the_way_is_blocked(patch):
    check = Place.check

    def blocked(command, seen):
        everyone = view.whole_game(seen).characters.values()
        near = lurkers(everyone, seen.character(command.character))
        if not seen.seat.is_gm and min(near, default=99) < 30:
            raise Refusal("blocked", "Something is in the way.")
        return check(command, seen)

    patch.setattr(Place, "check", blocked)


def the_odds_count_who_is_near(patch):
    answer = OddsQuery.answer

    def counting(query, repository, seat):
        everyone = repository.table.game.characters
        near = lurkers(everyone.values(), everyone[query.command["character"]])
        return answer(query, repository, seat), sum(each < 30 for each in near)

    patch.setattr(OddsQuery, "answer", counting)


def a_sense_tells_how_far(patch):
    emit = Play.emit

    def sensing(play, event, heard_by=None):
        emit(play, event, heard_by)
        moved = [play.character(event.character)] if isinstance(event, Placed) else []
        for user in (each for each in play.cast() if not each.npc):
            for metres in lurkers(moved, user):
                play.perceive(user.id, f"Someone is {metres} m off.", {})

    patch.setattr(Play, "emit", sensing)


@GAMES
@pytest.mark.parametrize(
    ("fault", "leak"),
    [
        (a_move_is_told_to_all, "the events of entry"),
        (a_refusal_says_that_the_way_is_blocked, "Something is in the way"),
        (the_odds_count_who_is_near, "OddsQuery"),
        (a_sense_tells_how_far, "is told how far"),
    ],
)
def test_twin_games_catch_a_planted_leak(monkeypatch, game, fault, leak):
    fault(monkeypatch)
    said = complaint(check_hidden_positions, game)
    assert said.startswith("secrecy: ")
    assert leak in said


@pytest.mark.slow
@GAMES
def test_the_secrecy_property_catches_a_position(monkeypatch, game):
    a_move_is_told_to_all(monkeypatch)
    assert "was sent the position of" in complaint(check_properties, game, editions=())
