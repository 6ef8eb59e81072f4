"""What a list of a database's tables says of each."""

import logging

from msgspec import Struct

from holotable.domain.commands import seats, table_settings
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.rows import Listing
from holotable.server.storage.store import Store

_NOT_PLAY = {
    each.tag()
    for each in (
        seats.Invite,
        seats.Reissue,
        seats.AddLink,
        seats.Assign,
        seats.Revoke,
        table_settings.RenameTable,
        table_settings.ArchiveTable,
        table_settings.UnarchiveTable,
    )
}

logger = logging.getLogger("holotable")


class Summary(Struct, frozen=True):
    table: str
    name: str
    ruleset: str
    entries: int
    archived: bool = False
    last_played: str | None = None  # the time of its latest entry that is not housekeeping
    cast: tuple[str, ...] = ()  # the names of its player characters


class Summaries:
    """A table is read again only when it has a new entry."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, Summary] = {}

    def all(self) -> list[Summary]:
        return [self._of(listing) for listing in self._store.tables()]

    def _of(self, listing: Listing) -> Summary:
        known, entries = self._known.get(listing.table), self._store.last_seq(listing.table)
        if known and known.entries == entries:
            return known
        try:
            summary = _summary(TableRepository.load(self._store, listing.table))
        except (Refusal, Damaged) as problem:  # one bad table must not hide the rest
            logger.warning("Table %s cannot be read. %s", listing.table, problem)
            return Summary(listing.table, listing.name, listing.ruleset, entries)
        self._known[listing.table] = summary
        return summary


def _summary(repository: TableRepository) -> Summary:
    table = repository.table
    latest_first = map(repository.history.entry, range(table.seq, 1, -1))
    played = (e for e in latest_first if e.intent and e.intent.command["type"] not in _NOT_PLAY)
    everyone = table.game.characters.values()
    return Summary(
        repository.id,
        table.name,
        table.game.ruleset,
        table.seq,
        table.record.archived,
        next((entry.stamp.at for entry in played), None),
        tuple(each.name for each in everyone if not (each.npc or each.retired)),
    )
