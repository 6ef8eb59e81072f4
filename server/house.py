"""All the tables that one server has loaded."""

import asyncio
import logging
from time import monotonic
from typing import Self

from holotable.server.keeper import Keeper
from holotable.server.room import Room
from holotable.server.storage.store import Store
from holotable.server.storage.writer import Writer

RATE_LIMIT = 50
IDLE_SECONDS = 300.0
FOLLOW_SECONDS = 0.5

logger = logging.getLogger("holotable")


class House:
    def __init__(self, store: Store, rate_limit: int = RATE_LIMIT) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self._rate_limit = rate_limit
        self._writer = Writer(store)
        self._loading: dict[str, asyncio.Task[Room]] = {}

    async def __aenter__(self) -> Self:
        self._rounds = asyncio.create_task(self._make_rounds())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._rounds.cancel()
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

    async def _make_rounds(self) -> None:
        """Drop idle tables, and follow what other processes write to the rest."""
        while True:
            await asyncio.sleep(FOLLOW_SECONDS)
            for table_id, room in list(self.rooms.items()):
                if not room.guests and monotonic() - room.last_used > IDLE_SECONDS:
                    del self.rooms[table_id]
            try:
                occupied = [room for room in self.rooms.values() if room.guests]
                for room in await asyncio.to_thread(self._behind, occupied):
                    await room.follow()
            except Exception as error:
                logger.warning("Could not follow the database: %s", error)

    def _behind(self, rooms: list[Room]) -> list[Room]:
        return [
            each for each in rooms if self.store.last_seq(each.keeper.id) > each.keeper.table.seq
        ]
