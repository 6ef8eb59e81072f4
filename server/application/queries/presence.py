"""Who is connected, and which connection does a shared chore."""

from msgspec import Struct

from holotable.domain.validation.fields import Name
from holotable.domain.validation.tagged import Tagged
from holotable.server.application.queries.base import Presence, PresenceQuery


class Online(Tagged, frozen=True):
    seats: list[str]


class OnlineQuery(PresenceQuery, frozen=True, tag="online"):
    """The seats that are connected."""

    def answer(self, presence: Presence) -> Online:
        return Online(presence.seats())


class Claim(Struct, frozen=True):
    held: bool


class ClaimQuery(PresenceQuery, frozen=True, tag="claim"):
    """Offer to do a chore that only one connection should do, and learn whether this one is it.

    It falls to the GM's connection that has been open longest, or else to anyone's.
    """

    chore: Name

    def answer(self, presence: Presence) -> Claim:
        return Claim(presence.claim(self.chore))
