"""Foundry's actors: importing one, and keeping its numbers in step."""

from typing import Any

from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import Change, CharacterId
from holotable.projections.foundry import import_plan
from holotable.projections.foundry.import_plan import ActorImport, Adjustments, Gauges
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import working_plugins


class ConvertActorQuery(TableQuery, frozen=True, tag="convert_actor"):
    """A Foundry actor as a new character, or as changes to one. It stores nothing."""

    actor: Any
    character: CharacterId | None = None

    def answer(self, repository: TableRepository, seat: Seat) -> ActorImport:
        view = repository.plugin.view(repository.table.game, seat)
        games = [each.ruleset for each in working_plugins()]
        return import_plan.import_actor(view, repository.table, games, self.actor, self.character)


class GaugesQuery(TableQuery, frozen=True, tag="gauges"):
    """Which numbers on a Foundry actor stand for which pools and conditions."""

    def answer(self, repository: TableRepository, seat: Seat) -> Gauges:
        return import_plan.gauges(repository.plugin.view(repository.table.game, seat).rules)


class MatchGaugesQuery(TableQuery, frozen=True, tag="match_gauges"):
    """The adjustments that would bring a character to these numbers, given by their paths."""

    character: CharacterId
    values: dict[str, Change]

    def answer(self, repository: TableRepository, seat: Seat) -> Adjustments:
        view = repository.plugin.view(repository.table.game, seat)
        return import_plan.match_gauges(view, self.character, self.values)
