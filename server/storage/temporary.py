"""Where tables are put together before any real database hears of them."""

from collections.abc import Iterator

from eventsourcing.persistence import ApplicationRecorder

from holotable.server.storage.backend import Page
from holotable.server.storage.rows import TABLES_STREAM
from holotable.server.storage.sqlite import Sqlite
from holotable.server.storage.store import Store

_PAGE = 500


class TemporaryStore(Store):
    """A store in memory, which spills into a temporary file as it grows, and leaves no trace."""

    def __init__(self) -> None:
        self._sqlite = Sqlite(None)
        super().__init__(self._sqlite)

    def copy_to(self, store: Store) -> None:
        """Add all of these tables to another store, or none of them."""
        store.add_tables(self.tables(), lambda: _pages(self._sqlite.events))
        for page in _pages(self._sqlite.snapshots):
            store.keep_page(page)


def _pages(recorder: ApplicationRecorder) -> Iterator[Page]:
    start = 0
    while page := recorder.select_notifications(start, _PAGE):
        yield [row for row in page if row.originator_id != TABLES_STREAM]
        start = page[-1].id + 1
