"""A check's view holds only what the sender may see."""

import pytest

from holotable.domain.api import Action, Choice, Form, Ruleset, set_order
from holotable.domain.rulesets.d6 import D6
from holotable.projections.transcript.phrases import without_marks
from holotable.testing import Spec

SEEN = []


class Sheet(Form, frozen=True):
    strength: int = 3


class Peek(Action, frozen=True):
    def check(self, view):
        SEEN.append(view.game)
        # The plan reads through its check's view, and is given the whole game.
        return lambda play: play.tell(None, "?", view.game.characters["vex"].sheet, to="gm")


class Note(Action, frozen=True):
    def check(self, view):
        return lambda play: play.remember(self.character, "note", 7)


class Recall(Action, frozen=True):
    def check(self, view):
        note = view.character(self.character).recall("note", int)
        return lambda play: play.tell(self.character, "?", {"note": note})


class Reverse(Action, frozen=True):
    def check(self, view):
        order = view.scene("main").combat.order
        return lambda play: set_order(play, "main", order[::-1])


class Nosy(Ruleset):
    id = title = "nosy"
    sheet_type = Sheet
    commands = (Peek, Note, Recall, Reverse)

    def choices(self, view, character):
        yield Choice("Peek", "Tricks", Peek(character.id))
        yield Choice(f"Recall {character.recall('note', int)}", "Tricks", Recall(character.id))


@pytest.fixture
def spec():
    spec = Spec(Nosy).given("kira").given("oren").given("vex", npc=True)
    spec.given("lurker", hidden=True).when("start_combat", order=["lurker", "kira", "vex"])
    return spec


def seen_by(spec, seat):
    spec.when("peek", by=seat, character="kira" if seat == "gm" else seat)
    return SEEN.pop()


def test_a_player_has_no_npcs_sheet_and_no_hidden_character(spec):
    game = seen_by(spec, "kira")
    sheets = {key: each.sheet for key, each in game.characters.items()}
    assert sheets == {"kira": {"strength": 3}, "oren": {"strength": 3}, "vex": None}
    assert (len(game.characters), "lurker" in game.characters) == (3, False)
    combat = game.combat_of(game.characters["kira"])
    assert (combat.order, combat.turn) == (("kira", "vex"), None)


def test_the_gm_has_everything(spec):
    game = seen_by(spec, "gm")
    assert game.characters["lurker"].sheet == {"strength": 3}
    assert game.scenes["main"].combat.turn == "lurker"


def test_another_players_private_sheet_is_an_outline(spec):
    spec.when("set_options", options={"private_sheets": True})
    characters = seen_by(spec, "kira").characters
    assert (characters["kira"].sheet, characters["oren"].sheet) == ({"strength": 3}, None)


@pytest.mark.parametrize(
    ("visibility", "readers"), [("table", "gm kira oren"), ("gm", "gm kira"), ("blind", "gm")]
)
def test_what_an_action_left_in_memory_is_for_those_who_saw_it(spec, visibility, readers):
    spec.when("note", by="kira", character="kira", visibility=visibility)
    seats = ("gm", "kira", "oren")
    knowing = [each for each in seats if seen_by(spec, each).characters["kira"].memory]
    assert knowing == readers.split()


def test_a_check_that_needs_a_blind_result_is_left_to_the_gm(spec):
    spec.when("note", by="kira", character="kira", visibility="blind")
    assert "The GM can send it" in spec.refused("recall", by="kira", character="kira").message
    assert [each["label"] for each in spec.actions("kira", by="kira")] == ["Peek"]
    assert spec.when("recall", character="kira").of("told")[0]["data"] == {"note": 7}


def test_a_plan_may_still_read_the_whole_game_through_its_view(spec):
    assert spec.when("peek", by="kira", character="kira").of("told")[0]["data"] == {"strength": 3}


def test_an_order_made_from_a_players_view_keeps_hidden_combatants(spec):
    spec.when("reverse", by="kira", character="kira")
    assert spec.state()["scenes"]["main"]["combat"]["order"] == ["lurker", "vex", "kira"]


def test_a_hidden_combatants_turn_leaves_someone_shown_as_acting(spec):
    spec.when("move_in_combat", character="lurker", before="vex")
    shown = []
    spec.when("next_round")
    for _ in range(3):
        shown.append([spec.state(seat)["scenes"]["main"]["acting"] for seat in ("gm", "kira")])
        spec.when("next_turn")
    assert shown == [["kira", "kira"], ["lurker", "kira"], ["vex", "vex"]]


def test_a_refusal_offers_names_with_the_ids_to_send():
    spec = Spec(D6)
    spec.when("add_character", character="tr-1", name="Sith Trooper", npc=True)
    spec.when("add_character", character="dash", name="Dash Rennick")
    spec.when("add_character", character="spy", name="Spy", hidden=True)
    spec.when("open_scene", scene="s2", name="The archive")
    unknown = spec.refused("roll", character="zed", skill="sneak").message
    assert unknown == (
        "There is no such character (`zed`). "
        "Choose from: Dash Rennick (`dash`), Sith Trooper (`tr-1`)."
    )
    assert without_marks(unknown) == (
        "There is no such character. Choose from: Dash Rennick, Sith Trooper."
    )
    for word in ("sith trooper", "tr1"):
        near = spec.refused("roll", character=word, skill="sneak").message
        assert near.endswith("Did you mean Sith Trooper (`tr-1`)?")
    assert spec.refused("next_turn", scene="x`y").message == (
        "There is no such scene (`x'y`). Choose from: Main scene (`main`), The archive (`s2`)."
    )
