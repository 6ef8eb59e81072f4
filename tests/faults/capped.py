"""A server process that dies if it takes more memory or processor time than it should."""

import re
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import pytest

from holotable.server.storage.open import open_store
from tests.servers import Served, ServerProcess, set_table

CPU_SECONDS = 30
RESIDENT_MEGABYTES = 200
DATA_BYTES = 512 * 2**20  # threads' stacks count towards it


class Capped(Served):
    """Its `neighbour` is another table on the same server."""

    @property
    def megabytes(self):
        """The most that has ever been resident."""
        return (
            int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1])
            / 1024
        )


@asynccontextmanager
async def capped(folder, *flags, setting=set_table):
    db = folder / "tables.db"  # none of this depends on the database
    if sys.platform != "linux":
        pytest.skip("Only Linux can limit another process")
    import resource  # which Windows lacks

    with open_store(str(db)) as store:
        table, next_door = setting(store), set_table(store)
    server = ServerProcess(db)
    async with AsyncExitStack() as stack:
        served = Capped(server.start(*flags), *table, stack)
        served.pid, served.neighbour = server.process.pid, Served(served.url, *next_door, stack)
        resource.prlimit(served.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.prlimit(served.pid, resource.RLIMIT_DATA, (DATA_BYTES, DATA_BYTES))
        try:
            yield served
            await (await served.neighbour.sit("gm")).do("narrate", text="Still here.")
            assert served.megabytes < RESIDENT_MEGABYTES
            server.stop_cleanly()
        finally:
            server.kill()
