"""Tokens, seats, origins and TLS."""

import asyncio
import ssl
from urllib.request import urlopen

import pytest
import trustme
from websockets.exceptions import InvalidStatus

from holotable.clients.python import Client
from tests.servers import serving


async def test_an_invitation_gives_a_link_that_works(table):
    gm = await table.sit("gm")
    result = (await gm.do("invite", id="i", seat="dana", role="gm"))["result"]
    assert result["url"] == f"{table.url}/#table={table.id}&token={result['token']}"
    async with Client.from_link(result["url"]) as dana:
        assert dana.seat == "dana"
    assert (await gm.do("invite", id="i", seat="dana", role="gm"))["result"] == {}
    assert result["token"] not in str(gm.updates)


async def test_only_hashes_of_tokens_are_stored(table, db):
    stored = b"".join(each.read_bytes() for each in db.parent.glob(f"{db.name}*"))
    assert table.id.encode() in stored
    assert not any(token.encode() in stored for token in table.tokens.values())


@pytest.mark.parametrize("command", ["revoke", "reissue"])
async def test_a_dead_token_closes_its_sockets_and_opens_no_more(table, command):
    gm, tabs = await table.sit("gm"), [await table.sit("alice") for _ in range(2)]
    await gm.do(command, seat="alice")
    for tab in tabs:
        assert ((await tab.next())["code"], await tab.close_code()) == ("revoked", 1008)
    assert (await (await table.connect()).ask(table.hello("alice")))["code"] == "bad_token"


async def test_a_revoked_seat_is_nobody_elses_and_its_old_token_stays_dead(table):
    gm = await table.sit("gm")
    await gm.do("revoke", seat="alice")
    assert (await gm.command("invite", seat="alice"))["code"] == "seat_taken"
    token = (await gm.do("reissue", seat="alice"))["result"]["token"]
    assert (await (await table.connect()).ask(table.hello("alice")))["code"] == "bad_token"
    assert (await table.sit(token)).welcome["seat"] == "alice"


async def test_a_gm_who_replaces_her_own_token_hears_the_new_one(table):
    gm = await table.sit("gm")
    token = (await gm.do("reissue", seat="gm"))["result"]["token"]
    assert await gm.close_code() == 1008
    assert (await table.sit(token)).welcome["seat"] == "gm"


async def test_a_lost_gm_token_is_replaced_while_the_server_runs(table, holotable, db):
    old = await table.sit("gm")
    token = holotable("table", "token", table.id, "--db", db, "--json").json["gm_token"]
    assert await old.close_code() == 1008
    await (await table.sit(token)).do("start_session")


async def test_a_table_made_while_the_server_runs_is_served(table, holotable, db):
    made = holotable("table", "create", "New", "--ruleset", "d100", "--db", db, "--json").json
    async with Client(table.url, made["table"], made["gm_token"]) as gm:
        assert (gm.state.name, gm.state.session, gm.state.session_open) == ("New", 1, True)


async def test_a_seat_gains_and_loses_characters_at_once(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    await gm.do("assign", seat="alice", characters=["oren"])
    assert (await alice.command("roll", character="kira"))["code"] == "not_your_character"
    await alice.do("roll", character="oren")


async def test_health(table):
    with await asyncio.to_thread(urlopen, f"{table.url}/healthz") as response:
        assert (response.status, response.read()) == (200, b"ok\n")


async def test_an_allow_list_keeps_out_other_sites_but_not_programs_or_the_own_page(db):
    async with serving(db, origins=("https://foundry.example/",)) as table:
        for origin in ("https://foundry.example", table.url, None):
            wire = await table.connect(origin=origin)
            assert (await wire.ask(table.hello("gm")))["type"] == "welcome"
        with pytest.raises(InvalidStatus, match="403"):
            await table.connect(origin="https://other.example")


async def test_tls_by_flags(server_process, holotable, db, tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    made = holotable("table", "create", "Safe", "--ruleset", "d100", "--db", db, "--json").json

    url = server_process.start(
        "--tls-cert", tmp_path / "cert.pem", "--tls-key", tmp_path / "key.pem"
    )
    assert url.startswith("https://127.0.0.1:")
    async with Client(url, made["table"], made["gm_token"], tls=trusting) as gm:
        assert (await gm.command("invite", seat="a")).result["url"].startswith(url)
