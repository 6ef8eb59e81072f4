"""The marker of the stored format, and databases that the first release made."""

import json
import shutil
from random import Random

import pytest

from holotable.domain.engine.decide import Request
from holotable.domain.log.hash_chain import FORMAT
from holotable.domain.refusal import Refusal
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.backend import EVENTS, SNAPSHOTS
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import Format, Row
from holotable.server.storage.store import Conflict
from holotable.testing.searching import search_faults
from tests.conftest import FIXTURES
from tests.rows import all_rows, connection_to, is_postgres, sql
from tests.servers import set_table

GOLDEN = FIXTURES / "format-1"
TABLE = json.loads((GOLDEN / "expected.json").read_text("utf-8"))["d100"]["table"]

# As the first release makes them, with no column for the library's notification ids.
RELEASED_TYPE = """
CREATE TYPE stored_event_text AS (
    originator_id text, originator_version bigint, topic text, state bytea)
"""
RELEASED_TABLE = """
CREATE TABLE {} (
    originator_id text NOT NULL, originator_version bigint NOT NULL, topic text, state bytea,
    PRIMARY KEY (originator_id, originator_version)
) WITH (
    autovacuum_enabled = true, autovacuum_vacuum_threshold = 100000000,
    autovacuum_vacuum_scale_factor = 0.5, autovacuum_analyze_threshold = 1000,
    autovacuum_analyze_scale_factor = 0.01)
"""


@pytest.fixture
def released(db, tmp_path):
    """The golden tables of format 1, in either database."""
    file = shutil.copy(GOLDEN / "tables.db", tmp_path / "tables.db")
    if is_postgres(db):
        with connection_to(db) as connection:
            connection.execute(RELEASED_TYPE)
            for name in (EVENTS, SNAPSHOTS):
                connection.execute(RELEASED_TABLE.format(name))
                connection.cursor().executemany(
                    f"INSERT INTO {name} VALUES (%s, %s, %s, %s)",
                    sql(file, f"SELECT * FROM {name}"),
                )
    return db


def markers(db):
    found = sorted(item for item in all_rows(db).items() if item[0][0] == "format")
    return [json.loads(state)["format"] for _, state in found]


def narrate(repository, text):
    repository.submit(first_gm(repository), Request(text, {"type": "narrate", "text": text}))


def test_a_newer_format_is_refused(db):
    with open_store(str(db)) as store:
        store.write([Row("format", 2, Format(FORMAT + 1))])
    with pytest.raises(Refusal, match="Upgrade Holotable"):
        open_store(str(db))


def test_a_released_database_plays_on(released):
    with open_store(str(released), create=False) as store:
        repository = TableRepository.load(store, TABLE)
        narrate(repository, "Years later")
        assert TableRepository.load(store, TABLE).table == repository.table


def test_reading_leaves_an_older_database_as_it_was(released, holotable, tmp_path):
    sql(released, f"DELETE FROM {SNAPSHOTS}")
    before = all_rows(released)
    for command in (
        ["table", "list"],
        ["export", TABLE, "-o", tmp_path / "log"],
        ["backup", "-o", tmp_path / "all"],
    ):
        assert holotable(*command, "--db", released).code == 0
    assert (all_rows(released), all_rows(released, SNAPSHOTS)) == (before, {})


@pytest.mark.parametrize("first", ["an entry", "a table"])
def test_the_first_write_marks_an_older_database_once(released, first):
    with open_store(str(released)) as store, open_store(str(released)) as other:
        with pytest.raises(Conflict):
            store.write([Row(TABLE, 1, Format(0))])
        assert markers(released) == [1]
        if first == "a table":
            set_table(store)
        else:
            narrate(TableRepository.load(store, TABLE), "First")
        assert markers(released) == [1, FORMAT]
        narrate(TableRepository.load(other, TABLE), "From a program that opened it earlier")
        narrate(TableRepository.load(store, TABLE), "Again")
    assert markers(released) == [1, FORMAT]


@pytest.mark.slow
def test_a_released_database_is_searched_without_a_change_to_its_events(released):
    before = all_rows(released)
    with open_store(str(released), create=False) as store:
        for listing in store.tables():
            repository = TableRepository.load(store, listing.table)
            for seat in repository.table.record.seats.values():
                assert list(search_faults(repository, seat, Random(1))) == []
    assert all_rows(released) == before
