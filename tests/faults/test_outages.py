"""When the database fails, commands are refused. When it is back, play goes on."""

from contextlib import AsyncExitStack, closing
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from holotable.server.storage import postgres as postgres_backend
from holotable.server.storage import sqlite_datastore
from holotable.server.storage.open import open_store
from tests.platforms import needs_linux
from tests.postgres import Link
from tests.rows import connection_to, is_postgres, sql
from tests.servers import Served, ServerProcess, serving, set_table

CAST = {"character": "kira", "power": "force-lightning"}

FULL_DISK = """
CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
CREATE TRIGGER full_disk BEFORE INSERT ON holotable_events EXECUTE FUNCTION full_disk()
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(sqlite_datastore, "LOCK_SECONDS", 1)
    monkeypatch.setattr(postgres_backend, "PATIENCE_SECONDS", 1)


@pytest.fixture
def link(postgres):
    with closing(Link(postgres)) as opened:
        yield opened


async def refused_for_now(alice, bob):
    """The command is refused, and nobody hears of it."""
    refusal = await alice.command("use_power", id="again", **CAST)
    assert refusal["code"] == "storage_failed"
    assert (await bob.query("state"))["characters"]["kira"]["pools"]["force_points"]["value"] == 20
    assert alice.updates == bob.updates == []
    return refusal["message"]


async def plays_on(alice, bob):
    accepted = await alice.do("use_power", id="again", **CAST)
    assert accepted["seq"] == alice.welcome["seq"] + 1
    assert (await bob.next())["head"] == accepted["head"]
    assert await bob.points() == 16


def log_size(db):
    return Path(f"{db}-wal").stat().st_size


async def seated(served):
    return await served.sit("alice"), await served.sit("bob")


@needs_linux
async def test_a_full_disk(db, server_process):
    import resource  # which Windows lacks

    with open_store(str(db)) as store:
        table = set_table(store)
    async with AsyncExitStack() as stack:
        wires = await seated(Served(server_process.start(), *table, stack))
        limit = server_process.process.pid, resource.RLIMIT_FSIZE
        roomy = resource.prlimit(*limit)
        if is_postgres(db):
            sql(db, FULL_DISK)
        else:
            # Room for a piece of the commit, so that it is torn.
            resource.prlimit(*limit, (log_size(db) + 6_000, roomy[1]))
        message = await refused_for_now(*wires)
        assert "disk" in message or "No space" in message
        if is_postgres(db):
            sql(db, "DROP TRIGGER full_disk ON holotable_events")
        resource.prlimit(*limit, roomy)
        await plays_on(*wires)
        server_process.kill()
        alice = await Served(server_process.start(), *table, stack).sit("alice")
        assert await alice.points() == 16


async def test_a_locked_database(db, table):
    wires = await seated(table)
    with connection_to(db) as other:
        other.execute(
            "BEGIN; LOCK holotable_events IN SHARE MODE" if is_postgres(db) else "BEGIN IMMEDIATE"
        )
        assert "lock" in await refused_for_now(*wires)
        carol = await table.sit("carol")  # reading goes on
        assert len((await carol.query("history"))["entries"]) == carol.welcome["seq"]
    await plays_on(*wires)


async def test_a_lost_connection_is_logged_without_the_password(link, postgres):
    with open_store(postgres) as store:
        table = set_table(store)
    server = ServerProcess(link.url)
    async with AsyncExitStack() as stack:
        stack.callback(server.kill)
        wires = await seated(Served(server.start(), *table, stack))
        link.cut()
        message = await refused_for_now(*wires)
        link.mend()
        await plays_on(*wires)
        code, log = server.stop()
    assert code == 0
    assert "The database failed" in log
    assert "Traceback" not in log
    assert conninfo_to_dict(postgres)["password"] not in message + log


async def test_what_others_wrote_while_the_link_was_down_arrives_unasked(link, postgres):
    async with serving(link.url) as cut_off, serving(postgres) as other:
        other.id, other.tokens = cut_off.id, cut_off.tokens
        alice, bob = await other.sit("alice"), await cut_off.sit("bob")
        link.cut()
        accepted = await alice.do("use_power", **CAST)
        link.mend()
        assert (await bob.next())["head"] == accepted["head"]


@pytest.mark.parametrize("lost", ["request", "answer"])
async def test_a_commit_cut_off_for_a_moment_is_made_once_and_keeps_its_token(link, lost):
    async with serving(link.url) as table:
        gm = await table.sit("gm")
        link.lose_next_commit(lost, then_cut=False)
        invited = await gm.do("invite", seat="dora", role="spectator")
        assert not link.lying_in_wait
        assert [each["seq"] for each in gm.updates] == [gm.welcome["seq"] + 1]
        assert (await table.sit(invited["result"]["token"])).welcome["seq"] == invited["seq"]


@pytest.mark.parametrize("lost", ["request", "answer"])
async def test_a_commit_whose_fate_cannot_be_learnt_says_so_and_is_safe_to_resend(link, lost):
    async with serving(link.url) as table:
        alice, bob = await seated(table)
        link.lose_next_commit(lost, then_cut=True)
        assert (await alice.command("use_power", id="again", **CAST))["code"] == "in_doubt"
        link.mend()
        await plays_on(alice, bob)
        assert len(alice.updates) == 1
