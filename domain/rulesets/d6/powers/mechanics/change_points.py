"""`change_points`: points are gained or lost."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Effect,
    Play,
    Problem,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    ChangePoints,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import DARK_SIDE_POINTS, FORCE_POINTS
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.state import effects, points
from holotable.domain.rulesets.d6.state.effects import (
    MINUTE,
    Borrowed,
    Held,
    held,
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


_MOST_DARK_SIDE_POINTS = 1_000  # each is an event and perhaps a roll


class ChangePointsHandler(Handler[ChangePoints]):
    kinds = (ChangePoints,)

    def phrase(self, rule: ChangePoints) -> str:
        change = f"{rule.change:+}" if isinstance(rule.change, int) else f"+({rule.change})"
        lapsing = f", to spend within {rule.lapses_after} minutes" if rule.lapses_after else ""
        return f"{change} {in_words(rule.pool).title()}{lapsing}"

    def problems(self, rule: ChangePoints, scope: Scope) -> Iterator[Problem]:
        yield from scope.amount("change", rule.change)
        if rule.lapses_after and rule.pool != FORCE_POINTS:
            yield Problem("lapses_after", "Only `force_points` can lapse.")

    def happen(self, outcome: Outcome, rule: ChangePoints) -> None:
        play, why = outcome.play, outcome.use.power.name
        for bearer in outcome.bearers(rule):
            change = outcome.figure(rule.change, bearer)
            if rule.pool == DARK_SIDE_POINTS and change > 0:
                for _ in range(min(change, _MOST_DARK_SIDE_POINTS)):
                    points.gain_dark_side_point(play, bearer, why)
            elif (gained := play.change(bearer, rule.pool, change, why)) > 0 and rule.lapses_after:
                until = play.after_seconds(bearer, rule.lapses_after * MINUTE)
                data, note = Held((Borrowed(gained),)), "Lost if not spent before this runs out"
                name = f"Force Points from {why}"
                effects.begin(play, bearer, name, data, until, why=why, note=note)

    def on_force_point_spent(self, play: Play[D6], who: str) -> None:
        """She spends a borrowed point before one of her own."""
        if found := trait(play.character(who), Borrowed):
            effect, borrowed = found
            left = effects.swap_trait(effect, borrowed, Borrowed(borrowed.points - 1))
            if borrowed.points > 1:
                play.change_effect(who, left, f"Left to spend: {borrowed.points - 1}")
            else:
                play.end_effect(who, left, "Spent")

    def on_effect_end(self, play: Play[D6], who: str, ended: Effect) -> None:
        for each in held(ended).traits:
            if isinstance(each, Borrowed):
                play.change(who, FORCE_POINTS, -each.points, "Not spent in time")
