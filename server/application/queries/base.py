"""The two kinds of query. Each query is a direct subclass of one of them."""

from typing import Protocol

from holotable.domain.state.audience import Seat
from holotable.domain.validation.tagged import Tagged
from holotable.server.application.table_repository import TableRepository


class TableQuery(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A question about a table's log or state."""

    def answer(self, repository: TableRepository, seat: Seat) -> object:
        """It runs off the event loop, on a repository that stays at one entry, and may block."""
        raise NotImplementedError


class Presence(Protocol):
    """Who is connected to a table, as one of its connections sees it."""

    def seats(self) -> list[str]: ...

    def claim(self, chore: str) -> bool:
        """Offer this connection for a chore, and say whether the chore falls to it."""


class PresenceQuery(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A question about a table's connections, which only a running server can answer."""

    def answer(self, presence: Presence) -> object:
        """It runs on the event loop, and must not block."""
        raise NotImplementedError
