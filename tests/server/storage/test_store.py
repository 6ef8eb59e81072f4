"""What the store promises, on both databases."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event, Timer

import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.domain.log.history import Checkpoint, Table
from holotable.domain.refusal import Refusal
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.group_commit import Writer
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import Listing, Receipt, Row
from holotable.server.storage.store import Conflict, page_of
from holotable.server.storage.temporary import TemporaryStore
from tests.rows import all_rows
from tests.servers import PATIENCE, set_table


@pytest.fixture
def store(db):
    with open_store(str(db)) as opened:
        yield opened


def row(stream, version):
    return Row(stream, version, Receipt(version, "digest"))


def test_a_write_is_all_or_nothing(store):
    store.write([row("taken", 1)])
    with pytest.raises(Conflict):
        store.write([*(row("a", n) for n in range(1, 1_000)), row("taken", 1)])
    assert store.last_seq("a") == 0
    store.write([row("a", n) for n in range(1, 1_000)])
    assert store.last_seq("a") == 999


async def test_one_tables_conflict_fails_no_other_in_its_group(store):
    store.write([row("b", 1)])
    writer = Writer(store)
    commits = (writer.commit([row(stream, 1)]) for stream in "abc")
    first, second, third = await asyncio.gather(*commits, return_exceptions=True)
    await writer.close()
    assert (first, type(second), third) == (None, Conflict, None)
    assert store.last_seq("a") == store.last_seq("c") == 1


async def test_many_commits_share_a_few_syncs_and_none_waits_for_ever(store, monkeypatch):
    syncs, write = [], store.write_page
    monkeypatch.setattr(store, "write_page", lambda page: syncs.append(write(page)))
    writer = Writer(store)
    abandoned, *commits = [writer.commit([row(f"table-{n}", 1)]) for n in range(130)]
    abandoned.cancel()
    await asyncio.wait_for(asyncio.gather(*commits), PATIENCE)
    await writer.close()
    assert {store.last_seq(f"table-{n}") for n in range(130)} == {1}
    assert len(syncs) < 10


def test_a_table_reads_back_as_it_was_played_whatever_its_text(store, db):
    repository = TableRepository.load(store, set_table(store)[0])
    for n in range(520):  # more than a page, and several snapshots
        text = f"{n} \0 '; DROP TABLE x; -- %s ? \\x00 \N{GRINNING FACE}"
        repository.submit(
            FIRST_GM, Request(f"id \N{SNOWMAN}{n}", {"type": "narrate", "text": text})
        )
    with open_store(str(db), create=False) as again:
        loaded = TableRepository.load(again, repository.id)
        assert (loaded.table, loaded.table_secrets) == (repository.table, repository.table_secrets)
        entries = list(loaded.log.entries(0, repository.table.seq))
    assert [each.seq for each in entries] == list(range(1, 527))
    assert entries[-1].events[0].text == text


@pytest.mark.parametrize("word", ["nothing", "format", "tables", "a\0b", "{}/secrets"])
def test_only_a_tables_id_names_a_table(store, word):
    table, _ = set_table(store)
    with pytest.raises(Refusal, match="There is no table"):
        TableRepository.load(store, word.format(table))


def test_a_snapshot_is_the_latest_made_by_then_and_can_be_replaced(store):
    early, late, again = (
        Checkpoint(n, Table(128, head)) for n, head in ((128, "a"), (140, "b"), (128, "c"))
    )
    store.keep("t", [early, late])
    assert [store.checkpoint("t", 128, n) for n in (127, 139, 140)] == [None, early, late]
    store.keep("t", [again])
    assert store.checkpoint("t", 128, 128) == again


def test_a_copy_that_fails_half_way_leaves_nothing(store, db):
    def pages():
        yield page_of([row("new", 1)])
        raise OSError

    before = all_rows(db)
    with pytest.raises(OSError):  # noqa: PT011
        store.add_tables([Listing("new", "New", "d100")], pages)
    assert all_rows(db) == before


def test_tables_are_copied_whole_and_never_over_another(store):
    with TemporaryStore() as scratch:
        table, _ = set_table(scratch)
        scratch.copy_to(store)
        assert (
            TableRepository.load(store, table).table == TableRepository.load(scratch, table).table
        )
        set_table(scratch)
        with pytest.raises(Refusal, match="never overwritten"):
            scratch.copy_to(store)
    assert [each.table for each in store.tables()] == [table]


def test_programs_that_start_together_on_a_new_database_all_get_their_tables(db):
    def create(_):
        with open_store(str(db)) as store:
            return set_table(store)[0]

    with ThreadPoolExecutor(4) as pool:
        made = set(pool.map(create, range(4)))
    with open_store(str(db)) as store:
        assert sorted(each.table for each in store.tables()) == sorted(made)


def test_opening_waits_for_a_program_that_is_setting_up_the_same_file(tmp_path):
    file = tmp_path / "new.db"
    with closing(sqlite3.connect(file, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        Timer(0.2, other.rollback).start()
        with open_store(str(file)) as store:
            assert store.tables() == []


@pytest.mark.parametrize("name", [":memory:", "file:a.db?mode=memory", "50% #1.db"])
def test_a_file_is_a_file_whatever_sqlite_would_make_of_its_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with open_store(name) as store:
        table, _ = set_table(store)
    with open_store(str(tmp_path / name), create=False) as store:
        assert store.has_table(table)


def test_a_watcher_hears_of_another_programs_entry(store, db):
    stop = Event()
    changes = store.watch(stop)
    assert next(changes) is None
    with open_store(str(db)) as other:
        table, _ = set_table(other)
    assert next(changes) in (None, {table})
    stop.set()
    assert list(changes) == []
