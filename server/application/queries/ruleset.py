"""The description of a table's game."""

from holotable.domain.state.audience import Seat
from holotable.projections.views.edition import description_of
from holotable.projections.views.ruleset import Description
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class RulesetQuery(TableQuery, frozen=True, tag="ruleset"):
    """The game's sheet, options, commands and powers."""

    def answer(self, repository: TableRepository, seat: Seat) -> Description:
        return description_of(repository.plugin, repository.table.game)
