"""Setting Python up for a server, in which no table's long work may hold up the others."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

# A command gives up Python's lock a dozen times. Beside a busy thread it waits this long for each.
_SWITCH_SECONDS = 0.0005
_FULL_COLLECTION_SECONDS = 300
_NEVER = 2**30


@asynccontextmanager
async def tuned_for_serving() -> AsyncIterator[None]:
    """Full garbage collections go by the clock.

    One stops every thread while it visits every object. Left to itself, Python would start several
    during an audit or a deep undo, which is just when there are most objects and none is garbage.
    """
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*thresholds[:2], _NEVER)
    collecting = asyncio.create_task(_collect_now_and_then())
    try:
        yield
    finally:
        collecting.cancel()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


async def _collect_now_and_then() -> None:
    while True:
        await asyncio.sleep(_FULL_COLLECTION_SECONDS)
        gc.collect()
