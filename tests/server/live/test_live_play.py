"""Playing over real sockets."""

import asyncio
import json
from contextlib import AsyncExitStack

import jsonschema
import pytest

from holotable.clients.python import Client
from holotable.domain.log.character_streams import rebuild
from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d100 import D100
from holotable.server import protocol
from holotable.server.application.table_repository import TableRepository
from holotable.server.live import registry
from holotable.server.storage.open import open_store
from tests.servers import PATIENCE, Served, set_table

SHIELD = {"character": "kira", "power": "shield", "faces": [31]}
BOLT = {"character": "kira", "power": "force-lightning"}


@pytest.fixture
def stored(db):
    with open_store(str(db)) as store:
        return set_table(store)


async def test_the_channeling_example_survives_a_kill_in_the_middle(server_process, stored, db):
    table_id, tokens = stored
    url = server_process.start()
    async with asyncio.timeout(2 * PATIENCE), AsyncExitStack() as stack:
        gm, alice, bob = [
            await stack.enter_async_context(Client(url, table_id, tokens[seat]))
            for seat in ("gm", "alice", "bob")
        ]
        seen = [alice.state.characters["kira"].pools["force_points"].value]
        await alice.command("use_power", **SHIELD)
        seen.append(alice.state.characters["kira"].pools["force_points"].value)

        server_process.kill()
        in_flight = asyncio.create_task(alice.command("use_power", **BOLT))
        await asyncio.to_thread(server_process.start)
        await in_flight
        seen.append(alice.state.characters["kira"].pools["force_points"].value)
        last = await alice.command("drop", character="kira", power="shield")

        await asyncio.gather(gm.reach(last.seq), bob.reach(last.seq))
        assert seen == [20, 13, 9]
        assert [line.value for line in (await bob.ledger("kira")).lines] == [20, 13, 9, 16, 14]
        assert gm.state == alice.state == bob.state == await gm.state_at()
        assert gm.head == alice.head == bob.head

    with open_store(str(db)) as store:
        live = TableRepository.load(store, table_id).table.game.characters
        assert {key: rebuild(store.stream_records(table_id, key)) for key in live} == live
        assert live["kira"].pools["force_points"].value == 14


async def test_a_restart_and_new_rules_never_roll_again(server_process, stored, monkeypatch, db):
    async with AsyncExitStack() as stack:
        served = Served(server_process.start(), *stored, stack)
        first = await (await served.sit("alice")).do("use_power", id="once", **BOLT)
        server_process.kill()
        server_process.start()
        gm, alice = await served.sit("gm"), await served.sit("alice")
        await gm.do("edit_character", character="kira", sheet={"force_power": 0})
        await gm.do("set_options", options={"tie_succeeds": False})
        [card] = (await alice.query("history", after=first["seq"] - 1, limit=1))["entries"]
        assert card["events"] == first["events"]
        assert await alice.command("use_power", id="once", **BOLT) == first
        assert await alice.points() == 16

    monkeypatch.setattr(D100, "commands", ())
    monkeypatch.setattr(D100, "version", 2)
    with open_store(str(db)) as store:
        kira = TableRepository.load(store, stored[0]).table.game.characters["kira"]
    assert kira.pools["force_points"].value == 16


async def test_a_kill_while_writing_loses_no_acknowledged_action(server_process, stored, db):
    table_id, _ = stored
    acknowledged = []
    async with AsyncExitStack() as stack:
        gm = await Served(server_process.start("--rate-limit", "0"), *stored, stack).sit("gm")
        for number in range(400):  # each of these writes to both characters' streams
            command = {"type": "pass_time", "minutes": 1}
            await gm.send({"type": "command", "id": str(number), "command": command})
        while len(acknowledged) < 40:
            acknowledged.append((await gm.reply())["seq"])
        server_process.kill()

    with open_store(str(db)) as store:
        table = TableRepository.load(store, table_id).table
        clocks = {rebuild(store.stream_records(table_id, key)).clock for key in ("kira", "oren")}
    assert table.seq >= acknowledged[-1]
    assert clocks == {60 * (table.seq - acknowledged[0] + 1)}


async def test_it_stops_cleanly_and_never_prints_a_token(server_process, stored):
    async with AsyncExitStack() as stack:
        served = Served(server_process.start(), *stored, stack)
        gm = await served.sit("gm")
        invited = await gm.do("invite", seat="dana")
        await (await served.connect()).ask(served.hello("gm", protocol=9))
        code, printed = await asyncio.to_thread(server_process.stop)
        assert (code, await gm.close_code()) == (0, 1001)
    assert not any(each in printed for each in (invited["result"]["token"], *stored[1].values()))


async def test_the_sender_gets_the_update_and_then_the_acceptance(table):
    alice, bob = await table.sit("alice"), await table.sit("bob")
    accepted = await alice.do("use_power", **SHIELD)
    assert [each["type"] for each in alice.received] == ["welcome", "update", "accepted"]
    [update] = alice.updates
    assert (update["seq"], update["events"]) == (alice.welcome["seq"] + 1, accepted["events"])
    assert list(update["characters"]) == ["kira"]
    assert await bob.next() == update


