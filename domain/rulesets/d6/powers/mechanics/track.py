"""`track`: she is told of each change in her targets' condition."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Effect, Play
from holotable.domain.rulesets.d6.model.mechanics import Track
from holotable.domain.rulesets.d6.powers import links
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.impressions import health_of
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import is_private
from holotable.domain.rulesets.d6.state.effects import held

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class TrackHandler(Handler[Track]):
    kinds = (Track,)

    def phrase(self, rule: Track) -> str:
        return "feels each change in the target's condition"

    def on_begin(self, outcome: Outcome, bearer: str, effect: Effect) -> None:
        known = {each.id: health_of(outcome.play.character(each.id)) for each in outcome.targets}
        outcome.play.remember(bearer, _key(effect), known, secret=True)

    def on_change(self, play: Play[D6], who: str) -> None:
        for user, effect, _ in links.involving(play, who):
            known = user.recall(_key(effect), dict[str, str]) or {}
            target = play.character(who)
            if who in known and known[who] != (health := health_of(target)):
                play.remember(user.id, _key(effect), known | {who: health}, secret=True)
                name = "someone unseen" if target.hidden else target.name
                text = f"{user.name} feels a change in {name}. Condition: {health}."
                data = {"power": effect.power, "target": name, "health": health}
                play.tell(
                    user.id, text, data, to="gm" if is_private(user, effect) else "controller"
                )

    def on_effect_end(self, play: Play[D6], who: str, ended: Effect) -> None:
        if Track() in held(ended).traits:
            play.remember(who, _key(ended), None)


def _key(effect: Effect) -> str:
    return f"tracked:{effect.id}"
