"""`hibernate`: the body runs slower, and all the time is rest."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import (
    Character,
    Effect,
    Play,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Hibernate,
)
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class HibernateHandler(Handler[Hibernate]):
    kinds = (Hibernate,)

    def phrase(self, rule: Hibernate) -> str:
        return f"the body runs {rule.slower} times slower"

    def slowness(self, character: Character) -> int | None:
        found = trait(character, Hibernate)
        return found[1].slower if found else None

    def lasts_while_unconscious(self, effect: Effect) -> bool:
        return self.entrances(effect)

    def entrances(self, effect: Effect) -> bool:
        return any(isinstance(each, Hibernate) for each in held(effect).traits)

    def can_be_roused(self, character: Character) -> bool:
        return wounds.HIBERNATING in character.conditions

    def on_roused(self, play: Play[D6], who: str, waker: str | None) -> None:
        asleep = (effect for effect, _ in traits(play.character(who), Hibernate))
        effects.end_all(play, who, asleep, play.character(who).say("{They} {are} woken"))
