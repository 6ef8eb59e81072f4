"""One thread writes for every table, so that many commands can share one sync to disk."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from holotable.domain.history import Checkpoint
from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import Page
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store, page_of

logger = logging.getLogger("holotable")


_Waiting = tuple[Page, asyncio.Future[None]]

# A group starts at the end of the loop's pass, or at this size. If all tables were in one group,
# the loop would have nothing to do during its commit.
_EARLY_GROUP = 40


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-writer")
        self._waiting: deque[_Waiting] = deque()
        self._this_pass = 0  # commits

    def commit(self, rows: Sequence[Row]) -> asyncio.Future[None]:
        """Done once the rows are durable. It raises what the store raised for them alone."""
        done = self._loop.create_future()
        self._waiting.append((page_of(rows), done))
        self._this_pass += 1
        if self._this_pass == 1:
            self._loop.call_soon(self._end_pass)
        elif self._this_pass % _EARLY_GROUP == 0:
            self._thread.submit(self._work)
        return done

    def keep(self, table: str, checkpoints: list[Checkpoint]) -> None:
        """Save checkpoints, without waiting."""
        if checkpoints:
            self._thread.submit(self._store.keep, table, checkpoints)

    async def close(self) -> None:
        await asyncio.sleep(0)  # for the end of this pass
        await asyncio.to_thread(self._thread.shutdown)

    def _end_pass(self) -> None:
        self._this_pass = 0
        self._thread.submit(self._work)

    def _work(self) -> None:
        """In the thread: commit all that is waiting by now."""
        if group := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            errors = self._write([page for page, _ in group])
            self._loop.call_soon_threadsafe(_report, group, errors)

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


def _report(group: list[_Waiting], errors: list[Exception | None]) -> None:
    for (_, done), error in zip(group, errors, strict=True):
        if done.cancelled():
            continue
        if error:
            done.set_exception(error)
        else:
            done.set_result(None)
