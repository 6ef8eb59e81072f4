"""Servers and raw clients for tests. Everything is on loopback."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count

from websockets.asyncio.client import connect

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.registry import TableRegistry
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from holotable.server.storage.open import open_store
from holotable.server.transport.config import ListenConfig
from holotable.server.transport.listener import listening
from tests.platforms import WINDOWS

KIRA = {
    "force_power": 60,
    "bonus": 5,
    "force_points": 20,
    "disciplines": ["shielding", "lightning"],
}
PATIENCE = 30  # seconds; only a failing test ever waits this long

_ids = count()


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


def set_table(store):
    """A D100 table with Kira and Oren, and the token of each seat."""
    repository, token = TableRepository.create(
        store, load_plugin("d100"), "Test", {"entered_dice": True}
    )
    tokens = {"gm": token}

    def send(**command):
        return repository.submit(FIRST_GM, Request(f"setup-{next(_ids)}", command))

    for character in ("kira", "oren"):
        send(type="add_character", character=character, name=character.capitalize(), sheet=KIRA)
    for seat, character in (("alice", "kira"), ("bob", "oren")):
        tokens[seat] = send(type="invite", seat=seat, characters=[character]).token
    tokens["carol"] = send(type="invite", seat="carol", role="spectator").token
    return repository.id, tokens


class Wire:
    """A client that knows nothing but the protocol, and keeps every message that it is sent."""

    def __init__(self, socket):
        self.socket = socket
        self.received = []

    @property
    def updates(self):
        return [each for each in self.received if each["type"] == "update"]

    async def send(self, message):
        await self.socket.send(json.dumps(message) if isinstance(message, dict) else message)

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            self.received.append(json.loads(await self.socket.recv()))
        return self.received[-1]

    async def reply(self):
        while (message := await self.next())["type"] in ("update", "online"):
            pass
        return message

    async def ask(self, message):
        await self.send(message)
        return await self.reply()

    async def command(self, kind, /, *, id=None, faces=None, visibility="table", **fields):
        message = {"type": "command", "id": id or f"c{next(_ids)}", "visibility": visibility}
        return await self.ask({**message, "faces": faces, "command": {"type": kind, **fields}})

    async def do(self, kind, /, **fields):
        reply = await self.command(kind, **fields)
        assert reply["type"] == "accepted", reply
        return reply

    async def query(self, kind, /, **fields):
        reply = await self.ask({"type": "query", "id": "q", "query": {"type": kind, **fields}})
        return reply["result"] if reply["type"] == "answer" else reply

    async def points(self, character="kira"):
        state = await self.query("state")
        return state["characters"][character]["pools"]["force_points"]["value"]

    async def close_code(self):
        async with asyncio.timeout(PATIENCE):
            await self.socket.wait_closed()
        return self.socket.close_code


class Served:
    def __init__(self, url, table_id, tokens, stack, registry=None):
        self.url, self.id, self.tokens, self.registry = url, table_id, tokens, registry
        self._stack = stack

    async def connect(self, **options):
        address = self.url.replace("http", "ws", 1) + "/ws"
        return Wire(
            await self._stack.enter_async_context(connect(address, max_size=None, **options))
        )

    def link(self, seat):
        return seat_link(self.url, self.id, self.tokens[seat])

    def hello(self, seat, **fields):
        token = self.tokens.get(seat, seat)
        return {"type": "hello", "protocol": 1, "table": self.id, "token": token, **fields}

    async def sit(self, seat, **fields):
        wire = await self.connect()
        wire.welcome = await wire.ask(self.hello(seat, **fields))
        assert wire.welcome["type"] == "welcome", wire.welcome
        return wire


@asynccontextmanager
async def serving(db, rate_limit=0, host=None, quota=None, **config):
    async with AsyncExitStack() as stack:
        store = stack.enter_context(open_store(str(db)))
        table_id, tokens = set_table(store)
        registry = await stack.enter_async_context(TableRegistry(store, rate_limit, quota))
        url = await stack.enter_async_context(
            listening(registry, ListenConfig(**{"port": 0, **config}), host)
        )
        yield Served(url, table_id, tokens, stack, registry)


class ServerProcess:
    """Restarts come back on the same port."""

    def __init__(self, db):
        self.db = db
        self.url = None
        self.process = None

    def start(self, *flags):
        port = self.url.rpartition(":")[2] if self.url else "0"
        command = [sys.executable, "-m", "holotable", "serve", "--db", str(self.db), "--port", port]
        self.process = subprocess.Popen(
            [*command, *flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        first = self.process.stdout.readline()
        assert first.startswith("Serving at "), first + self.process.stdout.read()
        self.url = first.split()[2]
        return self.url

    def stop(self):
        """Ask it to stop, and return its exit code and all else that it printed."""
        killed = WINDOWS and self.process.poll() is None  # there, terminate() does not ask
        self.process.terminate()
        printed, _ = self.process.communicate(timeout=PATIENCE)
        return 0 if killed else self.process.returncode, printed

    def stop_cleanly(self):
        code, printed = self.stop()
        assert code == 0, printed
        assert not any(word in printed for word in ("WARNING", "ERROR", "Traceback")), printed

    def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            self.process.communicate()


def lose_one_commits_answer(table, monkeypatch):
    """The next write is stored, but the server is left in doubt of it."""
    store, write = table.registry.store, table.registry.store.write_page

    def in_doubt(page):
        monkeypatch.setattr(store, "write_page", write)
        write(page)
        raise Refusal("in_doubt", "The database was lost.")

    monkeypatch.setattr(store, "write_page", in_doubt)
