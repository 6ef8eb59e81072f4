"""Powers whose rolls must be made again, every so often, for as long as they are kept up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Effect, PassTime, Play
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.model.pack_schema import Renewal
from holotable.domain.rulesets.d6.powers import outcomes
from holotable.domain.rulesets.d6.powers.attempt import succeeded
from holotable.domain.rulesets.d6.powers.upkeep import new_rolls
from holotable.domain.rulesets.d6.powers.use import Use, use_behind
from holotable.domain.rulesets.d6.state.effects import MINUTE, held, kept_up

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Renewals(Hooks):
    def on_round_start(self, play: Play[D6], who: str) -> None:
        _renew_for_a_round(play, who, play.character(who).effects)

    def after_action_out_of_combat(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        _renew_for_a_round(play, who, had)

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        """However long the wait, it takes one set of rolls."""
        for effect, use, renewal in _renewable(play, who, play.character(who).effects):
            if isinstance(renewal.every, int):
                raised = held(effect).since + use.minutes * MINUTE
                age, period = play.character(who).clock - raised, renewal.every * MINUTE
                if age // period > max(0, age - seconds) // period:
                    _renew(play, who, effect, use, renewal)


def _renew_for_a_round(play: Play[D6], who: str, among: Iterable[Effect]) -> None:
    for effect, use, renewal in _renewable(play, who, among):
        if renewal.every == "round":
            _renew(play, who, effect, use, renewal)


def _renewable(
    play: Play[D6], who: str, among: Iterable[Effect]
) -> Iterator[tuple[Effect, Use, Renewal]]:
    """Those still up when their turn comes: one failure may have dropped the rest."""
    for effect in among:
        power = play.rules.content.powers.get(effect.power or "")
        user = play.character(who)
        if not (power and power.renewal and any(each.id == effect.id for each in kept_up(user))):
            continue
        if use := use_behind(play.rules, user, effect):
            yield effect, use, power.renewal


def _renew(play: Play[D6], who: str, effect: Effect, use: Use, renewal: Renewal) -> None:
    if renewal.at is not None:
        numbers = dict.fromkeys(use.power.checks, play.rules.options.number(renewal.at))
        use = use._replace(request=replace(use.request, difficulties=numbers))
    results = new_rolls(play, who, effect, use)
    if not succeeded(results):
        play.end_effect(who, effect, "The new roll failed")
        outcomes.fail(play, who, use, results)
