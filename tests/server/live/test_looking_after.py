"""Tables and seats over the years: the lobby's list, the host's seat, and crowds of readers."""

import pytest

from holotable.server.live.lobby import Host
from tests.server.live.test_lobby import TOKEN, as_host, ask
from tests.servers import serving


@pytest.fixture
async def table(db):
    async with serving(db, host=Host(TOKEN)) as served:
        yield served


async def test_the_lobby_renames_archives_and_brings_back(table):
    alice, host = await table.sit("alice"), await as_host(table)
    await ask(host, "change_table", table=table.id, name="Friday", archived=True)
    assert [(e["name"], e["archived"]) for e in host.lobby["tables"]] == [("Friday", True)]
    assert (await alice.next())["table"]["name"] == "Friday"
    assert (await alice.command("narrate", text="Hello?"))["code"] == "archived"
    await ask(host, "change_table", table=table.id, archived=False)
    await alice.do("narrate", text="Hello!")
    assert (await ask(host, "change_table", table=table.id))["code"] == "missing_input"
    assert (await ask(alice, "change_table", table=table.id, name="X"))["code"] == "not_allowed"


async def test_the_lobby_shows_the_cast_and_when_it_last_played(table):
    gm, bob = await table.sit("gm"), await table.sit("bob")
    await gm.do("add_character", character="guard", name="Guard", npc=True)
    await gm.do("retire_character", character="kira")
    await bob.query("state")
    played = bob.updates[-1]["at"]
    host = await as_host(table)
    await ask(host, "open_table", table=table.id)
    await ask(host, "change_table", table=table.id, name="Friday")
    await ask(host, "create_table", name="New", ruleset="d100")
    listed = [(each["cast"], each["last_played"]) for each in host.lobby["tables"]]
    assert listed == [(["Oren"], played), ([], None)]


async def test_a_second_browser_opens_as_gm_and_signs_nobody_out(table):
    host = await as_host(table)
    laptop = await ask(host, "open_table", table=table.id)
    seated = await table.sit(laptop["token"])
    phone = await ask(host, "open_table", table=table.id)
    await (await table.sit(phone["token"])).do("narrate", text="From the phone")
    await seated.do("narrate", text="From the laptop")

    gm = await table.sit("gm")
    await gm.do("reissue", seat="host")
    for link in (laptop, phone):
        assert (await (await table.connect()).ask(table.hello(link["token"])))[
            "code"
        ] == "bad_token"


async def test_a_kept_token_is_used_only_while_it_opens_a_gms_seat(table):
    host, gm = await as_host(table), await table.sit("gm")
    kept = await ask(host, "open_table", table=table.id, token=table.tokens["gm"])
    assert (kept["token"], host.lobby["tables"][0]["entries"]) == (
        table.tokens["gm"],
        gm.welcome["seq"],
    )
    first = await ask(host, "open_table", table=table.id, token=table.tokens["alice"])
    await gm.do("revoke", seat=first["seat"])
    again = await ask(host, "open_table", table=table.id, token=first["token"])
    assert (await table.sit(again["token"])).welcome["role"] == "gm"


async def test_readers_cannot_crowd_out_players(table, monkeypatch):
    monkeypatch.setattr("holotable.server.live.table.CONNECTIONS", 2)
    for _ in range(2):
        await table.sit("carol")
    late = await (await table.connect()).ask(table.hello("carol"))
    assert late["code"] == "too_many_connections"
    for seat in ("gm", "alice"):
        await table.sit(seat)
