"""How far off an attack's victim is and how well hidden, and what that makes it need."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta

from holotable.domain.api import GmOnly, Refusal, Term, distance_terms, in_metres
from holotable.domain.rulesets.d6.combat.ranges import Shot, shot_over
from holotable.domain.rulesets.d6.model.options import RANGES, Difficulty, Range, in_words
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.rolls.weapons import Wielded

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Cover = Literal["quarter", "half", "three_quarters"]
Sight = Literal["poor_light", "light_smoke", "moonlight", "thick_smoke", "darkness"]
StatedRange = Annotated[
    Range | None, Meta(description="Left out, it goes by the map, or else is short.")
]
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

    range: Range | None
    by_gm: bool  # whether that range is hers
    difficulty: Difficulty | None = None
    cover: Cover | None = None
    sight: Sight | None = None

    @property
    def overrules_the_map(self) -> bool:
        return self.difficulty is not None or (self.by_gm and self.range is not None)


class Aim(NamedTuple):
    range: Range
    difficulty: Target
    ruled: bool  # whether the difficulty is the GM's own number
    obstructions: tuple[Obstruction, ...]
    terms: tuple[Term, ...]  # for the roll to hit


def take_aim(rules: D6, wielded: Wielded, stated: Stated, metres: float | None) -> Aim:
    """Every attack and every throw learns its range here, or is refused as too far."""
    ranges = wielded.weapon.ranges
    shot = shot_over(metres, ranges, stated.range, stated.by_gm)
    if wielded.melee:
        shot = Shot(stated.range or "short", distance_terms(metres))
    if metres and shot.falls_short and not stated.overrules_the_map:
        far, most = in_metres(metres), in_metres(ranges[-1])
        raise Refusal("out_of_range", f"That is {far} away, and {wielded.name} reaches {most}.")
    if stated.difficulty is not None:
        difficulty = Target.of("GM", rules.options.number(stated.difficulty))
    elif wielded.melee:
        difficulty = Target.of(wielded.name, rules.options.number(wielded.weapon.difficulty))
    else:
        difficulty = at_range(rules, shot.range)
    obstructions = []
    if stated.cover:
        obstructions.append(
            Obstruction(f"{in_words(stated.cover)} cover", _COVER_DICE[stated.cover])
        )
    if stated.sight:
        obstructions.append(Obstruction(in_words(stated.sight), _SIGHT_DICE[stated.sight]))
    return Aim(
        shot.range, difficulty, stated.difficulty is not None, tuple(obstructions), shot.terms
    )


def at_range(rules: D6, distance: Range) -> Target:
    return Target.of(f"{in_words(distance)} range", rules.options.number(RANGES[distance]))
