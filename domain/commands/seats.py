"""Who sits at the table."""

from holotable.domain import limits
from holotable.domain.audience import Role, Seat
from holotable.domain.command import Business
from holotable.domain.desk import Desk
from holotable.domain.events.record import SeatAssigned, SeatInvited, SeatRevoked
from holotable.domain.fields import Characters, Id
from holotable.domain.refusal import Refusal, quoted, unknown


class Invite(Business, frozen=True):
    """Make a seat. The result has its token and link, which are shown only this once."""

    seat: Id
    role: Role = "player"
    characters: Characters = ()

    def conduct(self, desk: Desk) -> None:
        record = desk.table.record
        names = {name.strip().casefold(): name for name in (*record.seats, *record.revoked)}
        if taken := names.get(self.seat.strip().casefold()):
            tense = "is already" if taken in record.seats else "has been"
            raise Refusal(
                "seat_taken",
                f"There {tense} a seat {quoted(taken)}. Choose another name, or reissue that "
                "seat's link, which also opens its private history.",
            )
        _require_room(desk)
        _check_characters(desk, self.role, self.characters)
        desk.announce(SeatInvited(self.seat, self.role, self.characters))


class Reissue(Business, frozen=True):
    """Give a seat a new token and link. The old one stops working, and its sockets close.

    It also brings back a seat that was revoked.
    """

    seat: Id

    def conduct(self, desk: Desk) -> None:
        if seat := desk.table.record.revoked.get(self.seat):
            _require_room(desk)
        else:
            seat = _seat(desk, self.seat)
        desk.announce(SeatInvited(seat.name, seat.role, seat.characters))


class Assign(Business, frozen=True):
    """Change which characters a seat controls."""

    seat: Id
    characters: Characters

    def conduct(self, desk: Desk) -> None:
        seat = _seat(desk, self.seat)
        _check_characters(desk, seat.role, self.characters)
        desk.announce(SeatAssigned(seat.name, seat.role, self.characters))


class Revoke(Business, frozen=True):
    """Remove a seat. Its token stops working, and its sockets close."""

    seat: Id

    def conduct(self, desk: Desk) -> None:
        seat = _seat(desk, self.seat)
        if [each for each in desk.table.record.seats.values() if each.is_gm] == [seat]:
            raise Refusal("last_gm", "The table's only GM cannot be revoked.")
        desk.announce(SeatRevoked(seat.name))


def _seat(desk: Desk, name: str) -> Seat:
    seats = desk.table.record.seats
    if name not in seats:
        raise unknown("seat", name, seats)
    return seats[name]


def _require_room(desk: Desk) -> None:
    if len(desk.table.record.seats) >= limits.SEATS:
        raise Refusal("too_many_seats", f"A table has {limits.SEATS} seats. Revoke one first.")


def _check_characters(desk: Desk, role: Role, characters: tuple[str, ...]) -> None:
    if characters and role == "spectator":
        raise Refusal("bad_field", "A spectator controls no characters.")
    for character in desk.view.characters(characters):
        if character.npc:
            raise Refusal("npc", f"{character.name} is an NPC, and so belongs to the GM.")
