"""Finding entries by their words, and by who and what they are about."""

from typing import Annotated

import msgspec
from msgspec import Meta

from holotable.domain.log.history import History
from holotable.domain.state.audience import TABLE, Seat
from holotable.domain.validation.fields import CharacterId, Id, Name, SceneId, Seq
from holotable.projections.views.history import Card, cards
from holotable.projections.views.search import (
    AMENDED,
    CONTESTED,
    Term,
    audiences_of,
    power_term,
    success_term,
    words,
)
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.history import HistoryPage, fitting
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.read_models import Follower
from holotable.server.storage.search_index import SEARCH_INDEX, Cards, Wanted
from holotable.server.storage.store import reporting

_LONGEST_TEXT = 200


class SearchQuery(TableQuery, frozen=True, tag="search"):
    """The cards that match every field that is given, newest first."""

    text: Annotated[str, Meta(max_length=_LONGEST_TEXT)] = ""
    character: CharacterId | None = None
    seat: Id | None = None
    scene: SceneId | None = None
    session: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    power: Name | None = None
    success: bool | None = None  # a check with this outcome; the character's own, if one is given
    contested: bool | None = None  # whether or not the contest is still open
    amended: bool | None = None
    as_played: bool = False  # match what each entry said at the time, for a replay
    before: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50

    def answer(self, repository: TableRepository, seat: Seat) -> HistoryPage:
        if self.text.strip() and not words(self.text):
            return HistoryPage([], more=False)  # punctuation alone is in no entry's words
        store, history = repository.store, repository.history
        Follower(store, SEARCH_INDEX, repository.id).catch_up(history)
        upto = min(history.table.seq, self.before - 1) if self.before else history.table.seq
        with reporting():
            hits = SEARCH_INDEX.find(
                store.read_models, repository.id, self._wanted(seat), upto, self.limit + 1
            )
        page = [_card(history, seq, stored, seat) for seq, stored in hits[: self.limit]]
        fit = fitting(page)
        return HistoryPage(page[:fit], more=fit < len(hits))

    def every_card(self, repository: TableRepository, seat: Seat) -> list[Card]:
        """All the pages."""
        page = self.answer(repository, seat)
        found = page.entries
        while page.more:
            page = msgspec.structs.replace(self, before=found[-1].seq).answer(repository, seat)
            found += page.entries
        return found

    def _wanted(self, seat: Seat) -> Wanted:
        named = {
            "character": self.character,
            "seat": self.seat,
            "scene": self.scene,
            "session": self.session,
        }
        required = list(dict.fromkeys(words(self.text)))
        required += (Term(kind, str(value)) for kind, value in named.items() if value is not None)
        if self.power is not None:
            required.append(power_term(self.power))
        if self.success is not None:
            required.append(success_term(self.success, self.character))
        flags = {CONTESTED: self.contested, AMENDED: self.amended}
        required += (term for term, wanted in flags.items() if wanted)
        excluded = [term for term, wanted in flags.items() if wanted is False]
        return Wanted(required, excluded, audiences_of(seat), self.as_played)


def _card(history: History, seq: int, stored: Cards, seat: Seat) -> Card:
    """A stored card, unless the seat is in several of the entry's audiences and sees their sum."""
    private = [to for to in audiences_of(seat) if to != TABLE and to in stored]
    if len(private) > 1:
        return next(cards(history, seq - 1, seq, seat))
    return msgspec.json.decode(stored[private[0] if private else TABLE], type=Card)
