"""An answer is worked out once for the seats that get the same, and until it may have changed."""

import asyncio

import pytest

from holotable.server.application.queries.actions import ActionsQuery
from holotable.server.application.queries.history import HistoryQuery

PACK = '[pack]\nname = "House rules"\nruleset = "d100"\n[powers.shield]\nname = "Aegis"\n'


@pytest.fixture
def worked_out(monkeypatch):
    """The seats for which a menu or a page of history has been made."""
    seats = []
    for kind in (ActionsQuery, HistoryQuery):

        def noting(query, repository, seat, real=kind.shared_answer):
            seats.append(seat.name)
            return real(query, repository, seat)

        monkeypatch.setattr(kind, "shared_answer", noting)
    return seats


async def test_a_menu_outlasts_chat_but_not_a_change_to_its_character(table, worked_out):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    first = await alice.query("actions", character="kira")
    await gm.do("narrate", text="Rain falls.")
    assert await alice.query("actions", character="kira") == first
    assert (alice.updates[-1]["stale_menus"], worked_out) == ([], ["alice"])

    await gm.do("adjust", character="kira", pool="force_points", value=0, reason="Drained")
    menu = await alice.query("actions", character="kira")
    assert "not_enough_points" in [a["refusal"]["code"] for a in menu["actions"] if a["refusal"]]


async def test_seats_that_see_alike_share_a_page_of_history(table, worked_out):
    wires = [await table.sit(seat) for seat in ("alice", "bob", "carol")]
    await wires[0].do("narrate", text="Hello")
    pages = await asyncio.gather(*(wire.query("history", limit=1) for wire in wires))
    assert [page["entries"][0]["command"]["text"] for page in pages] == ["Hello"] * 3
    assert len(worked_out) == 1


@pytest.mark.parametrize("first", ["gm", "alice"])
async def test_a_page_with_a_secret_is_not_passed_on(table, first):
    await (await table.sit("alice")).do("narrate", text="I pocket it", visibility="gm")
    assert "pocket" in str(await (await table.sit(first)).query("history", limit=1))
    assert "pocket" not in str(await (await table.sit("bob")).query("history", limit=1))


async def test_the_edition_changes_with_the_packs_and_back_when_that_is_undone(table):
    gm = await table.sit("gm")
    before = await gm.query("ruleset")
    assert await gm.query("edition") == {"edition": before["edition"]}

    loaded = await gm.do("load_pack", text=PACK)
    after = await gm.query("ruleset")
    assert gm.updates[-1]["new_edition"]
    assert "Aegis" in str(after["powers"])
    assert (await gm.query("edition"))["edition"] == after["edition"] != before["edition"]

    edits = [{"type": "void", "entry": loaded["seq"]}]
    await gm.do("amend", head=loaded["head"], reason="No", edits=edits)
    assert await gm.query("ruleset") == before
