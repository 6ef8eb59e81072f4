"""What a character can do, and how likely it is to work."""

from typing import Any

from msgspec import Struct

from holotable.domain.plugin.ui import Odds, Stat
from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import CharacterId
from holotable.projections.views.actions import OpenAction, actions, odds, stats
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class Actions(Struct, frozen=True):
    actions: list[OpenAction]
    stats: list[Stat]


class ActionsQuery(TableQuery, frozen=True, tag="actions"):
    """What a character can do, with the reason for each thing that she cannot, and her numbers."""

    character: CharacterId

    def answer(self, repository: TableRepository, seat: Seat) -> Actions:
        about = repository.plugin, repository.table, seat, self.character
        return Actions(actions(*about, repository.history), stats(*about))


class OddsQuery(TableQuery, frozen=True, tag="odds"):
    """The chance that a command would succeed."""

    command: dict[str, Any]

    def answer(self, repository: TableRepository, seat: Seat) -> Odds:
        return odds(repository.plugin, repository.table, seat, self.command)
