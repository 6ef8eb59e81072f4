"""Seats, contests and amendments."""

from typing import Any

from msgspec.structs import replace

from holotable.domain.edits import Edit
from holotable.domain.events.base import AdministrationEvent, StoryEvent
from holotable.domain.state.audience import Role, Seat
from holotable.domain.state.permanent import AnsweredContest, OpenContest, PermanentState


class SeatAssigned(AdministrationEvent, frozen=True):
    seat: str
    role: Role
    characters: tuple[str, ...]

    def evolve_record(self, record: PermanentState) -> PermanentState:
        seat = Seat(self.seat, self.role, self.characters)
        revoked = {name: each for name, each in record.revoked.items() if name != self.seat}
        return replace(record, seats={**record.seats, self.seat: seat}, revoked=revoked)


class SeatInvited(SeatAssigned, frozen=True):
    """The seat has a new token, and any that it had before is dead."""


class SeatLinked(SeatAssigned, frozen=True):
    """The seat has one more token, and those that it had before still work."""


class SeatRevoked(AdministrationEvent, frozen=True):
    seat: str

    def evolve_record(self, record: PermanentState) -> PermanentState:
        seats = dict(record.seats)
        revoked = {**record.revoked, self.seat: seats.pop(self.seat)}
        return replace(record, seats=seats, revoked=revoked)


class Contested(AdministrationEvent, frozen=True):
    contest: OpenContest

    def evolve_record(self, record: PermanentState) -> PermanentState:
        return replace(record, contests=(*record.contests, self.contest))


class ContestClosed(AdministrationEvent, frozen=True):
    contest: int
    entry: int
    upheld: bool
    reason: str = ""

    def evolve_record(self, record: PermanentState) -> PermanentState:
        contests = tuple(each for each in record.contests if each.id != self.contest)
        answered = (
            AnsweredContest(each.id, each.entry, each.seat, self.upheld, self.reason)
            for each in record.contests
            if each.id == self.contest
        )
        return replace(record, contests=contests, answered=(*record.answered, *answered))


class Amended(StoryEvent, frozen=True):
    reason: str


class Edited(StoryEvent, frozen=True, omit_defaults=True):
    edit: Edit
    name: str = ""  # of an addition, such as Deflect
    changes: dict[str, Any] | None = None  # of a correction, the fields that it gives new values


class PreviewShown(StoryEvent, frozen=True):
    """The GM lets the table see what these edits would do."""

    edits: tuple[Edited, ...]


class PreviewWithdrawn(StoryEvent, frozen=True):
    pass


class Voided(StoryEvent, frozen=True):
    """All that is left of an action once it is void."""

    amendment: int
    seat: str
    reason: str


class Lapsed(StoryEvent, frozen=True):
    """All that is left of an action that an amendment has made impossible."""

    reason: str


AnyAdministrationEvent = (
    SeatInvited
    | SeatAssigned
    | SeatRevoked
    | Contested
    | ContestClosed
    | Amended
    | Edited
    | Voided
    | Lapsed
    | PreviewShown
    | PreviewWithdrawn
    | SeatLinked
)
