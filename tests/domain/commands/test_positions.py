import pytest

from holotable.domain.api import Position
from holotable.projections.transcript.lines import narrate
from holotable.projections.views.history import cards
from holotable.projections.views.state import state_of
from tests.servers import KIRA


def place(spec, character, x, y, by="gm"):
    return spec.when("place", by=by, character=character, x=x, y=y)


def told(spec, outcome):
    return narrate(spec.log.history.entry(outcome.seq).events, spec.log.table.game, running=False)


def seen(spec, seat, character):
    found = state_of(spec.log.table, spec.seat(seat)).characters.get(character)
    return found and found.position


def test_a_player_moves_only_her_own_character(spec):
    assert told(spec, place(spec, "kira", 0, 0, by="kira")) == ["Kira takes a place on the map."]
    assert told(spec, place(spec, "kira", 3, -4, by="kira")) == ["Kira moves 5 m north-east."]
    assert seen(spec, "oren", "kira") == Position(3, -4)
    assert spec.refused("place", by="oren", character="kira", x=1, y=1).code == "not_your_character"
    assert spec.refused("unplace", by="kira", character="kira").code == "not_allowed"


@pytest.mark.parametrize("x", [10_000.5, -1e300, "far"])
def test_coordinates_are_bounded(spec, x):
    assert spec.refused("place", character="kira", x=x, y=0).code == "bad_field"


def test_a_position_is_cleared_by_a_change_of_scene_and_by_the_gm(spec):
    place(spec, "kira", 1, 1), place(spec, "oren", 2, 2)
    spec.when("open_scene", scene="cantina", characters=["kira"])
    assert told(spec, spec.when("unplace", character="oren")) == ["Oren is taken off the map."]
    assert (seen(spec, "gm", "kira"), seen(spec, "gm", "oren")) == (None, None)
    assert spec.refused("unplace", character="oren").code == "not_placed"


def test_a_hidden_position_is_published_by_the_reveal_and_follows_an_undo(spec):
    spec.given("spy", npc=True, hidden=True, **KIRA)
    place(spec, "spy", 71, 0)
    last = place(spec, "spy", 83, 0)
    assert seen(spec, "kira", "spy") is None
    spec.when("reveal_character", character="spy")
    assert seen(spec, "kira", "spy") == Position(83, 0)
    spec.amend({"type": "void", "entry": last.seq})
    assert seen(spec, "kira", "spy") == Position(71, 0)


def test_a_squads_rows_leave_no_gap_for_the_hidden(spec):
    spec.given("spy", npc=True, hidden=True, **KIRA)
    spec.when("place_squad", character="spy", others=["vex", "kira", "oren"], x=10, y=10)
    places = [seen(spec, "gm", each) for each in ("vex", "kira", "oren", "spy")]
    assert places == [Position(10, 10), Position(12, 10), Position(10, 12), Position(12, 12)]


def test_distances_and_directions():
    here = Position(0, 0)
    assert here.metres_to(Position(1, 1)) == 1.4
    assert [here.direction_to(Position(*each)) for each in [(0, -1), (-1, 1), (0, 0)]] == [
        "north",
        "south-west",
        None,
    ]
    assert Position(3, 4).towards(here, -5) == Position(6, 8)
    assert Position(9_999, 0).towards(here, -5) == Position(10_000, 0)


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ({"type": "place", "character": "spy", "x": 3, "y": 4}, "Spy moves 5 m south-east."),
        ({"type": "unplace", "character": "spy"}, "Spy is taken off the map."),
        (
            {"type": "move_characters", "scene": "pit", "characters": ["spy"]},
            "Spy moves to The Pit.",
        ),
    ],
)
def test_a_hidden_characters_move_is_a_secret_like_any_other(spec, move, words):
    def card(seat, outcome):
        return next(cards(spec.log.history, outcome.seq - 1, outcome.seq, spec.seat(seat)))

    spec.given("spy", npc=True, hidden=True, **KIRA).when("open_scene", scene="pit", name="The Pit")
    place(spec, "spy", 0, 0)
    moved = spec.when(move)
    assert (card("gm", moved).private, card("kira", moved).private) == (True, False)
    assert spec.refused("reveal", entry=moved.seq).code == "hidden_character"

    spec.when("reveal_character", character="spy")
    assert not card("gm", place(spec, "spy", 9, 9)).private
    assert words in card("kira", spec.when("reveal", entry=moved.seq)).lines
    assert seen(spec, "kira", "spy") == Position(9, 9)
