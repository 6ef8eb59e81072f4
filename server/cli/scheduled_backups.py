"""Backups that a running server makes by itself."""

import calendar
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

from holotable.domain.refusal import Refusal
from holotable.server.application import archives
from holotable.server.cli.files import write_whole
from holotable.server.live import metrics
from holotable.server.storage.store import Store

PARTIAL = "holotable-damaged.backup.partial"

_NAME = "holotable-%Y-%m-%dT%H%M%SZ.backup"
_OURS = "holotable-????-??-??T??????Z.backup"
_CHECK_SECONDS = 60.0  # by the wall clock, since timers stand still while a laptop sleeps
_RETRY_SECONDS = 3_600.0

logger = logging.getLogger("holotable")


class _Stopped(Exception):
    """The server is stopping, so the backup in progress is given up."""


class BackupSchedule(NamedTuple):
    folder: Path
    every_seconds: float
    keep: int

    def backups(self) -> list[Path]:
        """Those that a schedule has made here, oldest first. No other file is ever deleted."""
        return sorted(self.folder.glob(_OURS))

    def latest(self) -> float:
        """When the newest one was made, or 0. One that is dated in the future does not count."""
        times = map(_made_at, self.backups())
        return max((each for each in times if each <= time.time() + _CHECK_SECONDS), default=0)


def _made_at(backup: Path) -> float:
    """A copy has the time of its copying, so the name counts if it says that it is older."""
    written = backup.stat().st_mtime
    try:
        return min(written, calendar.timegm(time.strptime(backup.name, _NAME)))
    except ValueError:
        return written


@contextmanager
def backing_up(store: Store, schedule: BackupSchedule) -> Iterator[None]:
    """Make a backup whenever the newest one is too old, until the block ends."""
    try:
        schedule.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=schedule.folder).close()
    except OSError as error:
        cause = error.strerror or error
        raise Refusal("bad_file", f"Cannot keep backups in {schedule.folder}: {cause}.") from None
    stop = Event()
    thread = Thread(target=_keep_schedule, args=[store, schedule, stop], name="holotable-backups")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def back_up(store: Store, schedule: BackupSchedule, stop: Event) -> bool:
    """Whether nothing was damaged. Only a whole backup takes the place of older ones."""

    def heed_stop(_done: int, _total: int) -> None:
        if stop.is_set():
            raise _Stopped

    surveys = archives.survey(store, heed_stop)
    if not surveys:  # a mistaken --db must not push good backups out with empty ones
        return True
    for each in surveys:
        if each.damage:
            logger.error("Table %s is damaged. %s", each.listing.table, " ".join(each.damage))
        elif each.streams:
            logger.warning("Table %s needs `holotable rebuild`.", each.listing.table)
    whole = not any(each.damage for each in surveys)
    path = schedule.folder / (time.strftime(_NAME, time.gmtime()) if whole else PARTIAL)
    write_whole(path, archives.backup(store, surveys, heed_stop))
    if not whole:
        logger.error("The backup is not whole. What is sound is in %s.", path)
        return False
    older = [each for each in schedule.backups() if each != path]
    for surplus in older[: max(0, len(older) + 1 - schedule.keep)]:
        surplus.unlink(missing_ok=True)
    return True


def _keep_schedule(store: Store, schedule: BackupSchedule, stop: Event) -> None:
    with suppress(_Stopped):
        while not stop.is_set():
            wait = _CHECK_SECONDS if _keep_up(store, schedule, stop) else _RETRY_SECONDS
            stop.wait(min(wait, schedule.every_seconds))


def _keep_up(store: Store, schedule: BackupSchedule, stop: Event) -> bool:
    """Back up if it is time, and say whether all is well. A failure never stops the server."""
    try:
        due = time.time() >= schedule.latest() + schedule.every_seconds
        well = not due or back_up(store, schedule, stop)
        metrics.LAST_BACKUP.set(schedule.latest())
    except _Stopped:
        raise
    except Exception as error:
        expected = isinstance(error, Refusal | OSError)
        logger.error("The scheduled backup failed. %s", error, exc_info=not expected)
        return False
    return well
