"""What a character can do, and how likely it is to work."""

from typing import Any

from msgspec import Struct

from holotable.domain.plugin.ui import Odds, Stat
from holotable.domain.state.audience import Audience, Seat
from holotable.domain.validation.fields import CharacterId
from holotable.projections.views.actions import OpenAction, actions, odds, stats
from holotable.projections.views.updates import Update
from holotable.server.application.queries.base import Shared, TableQuery, see_alike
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

    def shared_answer(self, repository: TableRepository, seat: Seat) -> Shared:
        """A player's menu rests on that seat's own secret actions, so only other roles share."""
        menu = self.answer(repository, seat)
        everyone = repository.table.game.characters.values()
        secrets = {Audience(e.audience) for each in everyone for e in each.offers if e.audience}

        def serves(other: Seat) -> bool:
            alike = other.role == seat.role != "player" and other.characters == seat.characters
            return other == seat or (alike and see_alike(seat, other, secrets))

        return Shared(menu, serves)

    def outlasts(self, update: Update) -> bool:
        return update.stale_menus is not None and self.character not in update.stale_menus


class OddsQuery(TableQuery, frozen=True, tag="odds"):
    """The chance that a command would succeed."""

    command: dict[str, Any]

    def answer(self, repository: TableRepository, seat: Seat) -> Odds:
        return odds(repository.plugin, repository.table, seat, self.command)
