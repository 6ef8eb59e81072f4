"""Two servers on one database. It is meant for PostgreSQL, and is safe on SQLite too."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.live import registry
from tests.rows import is_postgres
from tests.servers import Served, serving


@pytest.fixture
async def other(db, table, monkeypatch):
    """The same table, through another server."""
    # With no rounds, only the database's own word can tell one server of the other's entries.
    monkeypatch.setattr(registry, "ROUND_SECONDS", 3_600)
    async with serving(db) as served:
        served.id, served.tokens = table.id, table.tokens
        yield served


async def test_clients_on_different_servers_see_one_order(table, other):
    wires = [await each.sit(seat) for each in (table, other) for seat in ("alice", "bob")]
    start = wires[0].welcome["seq"]

    async def talk(wire):
        for n in range(15):
            await wire.do("narrate", text=f"Line {n}")
        while len(wire.updates) < 60:
            await wire.next()

    await asyncio.gather(*map(talk, wires))
    assert [each["seq"] for each in wires[0].updates] == list(range(start + 1, start + 61))
    assert all(wire.updates == wires[0].updates for wire in wires)


async def test_a_race_for_the_last_points_has_one_winner(table, other):
    gm, here, there = await table.sit("gm"), await table.sit("alice"), await other.sit("alice")
    cast = {"character": "kira", "power": "force-lightning"}
    for _ in range(4):
        await here.do("use_power", **cast)
    for _ in range(8):
        replies = await asyncio.gather(*(w.command("use_power", **cast) for w in (here, there)))
        assert sorted(r.get("code", r["type"]) for r in replies) == [
            "accepted",
            "not_enough_points",
        ]
        assert await here.points() == await there.points() == 0
        await gm.do("adjust", character="kira", pool="force_points", change=4, reason="Again")


async def test_one_id_sent_to_both_servers_at_once_spends_once(table, other):
    wires = await table.sit("alice"), await other.sit("alice")
    cast = {"id": "once", "character": "kira", "power": "force-lightning"}
    first, second = await asyncio.gather(*(wire.do("use_power", **cast) for wire in wires))
    assert first == second
    assert [await wire.points() for wire in wires] == [16, 16]


async def test_a_token_works_everywhere_and_once_revoked_closes_everywhere(table, other):
    gm = await table.sit("gm")
    await other.sit("carol")
    token = (await gm.do("invite", seat="dora", role="spectator"))["result"]["token"]
    dora = await other.sit(token)
    await gm.do("revoke", seat="dora")
    assert (await dora.reply())["code"] == "revoked"
    assert await dora.close_code() == 1008
    assert (await (await other.connect()).ask(other.hello(token)))["code"] == "bad_token"


async def test_an_amendment_and_a_new_sessions_seed_reach_the_other_server(
    table, other, holotable, db, tmp_path
):
    gm, alice = await table.sit("gm"), await other.sit("alice")
    await gm.do("start_session")
    cast = await alice.do("use_power", character="kira", power="force-lightning")
    edits = [{"type": "void", "entry": cast["seq"]}]
    amended = await gm.do("amend", head=cast["head"], reason="Not her turn", edits=edits)
    while (await alice.next())["seq"] < amended["seq"]:
        pass
    assert await alice.points() == 20
    await gm.do("end_session")
    holotable("export", table.id, "-o", tmp_path / "log", "--db", db)
    assert holotable("verify", tmp_path / "log", "--json").json["dice_checked"] == 1


async def test_when_a_server_dies_its_clients_resume_on_another(table, server_process):
    cast = {"character": "kira", "power": "force-lightning"}
    async with AsyncExitStack() as stack:
        doomed = Served(server_process.start(), table.id, table.tokens, stack)
        alice, bob = await doomed.sit("alice"), await table.sit("bob")
        first = await alice.do("use_power", id="first", **cast)
        await alice.send(
            {"type": "command", "id": "last", "command": {"type": "use_power", **cast}}
        )
        server_process.kill()
    await bob.do("narrate", text="Where has she gone?")

    alice = await table.sit("alice", since=first["seq"])
    assert await alice.do("use_power", id="first", **cast) == first
    await alice.do("use_power", id="last", **cast)
    assert await alice.points() == 12
    assert [each["seq"] - first["seq"] for each in alice.updates] == [1, 2]


async def test_a_slow_command_lands_although_another_server_never_stops_writing(
    db, table, other, monkeypatch
):
    if not is_postgres(db):
        pytest.skip("only PostgreSQL is meant for several servers")
    gm, alice = await table.sit("gm"), await other.sit("alice")
    cast = await gm.do("use_power", character="kira", power="force-lightning")
    propose, tries = TableRepository.propose, []

    def slowly(repository, seat, request, command):
        if seat.is_gm:
            tries.append(request.id)
            time.sleep(0.3)
        return propose(repository, seat, request, command)

    monkeypatch.setattr(TableRepository, "propose", slowly)
    edits = [{"type": "void", "entry": cast["seq"]}]
    undo = asyncio.create_task(gm.do("amend", head=cast["head"], reason="No", edits=edits))
    while not undo.done():
        await alice.do("narrate", text="And another thing")  # each of these is accepted too
    await undo
    assert len(tries) == 2
    assert await gm.points() == 20
