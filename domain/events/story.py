"""What was declared, rolled and said."""

from typing import Any, ClassVar

from msgspec import Struct

from holotable.domain.events.base import StoryEvent
from holotable.domain.state.audience import Audience
from holotable.domain.state.dice import Die, Throw


class Term(Struct, frozen=True):
    """One part of a roll or of its target, with where it comes from: Combat Sense, +2D."""

    source: str
    value: str


class PowerDeclared(StoryEvent, frozen=True):
    character: str
    power: str
    name: str
    targets: tuple[str, ...]
    manner: str
    points: int | None


class Rolled(StoryEvent, frozen=True):
    character: str
    roll: str  # unique for the character within the action; edits name it
    label: str
    faces: tuple[int, ...]
    total: int
    target: int | None
    success: bool | None  # None when the roll is not a check
    terms: tuple[Term, ...]
    dice: tuple[Die, ...]
    target_terms: tuple[Term, ...] = ()
    under: bool = False  # whether low rolls win
    flags: tuple[str, ...] = ()
    entered: bool = False
    overruled: bool = False
    attempt: int = 0

    @property
    def throw(self) -> Throw:
        return Throw(self.character, self.roll, self.attempt, self.dice, self.entered)


class RollExplained(StoryEvent, frozen=True):
    """The parts of a roll that would give away an NPC's sheet."""

    character: str
    roll: str
    target: int | None
    terms: tuple[Term, ...]
    target_terms: tuple[Term, ...]


class Told(StoryEvent, frozen=True):
    """An outcome in words. `data` has the same facts for programs."""

    character: str | None
    text: str
    data: dict[str, Any] = {}


class Explained(StoryEvent, frozen=True):
    """Why the next change to a sheet happened, when fewer may know that than see the change."""

    character: str
    why: str


class Narrated(StoryEvent, frozen=True):
    character: str | None
    text: str


class PostedIn(StoryEvent, frozen=True):
    """The scene of an entry that would not otherwise tell it, such as a post or an amendment."""

    bookkeeping: ClassVar[bool] = True

    scene: str


class Whispered(StoryEvent, frozen=True):
    """Its listener's audience has a copy, and so has the player who sent it."""

    character: str | None
    to: str
    text: str


class Interleaved(StoryEvent, frozen=True):
    """Heads the GM's share when a private sheet changes: the audience of each event that is not
    the table's, in order. It is used up when the shares are gathered."""

    bookkeeping: ClassVar[bool] = True

    order: tuple[Audience, ...]


AnyStoryEvent = (
    PowerDeclared
    | Rolled
    | RollExplained
    | Told
    | Explained
    | Narrated
    | Whispered
    | Interleaved
    | PostedIn
)
