"""Backups that a server makes by itself."""

import os
import sqlite3
import time
from contextlib import closing
from threading import Event

import pytest
from prometheus_client import REGISTRY

from holotable.server.cli.scheduled_backups import PARTIAL, BackupSchedule, back_up, backing_up
from holotable.server.storage.backend import EVENTS
from holotable.server.storage.open import open_store
from tests.servers import PATIENCE, set_table

DAY = 24 * 3_600
LAST = "holotable_last_backup_timestamp_seconds"


@pytest.fixture
def store(db):
    with open_store(str(db)) as opened:
        yield opened


@pytest.fixture
def schedule(tmp_path):
    """Three old backups and a file of the host's own, in a folder that keeps two."""
    folder = tmp_path / "backups"
    folder.mkdir()
    for name in [f"holotable-2020-01-0{n}T120000Z.backup" for n in (1, 2, 3)] + [
        "holotable-mine.backup"
    ]:
        (folder / name).write_text("old")
        os.utime(folder / name, (0, time.time() - 2 * DAY))
    return BackupSchedule(folder, DAY, keep=2)


def names(schedule):
    return sorted(each.name for each in schedule.folder.iterdir())


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_overdue_backup_is_made_at_once_and_only_the_oldest_go(
    store, schedule, holotable, tmp_path
):
    table, _ = set_table(store)
    with backing_up(store, schedule):
        wait_until(lambda: len(schedule.backups()) == 2)
    kept, new, own = names(schedule)
    assert (kept, own) == ("holotable-2020-01-03T120000Z.backup", "holotable-mine.backup")
    assert table in holotable("restore", schedule.folder / new, "--db", tmp_path / "new.db").out


def test_a_restart_makes_no_backup_before_its_time(store, schedule):
    set_table(store)
    an_hour_ago = time.gmtime(time.time() - 3_600)
    (schedule.folder / time.strftime("holotable-%Y-%m-%dT%H%M%SZ.backup", an_hour_ago)).touch()
    before = names(schedule)
    with backing_up(store, schedule):
        wait_until(lambda: REGISTRY.get_sample_value(LAST) == schedule.latest())
    assert names(schedule) == before


def test_old_backups_that_have_just_been_copied_are_still_old(schedule):
    for each in schedule.backups():
        each.touch()
    assert time.gmtime(schedule.latest())[:4] == (2020, 1, 3, 12)


def test_backups_go_on_after_one_has_failed(store, schedule, caplog):
    set_table(store)
    away = schedule.folder.with_name("away")
    with backing_up(store, schedule._replace(every_seconds=0.05)):
        wait_until(lambda: len(schedule.backups()) == 2)
        schedule.folder.rename(away)
        wait_until(lambda: "The scheduled backup failed" in caplog.text)
        schedule.folder.mkdir()
        wait_until(schedule.backups)


def test_a_damaged_database_pushes_no_backup_out(store, schedule, db, caplog):
    table, _ = set_table(store)
    with closing(sqlite3.connect(db)) as connection, connection:
        lose = f"DELETE FROM {EVENTS} WHERE originator_id = ? AND originator_version = 3"
        connection.execute(lose, [table])
    before = names(schedule)
    assert not back_up(store, schedule, Event())
    assert names(schedule) == sorted([*before, PARTIAL])
    assert f"Table {table} is damaged" in caplog.text


def test_an_empty_database_pushes_no_backup_out(store, schedule):
    before = names(schedule)
    assert back_up(store, schedule, Event())
    assert names(schedule) == before
