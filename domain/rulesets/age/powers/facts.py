"""The names that an AGE pack's conditions may use."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from holotable.domain.api import DISTANCE_NAMES, Formula, Play, distance_facts
from holotable.domain.rulesets.age.model.distances import SPACE
from holotable.domain.rulesets.age.model.sheet import ABILITIES, HEALTH
from holotable.domain.rulesets.age.rolls.attempt import Attempt

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

NAMES = (
    *(f"{side}.{each}" for side in ("user", "target") for each in (*ABILITIES, HEALTH)),
    *DISTANCE_NAMES,
)


def holds(
    play: Play[AGE], condition: str | None, attempt: Attempt, target: str, amount: int = 0
) -> bool:
    user, ruled = attempt.user, attempt.ruled_distance

    def fact(name: str) -> int:
        if name == "distance" and ruled is not None:
            return ceil(ruled * SPACE)
        if name in DISTANCE_NAMES:
            return distance_facts(play.character(user), play.character(target))[name]
        side, _, detail = name.partition(".")
        if not detail:
            return amount
        character = play.character(user if side == "user" else target)
        abilities = play.rules.sheet(character).abilities
        return character.pools[HEALTH].value if detail == HEALTH else abilities.of(detail)

    return condition is None or bool(Formula.read(condition).value(fact))
