"""The description of a table's game."""

from msgspec import Struct

from holotable.domain.state.audience import Seat
from holotable.projections.views.edition import description_of
from holotable.projections.views.ruleset import Description
from holotable.projections.views.updates import Update
from holotable.server.application.queries.base import Shared, TableQuery
from holotable.server.application.table_repository import TableRepository


class RulesetQuery(TableQuery, frozen=True, tag="ruleset"):
    """The game's sheet, options, commands and powers."""

    def answer(self, repository: TableRepository, seat: Seat) -> Description:
        return description_of(repository.plugin, repository.table.game)

    def shared_answer(self, repository: TableRepository, seat: Seat) -> Shared:
        return Shared(self.answer(repository, seat), lambda _: True)

    def outlasts(self, update: Update) -> bool:
        return not update.new_edition


class Edition(Struct, frozen=True):
    edition: str


class EditionQuery(TableQuery, frozen=True, tag="edition"):
    """The `edition` that `ruleset` would give, so that a client can keep the one that it has."""

    def answer(self, repository: TableRepository, seat: Seat) -> Edition:
        return Edition(description_of(repository.plugin, repository.table.game).edition)
