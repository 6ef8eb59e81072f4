"""All the tables that one server has loaded."""

import asyncio
import gc
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread
from time import monotonic
from typing import Self

from holotable.domain.refusal import Refusal
from holotable.server.keeper import Keeper
from holotable.server.room import Room
from holotable.server.storage.backend import Changed
from holotable.server.storage.store import Store
from holotable.server.storage.writer import Writer

RATE_LIMIT = 50
IDLE_SECONDS = 300.0
ROUND_SECONDS = 2.0

_RETRY_SECONDS = 0.5

logger = logging.getLogger("holotable")


def tune_python() -> None:
    """For a process that is a server and nothing else."""
    # While a thread folds a long log, the loop waits this long for Python's lock after each write
    # to a socket. The default is 5 ms.
    sys.setswitchinterval(0.0002)
    # Play makes many small objects and hardly any cycles, so there is little to collect.
    gc.freeze()
    gc.set_threshold(20_000)
    # The default on two cores is six, which a few tables' long reports could keep to themselves.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))


class House:
    def __init__(self, store: Store, rate_limit: int = RATE_LIMIT) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self._rate_limit = rate_limit
        self._writer = Writer(store)
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._stop = Event()

    async def __aenter__(self) -> Self:
        self._rounds = asyncio.create_task(self._make_rounds())
        loop = asyncio.get_running_loop()
        self._watcher = Thread(target=self._watch, args=[loop], name="holotable-watch", daemon=True)
        self._watcher.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stop.set()
        self._rounds.cancel()
        await asyncio.to_thread(self._watcher.join)
        await asyncio.gather(*(room.settle() for room in self.rooms.values()))
        await self._writer.close()

    async def room(self, table_id: str) -> Room:
        if room := self.rooms.get(table_id):
            room.last_used = monotonic()
            return room
        if table_id not in self._loading:
            self._loading[table_id] = asyncio.create_task(self._load(table_id))
        return await asyncio.shield(self._loading[table_id])

    async def _load(self, table_id: str) -> Room:
        try:
            keeper = await asyncio.to_thread(Keeper.load, self.store, table_id)
        finally:
            del self._loading[table_id]
        room = self.rooms[table_id] = Room(keeper, self._writer, self._rate_limit)
        return room

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        """In a thread of its own: hear of what other processes write."""
        lost = False
        while not self._stop.is_set():
            try:
                for changed in self.store.watch(self._stop):
                    if lost:
                        logger.warning("The database is back.")
                    lost = False
                    loop.call_soon_threadsafe(self._nudge, changed)
            except Refusal as refusal:
                if not lost:
                    logger.warning("%s", refusal)
                lost = True
                self._stop.wait(_RETRY_SECONDS)

    def _nudge(self, changed: Changed) -> None:
        for table_id in self.rooms if changed is None else changed:
            if (room := self.rooms.get(table_id)) and room.guests:
                room.nudge()

    async def _make_rounds(self) -> None:
        """Drop idle tables, and look after the rest."""
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            for table_id, room in list(self.rooms.items()):
                if not room.guests and monotonic() - room.last_used > IDLE_SECONDS:
                    del self.rooms[table_id]
            try:
                self._nudge(await asyncio.to_thread(self._behind, list(self.rooms.values())))
            except Refusal:
                continue  # the watcher reports a lost database, and does so only once
            for room in list(self.rooms.values()):
                if room.keeper.log.damaged:
                    room.nudge()

    def _behind(self, rooms: list[Room]) -> list[str]:
        """No notice comes of our own commit that was in doubt, or through some proxies."""
        quiet = monotonic() - ROUND_SECONDS  # a table that is writing finds out by its conflicts
        keepers = (room.keeper for room in rooms if room.guests and room.last_entry < quiet)
        return [each.id for each in keepers if self.store.last_seq(each.id) > each.table.seq]