async def test_nothing_is_shown_before_it_is_durable(table, monkeypatch):
    alice, bob = await table.sit("alice"), await table.sit("bob")

    def full_disk(page):
        raise Refusal("storage_failed", "The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(table.registry.store, "write_page", full_disk)
        assert (await alice.command("use_power", id="a", **SHIELD))["code"] == "storage_failed"
        assert (await bob.points(), bob.updates, alice.updates) == (20, [], [])
    await alice.do("use_power", id="a", **SHIELD)
    assert await bob.points() == 13


async def test_a_player_drops_a_shield_with_nobody_else_connected(table):
    alice = await table.sit("alice")
    await alice.do("use_power", **SHIELD)
    await alice.do("drop", character="kira", power="shield")
    assert (await alice.query("online"))["seats"] == ["alice"]
    assert await alice.points() == 18


async def test_one_who_returns_while_others_act_gets_each_entry_once_in_order(table):
    gm = await table.sit("gm")

    async def act_until(seq):
        while (await gm.do("pass_time", minutes=1))["seq"] < seq:
            pass

    await act_until(255)
    acting = asyncio.create_task(act_until(330))
    alice = await table.sit("alice", since=40)
    await acting
    while not alice.updates or alice.updates[-1]["seq"] < 330:
        await alice.next()
    await alice.query("online")
    assert [each["seq"] for each in alice.updates] == list(range(41, 331))
    clocks = [each["characters"]["kira"]["clock"] for each in alice.updates]
    assert clocks == list(range(clocks[0], clocks[0] + 60 * 290, 60))


async def test_a_repeated_id_spends_once_and_another_body_under_it_is_refused(table):
    first, second, bob = await table.sit("alice"), await table.sit("alice"), await table.sit("bob")
    replies = await asyncio.gather(
        *(tab.do("use_power", id="x", **BOLT) for tab in (first, second))
    )
    assert replies[0] == replies[1]
    assert await first.points() == 16
    assert (await first.command("use_power", id="x", **SHIELD))["code"] == "id_reused"
    assert (await bob.do("roll", id="x", character="oren"))["seq"] == replies[0]["seq"] + 1


async def test_a_repeat_after_a_void_changes_nothing(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    first = await alice.do("use_power", id="x", **BOLT)
    edits = [{"type": "void", "entry": first["seq"]}]
    await gm.do("amend", head=first["head"], reason="Out of turn", edits=edits)
    assert await alice.command("use_power", id="x", **BOLT) == first
    assert await alice.points() == 20


async def test_two_tabs_race_for_the_last_points_and_one_wins(table):
    gm = await table.sit("gm")
    await gm.do("adjust", character="kira", pool="force_points", value=4, reason="Tired")
    tabs = [await table.sit("alice") for _ in range(2)]
    replies = await asyncio.gather(*(tab.command("use_power", **BOLT) for tab in tabs))
    assert {each.get("code") for each in replies} == {None, "not_enough_points"}
    assert await gm.points() == 0


async def test_why_do_i_have_14(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    await alice.do("use_power", **SHIELD)
    await gm.do("adjust", character="kira", pool="force_points", change=-4, reason="A trap")
    await alice.do("drop", character="kira", power="shield")
    lines = (await alice.query("ledger", character="kira", pool="force_points"))["lines"]
    assert [(each["seat"], each["change"], each["value"], each["why"]) for each in lines] == [
        ("gm", 20, 20, "Starting value"),
        ("alice", -7, 13, "Channeling Shield"),
        ("gm", -4, 9, "A trap"),
        ("alice", 7, 16, "Dropped Shield"),
        ("alice", -2, 14, "Casting cost of Shield"),
    ]
    cards = (await alice.query("history"))["entries"]
    assert [each["at"] for each in lines] == [cards[each["entry"] - 1]["at"] for each in lines]

    page = await alice.query("ledger", character="kira", limit=1)
    assert (page["lines"], page["more"]) == (lines[3:], True)
    assert (await alice.query("ledger", character="kira", before=lines[3]["entry"]))[
        "lines"
    ] == lines[:3]


async def test_history_is_paged_in_both_directions(table):
    carol = await table.sit("carol")

    async def page(**fields):
        result = await carol.query("history", **fields)
        return [each["seq"] for each in result["entries"]], result["more"]

    assert await page(limit=4) == ([3, 4, 5, 6], True)
    assert await page(limit=4, before=3) == ([1, 2], False)
    assert await page(limit=2, after=1) == ([2, 3], True)
    assert await page(after=99) == ([], False)


async def test_a_page_of_large_entries_stops_short(table):
    gm = await table.sit("gm")
    await gm.do("add_character", character="trooper", name="Trooper", npc=True, copies=498)
    last = [await gm.do("pass_time", minutes=60) for _ in range(12)][-1]["seq"]
    for fields, end in [({}, -1), ({"after": last - 12}, 0)]:
        page = await gm.query("history", limit=12, **fields)
        assert page["more"]
        assert len(json.dumps(page, separators=(",", ":"), ensure_ascii=False)) < 2**20
        assert page["entries"][end]["seq"] == (last if end else last - 11)


async def test_the_state_at_an_entry_as_played_and_as_amended(table):
    gm = await table.sit("gm")
    raised = await gm.do("use_power", **SHIELD)
    edits = [{"type": "void", "entry": raised["seq"]}]
    await gm.do("amend", head=raised["head"], reason="No", edits=edits)

    async def points(**fields):
        state = await gm.query("state", at=raised["seq"], **fields)
        return state["characters"]["kira"]["pools"]["force_points"]["value"]

    assert (await points(as_played=True), await points()) == (13, 20)
    assert (await gm.query("state", at=99))["code"] == "unknown_entry"


async def test_each_action_that_is_not_open_says_why(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    await alice.do("use_power", **SHIELD)
    await gm.do("adjust", character="kira", pool="force_points", value=3, reason="Tired")
    actions = (await alice.query("actions", character="kira"))["actions"]
    reasons = {each["label"]: each["refusal"] and each["refusal"]["code"] for each in actions}
    assert reasons["Shield"] == "already_active"
    assert reasons["Force Lightning"] == "not_enough_points"
    assert reasons["Lift"] == "not_learned"
    assert reasons["Drop Shield"] is None


async def test_the_game_describes_its_sheet_options_and_commands(table):
    game = await (await table.sit("carol")).query("ruleset")

    def fields(schema):
        return game["definitions"][schema["$ref"].rpartition("/")[2]]["properties"]

    assert "force_power" in fields(game["sheet"])
    assert fields(game["options"])["tie_succeeds"]["default"] is True
    assert "activity" in fields(game["commands"]["pass_time"]["schema"])
    assert game["commands"]["adjust"]["gm_only"]
    assert "shield" in [power["id"] for power in game["powers"]]


async def test_presence_is_pushed_to_those_who_ask(table):
    gm = await table.sit("gm", presence=True)
    alice = await table.sit("alice")
    assert alice.welcome["online"] == (await gm.next())["seats"] == ["alice", "gm"]
    await alice.socket.close()
    assert (await gm.next())["seats"] == ["gm"]


async def test_every_message_fits_the_published_schema(table):
    gm = await table.sit("gm", since=0, presence=True)
    await table.sit("bob")
    raised = await gm.do("use_power", **SHIELD)
    edits = [{"type": "reroll", "entry": raised["seq"]}]
    preview = await gm.query("preview", edits=edits)
    await gm.do("amend", head=preview["head"], reason="Cocked die", edits=edits)
    await gm.command("nonsense")
    schema = json.loads(protocol.encode(protocol.schema()))
    validator = jsonschema.Draft202012Validator(schema)
    assert {each["type"] for each in gm.received} == {
        *("welcome", "update", "accepted", "refused", "answer", "online")
    }
    for message in [table.hello("gm"), *gm.received]:
        validator.validate(message)
    assert not validator.is_valid({"type": "update", "seq": "one"})


async def test_an_idle_table_is_dropped_and_loads_again(table, monkeypatch):
    alice = await table.sit("alice")
    await alice.do("use_power", **SHIELD)
    await alice.socket.close()
    monkeypatch.setattr(registry, "IDLE_SECONDS", 0)
    async with asyncio.timeout(PATIENCE):
        while table.registry.live_tables:  # noqa: ASYNC110 (nothing announces it)
            await asyncio.sleep(0.05)
    assert await (await table.sit("alice")).points() == 13


async def test_a_contested_roll_is_undone_and_all_clients_agree(table):
    async with asyncio.timeout(PATIENCE), AsyncExitStack() as stack:
        gm, alice, bob = [
            await stack.enter_async_context(Client(table.url, table.id, table.tokens[seat]))
            for seat in ("gm", "alice", "bob")
        ]
        raised = await alice.command("use_power", **SHIELD)
        for _ in range(9):
            await bob.command("roll", character="oren")
        dropped = await alice.command("drop", character="kira", power="shield")
        contest = await bob.command("contest", entry=raised.seq, reason="She was out cold")
        assert [each.entry for each in bob.state.contests] == [raised.seq]

        preview = await gm.preview({"type": "void", "entry": raised.seq})
        assert [(each.entry, each.status) for each in preview.entries] == [
            (raised.seq, "void"),
            (dropped.seq, "lapsed"),
        ]
        assert "Kira: Force Points 18 → 20." in preview.lines
        edits = [{"type": "void", "entry": raised.seq}]
        amended = await gm.command("amend", head=preview.head, reason="True", edits=edits)
        assert amended.seq == contest.seq + 1

        await asyncio.gather(alice.reach(amended.seq), bob.reach(amended.seq))
        assert gm.state == alice.state == bob.state == await alice.state_at()
        assert gm.state.contests == ()
        assert gm.state.characters["kira"].pools["force_points"].value == 20
        undone = (await alice.ledger("kira")).undone
        assert [(each.change, each.reason) for each in undone] == [
            (-7, "True"),
            (7, "True"),
            (-2, "True"),
        ]
