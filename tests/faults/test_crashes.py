"""Kill the server at random moments under load. `make crash` does so 50 times on each database."""

import asyncio
import os
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress
from itertools import count

from websockets.exceptions import WebSocketException

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.domain.log.history import Table
from holotable.domain.log.transitions import stored_transitions
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.backend import SNAPSHOTS
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import entry_rows
from holotable.server.storage.store import page_of
from tests.rows import all_rows, is_postgres, sql
from tests.servers import KIRA, Served, set_table

KILLS = int(os.environ.get("CRASH_KILLS", "3"))
TABLES = 4
SETTING_UP = 8  # entries
POINTS, COST = 1_000_000, 4
COUNTED = (
    "acknowledged entries",
    "of which amendments",
    "unanswered commands resent",
    "of which had been stored",
    "repeats of acknowledged commands",
)

_ids = count()


class Seat:
    """A client that remembers all it was told, and resends whatever went unanswered."""

    def __init__(self, table, tokens, name, tally):
        self.table, self.tokens, self.name, self.tally = table, tokens, name, tally
        self.heads = {}  # of every entry that it has been shown
        self.accepted = {}  # by command id
        self.unanswered = self.last = None
        self.random = random.Random(8)

    async def play(self, url, *, on=True):
        async with AsyncExitStack() as stack:
            served = Served(url, self.table, self.tokens, stack)
            wire = await served.sit(self.name, since=max(self.heads, default=0))
            try:
                await self._resend(wire)
                while on:
                    await self._send(wire, self._choose(wire))
                await wire.query("online")
            finally:
                for update in wire.updates:
                    assert update["seq"] == len(self.heads) + 1
                    self.heads[update["seq"]] = update["head"]

    async def _resend(self, wire):
        if self.last:
            assert await wire.ask(self.last) == self.accepted[self.last["id"]]
            self.tally["repeats of acknowledged commands"] += 1
        if self.unanswered:
            reply = await self._send(wire, self.unanswered)
            stored = reply["type"] == "accepted" and reply["seq"] <= wire.welcome["seq"]
            self.tally["unanswered commands resent"] += 1
            self.tally["of which had been stored"] += stored

    async def _send(self, wire, message):
        self.unanswered = message
        reply = await wire.ask(message)
        self.unanswered = None
        if reply["type"] == "accepted":
            self.accepted[message["id"]], self.last = reply, message
            self.tally["acknowledged entries"] += 1
            self.tally["of which amendments"] += message["command"]["type"] == "amend"
        else:
            assert reply["code"] == "stale_head", reply
        return reply

    def _choose(self, wire):
        if self.name == "alice":
            command = cast()
        elif (chance := self.random.random()) < 0.05:
            command = {"type": "start_session"}  # it writes a secret too
        else:
            command = chance < 0.3 and self._amendment(wire)
        return {"type": "command", "id": f"c{next(_ids)}", "command": command or cast()}

    def _amendment(self, wire):
        recent = [each for each in wire.updates[-40:] if each["command"] == cast()]
        if recent:
            kind, entry = self.random.choice(["void", "reroll"]), self.random.choice(recent)["seq"]
            edits, head = [{"type": kind, "entry": entry}], wire.updates[-1]["head"]
            return {"type": "amend", "head": head, "reason": "Again", "edits": edits}
        return None


def cast():
    return {"type": "use_power", "character": "vex", "power": "force-lightning"}


def set_tables(db):
    sheet = KIRA | {"force_points": POINTS}
    commands = [
        {"type": "add_character", "character": "vex", "name": "Vex", "sheet": sheet},
        {"type": "assign", "seat": "alice", "characters": ["vex"]},
    ]
    with open_store(str(db)) as store:
        tables = dict(set_table(store) for _ in range(TABLES))
        for table in tables:
            repository = TableRepository.load(store, table)
            for command in commands:
                repository.submit(FIRST_GM, Request(command["type"], command))
    return tables


async def until_killed(seat, url):
    with suppress(WebSocketException, OSError, EOFError):
        await seat.play(url)


def check_table(store, table, seats, rows):
    repository = TableRepository.load(store, table)
    steps = list(stored_transitions(repository.log, Table(), repository.table.seq))
    assert steps[-1].after == repository.table

    # Every entry that anyone was shown is there.
    heads = {step.entry.seq: step.entry.hash for step in steps}
    for seat in seats:
        assert seat.heads.items() <= heads.items()
        assert all(heads[each["seq"]] == each["head"] for each in seat.accepted.values())

    # None is half there: the table's rows are exactly those that its entries write.
    secrets = dict(store.secrets(table, 0, repository.table.seq))
    assert sum(bool(each.seeds) for each in secrets.values()) == repository.table.game.session
    expected = {}
    for sealed, step in zip(store.sealed(table, 0, repository.table.seq), steps, strict=True):
        page = page_of(entry_rows(table, sealed, step, secrets.get(sealed.seq)))
        expected |= {(row.originator_id, row.originator_version): row.state for row in page}
    assert {key: state for key, state in rows.items() if key[0].startswith(table)} == expected

    # Each command took effect once, however often it was sent.
    played = list(repository.history.span(SETTING_UP, repository.table.seq))
    keys = [Request(sent, {}).key for seat in seats for sent in seat.accepted]
    assert sorted(each.entry.stamp.key for each in played) == sorted(keys)
    casts = sum(each.stands and each.entry.intent.command == cast() for each in played)
    assert (
        repository.table.game.characters["vex"].pools["force_points"].value == POINTS - COST * casts
    )
    return repository.table


async def test_nothing_acknowledged_is_lost_and_nothing_is_done_twice(
    db, server_process, holotable, tmp_path, capsys
):
    tally, chance, tables = Counter(), random.Random(8), set_tables(db)
    seats = [Seat(table, tokens, "gm", tally) for table, tokens in tables.items()]
    # Where a player is racing the GM, most amendments are stale. So half the tables have none.
    seats += [Seat(each.table, each.tokens, "alice", tally) for each in seats[::2]]
    for _ in range(KILLS):
        url = server_process.start("--rate-limit", "0")
        playing = asyncio.gather(*(until_killed(seat, url) for seat in seats))
        # Most kills come in full play, and the rest while tables are loading.
        goal = tally["acknowledged entries"] + chance.choice([0, 20, 60, 150, 300])
        while tally["acknowledged entries"] < goal and not playing.done():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        await asyncio.sleep(chance.uniform(0, 0.05))
        server_process.kill()
        await playing
    url = server_process.start("--rate-limit", "0")
    await asyncio.gather(*(seat.play(url, on=False) for seat in seats))
    server_process.stop_cleanly()

    rows = all_rows(db)
    with open_store(str(db)) as store:
        ends = {t: check_table(store, t, [s for s in seats if s.table == t], rows) for t in tables}
        sql(db, f"DELETE FROM {SNAPSHOTS}")
        assert {table: TableRepository.load(store, table).table for table in tables} == ends
    for table, end in ends.items():
        holotable("export", table, "-o", tmp_path / "log", "--db", db)
        assert holotable("verify", tmp_path / "log", "--head", end.head, "--json").json["ok"]
    assert tally["of which amendments"]
    assert tally["unanswered commands resent"]
    counts = ", ".join(f"{tally[name]:,} {name}" for name in COUNTED)
    with capsys.disabled():
        print(f"\n{'PostgreSQL' if is_postgres(db) else 'SQLite'}: {KILLS} kills, {counts}")
