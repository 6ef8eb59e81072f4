"""Measure Holotable against its targets, and print the table of docs/benchmarks.md."""

import argparse
import asyncio
import os
import platform
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.amended import amended
from benchmarks.campaigns import PLAYERS, Campaign, attack, void
from benchmarks.figures import Figure, against
from benchmarks.pages import pages
from benchmarks.processes import (
    HERE,
    HOLOTABLE,
    cpu_seconds,
    megabytes,
    percentile,
    running,
    seated,
    serving,
)
from benchmarks.rivals import rivals
from benchmarks.search import search_times
from benchmarks.stalls import stalls
from holotable.clients.python import Client
from holotable.server.application import archives
from holotable.server.storage.backend import SNAPSHOTS
from holotable.server.storage.open import open_store

TABLES = 100
ROUNDS = 9  # whatever is compared takes turns, so that a noisy moment harms all alike
SERVERS = {"holotable": "Holotable", "boardgame": "boardgame.io", "relay": "the relay"}


def peers(folder: Path, database: str | None) -> Iterator[Figure]:
    with open_store(database or f"{folder}/peers.db") as store:
        tables = [Campaign.create(store).for_load() for _ in range(TABLES)]
    places = {"holotable": database or folder / "peers.db", "relay": folder / "relay"}
    rates: dict[str, list[float]] = {name: [] for name in SERVERS}
    costs: dict[str, list[float]] = {name: [] for name in SERVERS}
    times: dict[str, list[float]] = {name: [] for name in SERVERS}
    with ExitStack() as stack:
        servers = {n: stack.enter_context(serving(n, places.get(n, ""))) for n in SERVERS}
        loads = {n: stack.enter_context(seated(servers[n], tables)) for n in SERVERS}
        for load in loads.values():
            load.play(TABLES, 2)  # to warm up
        for _ in range(ROUNDS):
            for name, load in loads.items():
                pids = servers[name].pid, load.pid
                before = sum(map(cpu_seconds, pids))
                played = load.play(TABLES, 2)
                costs[name].append((sum(map(cpu_seconds, pids)) - before) / len(played.times))
                rates[name].append(played.rate)
                times[name] += load.play(1, 1).times
        memory = {name: megabytes(server.pid) for name, server in servers.items()}

    def each(values: dict[str, float], form: str) -> str:
        return "; ".join(f"{SERVERS[name]} {form.format(values[name])}" for name in SERVERS)

    def ratio(values: dict[str, float], peer: str) -> Figure:
        return Figure(f"… times {SERVERS[peer]}'s", f"{values['holotable'] / values[peer]:.2f}")

    rate = {name: median(rates[name]) for name in SERVERS}
    p50, p99 = ({name: percentile(times[name], n) for name in SERVERS} for n in (50, 99))
    yield Figure(f"Commands a second, {TABLES} tables of 6", each(rate, "{:,.0f}"))
    yield ratio(rate, "boardgame")
    yield ratio(rate, "relay")
    cost = {name: 1000 * median(costs[name]) for name in SERVERS}
    yield Figure("CPU time for a command, with the load client's", each(cost, "{:.2f} ms"))
    yield Figure("Command to last update, one table: median", each(p50, "{:.1f} ms"))
    yield Figure("The same: p99", each(p99, "{:.1f} ms"))
    yield ratio(p99, "relay")
    yield Figure(f"Peak memory, {6 * TABLES} clients", each(memory, "{:.0f} MB"))
    yield ratio(memory, "relay")


def history(folder: Path, database: str | None) -> Iterator[Figure]:
    database = database or f"{folder}/history.db"
    half, whole = folder / "half.jsonl", folder / "whole.jsonl"
    with open_store(database) as store:
        others = [Campaign.create(store).for_load() for _ in range(TABLES - 1)]
        # Playing ages a table, so each round has a young one of its own.
        young = [Campaign.create(store) for _ in range(ROUNDS)]
        for campaign in young:
            campaign.play_until(1_000)
        old = Campaign.create(store)
        for events, file in ((50_000, half), (100_000, whole)):
            old.play_until(events)
            old.gm("start_session")  # which reveals the last one's seed, so its dice are checked
            with file.open("wb") as out:
                out.writelines(archives.export(old.repository, None))
    os.sync()  # or the server's commits would queue behind these files

    with serving("holotable", database) as server:
        seconds = asyncio.run(_join(server.url, old))
        yield _within("Opening 100,000 events after a restart", seconds, 1, "s")

        early, late = [], []
        with seated(server, [old.for_load()]) as load:
            for campaign in young:
                with seated(server, [campaign.for_load()]) as young_load:
                    early += young_load.play(1, 0.3).times
                    late += load.play(1, 0.3).times
        yield _growth("A command's time", median(late), median(early), "{:.2f} ms")
        yield _growth("A join's size", load.welcome_bytes, young_load.welcome_bytes, "{:,} bytes")

        with seated(server, others) as load:
            for back, most, times in ((20, 20, 25), (1_000, 500, 5)):
                load.begin(len(others), 6, pause=1_000)
                seconds = asyncio.run(_undo(server.url, old, back, times))
                waits = load.finish().times
                yield _within(f"Undoing a roll {back:,} entries back", 1000 * seconds, most, "ms")
                yield Figure("… and the other tables' p99", f"{percentile(waits, 99):.1f} ms")

    (_, smaller), (seconds, larger) = _verify(half), _verify(whole)
    yield _within("Verifying 100,000 events", seconds, 30, "s")
    yield _bounded(larger, smaller, "50,000")


