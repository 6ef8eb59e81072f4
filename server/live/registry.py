"""All the tables that one server has loaded."""

import asyncio
import logging
from threading import Event, Thread
from time import monotonic
from typing import Self

from holotable.domain.refusal import Refusal
from holotable.server.application.table_repository import TableRepository
from holotable.server.live import metrics
from holotable.server.live.indexing import keep_read_models_up
from holotable.server.live.table import LiveTable
from holotable.server.storage.backend import Changed
from holotable.server.storage.group_commit import Writer
from holotable.server.storage.store import Store

RATE_LIMIT = 50
IDLE_SECONDS = 300.0
ROUND_SECONDS = 2.0

_RETRY_SECONDS = 0.5

logger = logging.getLogger("holotable")


class TableRegistry:
    def __init__(
        self, store: Store, rate_limit: int = RATE_LIMIT, quota: int | None = None
    ) -> None:
        """`rate_limit` is a seat's commands a second, and `quota` a table's bytes."""
        self.store = store
        self.live_tables: dict[str, LiveTable] = {}
        self._rate_limit = rate_limit
        self._quota = quota
        self._writer = Writer(store)
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._stop = Event()

    async def __aenter__(self) -> Self:
        metrics.TABLES.set_function(lambda: len(self.live_tables))
        self._rounds = asyncio.create_task(self._make_rounds())
        loop = asyncio.get_running_loop()
        self._watcher = Thread(target=self._watch, args=[loop], name="holotable-watch", daemon=True)
        self._watcher.start()
        self._indexer = Thread(
            target=keep_read_models_up,
            args=[self.live_tables, self._stop],
            name="holotable-index",
            daemon=True,
        )
        self._indexer.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stop.set()
        self._rounds.cancel()
        for thread in (self._watcher, self._indexer):
            await asyncio.to_thread(thread.join)
        await asyncio.gather(*(live_table.settle() for live_table in self.live_tables.values()))
        await self._writer.close()

    async def live_table(self, table_id: str) -> LiveTable:
        if live_table := self.live_tables.get(table_id):
            live_table.last_used = monotonic()
            return live_table
        if table_id not in self._loading:
            self._loading[table_id] = asyncio.create_task(self._load(table_id))
        return await asyncio.shield(self._loading[table_id])

    async def _load(self, table_id: str) -> LiveTable:
        try:
            repository = await asyncio.to_thread(TableRepository.load, self.store, table_id)
        finally:
            del self._loading[table_id]
        live_table = self.live_tables[table_id] = LiveTable(
            repository, self._writer, self._rate_limit, self._quota
        )
        return live_table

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
        for table_id in self.live_tables if changed is None else changed:
            if (live_table := self.live_tables.get(table_id)) and live_table.clients:
                live_table.nudge()

    async def _make_rounds(self) -> None:
        """Drop idle tables, and look after the rest."""
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            for table_id, live_table in list(self.live_tables.items()):
                if not live_table.clients and monotonic() - live_table.last_used > IDLE_SECONDS:
                    del self.live_tables[table_id]
            try:
                self._nudge(await asyncio.to_thread(self._behind, list(self.live_tables.values())))
            except Refusal:
                continue  # the watcher reports a lost database, and does so only once
            for live_table in list(self.live_tables.values()):
                if live_table.repository.log.damaged:
                    live_table.nudge()

    def _behind(self, live_tables: list[LiveTable]) -> list[str]:
        """No notice comes of our own commit that was in doubt, or through some proxies."""
        quiet = monotonic() - ROUND_SECONDS  # a table that is writing finds out by its conflicts
        repositories = (
            live_table.repository
            for live_table in live_tables
            if live_table.clients and live_table.last_entry < quiet
        )
        return [each.id for each in repositories if self.store.last_seq(each.id) > each.table.seq]
