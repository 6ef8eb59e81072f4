"""`end`: a power ends."""

from __future__ import annotations

from collections.abc import Iterator

from holotable.domain.api import (
    Problem,
    unknown_names,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    End,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.state import effects


class EndHandler(Handler[End]):
    kinds = (End,)

    def phrase(self, rule: End) -> str:
        if rule.all_kept_up:
            return "every power kept up is dropped"
        return f"{in_words(rule.power)} ends" if rule.power else "it ends"

    def problems(self, rule: End, scope: Scope) -> Iterator[Problem]:
        yield from unknown_names("power", filter(None, [rule.power]), scope.powers)
        if not (rule.power or rule.all_kept_up or scope.in_trigger):
            yield Problem("", "Outside a trigger, it needs a `power` or `all_kept_up`.")

    def happen(self, outcome: Outcome, rule: End) -> None:
        play, why, firing = outcome.play, outcome.use.power.name, outcome.firing
        if firing and not (rule.power or rule.all_kept_up):
            play.end_effect(firing.bearer, firing.effect, "It has run its course")
            return
        for bearer in outcome.bearers(rule):
            character = play.character(bearer)
            named = [each for each in character.effects if rule.power and each.power == rule.power]
            kept_up = effects.kept_up(character) if rule.all_kept_up else []
            effects.end_all(play, bearer, [*named, *kept_up], why)
