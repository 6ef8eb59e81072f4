"""A deep undo on one server, while another that shares its PostgreSQL takes chat for the table."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.d6_tables import D6Table, roll
from benchmarks.figures import Figure, against, timed
from benchmarks.processes import serving
from holotable.clients.python import Client
from holotable.server.storage.open import open_store

_MEASURE = "On PostgreSQL, an undo 600 back while another server posts 3 lines a second"
_ROUNDS = 2
_PATIENCE = 60  # seconds for one undo


def rivals(_: Path, database: str | None) -> Iterator[Figure]:
    if not database:
        yield Figure(_MEASURE, "not run: it needs `--db`")
        return
    with open_store(database) as store:
        table = D6Table.create(store)
        wounds = table.wound_all()
        table.play("roll", [roll(n) for n in range(600)])
    with serving("holotable", database) as ours, serving("holotable", database) as theirs:
        gm, talker = table.client(ours.url), table.client(theirs.url, "kira")
        busy, quiet = asyncio.run(_undo_times(gm, talker, wounds))
    yield against(f"{_MEASURE}, against quiet", busy, quiet, 3)


async def _undo_times(gm: Client, talker: Client, entry: int) -> tuple[float, float]:
    """The medians, with chat and without. The entry is voided and restored by turns."""

    async def amend(kind: str) -> float:
        edits = [{"type": kind, "entry": entry}]
        send = partial(gm.command, "amend", head=gm.head, reason="Undone", edits=edits)
        async with asyncio.timeout(_PATIENCE):
            return await timed(send)

    async def talk() -> None:
        while True:
            await asyncio.gather(talker.command("narrate", text="Hello"), asyncio.sleep(1 / 3))

    busy, quiet = [], []
    async with gm, talker:
        for _ in range(_ROUNDS):
            quiet += [await amend("void"), await amend("restore")]
            await talker.reach(gm.seq)
            talking = asyncio.create_task(talk())
            for kind in ("void", "restore"):
                busy.append(await amend(kind))
                await talker.reach(gm.seq)
            talking.cancel()
            await gm.reach((await talker.command("narrate", text="Goodbye")).seq)
    return median(busy), median(quiet)
