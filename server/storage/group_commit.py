"""One thread writes for every table, so that many commands can share one sync to disk."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import Page
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store, page_of

logger = logging.getLogger("holotable")


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-writer")
        self._cache_thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-snapshots")
        self._waiting: dict[asyncio.Future[None], Page] = {}
        self._writing: asyncio.Task[None] | None = None

    def commit(self, rows: Sequence[Row]) -> asyncio.Future[None]:
        """Done once the rows are durable. It raises what the store raised for them alone."""
        done = self._loop.create_future()
        self._waiting[done] = page_of(rows)
        self._writing = self._writing or asyncio.create_task(self._write_groups())
        return done

    def keep(self, save: Callable[[], None]) -> None:
        """Save snapshots without waiting. Encoding them holds up no commit."""
        self._cache_thread.submit(save)

    async def close(self) -> None:
        if self._writing:
            await self._writing
        for thread in (self._thread, self._cache_thread):
            await asyncio.to_thread(thread.shutdown)

    async def _write_groups(self) -> None:
        """Whatever comes in during one commit makes up the next."""
        while group := self._waiting:
            self._waiting = {}
            errors = await self._loop.run_in_executor(self._thread, self._write, [*group.values()])
            for done, error in zip(group, errors, strict=True):
                if done.cancelled():
                    continue
                if error:
                    done.set_exception(error)
                else:
                    done.set_result(None)
        self._writing = None

    def _write(self, pages: list[Page]) -> list[Exception | None]:
        try:
            self._store.write_page([row for page in pages for row in page])
        except Refusal as refusal:
            # The database itself has failed, and would keep each table waiting in its turn.
            logger.warning("%s", refusal)
            return [refusal] * len(pages)
        except Exception as error:
            if len(pages) == 1:
                return [error]
            # One table's conflict must fail no other table.
            return [self._write([page])[0] for page in pages]
        return [None] * len(pages)
