"""`stay_awake`: one action for someone who has been knocked out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Effect,
)
from holotable.domain.rulesets.d6.health import consciousness
from holotable.domain.rulesets.d6.model.mechanics import (
    StayAwake,
)
from holotable.domain.rulesets.d6.powers.eligibility import repertoire
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import Use
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.action_count import keep_round, round_of
from holotable.domain.rulesets.d6.state.effects import (
    Fading,
    Trait,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class StayAwakeHandler(Handler[StayAwake]):
    kinds = (StayAwake,)

    def phrase(self, rule: StayAwake) -> str:
        return "one action before passing out"

    def bind(self, outcome: Outcome, bearer: str, rule: StayAwake) -> Iterator[Trait]:
        character = outcome.play.character(bearer)
        if wounds.UNCONSCIOUS in character.conditions or trait(character, Fading):
            yield from (StayAwake(), consciousness.fading(character))

    def on_begin(self, outcome: Outcome, bearer: str, effect: Effect) -> None:
        play, why = outcome.play, outcome.use.power.name
        clinging = [each for each, _ in traits(play.character(bearer), Fading)]
        effects.end_all(play, bearer, (each for each in clinging if each.id != effect.id), why)
        effects.lift(play, bearer, wounds.UNCONSCIOUS, why)
        so_far = round_of(play.character(bearer))
        keep_round(play, bearer, replace(so_far, declared=so_far.taken + 1))

    def lets_act_while_down(self, character: Character) -> bool:
        return bool(trait(character, StayAwake))

    def spends_action_on(self, character: Character, reaction: str) -> bool:
        return bool(trait(character, StayAwake))

    def why_idle(self, rules: D6, use: Use, bearer: Character, rule: StayAwake) -> str | None:
        out = wounds.UNCONSCIOUS in bearer.conditions or trait(bearer, Fading)
        return None if out else f"{bearer.name} is conscious"

    def can_stay_awake(self, rules: D6, character: Character) -> bool:
        return any(power.usable == "fading" for _, power in repertoire(rules, character))
