"""Each mistake gets a refusal that names its cause, changes nothing and disturbs nobody."""

import json

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d100.checks import Roll
from holotable.domain.validation import decode
from holotable.server.live.rate_limit import Allowance
from holotable.server.transport import websocket
from tests.servers import serving


def command(faces=None, **body):
    return json.dumps({"type": "command", "id": "x", "command": body, "faces": faces})


def power(**fields):
    return command(**{"type": "use_power", "character": "kira", "power": "shield", **fields})


def query(**body):
    return json.dumps({"type": "query", "id": "x", "query": body})


FRAMES = [
    ("{not json", "bad_json", "not valid JSON"),
    ("", "bad_json", "not valid JSON"),
    ("[" * 200_000, "bad_json", "nested"),
    ('{"a":' * 40 + "1" + "}" * 40, "bad_json", "nested"),
    ('{"type": "command", "id": "\\ud800", "command": {}}', "bad_json", "not valid JSON"),
    ('{"n": ' + "9" * 5_000 + "}", "bad_json", "out of range"),
    ("[1, 2]", "bad_frame", "object"),
    (b"\x00\x01", "bad_frame", "text frames"),
    ('{"id": "x"}', "bad_frame", "`type`"),
    ('{"type": "comand", "id": "x"}', "unknown_message_type", "'command'"),
    ('{"type": "command", "command": {}}', "bad_field", "`id`"),
    (
        '{"type": "command", "id": "x", "command": {}, "visibilty": "gm"}',
        "bad_field",
        "'visibility'",
    ),
    ('{"type": "command", "id": "x", "command": {}, "visibility": "me"}', "bad_field", "blind"),
    (command(type="use_powr"), "unknown_command", "'use_power'"),
    (command(type=["use_power"]), "bad_field", "`type`"),
    (power(maner="Quietly"), "bad_field", "'manner'"),
    (power(points=10**30), "bad_field", "points"),
    (power(points=-1), "bad_field", "points"),
    (power(points=2.5), "bad_field", "points"),
    (power(points=21), "not_enough_points", "has 20"),
    (power(power="sheild"), "unknown_power", "'shield'"),
    (power(character="kiraa"), "unknown_character", "Did you mean Kira (`kira`)?"),
    (power(character="kira\n"), "bad_field", "one line"),
    (power(character="oren"), "not_your_character", "Oren"),
    (power(targets=["oren", "oren"]), "repeated_character", "Oren"),
    (power(manner="x" * 4_001), "bad_field", "4000"),
    (power(faces=[200]), "bad_faces", "d100"),
    (power(faces=[101]), "bad_faces", "d100"),
    (power(faces=[5, 5]), "bad_faces", "1 for the check roll"),
    (power(faces=[10**30]), "bad_field", "faces"),
    (power(faces=[True]), "bad_field", "faces"),
    (command(type="roll_dice", dice="201d6"), "too_many_dice", "200"),
    (command(type="roll_dice", dice="3d"), "bad_dice", "3d6+2"),
    (command(type="drop", character="kira", power="shield"), "not_active", "Shield"),
    (command(type="adjust", character="kira", reason="Mine"), "not_allowed", "GM"),
    (command(type="invite", seat="me", role="gm"), "not_allowed", "GM"),
    (command(type="contest", entry=10**15, reason="No"), "unknown_entry", "latest is 6"),
    (query(type="stat"), "bad_field", "'state'"),
    (query(type="state", at=0), "bad_field", "at"),
    (query(type="history", limit=10**6), "bad_field", "limit"),
    (query(type="ledger", character="kira", pool="mana"), "unknown_pool", "force points"),
    (query(type="preview", edits=[{"type": "void", "entry": 2}]), "not_allowed", "GM"),
    (query(type="odds", command={"type": "narrate", "text": "Hm"}), "no_odds", "narrate"),
]


