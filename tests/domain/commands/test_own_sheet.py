"""What a player changes without asking: description, gear, pronouns and private notes."""

import pytest

from holotable.domain.log.transitions import stored_transitions
from holotable.projections.views.updates import Updates
from holotable.server.plugins import load_plugin
from holotable.testing import Spec


@pytest.fixture(params=["d6", "age", "d100"])
def table(request):
    return Spec(load_plugin(request.param).ruleset).given("ana").given("bo")


def last_updates(table):
    seq = table.log.table.seq
    [transition] = stored_transitions(table.log, table.log.history.as_played(seq - 1), seq)
    return Updates(transition)


@pytest.mark.parametrize("private", [False, True])
def test_gear_notes_and_description_need_no_approval(table, private):
    if private:
        table.when("set_options", options={"private_sheets": True})
    words = {"gear": ["Rope"], "notes": "Sees in the dark", "description": "Tall"}
    done = table.when("describe_character", by="ana", character="ana", sheet=words, pronouns="he")
    assert words.items() <= table["ana"]["sheet"].items()
    assert table.state("bo")["characters"]["ana"]["pronouns"] == "he"
    seen = repr(table.log.history.entry(done.seq).seen_by(table.seat("bo")))
    assert ("Rope" in seen) is not private


def test_anything_else_does_and_so_does_the_sheet_of_another(table):
    richer = table.refused("describe_character", by="ana", character="ana", sheet={"credits": 9})
    assert richer.code == "needs_approval"
    theft = table.refused("describe_character", by="bo", character="ana", sheet={"gear": []})
    assert theft.code == "not_your_character"


def notes_seen(table):
    seats = ("gm", "ana", "bo")
    return [table.state(seat)["characters"]["ana"]["private_notes"] for seat in seats]


def test_private_notes_are_for_the_player_and_the_gm_though_the_sheet_is_open(table):
    written = table.when("write_notes", by="ana", character="ana", text="A spy")
    assert notes_seen(table) == ["A spy", "A spy", ""]
    assert "spy" not in repr(table.log.history.entry(written.seq).seen_by(table.seat("bo")))
    table.when("describe_character", by="ana", character="ana", sheet={"gear": ["Rope"]})
    updates = last_updates(table)
    pushed = [updates[table.seat(s)].update.characters["ana"].private_notes for s in ("bo", "ana")]
    assert pushed == ["", "A spy"]


def test_private_notes_outlast_a_switch_of_privacy(table):
    table.when("write_notes", by="ana", character="ana", text="A spy")
    for private in (True, False):
        table.when("set_options", options={"private_sheets": private})
        assert notes_seen(table) == ["A spy", "A spy", ""]


def test_a_seat_that_is_given_a_character_is_sent_its_notes(table):
    table.when("write_notes", character="ana", text="A spy")
    table.when("assign", seat="bo", characters=["ana", "bo"])
    assert last_updates(table)[table.seat("bo")].update.characters["ana"].private_notes == "A spy"
