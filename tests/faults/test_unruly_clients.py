"""A client that stops reading, floods or says nothing costs little, and holds up no other table."""

import asyncio
from contextlib import suppress
from threading import Event

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from holotable.server.application.queries.history import HistoryQuery
from tests.servers import PATIENCE, set_table

MOST_GROWTH = 30  # megabytes

FLOODS = {
    "bad JSON": Frame(Opcode.TEXT, b"{"),
    "large frames": Frame(Opcode.TEXT, b'"' + b"x" * 1_000_000 + b'"'),
    "cheap queries": Frame(Opcode.TEXT, b'{"type":"query","id":"q","query":{"type":"online"}}'),
    "dear queries": Frame(Opcode.TEXT, b'{"type":"query","id":"q","query":{"type":"ruleset"}}'),
    "commands": Frame(Opcode.TEXT, b'{"type":"command","id":"c","command":{"type":"next_turn"}}'),
    "pings": Frame(Opcode.PING, b"x" * 125),
}


async def flood(wire, frame):
    """Send until the server hangs up, and read nothing."""
    transport, data = wire.socket.transport, frame.serialize(mask=True)
    transport.pause_reading()
    with suppress(ConnectionError):
        while not transport.is_closing():
            transport.write(data * (1 + 100_000 // len(data)))
            await wire.socket.drain()
            await asyncio.sleep(0)


async def test_one_who_stops_reading_is_dropped_and_resumes_with_nothing_lost(server):
    gm, asleep = await server.sit("gm"), await server.sit("carol")
    asleep.socket.transport.pause_reading()
    before = server.megabytes
    while "carol" in (await gm.query("online"))["seats"]:
        last = await gm.do("narrate", text="\N{GRINNING FACE}" * 4_000)
        assert len(gm.updates) < 1_000, "48 MB have been sent to her"
    assert server.megabytes - before < MOST_GROWTH

    asleep.socket.transport.resume_reading()
    with suppress(ConnectionClosed):
        while True:
            await asleep.next()
    awake = await server.sit("carol", since=asleep.updates[-1]["seq"])
    while (await awake.next())["seq"] < last["seq"]:
        pass
    assert asleep.updates + awake.updates == gm.updates


@pytest.mark.parametrize("kind", FLOODS)
async def test_a_flood_costs_bounded_memory_while_the_next_table_plays(server, kind):
    neighbour, vandal = await server.neighbour.sit("gm"), await server.sit("alice")
    before = server.megabytes
    flooding = asyncio.create_task(flood(vandal, FLOODS[kind]))
    for n in range(30):
        await neighbour.do("narrate", text=f"Line {n}")
    await asyncio.wait([flooding], timeout=1)
    flooding.cancel()
    vandal.socket.transport.abort()
    assert server.megabytes - before < MOST_GROWTH


async def test_pings_whose_answers_go_unread_end_the_connection(server):
    before = server.megabytes
    async with asyncio.timeout(PATIENCE):
        await flood(await server.sit("carol"), FLOODS["pings"])
    assert server.megabytes - before < MOST_GROWTH


async def test_strangers_who_say_nothing_cost_little(server):
    before, port = server.megabytes, int(server.url.rpartition(":")[2])
    mute = [await asyncio.open_connection("127.0.0.1", port) for _ in range(200)]
    for _ in range(200):
        await server.connect()
    await (await server.sit("gm")).do("narrate", text="We can still get in.")
    assert server.megabytes - before < MOST_GROWTH
    for _, writer in mute:
        writer.close()


async def test_one_tables_slow_queries_cannot_take_every_thread(table, monkeypatch):
    release, answer, slow = Event(), HistoryQuery.answer, table.id

    def slowly(query, repository, seat):
        if repository.id == slow:
            release.wait(2 * PATIENCE)
        return answer(query, repository, seat)

    monkeypatch.setattr(HistoryQuery, "answer", slowly)
    crowd = [await table.sit("carol") for _ in range(40)]
    try:
        for wire in crowd:
            await wire.send({"type": "query", "id": "q", "query": {"type": "history"}})
        table.id, table.tokens = set_table(table.registry.store)
        assert await (await table.sit("alice")).points() == 20
    finally:
        release.set()
