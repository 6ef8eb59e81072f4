"""The two kinds of query. Each query is a direct subclass of one of them."""

from collections.abc import Callable, Collection
from typing import NamedTuple, Protocol

from holotable.domain.state.audience import Audience, Seat, may_see
from holotable.domain.validation.tagged import Tagged
from holotable.projections.views.updates import Update
from holotable.server.application.table_repository import TableRepository


class Shared(NamedTuple):
    result: object
    serves: (
        Callable[[Seat], bool] | None
    )  # whether a seat would get the same; if None, it is not kept


def see_alike(one: Seat, other: Seat, audiences: Collection[Audience]) -> bool:
    return all(may_see(one, each) == may_see(other, each) for each in audiences)


class TableQuery(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A question about a table's log or state."""

    def answer(self, repository: TableRepository, seat: Seat) -> object:
        """It runs off the event loop, on a repository that stays at one entry, and may block."""
        raise NotImplementedError

    def shared_answer(self, repository: TableRepository, seat: Seat) -> Shared:
        """Override it for a query that many pages ask at once, so that the answer is kept."""
        return Shared(self.answer(repository, seat), None)

    def outlasts(self, update: Update) -> bool:
        """Whether kept answers are still true after an entry, given the GM's update."""
        return False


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
