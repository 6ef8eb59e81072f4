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


_Waiting = tuple[Sequence[Row], asyncio.Future[None]]


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-writer")
        self._waiting: list[_Waiting] = []
        self._idle = asyncio.Event()
        self._idle.set()

    def commit(self, rows: Sequence[Row]) -> asyncio.Future[None]:
        """Done once the rows are durable. It raises what the store raised for them alone."""
        if self._idle.is_set():
            self._idle.clear()
            self._loop.call_soon(self._hand_over)  # others may join in this pass of the loop
        done = self._loop.create_future()
        self._waiting.append((rows, done))
        return done

    def keep(self, table: str, checkpoints: list[Checkpoint]) -> None:
        """Save checkpoints, without waiting."""
        if checkpoints:
            self._thread.submit(self._store.keep, table, checkpoints)

    async def close(self) -> None:
        await self._idle.wait()
        await asyncio.to_thread(self._thread.shutdown)

    def _hand_over(self) -> None:
        group, self._waiting = self._waiting, []
        if group:
            self._thread.submit(self._work, group)
        else:
            self._idle.set()

    def _work(self, group: list[_Waiting]) -> None:
        errors = self._write([rows for rows, _ in group])
        self._loop.call_soon_threadsafe(self._report, group, errors)

    def _report(self, group: list[_Waiting], errors: list[Exception | None]) -> None:
        for (_, done), error in zip(group, errors, strict=True):
            if done.cancelled():
                continue
            if error:
                done.set_exception(error)
            else:
                done.set_result(None)
        self._hand_over()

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
