"""The game's spaces and yards, in the map's metres."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from msgspec import Meta

from holotable.domain.api import (
    SELDOM_NEEDED,
    Amount,
    Character,
    GmOnly,
    Refusal,
    Ring,
    Term,
    distance_terms,
    farthest,
    in_metres,
    metres_to_farthest,
)
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import Sheet

SPACE = 1.5
_YARD = 0.9144

RuledSpaces = Annotated[
    GmOnly[Amount | None],
    Meta(description="For the GM: spaces to the target, whatever the map says."),
    SELDOM_NEEDED,
]


def yards(number: int) -> float:
    return round(number * _YARD, 1)


def in_spaces(number: int) -> str:
    return f"{number} space{'' if number == 1 else 's'}"


class Range(NamedTuple):
    """How far something reaches."""

    what: str
    spaces: int
    ring: Ring

    def require(self, user: Character, targets: Iterable[Character], ruled: int | None) -> None:
        """Refuse a target who is too far away. The GM's `ruled` spaces come before the map."""
        other = farthest(user, targets)
        if ruled is not None:
            self.require_stated(user, ruled)
        elif other and (metres := user.metres_to(other) or 0) > self.ring.metres:
            raise Refusal(
                "out_of_range",
                f"{other.name} is {in_metres(metres)} from {user.name}, and {self.what} reaches "
                f"{in_metres(self.ring.metres)}. The GM can give another `distance`.",
            )

    def require_stated(self, user: Character, spaces: int) -> None:
        if spaces > self.spaces:
            reach = in_spaces(self.spaces)
            raise Refusal("out_of_range", f"{user.name}'s {self.what} reaches {reach}.")


def adjacent(what: str) -> Range:
    """The eight spaces around her, so the corners too."""
    return Range(what, 1, Ring("Adjacent", 2.2))


def range_of(power: Power, sheet: Sheet) -> Range | None:
    if power.range is None:
        return None
    spaces = max(0, formula(power.range).value(sheet.abilities))
    return Range(power.name, spaces, Ring(in_spaces(spaces), spaces * SPACE))


def rings(*ranges: Range | None) -> tuple[Ring, ...]:
    return tuple(each.ring for each in ranges if each)


def terms(user: Character, targets: Iterable[Character], ruled: int | None) -> tuple[Term, ...]:
    """What a roll says of the distance to its farthest target, if they are on the map."""
    overruled = "" if ruled is None else f"which the GM counts as {in_spaces(ruled)}"
    return distance_terms(metres_to_farthest(user, targets), overruled)
