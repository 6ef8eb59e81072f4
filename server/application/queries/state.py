"""The state of a table at one entry."""

from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import Seq
from holotable.projections.views.state import State, state_of
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class StateQuery(TableQuery, frozen=True, tag="state"):
    """The state now, or just after an entry: as amended since, or as it was played."""

    at: Seq | None = None
    as_played: bool = False

    def answer(self, repository: TableRepository, seat: Seat) -> State:
        history = repository.abridged_history
        at = history.existing(self.at or history.table.seq)
        return state_of(history.as_played(at) if self.as_played else history.as_amended(at), seat)
