import asyncio
from inspect import getmembers, iscoroutinefunction
from pathlib import Path
from runpy import run_path

import pytest

from holotable.clients.python import Client, Refusal
from holotable.domain.edits import Reroll
from holotable.server.live.table import LiveTable
from holotable.server.transport.connection import SocketConnection
from tests.servers import KIRA, PATIENCE, lose_one_commits_answer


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


async def test_any_query_can_be_asked(table):
    async with client(table, "alice") as alice:
        assert (await alice.query("online")).seats == ["alice"]
        assert (await alice.query("ledger", character="Kira")).lines[0].value == 20
        for kind, fields, cause in [("legder", {}, "'ledger'"), ("state", {"sec": 1}, "sec")]:
            with pytest.raises(Refusal, match=cause):
                await alice.query(kind, **fields)


async def test_characters_are_taken_by_name_only_where_a_character_is_asked_for(table):
    async with client(table, "gm") as gm:
        await gm.command("add_character", character="dv", name="Darth Vader", sheet=KIRA)
        await gm.command("start_combat", order=["darth vader", "Kira", "oren"])
        assert gm.state.scenes["main"].combat.order == ("dv", "kira", "oren")
        await gm.command("narrate", character="Darth Vader", text="Kira")
        [card] = (await gm.search(character="Darth Vader", limit=1)).entries
        assert card.command == {"type": "narrate", "character": "dv", "text": "Kira"}
        odds = await gm.odds("use_power", character="Darth Vader", power="shield")
        assert odds == await gm.odds("use_power", character="dv", power="shield")
        assert (await gm.ledger("Darth Vader")).lines[0].value == 20
        assert await gm.actions("Darth Vader") == await gm.actions("dv")


async def test_a_name_that_two_share_is_refused_with_their_ids(table):
    async with client(table, "gm") as gm:
        for key in ("a", "b"):
            await gm.command("add_character", character=key, name="Guard", sheet=KIRA)
        await gm.command("narrate", text="Guard")
        with pytest.raises(Refusal, match="Give an id: a, b"):
            await gm.command("narrate", character="Guard", text="Halt")


async def test_a_gms_bot_repeats_no_secret(table):
    announce = run_path(str(Path(__file__).parents[2] / "examples/bots/announcer.py"))["announce"]
    posts = asyncio.Queue()
    async with client(table, "gm") as gm:
        bot = asyncio.create_task(announce(gm, posts.put_nowait))
        await asyncio.sleep(0)
        secret = await gm.command("narrate", text="The bridge is mined", visibility="gm")
        await gm.command("narrate", text="The bridge looks fine")
        assert "looks fine" in await asyncio.wait_for(posts.get(), PATIENCE)
        bot.cancel()
        assert "mined" in str(await gm.history())
        assert "mined" not in str(await gm.history(public=True))
        assert "mined" in await gm.post(secret.seq, secrets=True)
        public = await gm.post(secret.seq, "bbcode")
    assert "mined" not in public
    assert f"[url]{table.url}/#table={table.id}&entry={secret.seq}[/url]" in public


async def test_a_download_that_is_cut_off_starts_over(table, monkeypatch):
    send = SocketConnection.send

    def cut_the_line(line, message):
        if b'"media_type"' in message:
            monkeypatch.setattr(SocketConnection, "send", send)
            line.socket.transport.abort()
        else:
            send(line, message)

    async with client(table, "alice") as alice:
        monkeypatch.setattr(SocketConnection, "send", cut_the_line)
        export = await alice.download()
        assert (export.name, len(export.text.splitlines())) == ("test.jsonl", 1 + alice.seq)
        assert (await alice.download("audit", format="markdown")).text.startswith("# Test")
        with pytest.raises(Refusal, match="format"):
            await alice.download("export", format="csv")
