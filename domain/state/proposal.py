"""What a player has asked the GM to approve."""

from typing import Any

from msgspec import Struct

from holotable.domain.state.audience import Audience, Seat, only
from holotable.domain.state.pronouns import Pronouns


class Proposal(Struct, frozen=True):
    """A new character, or a change to one. A seat has at most one for each character."""

    seat: str
    character: str
    entry: int
    name: str | None  # in a change, None leaves it as it is
    pronouns: Pronouns | None
    sheet: dict[str, Any]
    was: dict[str, Any] | None = None  # in a change, the same fields as the player found them
    scene: str | None = None  # where a new character will arrive
    sent_back: str | None = None  # the GM's reason, perhaps blank. None while it waits for her

    @property
    def is_new(self) -> bool:
        return self.was is None

    @property
    def audience(self) -> Audience:
        return only(Seat(self.seat, "player"))
