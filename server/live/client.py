"""One connection to a table."""

from dataclasses import dataclass
from typing import Protocol

from holotable.domain.state.audience import Seat


class Connection(Protocol):
    """The way to one client."""

    @property
    def base_url(self) -> str: ...

    def send(self, message: bytes) -> None:
        """Queue a message without waiting."""

    async def send_patiently(self, message: bytes) -> None:
        """Send a message, waiting for a slow reader."""

    def hang_up(self, reason: str) -> None:
        """Close for good, after whatever is sent before the caller next waits."""

    def ask_to_resume(self) -> None:
        """Close in the same way, but as a fault, so that the client connects again."""


@dataclass(eq=False)
class Client:
    connection: Connection
    token_hash: str
    seat: Seat
    wants_presence: bool
    welcomed_at: int  # the entry whose state its welcome had
    live: bool = False  # whether it has caught up, and so gets each update as it happens
    chore: str | None = None  # the one that it has offered to do


@dataclass
class ClientPresence:
    """What a presence query is answered from."""

    clients: list[Client]
    asker: Client

    def seats(self) -> list[str]:
        return seats_of(self.clients)

    def claim(self, chore: str) -> bool:
        self.asker.chore = chore
        willing = (each for each in self.clients if each.chore == chore)
        return max(willing, key=lambda each: each.seat.is_gm, default=None) is self.asker


def seats_of(clients: list[Client]) -> list[str]:
    return sorted({client.seat.name for client in clients})
