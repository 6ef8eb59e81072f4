"""Switching between NPC and player character."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec
from tests.servers import KIRA


@pytest.fixture(params=[False, True], ids=["open sheets", "private sheets"])
def table(request):
    return Spec(D100, private_sheets=request.param).given("kira", **KIRA)


def test_a_new_npc_leaves_every_seat_even_a_revoked_one(table):
    table.when("invite", seat="stand-in", characters=["kira"])
    table.when("revoke", seat="stand-in")
    switched = table.when("set_npc", character="kira", npc=True)
    table.when("reissue", seat="stand-in")
    for seat in ("kira", "stand-in"):
        assert table.seat(seat).characters == ()
        assert table.state(seat)["characters"]["kira"]["sheet"] is None
    assert table.refused("write_notes", character="kira", text="Mine", by="kira")
    void = {"head": table.log.table.head, "edits": [{"type": "void", "entry": switched.seq}]}
    assert table.refused("amend", reason="Oops", **void).code == "not_amendable"


def test_an_npc_can_become_a_players(table):
    table.given("vex", npc=True, **KIRA)
    table.when("set_npc", character="vex", npc=False)
    table.when("assign", seat="kira", characters=["vex"])
    assert table.state("kira")["characters"]["vex"]["sheet"] == table["vex"]["sheet"]


def test_what_cannot_be_switched(table):
    table.given("spy", hidden=True)
    assert table.refused("set_npc", character="spy", npc=False).code == "hidden_character"
    assert table.refused("set_npc", character="kira", npc=False).code == "no_change"
    assert table.refused("set_npc", character="kira", npc=True, by="kira").code == "not_allowed"
