"""How long one table's heaviest work keeps another table waiting."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.campaigns import Campaign, void
from benchmarks.d6_tables import JEDI, SHEET, D6Table, roll
from benchmarks.figures import Figure, against, timed
from benchmarks.processes import Load, seated, serving
from holotable.domain.validation import limits
from holotable.server.storage.open import open_store
from holotable.server.storage.store import Store

_PAUSE = 10  # milliseconds between the other table's commands
_SUMMARY = "It is one of many. " * 20

Json = dict[str, Any]


class Work(NamedTuple):
    name: str
    table: D6Table
    message: Json


def stalls(folder: Path, database: str | None) -> Iterator[Figure]:
    database = database or f"{folder}/stalls.db"
    with open_store(database) as store:
        other = Campaign.create(store)
        works = [_day(store), _arrivals(store), _packs(store), *_long_log(store)]
    with serving("holotable", database) as server, seated(server, [other.for_load()]) as load:
        load.begin(1, 2, _PAUSE)
        idle = median(load.finish().times) / 1000
        for work in works:
            took, worst = asyncio.run(_beside(server.url, work, load))
            measure = f"Another table's worst wait during {work.name} ({took:.2f} s)"
            yield against(measure, worst, idle, 30)


def _command(kind: str, /, **fields: Any) -> Json:
    return {"type": "command", "command": {"type": kind, **fields}}


def _day(store: Store) -> Work:
    table = D6Table.create(store)
    table.gm("add_character", character="extra", name="Extra", copies=50 - len(JEDI))
    effects = [
        {"character": who, "name": f"Effect {n}", "reason": "Timed", "minutes": n + 1}
        for who in table.repository.table.game.characters
        for n in range(limits.EFFECTS)
    ]
    table.play("add_effect", effects)
    day = _command("pass_time", minutes=24 * 60)
    return Work("a day for 50 characters with 100 timed effects each", table, day)


def _arrivals(store: Store) -> Work:
    table = D6Table.create(store)
    table.gm("add_character", character="hunter", name="Hunter", npc=True, sheet=SHEET)
    table.gm("use_power", character="hunter", power="life-detection", keep_up=True, difficulty=1)
    table.gm("add_character", character="extra", name="Extra", npc=True, copies=494)
    minute = _command("pass_time", minutes=1, characters=["hunter"])
    return Work("Life Detection of 494 arrivals", table, minute)


def _packs(store: Store) -> Work:
    table = D6Table.create(store)
    for pack in range(10):
        text = f'[pack]\nname = "Large {pack}"\nruleset = "d6"\n'
        while len(text) < limits.PACK_BYTES - 2 * len(_SUMMARY):
            key = f"power-{pack}-{len(text)}"
            text += f'[powers.{key}]\nname = "{key}"\nsummary = "{_SUMMARY}"\n'
            text += 'sense = { difficulty = "easy" }\n'
        table.gm("load_pack", text=text)
    return Work("the first roll with ten large packs", table, _command("roll", **roll(0)))


def _long_log(store: Store) -> Iterator[Work]:
    table = D6Table.create(store, seats=40)
    undo = void(table.wound_all(), "")
    table.play("roll", [roll(n) for n in range(2_000)])
    undo["head"] = table.repository.table.head
    preview = {"type": "query", "query": {"type": "preview", "edits": undo["edits"]}}
    yield Work("the preview of a void of 2,000 rolls", table, preview)
    yield Work("that void, with 40 seats", table, _command("amend", **undo))
    for file in ("audit", "export"):
        yield Work(f"that table's {file}", table, {"type": "download", "file": {"type": file}})


async def _beside(url: str, work: Work, load: Load) -> tuple[float, float]:
    """How long the work took, and the other table's slowest command meanwhile, in seconds."""
    async with AsyncExitStack() as stack:
        sockets = [await _join(stack, url, work.table, seat) for seat in work.table.tokens]
        load.begin(1, 600, _PAUSE)
        took = await timed(partial(_ask, sockets[0], work))
        await asyncio.sleep(0.5)  # snapshots are saved after the answer
        return took, max(load.stop().times) / 1000


async def _join(stack: AsyncExitStack, url: str, table: D6Table, seat: str) -> ClientConnection:
    """A bare socket, since decoding all that is sent would take a core from the server."""
    address = f"{url.replace('http', 'ws', 1)}/ws"
    socket = await stack.enter_async_context(connect(address, max_size=None, compression=None))
    hello = {"type": "hello", "protocol": 1, "table": table.repository.id}
    await socket.send(json.dumps({**hello, "token": table.tokens[seat]}))
    await socket.recv()
    return socket


async def _ask(socket: ClientConnection, work: Work) -> None:
    await socket.send(json.dumps({**work.message, "id": "work"}))
    while True:
        reply = await socket.recv(decode=False)
        if reply.startswith(b'{"type":"refused"'):
            raise SystemExit(f"The benchmark of {work.name} was refused: {reply!r}")
        if reply.startswith((b'{"type":"accepted"', b'{"type":"answer"')):
            return
