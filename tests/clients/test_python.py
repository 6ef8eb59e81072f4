import asyncio
from inspect import getmembers, iscoroutinefunction

import pytest

from holotable.clients.python import Client, Refusal
from holotable.domain.edits import Reroll
from holotable.server.live.table import LiveTable
from holotable.server.transport.connection import SocketConnection
from tests.servers import PATIENCE, lose_one_commits_answer


@pytest.fixture(autouse=True)
def _bounded(monkeypatch):
    """A client waits for ever by design, which a failing test must not."""

    def bounded(method):
        return lambda *given, **named: asyncio.wait_for(method(*given, **named), PATIENCE)

    for name, method in getmembers(Client, iscoroutinefunction):
        if not name.startswith("_"):
            monkeypatch.setattr(Client, name, bounded(method))


def client(table, seat, **options):
    return Client(table.url, table.id, table.tokens[seat], **options)


async def test_a_command_whose_answer_is_lost_is_resent_and_spends_once(table, monkeypatch):
    send = SocketConnection.send

    def cut_the_line(line, message):
        if b'"update"' in message:
            monkeypatch.setattr(SocketConnection, "send", send)
            line.socket.transport.abort()
        else:
            send(line, message)

    async with client(table, "alice") as alice:
        updates = alice.updates()
        monkeypatch.setattr(SocketConnection, "send", cut_the_line)
        accepted = await alice.command("use_power", character="kira", power="force-lightning")
        assert alice.state.characters["kira"].pools["force_points"].value == 16
        await alice.command("narrate", text="Done")
        assert [(await anext(updates)).seq for _ in range(2)] == [accepted.seq, accepted.seq + 1]


async def test_a_command_in_doubt_is_resent_and_spends_once(table, monkeypatch):
    async with client(table, "alice") as alice:
        lose_one_commits_answer(table, monkeypatch)
        accepted = await alice.command("use_power", character="kira", power="force-lightning")
        assert (accepted.seq, alice.state.characters["kira"].pools["force_points"].value) == (7, 16)


async def test_it_hears_the_past_without_winding_its_state_back(table):
    bob = client(table, "bob", since=1)
    updates = bob.updates()
    async with bob:
        assert [(await anext(updates)).seq for _ in range(5)] == [2, 3, 4, 5, 6]
        assert bob.state == await bob.state_at()


async def test_it_tries_again_if_the_database_fails_while_it_catches_up(table, monkeypatch):
    catch_up = LiveTable.catch_up

    async def fail_once(*_):
        monkeypatch.setattr(LiveTable, "catch_up", catch_up)
        raise Refusal("storage_failed", "The database is away.")

    monkeypatch.setattr(LiveTable, "catch_up", fail_once)
    bob = client(table, "bob", since=4)
    updates = bob.updates()
    async with bob, asyncio.timeout(PATIENCE):
        assert [(await anext(updates)).seq for _ in range(2)] == [5, 6]


async def test_answers_are_typed(table):
    async with client(table, "gm") as gm:
        rolled = await gm.command("roll", character="kira", faces=[12])
        assert rolled.events[0].faces == (12,)
        assert (await gm.odds("roll", character="kira")).success == 0.65
        assert (await gm.actions("kira")).stats[0].value == "65"
        assert (await gm.ruleset()).id == "d100"
        assert (await gm.history(limit=1)).entries[0].seq == rolled.seq
        assert (await gm.preview(Reroll(rolled.seq))).on_failure is not None
        await gm.command("show_preview", edits=[Reroll(rolled.seq)])
        assert (await gm.shown_preview()).edits == (Reroll(rolled.seq),)
        assert (await gm.undo_last("A slip")).events[1].edit.entry == rolled.seq


async def test_refusals_are_raised_and_the_client_carries_on(table):
    async with client(table, "alice") as alice:
        with pytest.raises(Refusal, match="not your character"):
            await alice.command("roll", character="oren")
        with pytest.raises(Refusal, match="1,048,576 bytes"):
            await alice.command("narrate", text="x" * 2**20)
        assert (await alice.command("roll", character="kira")).seq == 7


async def test_a_revoked_client_stops_trying(table):
    async with client(table, "gm") as gm, client(table, "alice") as alice:
        updates = alice.updates()
        await gm.command("revoke", seat="alice")
        with pytest.raises(Refusal, match="revoked"):
            await anext(updates)
        with pytest.raises(Refusal, match="revoked"):
            await alice.state_at()
    with pytest.raises(Refusal, match="token is wrong"):
        await client(table, "alice").__aenter__()
