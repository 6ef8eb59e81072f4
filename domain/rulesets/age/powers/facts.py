"""The names that an AGE pack's conditions may use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Formula, Play
from holotable.domain.rulesets.age.model.sheet import ABILITIES, HEALTH

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

NAMES = tuple(f"{side}.{each}" for side in ("user", "target") for each in (*ABILITIES, HEALTH))


def holds(play: Play[AGE], condition: str | None, user: str, target: str, amount: int = 0) -> bool:
    def fact(name: str) -> int:
        side, _, detail = name.partition(".")
        if not detail:
            return amount
        character = play.character(user if side == "user" else target)
        abilities = play.rules.sheet(character).abilities
        return character.pools[HEALTH].value if detail == HEALTH else abilities.of(detail)

    return condition is None or bool(Formula.read(condition).value(fact))
