"""What a client needs in order to mirror a table somewhere that everyone can read."""

import asyncio

from tests.servers import PATIENCE


async def test_a_chore_falls_to_one_connection_and_to_a_gm_if_there_is_one(table):
    alice, first, second = [await table.sit(seat) for seat in ("alice", "gm", "gm")]

    async def holds(wire, chore="chat"):
        return (await wire.query("claim", chore=chore))["held"]

    assert [await holds(wire) for wire in (alice, first, second)] == [True, True, False]
    assert [await holds(wire) for wire in (alice, first, second)] == [False, True, False]
    assert await holds(alice, "another")
    await first.socket.close()
    async with asyncio.timeout(PATIENCE):
        while not await holds(second):
            pass


async def test_the_gm_can_read_history_as_the_whole_table_does(table):
    gm, carol = await table.sit("gm"), await table.sit("carol")
    await gm.do("roll", character="kira", visibility="blind")
    public = await gm.query("history", public=True)
    assert public == await carol.query("history") != await gm.query("history")
