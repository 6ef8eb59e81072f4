"""A look at an amendment before it is made."""

from holotable.domain.commands.disputes import Edits
from holotable.domain.engine.decide import Request
from holotable.domain.state.audience import Seat
from holotable.projections.views.undo_preview import Preview, preview
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class PreviewQuery(TableQuery, frozen=True, tag="preview"):
    """What an amendment would change."""

    edits: Edits

    def answer(self, repository: TableRepository, seat: Seat) -> Preview:
        return preview(repository.builder(seat, Request("preview", {})), self.edits)
