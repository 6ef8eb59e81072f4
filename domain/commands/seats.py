"""Who sits at the table."""

from typing import ClassVar

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events.administration import (
    SeatAssigned,
    SeatInvited,
    SeatLinked,
    SeatRevoked,
)
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Role, Seat
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Characters, Id
from holotable.domain.validation.names import quoted, unknown


class _SeatCommand(TableCommand, frozen=True):
    while_archived: ClassVar[bool] = True  # it can still be read, so who reads it still matters


class Invite(_SeatCommand, frozen=True):
    """Make a seat. The result has its token and link, which are shown only this once."""

    seat: Id
    role: Role = "player"
    characters: Characters = ()

    def execute(self, builder: EntryBuilder) -> None:
        record = builder.table.record
        names = {name.strip().casefold(): name for name in (*record.seats, *record.revoked)}
        if taken := names.get(self.seat.strip().casefold()):
            tense = "is already" if taken in record.seats else "has been"
            raise Refusal(
                "seat_taken",
                f"There {tense} a seat {quoted(taken)}. Choose another name, or reissue that "
                "seat's link, which also opens its private history.",
            )
        _require_room(builder)
        _check_characters(builder, self.role, self.characters)
        builder.announce(SeatInvited(self.seat, self.role, self.characters))


class Reissue(_SeatCommand, frozen=True):
    """Give a seat a new token and link. The old one stops working, and its sockets close.

    It also brings back a seat that was revoked.
    """

    seat: Id

    def execute(self, builder: EntryBuilder) -> None:
        if seat := builder.table.record.revoked.get(self.seat):
            _require_room(builder)
        else:
            seat = _seat(builder, self.seat)
        builder.announce(SeatInvited(seat.name, seat.role, seat.characters))


class AddLink(_SeatCommand, frozen=True):
    """Give a seat one more token and link. Those that it has keep working."""

    seat: Id

    def execute(self, builder: EntryBuilder) -> None:
        seat = _seat(builder, self.seat)
        builder.announce(SeatLinked(seat.name, seat.role, seat.characters))


class Assign(_SeatCommand, frozen=True):
    """Change which characters a seat controls."""

    seat: Id
    characters: Characters

    def execute(self, builder: EntryBuilder) -> None:
        seat = _seat(builder, self.seat)
        # A seat may keep a character who has left play, and with that, their private history.
        gone = {*seat.characters} - {each.id for each in builder.view.cast()}
        _check_characters(builder, seat.role, tuple(e for e in self.characters if e not in gone))
        builder.announce(SeatAssigned(seat.name, seat.role, self.characters))


class Revoke(_SeatCommand, frozen=True):
    """Remove a seat. Its token stops working, and its sockets close."""

    seat: Id

    def execute(self, builder: EntryBuilder) -> None:
        seat = _seat(builder, self.seat)
        if [each for each in builder.table.record.seats.values() if each.is_gm] == [seat]:
            raise Refusal("last_gm", "The table's only GM cannot be revoked.")
        builder.announce(SeatRevoked(seat.name))


def _seat(builder: EntryBuilder, name: str) -> Seat:
    seats = builder.table.record.seats
    if name not in seats:
        raise unknown("seat", name, seats)
    return seats[name]


def _require_room(builder: EntryBuilder) -> None:
    if len(builder.table.record.seats) >= limits.SEATS:
        raise Refusal("too_many_seats", f"A table has {limits.SEATS} seats. Revoke one first.")


def _check_characters(builder: EntryBuilder, role: Role, characters: tuple[str, ...]) -> None:
    if characters and role == "spectator":
        raise Refusal("bad_field", "A spectator controls no characters.")
    for character in builder.view.characters(characters):
        if character.npc:
            raise Refusal("npc", f"{character.name} is an NPC, and so belongs to the GM.")
