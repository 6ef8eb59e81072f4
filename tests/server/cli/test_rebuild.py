"""holotable rebuild, and what backup says of the characters' streams. On both databases."""

import shutil

import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.backend import EVENTS
from holotable.server.storage.open import open_store
from tests.conftest import FIXTURES
from tests.rows import all_rows, rewrite, sql
from tests.servers import serving, set_table

CAST, UNDONE, AMENDMENT = 7, 8, 9


@pytest.fixture
def db(either_db):
    return either_db


@pytest.fixture
def played(db):
    """Kira has cast twice for 4 of her 20 points, and the second casting is void."""
    with open_store(str(db)) as store:
        table, tokens = set_table(store)
        repository = TableRepository.load(store, table)
        cast = {"type": "use_power", "character": "kira", "power": "force-lightning"}
        for name in ("first", "second"):
            repository.submit(FIRST_GM, Request(name, cast))
        edits = [{"type": "void", "entry": UNDONE}]
        amend = {"type": "amend", "head": repository.table.head, "reason": "No", "edits": edits}
        repository.submit(FIRST_GM, Request("amend", amend))
    return table, tokens


def lose(seq):
    return lambda db, stream: rewrite(db, stream, seq, lambda _: None)


def lose_all(db, _):
    sql(db, f"DELETE FROM {EVENTS} WHERE topic = 'character'")


def garble(db, stream):
    rewrite(db, stream, CAST, lambda state: state[:30])


def forge(db, stream):
    """A row without a checksum is read unchecked, so only the chain can show this one up."""
    rewrite(
        db,
        stream,
        CAST,
        lambda s: b"{" + s.partition(b",")[2].replace(b'"amount":4', b'"amount":1'),
    )


def add_stray(db, stream):
    state = all_rows(db)[stream, CAST]
    sql(db, f"INSERT INTO {EVENTS} VALUES (?, 5, 'character', ?)", stream, state)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lose(CAST), ["1 missing row (entry 7)", "20 of 20 by the stream, but 16 of 20"]),
        (lose(AMENDMENT), ["1 missing row (entry 9)", "12 of 20 by the stream, but 16 of 20"]),
        (lose(UNDONE), ["1 missing row (entry 8)"]),
        (lose(2), ["cannot be folded"]),
        (lose_all, ["Kira's stream has 4 missing rows", "Oren's stream has 1 missing row"]),
        (garble, ["1 damaged row (entry 7)"]),
        (forge, ["1 damaged row (entry 7)", "19 of 20 by the stream"]),
        (add_stray, ["1 damaged row (entry 5)"]),
    ],
)
def test_damage_is_reported_and_then_mended_byte_for_byte(holotable, db, played, damage, words):
    sound = all_rows(db)
    damage(db, f"{played[0]}/character/kira")
    damaged = all_rows(db)
    checked = holotable("rebuild", "--check", "--db", db)
    assert (checked.code, [each for each in words if each not in checked.out]) == (1, [])
    assert all_rows(db) == damaged
    mended = holotable("rebuild", "Test", "--db", db)
    assert (mended.code, "Mended" in mended.out) == (0, True)
    assert all_rows(db) == sound
    assert holotable("rebuild", "--check", "--db", db).code == 0


async def test_a_running_server_reads_the_mended_ledger(holotable, db, played):
    lose_all(db, None)
    async with serving(db) as served:
        served.id, served.tokens = played
        alice = await served.sit("alice")
        refusal = await alice.query("ledger", character="kira")
        assert refusal["code"] == "damaged"
        assert holotable("rebuild", played[0], "--db", db).code == 0
        assert (await alice.query("ledger", character="kira"))["lines"][-1]["value"] == 16


def test_a_backup_names_missing_rows_and_is_whole_all_the_same(holotable, db, played, tmp_path):
    sound, file, new = all_rows(db), tmp_path / "all", tmp_path / "new.db"
    lose_all(db, None)
    ran = holotable("backup", "-o", file, "--db", db)
    assert ran.code == 1
    assert "Kira's stream has 4 missing rows" in ran.err
    assert f"holotable rebuild {played[0]}" in ran.err
    assert holotable("restore", file, "--db", new).code == 0
    assert all_rows(new) == sound


@pytest.mark.parametrize("seq", [CAST, AMENDMENT], ids=["within", "at the end"])
def test_nothing_is_mended_from_a_log_that_has_lost_an_entry(holotable, db, played, seq, tmp_path):
    with open_store(str(db)) as store:
        other, _ = set_table(store)
    lose(seq)(db, played[0])
    before = all_rows(db)
    lose(2)(db, f"{other}/character/kira")
    ran = holotable("rebuild", "--db", db)
    assert (ran.code, f"Entry {seq} is damaged" in ran.err) == (1, True)
    assert all_rows(db) == before
    backup = holotable("backup", "-o", tmp_path / "all", "--db", db)
    assert (backup.code, f"up to entry {seq - 1} of 9" in backup.err) == (1, True)


def test_the_first_releases_streams_agree_with_their_logs(holotable, tmp_path):
    file = shutil.copy(FIXTURES / "format-1" / "tables.db", tmp_path / "old.db")
    ran = holotable("rebuild", "--check", "--db", file)
    assert (ran.code, ran.out.count("agree with the log")) == (0, 3)


def test_an_unknown_table_or_database_is_named(holotable, db, played, tmp_path):
    assert holotable("rebuild", "Tset", "--db", db).refuses("'Test'")
    assert holotable("rebuild", "--db", tmp_path / "none.db").refuses("no database")
