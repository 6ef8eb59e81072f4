"""The description of a table's game."""

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.state.audience import Seat
from holotable.projections.views.ruleset import Description, describe
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class RulesetQuery(TableQuery, frozen=True, tag="ruleset"):
    """The game's sheet, options, commands and powers."""

    def answer(self, repository: TableRepository, seat: Seat) -> Description:
        plugin = repository.plugin
        return describe(plugin, rules_for(plugin.ruleset, repository.table.game))
