"""What the map says of a use of a power: how far it must reach, and who is in its area."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from holotable.domain.api import (
    Character,
    Point,
    Position,
    Refusal,
    Term,
    aimed_at,
    distance_terms,
    in_metres,
    metres_to_farthest,
    within,
)
from holotable.domain.rulesets.d100.content import Power
from holotable.domain.rulesets.d100.defeat import DEAD, state_of


class Stated(NamedTuple):
    """What a command says of where its power goes."""

    by_gm: bool  # whether the targets are the GM's word
    targets: Sequence[Character]
    area: bool
    at: Point | None
    radius: int | None
    distance: int | None


class Circle(NamedTuple):
    centre: Position
    radius: int

    def catches(self, present: Iterable[Character]) -> list[Character]:
        inside = within(present, self.centre, self.radius)
        return [each for each in inside if state_of(each) != DEAD]


class Aim(NamedTuple):
    circle: Circle | None
    terms: tuple[Term, ...]  # for the check


def take_aim(user: Character, power: Power, stated: Stated) -> Aim:
    """Refuse what is out of range. The GM's `distance` comes before the map's."""
    circle, ruled = _circle(user, power, stated), stated.distance
    metres = metres_to_farthest(user, stated.targets)
    if circle and user.position:
        metres = user.position.metres_to(circle.centre)
    counted = metres if ruled is None else ruled
    if counted is not None and power.range is not None and counted > power.range:
        far, reach = in_metres(counted), in_metres(power.range)
        raise Refusal("out_of_range", f"That is {far} away, and {power.name} reaches {reach}.")
    terms = distance_terms(counted, "" if ruled is None else "by the GM")
    if circle:
        terms += (Term("Area", f"{in_metres(circle.radius)} around the spot"),)
    return Aim(circle, terms)


def _circle(user: Character, power: Power, stated: Stated) -> Circle | None:
    """With no spot, a player's area is around her first target, and the GM's is whom she names."""
    centre, radius = aimed_at(user, stated.at, None), stated.radius or power.radius
    placed = [each for each in stated.targets if user.metres_to(each) is not None]
    measured = stated.radius or (stated.area and radius and not stated.by_gm)
    if not centre and measured and placed:
        centre = placed[0].position
    if not centre:
        if stated.radius:
            raise Refusal("bad_field", "A `radius` needs a spot or a target on the map.")
        return None
    if not radius:
        raise Refusal("no_area", f"{power.name} has no size of area. The GM can give a `radius`.")
    for each in () if stated.by_gm else placed:
        if not within([each], centre, radius):
            size = in_metres(radius)
            raise Refusal("out_of_range", f"{each.name} is outside an area of radius {size}.")
    return Circle(centre, radius)
