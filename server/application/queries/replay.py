"""One position of a replay."""

from typing import Annotated

from msgspec import Meta, Struct

from holotable.domain.log.history import History
from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import Seq
from holotable.projections.views.history import Card, cards
from holotable.projections.views.state import State, state_of
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.history import fitting
from holotable.server.application.table_repository import TableRepository


class Position(Struct, frozen=True):
    state: State
    entries: list[Card]


class ReplayQuery(TableQuery, frozen=True, tag="replay"):
    """The state just after an entry, and the cards up to it, in one reading.

    As played, both are what the table saw then: additions and amendments up to that entry count.
    """

    at: Seq
    as_played: bool = False
    upto: Seq | None = None  # the last card, if it is to be an earlier one
    limit: Annotated[int, Meta(ge=1, le=200)] = 20

    def answer(self, repository: TableRepository, seat: Seat) -> Position:
        history = repository.abridged_history
        at = history.existing(self.at)
        if self.as_played:
            history = History(history.log, history.as_played(at))
        upto = min(at, self.upto or at)
        page = list(cards(history, max(0, upto - self.limit), upto, seat))
        return Position(state_of(history.as_amended(at), seat), page[-fitting(reversed(page)) :])
