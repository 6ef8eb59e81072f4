"""No seat can take a table's share of the server, and no table more than its quota."""

from threading import Event

import pytest

from holotable.domain.refusal import Refusal
from holotable.server.application import archives
from holotable.server.application.queries.history import HistoryQuery
from holotable.server.live import quota, rate_limit
from holotable.server.live.rate_limit import Allowance
from tests.servers import PATIENCE, serving

EXPORT = {"type": "download", "id": "d", "file": {"type": "export"}}


async def download(wire):
    reply = await wire.ask(EXPORT)
    while reply["type"] == "chunk":
        reply = await wire.reply()
    return reply.get("code", "done")


@pytest.mark.parametrize(
    ("kind", "burst", "seconds_each", "limit"),
    [("queries", 800, 1 / 200, "200 queries a second"), ("downloads", 20, 3, "20 files a minute")],
)
def test_the_default_rates(kind, burst, seconds_each, limit):
    bucket = getattr(Allowance(50), kind)
    for _ in range(burst):
        bucket.take(now=0)
    with pytest.raises(Refusal, match=limit):
        bucket.take(now=0.9 * seconds_each)
    bucket.take(now=1.1 * seconds_each)


def test_past_its_burst_a_seat_waits_its_turn_and_only_a_crowd_is_refused():
    downloads = Allowance(50).downloads
    assert [downloads.take(0, rate_limit.LONGEST_WAIT) for _ in range(21)] == [0] * 20 + [3]
    with pytest.raises(Refusal, match="20 files a minute"):
        downloads.take(0, rate_limit.LONGEST_WAIT)  # it would have to wait 6 seconds
    assert downloads.take(3, rate_limit.LONGEST_WAIT) == pytest.approx(3)


async def test_a_program_that_asks_one_thing_at_a_time_is_never_refused(db):
    async with serving(db, rate_limit=2) as table:
        alice = await table.sit("alice")
        assert [await alice.points() for _ in range(36)] == [20] * 36  # 32 are its burst


async def test_a_seats_queries_and_downloads_are_limited_over_all_its_sockets(db, monkeypatch):
    monkeypatch.setattr(rate_limit, "LONGEST_WAIT", 0)
    async with serving(db, rate_limit=1) as table:
        first, second, bob = [await table.sit(seat) for seat in ("alice", "alice", "bob")]
        answers = [await wire.query("online") for wire in (first, second) * 16]
        assert "rate_limited" in [each.get("code") for each in answers]
        assert "rate_limited" in [await download(wire) for wire in (first, second) * 20]
        await first.do("narrate", text="Commands have an allowance of their own.")
        assert (await bob.points(), await download(bob)) == (20, "done")


async def test_slow_downloads_and_one_seats_slow_queries_leave_the_gm_a_reader(table, monkeypatch):
    release, export, answer = Event(), archives.export, HistoryQuery.answer

    def slow_export(*given):
        release.wait(2 * PATIENCE)
        return export(*given)

    def slow_for_carol(query, repository, seat):
        if seat.name == "carol":
            release.wait(2 * PATIENCE)
        return answer(query, repository, seat)

    monkeypatch.setattr(archives, "export", slow_export)
    monkeypatch.setattr(HistoryQuery, "answer", slow_for_carol)
    history = {"type": "query", "id": "q", "query": {"type": "history"}}
    try:
        for seat, message in [("alice", EXPORT), ("gm", EXPORT), ("carol", history)] * 5:
            await (await table.sit(seat)).send(message)
        assert (await (await table.sit("gm")).query("history"))["entries"]
    finally:
        release.set()


async def test_a_full_table_takes_only_what_protects_it_and_can_still_be_read(db):
    async with serving(db, quota=40_000) as table:
        gm = await table.sit("gm")
        first = await gm.do("narrate", id="first", text="x" * 4_000)
        replies = [await gm.command("narrate", text="x" * 4_000) for _ in range(10)]
        assert (replies[0]["type"], replies[-1]["code"]) == ("accepted", "quota_exceeded")
        assert "0.04 MB" in replies[-1]["message"]

        _, *entries = archives.export(table.registry.live_tables[table.id].repository, None)
        assert sum(map(len, entries[:-1])) < 40_000 <= sum(map(len, entries))
        assert await gm.do("narrate", id="first", text="x" * 4_000) == first
        assert await download(gm) == "done"
        await gm.do("revoke", seat="carol")
        await gm.do("reissue", seat="bob")
        await gm.do("end_session")

    async with serving(db, quota=40_000) as restarted:
        await (await restarted.sit("gm")).do("narrate", text="Another table has room.")
        restarted.id, restarted.tokens = table.id, table.tokens
        refusal = await (await restarted.sit("gm")).command("start_session")
        assert refusal["code"] == "quota_exceeded"


async def test_even_what_protects_a_full_table_has_an_end(db, monkeypatch):
    monkeypatch.setattr(quota, "ROOM_FOR_URGENT", 20_000)
    async with serving(db, quota=1) as table:
        gm = await table.sit("gm")
        replies = [await gm.command("reissue", seat="bob") for _ in range(40)]
        assert (replies[0]["type"], replies[-1]["code"]) == ("accepted", "quota_exceeded")
