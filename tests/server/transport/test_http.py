"""Plain HTTP, as monitors and proxies use it."""

import asyncio
from threading import Event

import pytest
from websockets.exceptions import InvalidMessage, InvalidStatus

from holotable.domain.refusal import Refusal
from holotable.server.transport import connection, routes
from tests.servers import PATIENCE, serving, unused_port

PUBLIC = "https://Games.example.org:443/holotable/"


async def request(address, method, path, rest="\r\n"):
    """The status, headers and body, read raw: http.client would hide a body sent for HEAD."""
    reader, writer = await asyncio.open_connection("127.0.0.1", int(address.rpartition(":")[2]))
    writer.write(f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{rest}".encode())
    head, _, body = (await asyncio.wait_for(reader.read(), PATIENCE)).partition(b"\r\n\r\n")
    writer.close()
    status, *headers = head.decode().split("\r\n")
    return int(status.split()[1]), dict(each.split(": ", 1) for each in headers), body


@pytest.fixture
async def proxied(db):
    """A server that believes itself to be behind a proxy, and is reached directly."""
    port, origins = unused_port(), ("https://foundry.example.org/game",)
    async with serving(db, port=port, public_url=PUBLIC, origins=origins) as table:
        table.url = f"http://127.0.0.1:{port}"
        yield table


@pytest.mark.parametrize("path", ["/", "/healthz", "/readyz", "/foundry/module.json", "/nothing"])
async def test_head_is_get_without_the_body(table, path):
    status, headers, body = await request(table.url, "GET", path)
    same, ours, nothing = await request(table.url, "HEAD", path)
    assert (same, ours["Content-Length"], nothing) == (status, str(len(body)), b"")
    assert ours["Content-Type"] == headers["Content-Type"]


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "OPTIONS"])
async def test_other_methods_are_not_allowed(table, method):
    for path in ("/", "/healthz", "/ws"):
        status, headers, _ = await request(table.url, method, path)
        assert (status, headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize(
    "rest",
    [
        "Content-Length: 2\r\n\r\n{}",
        "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n",
        "Content-Length: 900000\r\n\r\n" + "x" * 900_000,
    ],
    ids=["short", "chunked", "long"],
)
async def test_a_request_with_a_body_is_answered(table, rest):
    status, headers, _ = await request(table.url, "POST", "/", rest)
    assert (status, headers["Allow"]) == (405, "GET, HEAD")
    status, _, body = await request(table.url, "GET", "/", rest)
    assert (status, b"no body" in body) == (400, True)


async def test_readyz_follows_the_database_and_healthz_does_not(table, monkeypatch):
    def away(_):
        raise Refusal("storage_failed", "No route to db.internal")

    with monkeypatch.context() as patch:
        patch.setattr(table.registry.store, "last_seq", away)
        status, _, body = await request(table.url, "GET", "/readyz")
        assert (status, b"db.internal" in body) == (503, False)
        assert (await request(table.url, "GET", "/healthz"))[0] == 200
    assert (await request(table.url, "GET", "/readyz"))[0] == 200


async def test_a_database_that_hangs_is_not_ready_and_is_tried_once(table, monkeypatch):
    release, tries = Event(), []
    monkeypatch.setattr(routes, "READY_SECONDS", 0.05)
    monkeypatch.setattr(
        table.registry.store, "last_seq", lambda s: tries.append(s) or release.wait()
    )
    try:
        assert [(await request(table.url, "GET", "/readyz"))[0] for _ in range(3)] == [503] * 3
        assert len(tries) == 1
    finally:
        release.set()


async def test_our_own_page_is_let_in_under_a_public_path(proxied):
    for origin in ("https://games.example.org", "https://foundry.example.org", proxied.url):
        wire = await proxied.connect(origin=origin)
        assert (await wire.ask(proxied.hello("gm")))["type"] == "welcome"
    for origin in ("http://games.example.org", "https://games.example.org:4430", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            await proxied.connect(origin=origin)


async def test_a_proxy_may_pass_the_public_path_on_or_take_it_off(proxied):
    for path in ("/", "/holotable.js", "/readyz"):
        _, _, body = await request(proxied.url, "GET", path)
        assert (await request(proxied.url, "GET", f"/holotable{path}"))[::2] == (200, body)
    status, headers, _ = await request(proxied.url, "GET", "/holotable")
    assert (status, headers["Location"]) == (308, "/holotable/")


async def test_a_stranger_cannot_make_the_server_hold_a_large_message(table):
    stranger = await table.connect()
    announced = b"\x81\xff" + (2**20).to_bytes(8) + bytes(4)  # a masked text frame of 1 MiB
    stranger.socket.transport.write(announced + b" " * 600_000)  # which is never finished
    assert await stranger.close_code() == 1009


async def test_sockets_past_the_platforms_limit_are_turned_away(table, monkeypatch):
    gm = await table.sit("gm")
    monkeypatch.setattr(connection, "MOST_SOCKETS", 1)
    with pytest.raises((OSError, InvalidMessage)):
        await table.connect()
    assert await gm.points() == 20
