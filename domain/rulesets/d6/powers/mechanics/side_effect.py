"""`side_effect`: an effect with its own name and duration, which outlasts the power."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    AtTime,
    PassTime,
    Play,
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
    Entranced,
    Hastened,
    Held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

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

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        character = play.character(who)
        if not trait(character, Entranced):
            return
        for effect, hastened in traits(character, Hastened):
            if isinstance(effect.until, AtTime):
                sooner = effect.until.clock - seconds * (hastened.times - 1)
                if sooner <= character.clock:
                    play.end_effect(who, effect, "The trance has cleared it")
                else:
                    until = replace(effect.until, clock=sooner)
                    play.change_effect(who, replace(effect, until=until), "The trance shortens it")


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
    if rule.faster_in_trance > 1:
        bound += (Hastened(rule.faster_in_trance),)
    effects.begin(
        play, bearer, rule.name, Held(bound), until, why=why, note=play.rules.note_on(bound)
    )
    replaced = earlier if rule.again == "replaces" else earlier[: -(_MOST_COPIES - 1)]
    effects.end_all(play, bearer, replaced, f"A new {rule.name} takes its place")