def rebuild(folder: Path, _: str | None) -> Iterator[Figure]:
    database, measured = folder / "rebuild.db", []
    with open_store(str(database)) as store:
        campaign = Campaign.create(store)
        for events in (100_000, 1_000_000):
            campaign.play_until(events)
            with closing(sqlite3.connect(database)) as connection, connection:
                connection.execute(f"DELETE FROM {SNAPSHOTS}")
            with serving("holotable", database) as server:
                measured.append((asyncio.run(_join(server.url, campaign)), megabytes(server.pid)))
    (_seconds, smaller), (seconds, larger) = measured
    yield _within("Rebuilding a million events with no snapshot", seconds, 20, "s")
    yield _bounded(larger, smaller, "100,000")
    size = database.stat().st_size / 2**20
    yield Figure("… on disk", f"{size:,.0f} MB, in {campaign.repository.table.seq:,} entries")


def search(folder: Path, database: str | None, events: int = 100_000) -> Iterator[Figure]:
    database = database or f"{folder}/search.db"
    with open_store(database) as store:
        campaign = Campaign.create(store)
        campaign.play_until(events)
    with serving("holotable", database) as server:
        times = asyncio.run(search_times(server.url, campaign))
    yield Figure(f"Indexing {events:,} events, once", f"{times.filling:.1f} s")
    for name, seconds in times.searches.items():
        measure = f"Searching them for {name}, against a page of history"
        yield against(measure, seconds, times.page, 3)


def _within(measure: str, found: float, most: float, unit: str) -> Figure:
    places = 2 if unit == "s" else 1
    return Figure(measure, f"{found:,.{places}f} {unit}", f"under {most} {unit}", found < most)


def _growth(measure: str, late: float, early: float, form: str) -> Figure:
    found = f"{form.format(late)} against {form.format(early)}"
    measure = f"{measure}, at 100,000 events against 1,000"
    return Figure(measure, found, "within 1.2 times", late <= 1.2 * early)


def _bounded(larger: float, smaller: float, events: str) -> Figure:
    found = f"{larger:.0f} MB against {smaller:.0f} MB"
    measure = f"… its peak memory, against {events} events"
    return Figure(measure, found, "within 1.2 times", larger <= 1.2 * smaller)


async def _join(url: str, campaign: Campaign) -> float:
    began = perf_counter()
    async with Client(url, campaign.repository.id, campaign.gm_token):
        return perf_counter() - began


async def _undo(url: str, campaign: Campaign, back: int, times: int) -> float:
    """The median time from sending an amendment to its acceptance."""
    took = []
    async with Client(url, campaign.repository.id, campaign.gm_token) as gm:
        for _ in range(times):
            # An odd number, so that the undoing falls all over the span between snapshots.
            for n in range(23):
                fields = attack(PLAYERS[n % len(PLAYERS)])
                await gm.command(fields.pop("type"), **fields)
            cards = (await gm.history(before=gm.seq - back + 2, limit=5)).entries
            rolls = (c for c in cards if c.command and c.command["type"] == "use_power")
            roll = [card.seq for card in rolls if card.status == "stands"][-1]
            began = perf_counter()
            await gm.command("amend", **void(roll, gm.head))
            took.append(perf_counter() - began)
    return median(took)


def _verify(file: Path) -> tuple[float, float]:
    began, peak = perf_counter(), 0.0
    with running(*HOLOTABLE, "verify", file) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            sleep(0.05)
        if process.returncode:
            raise SystemExit("The benchmark's log does not verify.")
    return perf_counter() - began, peak


PARTS: dict[str, Callable[[Path, str | None], Iterator[Figure]]] = {
    "pages": pages,
    "stalls": stalls,
    "amended": amended,
    "rivals": rivals,
    "peers": peers,
    "history": history,
    "rebuild": rebuild,
    "search": search,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append", help="run only this; repeatable")
    parser.add_argument("--db", help="a throwaway PostgreSQL database, for all but rebuild")
    options = parser.parse_args()
    python, sqlite = platform.python_version(), sqlite3.sqlite_version
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {python}, SQLite {sqlite}\n")
    print("| Measure | Found | Target | Holds |\n|---|---|---|---|", flush=True)
    missed = 0
    for part in options.part or PARTS:
        # Not under /tmp, which may be in memory, where a sync costs nothing.
        with TemporaryDirectory(prefix="run-", dir=HERE) as folder:
            for figure in PARTS[part](Path(folder), options.db):
                print(figure, flush=True)
                missed += figure.holds is False
    if missed:
        sys.exit(f"\nTargets missed: {missed}")


if __name__ == "__main__":
    main()
