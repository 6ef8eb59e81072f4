"""One thread writes for every table, so that many commands can share one sync to disk."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from holotable.domain.history import Checkpoint
from holotable.domain.refusal import Refusal
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store

logger = logging.getLogger("holotable")


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-writer")
        self._waiting: list[tuple[Sequence[Row], asyncio.Future[None]]] = []
        self._working: asyncio.Task[None] | None = None

    async def commit(self, rows: Sequence[Row]) -> None:
        """Return once the rows are durable, or raise what the store raised for them alone."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((rows, done))
        if self._working is None:
            self._working = asyncio.create_task(self._work())
        await asyncio.shield(done)

    def keep(self, table: str, checkpoints: list[Checkpoint]) -> None:
        """Save checkpoints, without waiting."""
        if checkpoints:
            self._thread.submit(self._store.keep, table, checkpoints)

    async def close(self) -> None:
        if self._working:
            await self._working
        await asyncio.to_thread(self._thread.shutdown)

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            group, self._waiting = self._waiting, []
            batches = [rows for rows, _ in group]
            errors = await loop.run_in_executor(self._thread, self._write, batches)
            for (_, done), error in zip(group, errors, strict=True):
                if error:
                    done.set_exception(error)
                else:
                    done.set_result(None)
        self._working = None

    def _write(self, batches: list[Sequence[Row]]) -> list[Exception | None]:
        try:
            self._store.write([row for rows in batches for row in rows])
        except Refusal as refusal:
            # The database itself has failed, and would keep each table waiting in its turn.
            logger.warning("%s", refusal)
            return [refusal] * len(batches)
        except Exception as error:
            if len(batches) == 1:
                return [error]
            # One table's conflict must fail no other table.
            return [self._write([rows])[0] for rows in batches]
        return [None] * len(batches)
