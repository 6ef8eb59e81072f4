"""Questions about a table's packs."""

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.state.audience import Seat
from holotable.projections.views.pack_updates import PackUpdates, pack_updates
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class PackUpdatesQuery(TableQuery, frozen=True, tag="pack_updates"):
    """What `update_packs` would change."""

    def answer(self, repository: TableRepository, seat: Seat) -> PackUpdates:
        game = repository.table.game
        return pack_updates(rules_for(repository.plugin.ruleset, game), game)
