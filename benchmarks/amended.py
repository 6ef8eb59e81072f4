"""Reading a log after four amendments as deep as is allowed, against one that has none."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.d6_tables import D6Table, roll
from benchmarks.figures import Figure, against, timed
from benchmarks.processes import serving
from holotable.domain.validation import limits
from holotable.server.storage.open import open_store
from holotable.server.storage.store import Store

_ROUNDS = 5
_READS = 3  # of each kind, in a round
_AMENDMENTS = ("void", "restore", "void", "restore")
_SINCE_THEN = 40  # rolls


def amended(folder: Path, database: str | None) -> Iterator[Figure]:
    database = database or f"{folder}/amended.db"
    with open_store(database) as store:
        warm_up, plain, deep = D6Table.create(store), _table(store, False), _table(store, True)
    times = {each.repository.id: defaultdict[str, list[float]](list) for each in (plain, deep)}
    for n in range(_ROUNDS):
        with serving("holotable", database) as server:
            asyncio.run(_open(server.url, warm_up))
            for table in (plain, deep) if n % 2 else (deep, plain):
                asyncio.run(_read(server.url, table, n, times[table.repository.id]))
    usual, found = times.values()
    for name in usual:
        measure = f"After four amendments 5,000 deep, against none: {name}"
        yield against(measure, median(found[name]), median(usual[name]), 2)


def _table(store: Store, amend: bool) -> D6Table:
    """Each amendment revises every roll before it. The other table has a line in its place."""
    table = D6Table.create(store)
    wounds = table.wound_all()
    table.play("roll", [roll(n) for n in range(limits.REACH - len(_AMENDMENTS))])
    for kind in _AMENDMENTS:
        if amend:
            table.amend(kind, wounds)
        else:
            table.gm("narrate", text="Nothing is undone.")
    table.play("roll", [roll(n) for n in range(_SINCE_THEN)])
    return table


async def _read(url: str, table: D6Table, n: int, times: dict[str, list[float]]) -> None:
    times["opening"].append(await timed(partial(_open, url, table)))
    async with table.client(url, "kira") as player:
        for read in range(n * _READS, (n + 1) * _READS):
            old_page = partial(player.history, before=1_000 + 211 * read)
            times["resuming 100 entries"].append(await timed(partial(_resume, url, table)))
            times["an old page"].append(await timed(old_page))
            times["a ledger"].append(await timed(partial(player.ledger, "kira")))


async def _open(url: str, table: D6Table) -> None:
    """Join, and get the latest cards as a page does."""
    async with table.client(url, "kira") as player:
        await player.history(before=player.seq + 1, limit=40)


async def _resume(url: str, table: D6Table) -> None:
    last = table.repository.table.seq
    player = table.client(url, "kira", since=last - 100)
    updates = player.updates()
    async with player:
        while (await anext(updates)).seq < last:
            pass
