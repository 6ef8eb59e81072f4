"""An entry's lines, for a bot that repeats them where anyone can read."""

from msgspec import Struct

from holotable.domain.log.transitions import transition_for
from holotable.domain.state.audience import ONLOOKER, Seat
from holotable.domain.validation.fields import Seq
from holotable.projections.views.updates import update_for
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class PublicLines(Struct, frozen=True):
    lines: list[str]


class PublicLinesQuery(TableQuery, frozen=True, tag="public_lines"):
    """The `lines` of the update that a spectator got for an entry, whichever seat asks."""

    entry: Seq

    def answer(self, repository: TableRepository, seat: Seat) -> PublicLines:
        history = repository.history
        seq = history.existing(self.entry)
        transition = transition_for(history.log, history.as_played(seq - 1), history.entry(seq))
        return PublicLines(update_for(transition, ONLOOKER).lines)
