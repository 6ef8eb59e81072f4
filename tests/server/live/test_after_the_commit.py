"""Whatever fails once an entry is durable, it is accepted and every client comes back in step."""

import asyncio

import pytest

from holotable.clients.python import Client
from holotable.domain.refusal import Refusal
from holotable.projections.transcript import lines
from holotable.projections.transcript.lines import UNTOLD
from holotable.projections.views import updates
from tests.servers import PATIENCE, serving

LIGHTNING = {"character": "kira", "power": "force-lightning", "faces": [1]}  # it costs 4 of her 20


@pytest.fixture
def broken_sentence(monkeypatch):
    sentence = lines.sentence

    def failing(event, stage):
        return 1 / 0 if event.tag() == "rolled" else sentence(event, stage)

    monkeypatch.setattr(lines, "sentence", failing)


@pytest.fixture
def broken_updates(monkeypatch):
    monkeypatch.setattr(updates, "tell", lambda *_, **__: 1 / 0)


@pytest.fixture
async def other(db, table):
    """The same table, through another server."""
    async with serving(db) as served:
        served.id, served.tokens = table.id, table.tokens
        yield served


async def test_a_sentence_that_fails_costs_one_line_everywhere(
    table, other, broken_sentence, caplog
):
    alice, bob, afar = await table.sit("alice"), await table.sit("bob"), await other.sit("carol")
    accepted = await alice.do("use_power", id="once", **LIGHTNING)
    late = await table.sit("bob", since=accepted["seq"] - 1)
    [card] = (await alice.query("history", limit=1))["entries"]
    assert card["lines"].count(UNTOLD) == 1
    assert "Kira uses Force Lightning" in card["lines"][0]
    for update in (alice.updates[-1], await bob.next(), await afar.next(), await late.next()):
        assert (update["seq"], update["lines"]) == (accepted["seq"], card["lines"])
        assert update["characters"]["kira"]["pools"]["force_points"]["value"] == 16
    assert await alice.do("use_power", id="once", **LIGHTNING) == accepted
    audit = {"type": "download", "id": "d", "file": {"type": "audit", "format": "text"}}
    assert UNTOLD in (await alice.ask(audit))["text"]
    assert "ZeroDivisionError" in caplog.text


async def test_an_update_that_fails_is_accepted_and_its_clients_resume(
    table, other, broken_updates
):
    alice, bob, afar = await table.sit("alice"), await table.sit("bob"), await other.sit("carol")
    accepted = await alice.do("use_power", id="once", **LIGHTNING)
    assert "rolled" in [event["type"] for event in accepted["events"]]
    assert [await each.close_code() for each in (alice, bob, afar)] == [1011] * 3

    alice = await table.sit("alice", since=alice.welcome["seq"])
    assert alice.welcome["state"]["characters"]["kira"]["pools"]["force_points"]["value"] == 16
    bare = await alice.next()
    assert (bare["seq"], bare["events"]) == (accepted["seq"], accepted["events"])
    assert await alice.do("use_power", id="once", **LIGHTNING) == accepted


async def test_the_python_client_gets_each_entry_once_through_such_failures(table, broken_updates):
    async with (
        asyncio.timeout(PATIENCE),
        Client(table.url, table.id, table.tokens["alice"]) as alice,
        Client(table.url, table.id, table.tokens["bob"]) as bob,
    ):
        heard, start = bob.updates(), bob.seq
        for _ in range(2):
            await alice.command("use_power", **LIGHTNING)
        assert [(await anext(heard)).seq for _ in range(2)] == [start + 1, start + 2]
        assert bob.state.characters["kira"].pools["force_points"].value == 12


async def test_a_bare_update_keeps_secrets_and_says_what_was_revised(table, monkeypatch):
    gm = await table.sit("gm")
    secret = await gm.do("narrate", text="Whispered", visibility="gm")
    spoken = await gm.do("narrate", text="Aloud")
    edits = [{"type": "void", "entry": each["seq"]} for each in (secret, spoken)]
    await gm.do("amend", head=spoken["head"], reason="Oops", edits=edits)
    monkeypatch.setattr(updates, "tell", lambda *_, **__: 1 / 0)
    bob = await table.sit("bob", since=secret["seq"] - 1)
    hidden, _, amendment = [await bob.next() for _ in range(3)]
    assert (hidden["command"], hidden["events"], hidden["lines"]) == (None, [], [])
    assert amendment["revised_from"] == spoken["seq"]
    assert "Whispered" not in str(bob.received)


async def test_an_invitation_whose_update_fails_still_gives_its_token(table, broken_updates):
    invited = await (await table.sit("gm")).do("invite", seat="dana")
    assert (await table.sit(invited["result"]["token"])).welcome["seat"] == "dana"


def fail_in_the_store(table, monkeypatch, stored):
    store, write = table.registry.store, table.registry.store.write_page

    def failing(page):
        if stored:
            write(page)
        raise RuntimeError("A fault that the store does not know")

    monkeypatch.setattr(store, "write_page", failing)


async def test_a_commit_that_throws_after_storing_is_accepted(table, monkeypatch):
    gm, bob = await table.sit("gm"), await table.sit("bob")
    fail_in_the_store(table, monkeypatch, stored=True)
    invited = await gm.do("invite", seat="dana")
    assert (await bob.next())["seq"] == invited["seq"]
    assert (await table.sit(invited["result"]["token"])).welcome["seat"] == "dana"


async def test_a_commit_that_throws_before_storing_is_refused(table, monkeypatch):
    alice = await table.sit("alice")
    fail_in_the_store(table, monkeypatch, stored=False)
    assert (await alice.command("use_power", **LIGHTNING))["code"] == "server_error"
    assert await alice.points() == 20


async def test_a_commit_whose_fate_cannot_be_read_is_in_doubt(table, monkeypatch):
    def unreadable(*_):
        raise Refusal("storage_failed", "The database failed, and nothing was changed.")

    alice = await table.sit("alice")
    with monkeypatch.context() as patch:
        fail_in_the_store(table, patch, stored=True)
        patch.setattr(table.registry.store, "receipt", unreadable)
        assert (await alice.command("use_power", id="once", **LIGHTNING))["code"] == "in_doubt"
    await alice.do("use_power", id="once", **LIGHTNING)
    assert await alice.points() == 16


async def test_a_repeat_is_accepted_even_if_the_rules_now_throw_on_it(table, monkeypatch):
    alice = await table.sit("alice")
    accepted = await alice.do("use_power", id="once", **LIGHTNING)
    monkeypatch.setattr(table.registry.live_tables[table.id].repository, "propose", None)
    assert await alice.do("use_power", id="once", **LIGHTNING) == accepted


async def test_a_welcome_that_fails_leaves_nobody_seated(table, monkeypatch):
    gm = await table.sit("gm")
    monkeypatch.setattr("holotable.server.live.table.state_of", lambda *_: 1 / 0)
    assert (await (await table.connect()).ask(table.hello("bob")))["code"] == "server_error"
    assert (await gm.query("online"))["seats"] == ["gm"]
