"""What open pages cost the server. Each asks what clients/web/connection/ would ask."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from benchmarks.d6_tables import JEDI, D6Table, roll
from benchmarks.figures import Figure, against
from benchmarks.processes import Server, cpu_seconds, serving
from holotable.clients.python import Client
from holotable.projections.views.updates import Update
from holotable.server.storage.open import open_store

_CARDS = 40  # that a page asks for when it opens
_ROUNDS = 4
_COMMANDS = 15  # in a round


class Page:
    """A page that shows one character's sheet and actions, and the log."""

    def __init__(self, client: Client, character: str) -> None:
        self._client = client
        self._character = character
        self._updates = client.updates()
        self._seq = self._first_card = 0

    async def open(self) -> None:
        self._seq = self._client.seq
        await self._client.ruleset()
        cards = await self._client.history(before=self._seq + 1, limit=_CARDS)
        self._first_card = cards.entries[0].seq
        await self._client.actions(self._character)
        await self._list_scenes()

    async def follow(self, upto: int) -> None:
        while self._seq < upto:
            await self._take(await anext(self._updates))

    async def _take(self, update: Update) -> None:
        self._seq = update.seq
        if update.new_edition:
            await self._client.ruleset()
        if update.revised_from:
            after = max(update.revised_from, self._first_card) - 1
            await self._client.history(after=after, before=update.seq + 1, limit=200)
            await self._list_scenes()
        if update.stale_menus is None or self._character in update.stale_menus:
            await self._client.actions(self._character)
        seat = self._client.state.seats[self._client.seat]
        touched = any(each in update.characters for each in seat.characters)
        if seat.role != "spectator" and (update.table or update.seat == seat.name or touched):
            await self._client.query("waiting")

    async def _list_scenes(self) -> None:
        await self._client.query("scenes", since=self._seq, read={})


@asynccontextmanager
async def pages_open(url: str, table: D6Table, number: int) -> AsyncIterator[list[Page]]:
    """One for each of the first seats. The GM and the spectators look at the Jedi in turn."""
    async with AsyncExitStack() as stack:
        pages = []
        for n, seat in enumerate([*table.tokens][:number]):
            client = await stack.enter_async_context(table.client(url, seat))
            pages.append(Page(client, seat if seat in JEDI else JEDI[n % len(JEDI)]))
            await pages[-1].open()
        yield pages


def pages(folder: Path, database: str | None) -> Iterator[Figure]:
    database = database or f"{folder}/pages.db"
    with open_store(database) as store:
        tables = {number: D6Table.create(store, seats=40) for number in (0, 6, 40)}
        alert = {number: D6Table.create(store) for number in (0, 6)}
        for table in alert.values():
            table.keep_up("life-detection")
    with serving("holotable", database) as server:
        rolls, points = asyncio.run(_costs(server, tables))
        stale, _ = asyncio.run(_costs(server, alert))
    yield against("Server CPU for a roll with 6 pages open, against none", rolls[6], rolls[0], 3)
    yield against("… with 40 pages", rolls[40], rolls[0], 8)
    yield against("… and for a Character Point added, with 40", points[40], points[0], 8)
    yield against("A roll with 6 pages, when every roll makes a menu stale", stale[6], stale[0])


async def _costs(
    server: Server, tables: dict[int, D6Table]
) -> tuple[dict[int, float], dict[int, float]]:
    """By the number of pages: the mean CPU time of a roll, and of a point added to one."""
    rolls, points = dict.fromkeys(tables, 0.0), dict.fromkeys(tables, 0.0)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        senders = {n: await enter(table.client(server.url)) for n, table in tables.items()}
        opened = {n: await enter(pages_open(server.url, table, n)) for n, table in tables.items()}

        async def cost(n: int, send: Callable[..., Awaitable[object]], turn: int) -> float:
            before = cpu_seconds(server.pid)
            await send(senders[n], turn)
            await asyncio.gather(*(page.follow(senders[n].seq) for page in opened[n]))
            return (cpu_seconds(server.pid) - before) / (_ROUNDS * _COMMANDS)

        for _ in range(_ROUNDS):
            for n in tables:
                for turn in range(_COMMANDS):
                    rolls[n] += await cost(n, _roll, turn)
                    points[n] += await cost(n, _add_point, turn)
    return rolls, points


async def _roll(sender: Client, turn: int) -> None:
    await sender.command("roll", **roll(turn))


async def _add_point(sender: Client, turn: int) -> None:
    [offer] = sender.state.characters[roll(turn)["character"]].offers
    fields = dict(offer.command)
    await sender.command(fields.pop("type"), **fields)
