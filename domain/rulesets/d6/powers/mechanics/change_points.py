"""`change_points`: points are gained or lost."""

from __future__ import annotations

from holotable.domain.rulesets.d6.model.mechanics import (
    ChangePoints,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import DARK_SIDE_POINTS
from holotable.domain.rulesets.d6.powers.handler import Handler, Outcome
from holotable.domain.rulesets.d6.state import points


class ChangePointsHandler(Handler[ChangePoints]):
    kinds = (ChangePoints,)

    def phrase(self, rule: ChangePoints) -> str:
        return f"{rule.change:+} {in_words(rule.pool).title()}"

    def happen(self, outcome: Outcome, rule: ChangePoints) -> None:
        play, why = outcome.play, outcome.use.power.name
        for bearer in outcome.bearers(rule):
            if rule.pool == DARK_SIDE_POINTS and rule.change > 0:
                for _ in range(rule.change):
                    points.gain_dark_side_point(play, bearer, why)
            else:
                play.change(bearer, rule.pool, rule.change, why)
