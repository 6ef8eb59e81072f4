"""How a ruleset describes itself, so that a client can draw any game without knowing it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from holotable.domain.events.story import Term

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Move


class PowerInfo(Struct, frozen=True):
    id: str
    name: str
    group: str
    summary: str
    facts: tuple[Term, ...] = ()  # such as the cost or the difficulty


class Ask(Struct, frozen=True):
    """A field to put to the player. Its type and default are in the command's schema."""

    field: str
    required: bool = False
    choices: Mapping[str, str] | None = None  # the values that make sense here, with their labels
    row_choices: Mapping[str, str] | None = None  # for a table, the same for each row's value
    oneself: bool = False  # whether the character who acts is among those that it can name
    open: bool = False  # whether the choices are only suggestions
    label: str | None = None  # what it is called here, such as Height for a power's `degree`
    help: str | None = None  # in place of the field's description


class Ring(Struct, frozen=True):
    """A circle for the map to draw, such as the far end of short range."""

    label: str
    metres: float


class Choice(NamedTuple):
    """Something that a character might do. Its command's `check` says whether she can."""

    label: str
    group: str
    command: "Move"
    asks: tuple[Ask, ...] = ()
    prompt: bool = False  # the rules are waiting on it: show it without being asked
    facts: tuple[Term, ...] = ()  # hers, where they differ from those of the `PowerInfo`
    reach: tuple[Ring, ...] = ()  # around her, the nearest first
    area: tuple[Ring, ...] = ()  # around the spot or the character that she aims at


class Stat(Struct, frozen=True):
    """A number on a sheet as it stands now, with the same terms that the dice would use."""

    group: str
    name: str
    value: str
    terms: tuple[Term, ...] = ()
    under: str | None = None  # the stat that it is listed beneath, such as a skill's attribute


class RollOdds(Struct, frozen=True):
    label: str
    dice: str
    target: int | None  # None when it rests on something that the asker may not see
    success: float | None
    terms: tuple[Term, ...] = ()
    target_terms: tuple[Term, ...] = ()
    spread: tuple[tuple[int, float], ...] = ()  # each total with its chance, if `success` is None


class Odds(Struct, frozen=True):
    success: float | None
    rolls: tuple[RollOdds, ...]
    unaided: float | None = None  # the chance if no points were spent on the dice
    note: str = ""
    cost: tuple[Term, ...] = ()  # what it takes, such as points or actions
