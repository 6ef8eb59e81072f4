"""Who may see what.

Each event is given one audience when it is decided. `may_see` matches audiences to seats on
reading, and is the only place where that is decided.
"""

from typing import Literal, NewType

from msgspec import Struct

from holotable.domain.state.character import Character

Audience = NewType("Audience", str)
Role = Literal["gm", "player", "spectator"]
Visibility = Literal["table", "gm", "blind"]

TABLE = Audience("table")
GM = Audience("gm")


class Seat(Struct, frozen=True):
    name: str
    role: Role
    characters: tuple[str, ...] = ()

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"


# Readers that are no one in particular. A seat's name is never empty.
ALL_SEEING = Seat("", "gm")
ONLOOKER = Seat("", "spectator")


def may_see(seat: Seat, audience: Audience) -> bool:
    if audience == TABLE or seat.role == "gm":
        return True
    kind, _, name = audience.partition(":")
    return (kind == "seat" and name == seat.name) or (
        kind == "character" and name in seat.characters
    )


def only(seat: Seat) -> Audience:
    """One seat, and the GM."""
    return GM if seat.is_gm else Audience(f"seat:{seat.name}")


def controllers_of(character: Character) -> Audience:
    """Whoever controls the character, and the GM."""
    # An audience is public even when its part is not, so it must never name a hidden NPC.
    return GM if character.npc else Audience(f"character:{character.id}")


def is_controllers(audience: Audience) -> bool:
    return audience.startswith("character:")


def sheet_audience(character: Character) -> Audience:
    if character.npc or character.hidden:
        return GM
    return controllers_of(character) if character.private else TABLE


def presence_audience(character: Character) -> Audience:
    """Who knows that the character exists, and where she is."""
    return GM if character.hidden else TABLE


def chosen_audience(visibility: Visibility, sender: Seat) -> Audience:
    if visibility == "table":
        return TABLE
    return only(sender) if visibility == "gm" else GM


def narrowest(*audiences: Audience) -> Audience:
    """The widest audience that lies within all of these."""
    private = set(audiences) - {TABLE}
    if len(private) > 1:
        return GM
    return private.pop() if private else TABLE
