"""A page of a character's ledger, read from the end of her stored stream."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import DecodeError, Meta, Struct

from holotable.domain.log.character_streams import StreamRecord, rebuild
from holotable.domain.log.history import History
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.validation import limits
from holotable.domain.validation.fields import CharacterId, Name, Seq
from holotable.domain.validation.names import choose, unknown_id
from holotable.projections.views.ledger import MOVING, Ledger, Line, Undone, ledger, shown_in
from holotable.projections.views.state import state_of
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.skimmed import SkimmedRecord, deeds_in

FIRST_TAIL = 1_024  # entries


class LedgerPage(Struct, frozen=True):
    lines: list[Line]
    undone: list[Undone]
    more: bool


class LedgerQuery(TableQuery, frozen=True, tag="ledger"):
    """The latest changes to a character's pools, or to one of them."""

    character: CharacterId
    pool: Name | None = None
    before: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=2_000)] = 500

    def answer(self, repository: TableRepository, seat: Seat) -> LedgerPage:
        history = repository.abridged_history
        characters = state_of(history.table, seat).characters
        if self.character not in characters:
            raise unknown_id(
                "character", self.character, {key: each.name for key, each in characters.items()}
            )
        character = characters[self.character]
        if character.sheet is None:
            raise Refusal("not_allowed", f"You cannot see {character.name}'s sheet.")
        pool = self.pool and choose("pool", self.pool, character.pools)
        before = min(self.before or history.table.seq + 1, history.table.seq + 1)

        for tail in _tails(repository, history, seat, self.character, before):
            lines = [e for e in tail.lines if pool in (None, e.pool) and e.entry < before]
            if len(lines) > self.limit and lines[0].entry < lines[-self.limit].entry:
                break
        # A page starts at the first line of an entry, so that `before` can name where it ends.
        first = lines[-self.limit].entry if len(lines) > self.limit else 0
        page = [each for each in lines if each.entry >= first]
        undone = [e for e in tail.undone if pool in (None, e.pool) and first <= e.entry < before]
        return LedgerPage(page, undone, len(page) < len(lines))


def _tails(
    repository: TableRepository, history: History, seat: Seat, character: str, before: int
) -> Iterator[Ledger]:
    """Ever longer ends of a ledger, so that a page of it need not cost the whole campaign."""
    after, length = before, FIRST_TAIL
    unread = min(history.table.seq, before + limits.REACH)  # the last row that can revise them
    skimmed: list[SkimmedRecord] = []
    stream_records: list[StreamRecord] = []
    end, closing = before - 1, history.as_amended(before - 1).game.characters.get(character)
    while after:
        after, length = max(0, before - length), 4 * length
        opening = history.as_amended(after).game.characters.get(character)
        skimmed = repository.store.skim_stream(repository.id, character, after, unread) + skimmed
        try:
            older = list(deeds_in(skimmed, range(after + 1, end + 1), MOVING))
            agrees = rebuild(older, opening) == closing
        except (LookupError, DecodeError):
            agrees = False
        if not agrees:
            raise Refusal(
                "damaged",
                f"In the database, a row of {character}'s stream is missing or damaged. "
                "The host can mend it with `holotable rebuild`.",
            )
        stream_records, unread, end, closing = older + stream_records, after, after, opening
        seen = opening and character_seen_by(seat, opening)
        yield ledger(stream_records, seat, after, seen.pools if seen else None, shown_in(history))
