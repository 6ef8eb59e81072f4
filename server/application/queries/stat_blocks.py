"""Characters from pasted text."""

from holotable.domain.state.audience import Seat
from holotable.projections.stat_blocks import PastedCharacters, preview
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class ConvertStatblockQuery(TableQuery, frozen=True, tag="convert_statblock"):
    """The characters in a text, under this table's packs. It stores nothing."""

    text: str

    def answer(self, repository: TableRepository, seat: Seat) -> PastedCharacters:
        view = repository.plugin.view(repository.table.game, seat)
        return preview(view.rules, view.game, self.text)
