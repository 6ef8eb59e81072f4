"""Where an attack's victims stand, and what that makes it need."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta

from holotable.domain.api import GmOnly, Term
from holotable.domain.rulesets.d6.model.options import RANGES, Difficulty, Range, in_words
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.rolls.weapons import Wielded

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Cover = Literal["quarter", "half", "three_quarters"]
Sight = Literal["poor_light", "light_smoke", "moonlight", "thick_smoke", "darkness"]
Ruling = Annotated[
    GmOnly[Difficulty | None],
    Meta(
        description="The least that it needs, in place of the range. A reaction can only raise it."
    ),
]

_COVER_DICE: dict[Cover, int] = {"quarter": 1, "half": 2, "three_quarters": 4}
_SIGHT_DICE: dict[Sight, int] = {
    "poor_light": 1,
    "light_smoke": 1,
    "moonlight": 2,
    "thick_smoke": 2,
    "darkness": 4,
}


class Obstruction(NamedTuple):
    """Something that adds dice to an attack's difficulty, whether or not its victim reacts."""

    name: str
    dice: int

    @property
    def term(self) -> Term:
        return Term(self.name, f"{self.dice}D")


class Stated(NamedTuple):
    """What a command says of its circumstances."""

    range: Range
    difficulty: Difficulty | None = None
    cover: Cover | None = None
    sight: Sight | None = None
    zones: Mapping[str, int] = {}  # a blast's victims. Zone 1 is the centre


class Aim(NamedTuple):
    range: Range
    difficulty: Target
    ruled: bool  # whether the difficulty is the GM's own number
    obstructions: tuple[Obstruction, ...]
    metres_from_centre: dict[str, int]  # for each victim of a blast


def take_aim(rules: D6, wielded: Wielded, stated: Stated) -> Aim:
    """Every attack and every throw learns its range and its victims' places here."""
    if stated.difficulty is not None:
        difficulty = Target.of("GM", rules.options.number(stated.difficulty))
    elif wielded.melee:
        difficulty = Target.of(wielded.name, rules.options.number(wielded.weapon.difficulty))
    else:
        difficulty = at_range(rules, stated.range)
    obstructions = []
    if stated.cover:
        obstructions.append(
            Obstruction(f"{in_words(stated.cover)} cover", _COVER_DICE[stated.cover])
        )
    if stated.sight:
        obstructions.append(Obstruction(in_words(stated.sight), _SIGHT_DICE[stated.sight]))
    # Someone who is only said to be in a zone stands in its first metre.
    edges = [0, *(zone.radius for zone in wielded.weapon.blast)]
    metres = {who: edges[zone - 1] + 1 for who, zone in stated.zones.items()}
    return Aim(stated.range, difficulty, stated.difficulty is not None, tuple(obstructions), metres)


def at_range(rules: D6, distance: Range) -> Target:
    return Target.of(f"{in_words(distance)} range", rules.options.number(RANGES[distance]))
