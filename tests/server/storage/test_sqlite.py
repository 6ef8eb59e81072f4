"""What is particular to SQLite: the file, and what reaches the disk."""

import asyncio
import shutil
from contextlib import closing, suppress
from sqlite3 import DatabaseError

import pytest

from holotable.server.storage import sqlite
from holotable.server.storage.open import open_store
from tests.rows import all_rows, connection_to
from tests.servers import PATIENCE, set_table


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "IDLE_SECONDS", 0.05)
    return tmp_path / "tables.db"


async def until_a_copy_is_whole(db):
    async with asyncio.timeout(PATIENCE):
        while True:
            await asyncio.sleep(0.05)
            with suppress(DatabaseError):  # a copy made in the middle of a checkpoint
                if all_rows(shutil.copy(db, db.with_name("copy.db"))) == all_rows(db):
                    return


async def test_the_file_alone_is_whole_whenever_play_pauses(db, table):
    gm = await table.sit("gm")
    for line in ("Before the break", "After it"):
        await gm.do("narrate", text=line)
        await until_a_copy_is_whole(db)
    with open_store(str(db)) as command_line:
        set_table(command_line)
    await until_a_copy_is_whole(db)


async def test_a_checkpoint_that_a_reader_held_back_is_made_later(db, table):
    gm = await table.sit("gm")
    with connection_to(db) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM holotable_events")
        await gm.do("narrate", text="Behind the reader's back")
        await asyncio.sleep(0.3)
    await until_a_copy_is_whole(db)


def test_commits_ask_macos_for_a_full_sync(db):
    with closing(sqlite.open_sqlite(db, create=True)) as backend:
        assert backend.pragma("fullfsync") == 1
