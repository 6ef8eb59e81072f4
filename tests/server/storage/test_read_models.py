"""What any stored read model promises, shown with the search index on both databases."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from holotable.server.application.read_models import followers
from holotable.server.application.table_repository import TableRepository
from holotable.server.live import indexing
from holotable.server.storage import read_models
from holotable.server.storage.open import open_store
from tests.rows import is_postgres, sql
from tests.server.storage.test_search import Game
from tests.servers import PATIENCE, serving

ROWS = "holotable_read_search"


def index_of(db):
    return db if is_postgres(db) else Path(f"{db}-read-models")


def place(store, table):
    if not store.read_models.exists():
        return None
    store.read_models.create(())
    return store.read_models.tracking.max_tracking_id(f"search/{table}")


@pytest.fixture
def game(db):
    with open_store(str(db)) as store:
        played = Game(store)
        played.say("The hangar")
        yield played


async def test_an_old_log_is_taken_in_with_nobody_searching(db, game, monkeypatch):
    monkeypatch.setattr(indexing, "QUIET_SECONDS", 0.05)
    last = max(game.say(f"Line {n}") for n in range(140))
    store, table = game.repository.store, game.repository.id
    assert place(store, table) is None
    async with serving(db) as served, asyncio.timeout(PATIENCE):
        await served.registry.live_table(table)
        while place(store, table) != last:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def test_a_commit_does_not_wait_for_a_follower(game):
    game.find(text="hangar")
    database = game.repository.store.read_models
    with ThreadPoolExecutor(1) as thread, database.transaction():
        database.execute(f"DELETE FROM {ROWS} WHERE tokens IS NULL")
        seq = thread.submit(game.say, "Meanwhile").result(PATIENCE)
    assert game.find(text="meanwhile") == [seq]


def test_programs_that_follow_together_take_each_entry_in_once(db, game):
    said = [game.say(f"Line {n}") for n in range(140)]

    def follow(_):
        with open_store(str(db)) as store:
            repository = TableRepository.load(store, game.repository.id)
            followers(repository)["search"].catch_up(repository.history)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(follow, range(3)))
    assert game.find(text="line", limit=200) == said[::-1]


def test_a_server_that_lags_behind_the_index_finds_only_what_it_knows(db, game):
    behind = TableRepository.load(game.repository.store, game.repository.id)
    game.say("Another hangar")
    assert game.find(text="hangar") == [8, 7]
    game.repository = behind
    assert game.find(text="hangar") == [7]


def test_another_version_makes_the_rows_again(db, game, monkeypatch):
    game.find(text="hangar")
    sql(index_of(db), f"DELETE FROM {ROWS}")
    assert game.find(text="hangar") == []
    monkeypatch.setattr(read_models, "__version__", "the next")
    assert game.find(text="hangar") == [7]


@pytest.mark.parametrize("since", [1, 3], ids=["shorter", "longer"])
def test_an_index_of_another_copy_of_the_log_is_not_trusted(tmp_path, since):
    db, old = tmp_path / "tables.db", tmp_path / "old.db"
    with open_store(str(db)) as store:
        game = Game(store)
    shutil.copy(db, old)
    for lines, word, gone in ((2, "lost", "new"), (since, "new", "lost")):
        with open_store(str(db)) as store:
            game.repository = TableRepository.load(store, game.repository.id)
            said = [game.say(word) for _ in range(lines)]
            assert (game.find(text=word), game.find(text=gone)) == (said[::-1], [])
        shutil.copy(old, db)
    assert index_of(db).stat().st_mode == db.stat().st_mode


def test_rebuild_finds_and_mends_a_wrong_index(holotable, db, game):
    assert holotable("rebuild", "--check", "--db", db).code == 0
    assert not game.repository.store.read_models.exists()
    game.find(text="hangar")
    game.amend("void", game.say("Not yet indexed"))
    assert holotable("rebuild", "--check", "--db", db).code == 0
    sql(index_of(db), f"DELETE FROM {ROWS} WHERE {'seq' if is_postgres(db) else 'rowid & 255'} = 7")
    checked = holotable("rebuild", "--check", "--db", db)
    assert (checked.code, "search index differs" in checked.out) == (1, True)
    assert holotable("rebuild", "--db", db).code == 0
    assert game.find(text="hangar") == [7]


def test_rebuild_replaces_an_index_that_cannot_be_read(holotable, db):
    with open_store(str(db)) as store:
        game = Game(store)
        game.find(text="kira")
    if is_postgres(db):
        sql(db, f"ALTER TABLE {ROWS} DROP seq")
    else:
        index_of(db).write_bytes(b"not a database" * 500)
    checked = holotable("rebuild", "--check", "--db", db)
    assert (checked.code, "cannot be read" in checked.out) == (1, True)
    assert holotable("rebuild", "--db", db).code == 0
    assert holotable("rebuild", "--check", "--db", db).code == 0
