"""`ignore_pain`: no penalties for injury, and no passing out from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Effect,
    Play,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    IgnorePain,
    StayAwake,
)
from holotable.domain.rulesets.d6.powers.eligibility import just_hurt
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    Fading,
    held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class IgnorePainHandler(Handler[IgnorePain]):
    kinds = (IgnorePain,)

    def phrase(self, rule: IgnorePain) -> str:
        return "no penalties for injury, after the round in which it is raised"

    def answers_injury(self, character: Character) -> bool:
        if trait(character, IgnorePain) or wounds.UNCONSCIOUS in character.conditions:
            return False
        if trait(character, Fading):
            return bool(trait(character, StayAwake))
        return just_hurt(character) or wounds.STUNNED in character.conditions

    def pain_relief(self, character: Character) -> str | None:
        working = (
            effect.name
            for effect, _ in traits(character, IgnorePain)
            if held(effect).next_round <= character.clock
        )
        return next(working, None)

    def lets_act_while_down(self, character: Character) -> bool:
        return self.pain_relief(character) is not None

    def keeps_conscious(self, effect: Effect) -> bool:
        return IgnorePain() in held(effect).traits

    def on_round_start(self, play: Play[D6], who: str) -> None:
        character = play.character(who)
        for effect, _ in traits(character, IgnorePain):
            if held(effect).next_round == character.clock:
                text = f"{effect.name} is now working: {character.name} acts as if unhurt."
                play.tell(who, text, {"working": effect.power}, to="controller")

    def on_renewed(self, play: Play[D6], who: str, kept_up: Effect) -> None:
        """She feels the new injury for the rest of the round."""
        for relief, _ in traits(play.character(who), IgnorePain):
            if kept_up.id in (relief.id, relief.parent):
                data = replace(held(relief), next_round=effects.next_round(play, who))
                play.change_effect(who, effects.with_data(relief, data), "The new roll succeeded")