@pytest.mark.parametrize(("frame", "code", "cause"), FRAMES, ids=range(len(FRAMES)))
async def test_a_bad_frame(table, frame, code, cause):
    alice, bob = await table.sit("alice"), await table.sit("bob")
    refusal = await alice.ask(frame)
    assert (refusal["type"], refusal["code"]) == ("refused", code)
    assert cause in refusal["message"]
    assert refusal["id"] == ("x" if '"id": "x"' in str(frame) else None)
    assert (await alice.do("roll", character="kira"))["seq"] == alice.welcome["seq"] + 1
    assert (await bob.next())["seq"] == alice.welcome["seq"] + 1


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"token": "guess"}, "bad_token"),
        ({"table": "nowhere"}, "unknown_table"),
        ({"table": "format"}, "unknown_table"),
        ({"protocol": 2}, "bad_protocol"),
        ({"since": 999}, "bad_since"),
        ({"since": -1}, "bad_field"),
        ({"type": "query"}, "bad_field"),
    ],
)
async def test_a_bad_hello_is_refused_and_closed(table, fields, code):
    wire = await table.connect()
    refusal = await wire.ask({**table.hello("gm"), **fields})
    assert (refusal["code"], await wire.close_code()) == (code, 1008)
    assert table.tokens["gm"] not in refusal["message"]


async def test_nothing_comes_before_the_hello(table, monkeypatch):
    assert (await (await table.connect()).ask(query(type="state")))["code"] == "no_hello"
    monkeypatch.setattr(websocket, "HELLO_SECONDS", 0.01)
    assert (await (await table.connect()).next())["code"] == "no_hello"


async def test_a_message_may_be_4_kib_before_the_hello_and_1_mib_after(table):
    stranger, alice = await table.connect(), await table.sit("alice")
    await stranger.send(" " * 4_097)
    assert await stranger.close_code() == 1009
    assert (await alice.ask(query(type="online").ljust(2**20)))["type"] == "answer"
    await alice.send(" " * (2**20 + 1))
    assert await alice.close_code() == 1009


async def test_a_spectator_cannot_act(table):
    carol = await table.sit("carol")
    assert (await carol.command("narrate", text="Hello"))["code"] == "not_allowed"


async def test_a_table_takes_only_so_many_connections(table, monkeypatch):
    monkeypatch.setattr("holotable.server.live.table.CONNECTIONS", 1)
    await table.sit("gm")
    assert (await (await table.connect()).ask(table.hello("bob")))["code"] == "too_many_connections"


def test_a_seat_may_burst_to_four_seconds_of_its_rate():
    allowance = Allowance(50).commands
    for _ in range(200):
        allowance.take(now=0)
    with pytest.raises(Refusal, match="50 commands a second"):
        allowance.take(now=0.01)
    allowance.take(now=0.03)


async def test_one_seats_flood_does_not_limit_another(db):
    async with serving(db, rate_limit=1) as table:
        alice, bob = await table.sit("alice"), await table.sit("bob")
        replies = [await alice.command("narrate", text="Again") for _ in range(40)]
        assert "rate_limited" in [each.get("code") for each in replies]
        await bob.do("narrate", text="Once")


async def test_rules_that_throw_harm_no_table(table, monkeypatch):
    alice = await table.sit("alice")
    with monkeypatch.context() as patch:
        patch.setattr(Roll, "check", lambda self, view: lambda play: play.game.characters["ghost"])
        refusal = await alice.command("roll", character="kira")
    assert refusal["code"] == "server_error"
    assert "ghost" not in refusal["message"]
    assert (await alice.do("roll", character="kira"))["seq"] == alice.welcome["seq"] + 1


async def test_a_huge_command_is_refused_without_being_respelt(table, monkeypatch):
    gm, respelt = await table.sit("gm"), []
    monkeypatch.setattr(decode, "normalise", lambda data, kind: respelt.append(data) or data)
    for count in (1, 1_000):
        assert (await gm.command("start_combat", order=[0] * count))["code"] == "bad_field"
    assert [len(each["order"]) for each in respelt] == [1]
