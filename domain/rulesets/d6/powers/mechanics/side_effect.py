"""`side_effect`: an effect with its own name and duration, which outlasts the power."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from holotable.domain.api import (
    AtTime,
    Problem,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Condition,
    Helpless,
    Modify,
    SideEffect,
)
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    Held,
)

_MOST_COPIES = 20


class SideEffectHandler(Handler[SideEffect]):
    kinds = (SideEffect,)

    def phrase(self, rule: SideEffect) -> str:
        return f"{rule.name.lower()} ({rule.lasts}){':' if rule.effects else ''}"

    def parts(self, rule: SideEffect) -> dict[str, Modify | Condition | Helpless]:
        return {f"effects[{n}]": each for n, each in enumerate(rule.effects)}

    def problems(self, rule: SideEffect, scope: Scope) -> Iterator[Problem]:
        yield from scope.duration("lasts", rule.lasts)
        if rule.again == "queues" and rule.lasts.until:
            yield Problem("again", "Only `rounds`, `minutes` or `days` can queue.")
        for path, part in self.parts(rule).items():
            if part.on != "user":
                yield Problem(f"{path}.on", "Leave it out: the side effect says whom it is on.")

    def happen(self, outcome: Outcome, rule: SideEffect) -> None:
        for bearer in outcome.bearers(rule):
            if wounds.level_of(outcome.play.character(bearer)) != "killed":
                _begin(outcome, bearer, rule)


def _begin(outcome: Outcome, bearer: str, rule: SideEffect) -> None:
    play, why = outcome.play, outcome.use.power.name
    character = play.character(bearer)
    earlier = [each for each in character.effects if each.name == rule.name and not each.power]
    until = outcome.until(bearer, rule.lasts)
    if rule.again == "queues" and isinstance(until, AtTime):
        ends = [each.until.clock for each in earlier if isinstance(each.until, AtTime)]
        wait = max(ends, default=character.clock) - character.clock
        until = replace(until, clock=until.clock + wait)
    bound = tuple(outcome.traits_for(bearer, rule.effects))
    effects.begin(
        play, bearer, rule.name, Held(bound), until, why=why, note=play.rules.note_on(bound)
    )
    replaced = earlier if rule.again == "replaces" else earlier[: -(_MOST_COPIES - 1)]
    effects.end_all(play, bearer, replaced, f"A new {rule.name} takes its place")
