"""The host's lobby, and links that work from other machines."""

import pytest

from holotable.server.addresses import NetworkAddress
from holotable.server.live.lobby import Host
from holotable.server.transport import listener
from tests.platforms import needs_loopback_range
from tests.servers import serving

TOKEN = "the-token-of-the-host"


@pytest.fixture
async def table(db):
    async with serving(db, host=Host(TOKEN)) as served:
        yield served


async def as_host(table, token=TOKEN):
    wire = await table.connect()
    wire.lobby = await wire.ask({"type": "host_hello", "protocol": 1, "token": token})
    return wire


async def ask(host, kind, **fields):
    reply = await host.ask({"type": kind, "id": "h", **fields})
    if reply["type"] == "refused":
        return reply
    host.lobby = reply
    return (await host.next())["result"]


async def test_the_host_creates_a_table_with_options_and_a_pack(table):
    host = await as_host(table)
    assert {"age", "d100", "d6"} <= {game["id"] for game in host.lobby["games"]}
    pack = '[pack]\nname = "House"\nruleset = "d100"\n' + "# More than a hello may hold.\n" * 500
    made = await ask(
        host,
        "create_table",
        name="Friday",
        ruleset="d100",
        options={"players_rest": True},
        packs=[pack],
    )
    assert [(each["name"], each["links"]) for each in host.lobby["tables"]] == [
        ("Test", []),
        ("Friday", []),
    ]
    state = (await table.sit(made["token"], table=made["table"])).welcome["state"]
    assert (state["options"]["players_rest"], state["packs"][-1]) == (True, "House")


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"name": " "}, "bad_field"),
        ({"ruleset": "d7"}, "unknown_ruleset"),
        ({"options": {"nope": 1}}, "bad_option"),
        ({"packs": ["not toml"]}, "bad_pack"),
    ],
)
async def test_a_refused_table_leaves_nothing_behind(table, fields, code):
    refusal = await ask(
        await as_host(table), "create_table", **{"name": "F", "ruleset": "d100", **fields}
    )
    assert refusal["code"] == code
    assert len((await as_host(table)).lobby["tables"]) == 1


async def test_nobody_else_can_use_the_lobby(table):
    stranger = await as_host(table, table.tokens["gm"])
    assert stranger.lobby["code"] == "bad_token"
    assert await stranger.close_code() == 1008
    gm = await table.sit("gm")
    assert (await ask(gm, "create_table", name="Mine", ruleset="d100"))["code"] == "not_allowed"
    unknown = await table.connect()
    assert (await ask(unknown, "open_table", table=table.id))["code"] == "no_hello"


async def test_the_host_gets_into_a_table_and_nobody_is_turned_out(table):
    gm, host = await table.sit("gm"), await as_host(table)
    await gm.do("invite", seat="host")
    first = await ask(host, "open_table", table=table.id)
    second = await ask(host, "open_table", table=table.id)
    welcome = (await table.sit(second["token"])).welcome
    assert (first["seat"], welcome["seat"], welcome["role"]) == ("host 2", "host 2", "gm")
    await gm.do("narrate", text="Still here")
    assert (await ask(host, "open_table", table="nowhere"))["code"] == "unknown_table"


@needs_loopback_range
async def test_opening_to_the_network_listens_there_and_changes_the_links(table, monkeypatch):
    gm, host = await table.sit("gm"), await as_host(table)
    assert host.lobby["local_only"]
    monkeypatch.setattr(listener, "network_address", lambda: None)
    assert (await ask(host, "open_to_network"))["code"] == "no_network"

    monkeypatch.setattr(listener, "network_address", lambda: "127.0.0.2")
    for _ in range(2):
        assert await ask(host, "open_to_network") is None
    elsewhere = table.url.replace("127.0.0.1", "127.0.0.2")
    invited = (await gm.do("invite", seat="dana"))["result"]
    assert invited["url"].startswith(f"{elsewhere}/#table=")
    table.url = elsewhere
    assert (await table.sit(invited["token"])).welcome["seat"] == "dana"


@needs_loopback_range
async def test_the_host_can_pick_another_of_the_computers_addresses(table, monkeypatch):
    ours = [NetworkAddress("127.0.0.2", "VPN"), NetworkAddress("127.0.0.3", "Wi-Fi")]
    monkeypatch.setattr(listener, "network_addresses", lambda: ours)
    monkeypatch.setattr(listener, "is_local", lambda url: False)  # even for a GM who came from afar
    gm, host = await table.sit("gm"), await as_host(table)
    assert (await ask(host, "open_to_network", address="127.0.0.4"))["code"] == "no_network"
    for n, address in enumerate(("127.0.0.2", "127.0.0.3", "127.0.0.2")):
        assert await ask(host, "open_to_network", address=address) is None
        invited = (await gm.do("invite", seat=f"guest {n}"))["result"]
        assert invited["url"].startswith(f"http://{address}:")


async def test_a_new_tables_link_is_given_even_if_the_lobby_cannot_be_listed(table, monkeypatch):
    host = await as_host(table)
    monkeypatch.setattr("holotable.server.live.lobby.describe", lambda plugin: 1 / 0)
    made = await host.ask({"type": "create_table", "id": "c", "name": "New", "ruleset": "d100"})
    table.id = made["result"]["table"]
    assert (await table.sit(made["result"]["token"])).welcome["role"] == "gm"


def test_serve_prints_a_host_link_unless_the_host_chose_its_token(server_process):
    url = server_process.start()
    assert server_process.process.stdout.readline().startswith(f"Host link  {url}/#host=")
    server_process.stop()
    server_process.start("--host-token", TOKEN)
    assert server_process.stop() == (0, "")


def test_a_short_host_token_is_refused(holotable, db):
    assert holotable("serve", "--db", db, "--host-token", "abc").refuses("16")
