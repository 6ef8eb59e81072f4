"""The facts about a table that no amendment can change."""

from msgspec import Struct

from holotable.domain.state.audience import Audience, Seat
from holotable.domain.state.library import LibraryNpc
from holotable.domain.state.remedy import Remedy


class OpenContest(Struct, frozen=True, omit_defaults=True):
    id: int  # the seq of the entry that raised it
    entry: int
    seat: str
    reason: str
    audience: Audience
    remedy: Remedy | None = None


class AnsweredContest(Struct, frozen=True):
    id: int
    entry: int
    seat: str
    upheld: bool
    reason: str  # the GM's, if she dismissed it


class Reach(Struct, frozen=True, array_like=True):
    """An amendment, and the earliest entry that it touched."""

    seq: int
    earliest: int


class Promise(Struct, frozen=True):
    """The hash of the seed from which open dice now come."""

    seed_hash: str
    chained: bool  # whether it also fixes the seeds that follow
    used: bool = False  # whether a die has been drawn from it


class PermanentState(Struct, frozen=True):
    seats: dict[str, Seat] = {}
    revoked: dict[str, Seat] = {}  # their names are never reused, since audiences name seats
    contests: tuple[OpenContest, ...] = ()
    amendments: tuple[Reach, ...] = ()
    revealed: tuple[int, ...] = ()
    used_ids: tuple[str, ...] = ()  # of every character ever added, even if voided since
    promise: Promise | None = None  # None between sessions
    seed_changes: tuple[int, ...] = ()  # the entries that promised a seed, or revealed one
    name: str | None = None  # the table's, if it has been renamed
    archived: bool = False
    answered: tuple[AnsweredContest, ...] = ()  # since the contesting seat last sent anything
    library: dict[str, LibraryNpc] = {}  # by key; the GM's alone
