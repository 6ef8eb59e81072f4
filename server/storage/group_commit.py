"""One thread writes for every table, so that many commands can share one sync to disk."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from holotable.domain.log.history import Checkpoint
from holotable.domain.refusal import Refusal
from holotable.server.storage.backend import Page
from holotable.server.storage.rows import Row
from holotable.server.storage.store import Store, page_of

logger = logging.getLogger("holotable")


# A group starts at the end of the loop's pass, or at this size. If all tables were in one group,
# the loop would have nothing to do during its commit.
_EARLY_GROUP = 40


class _Commit(Struct, frozen=True):
    page: Page
    meanwhile: Callable[[], None] | None
    done: asyncio.Future[None]


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="holotable-writer")
        self._waiting: deque[_Commit] = deque()
        self._this_pass = 0  # commits

    def commit(
        self, rows: Sequence[Row], meanwhile: Callable[[], None] | None = None
    ) -> asyncio.Future[None]:
        """Done once the rows are durable. It raises what the store raised for them alone.

        `meanwhile` is called on the loop while the disk works. Any sooner, it would keep
        Python's lock from the thread that has yet to start the commit.
        """
        done = self._loop.create_future()
        self._waiting.append(_Commit(page_of(rows), meanwhile, done))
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
            self._loop.call_soon_threadsafe(_use_the_wait, group)
            errors = self._write([each.page for each in group])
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


def _use_the_wait(group: list[_Commit]) -> None:
    for each in group:
        if each.meanwhile:
            each.meanwhile()


def _report(group: list[_Commit], errors: list[Exception | None]) -> None:
    for each, error in zip(group, errors, strict=True):
        if each.done.cancelled():
            continue
        if error:
            each.done.set_exception(error)
        else:
            each.done.set_result(None)
