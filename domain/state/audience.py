"""Who may see what.

Each event is given one audience when it is decided. `may_see` matches audiences to seats on
reading, and is the only place where that is decided.
"""

from collections.abc import Iterable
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
    if kind == "circle":
        return any(each in seat.characters for each in members_of(audience))
    return (kind == "seat" and name == seat.name) or (
        kind == "character" and name in seat.characters
    )


def reader_of(audience: Audience) -> Seat:
    """A seat that is in this audience, and in no other that it need not be."""
    kind, _, name = audience.partition(":")
    characters = (name,) if kind == "character" else tuple(members_of(audience)[:1])
    return Seat(name if kind == "seat" else "", "gm" if audience == GM else "player", characters)


def only(seat: Seat) -> Audience:
    """One seat, and the GM."""
    return GM if seat.is_gm else Audience(f"seat:{seat.name}")


def controllers_of(character: Character) -> Audience:
    """Whoever controls the character, and the GM."""
    # An audience is public even when its part is not, so it must never name a hidden NPC.
    return GM if character.npc else Audience(f"character:{character.id}")


def circle_of(characters: Iterable[Character]) -> Audience:
    """Whoever controls any of the characters, and the GM: those who are in a private scene."""
    members = sorted(each.id for each in characters if not each.npc)
    return Audience("circle:" + "\n".join(members)) if members else GM  # an id is one line


def members_of(audience: Audience) -> list[str]:
    """The characters of a circle. No other audience has any."""
    kind, _, members = audience.partition(":")
    return members.split("\n") if kind == "circle" else []


def is_shared(audience: Audience) -> bool:
    """Whether it holds several players, so that one's private sheet must be kept out of it."""
    return audience == TABLE or bool(members_of(audience))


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
