"""Waking someone whom a power has put to sleep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import (
    Action,
    CharacterId,
    Odds,
    Plan,
    Play,
    Term,
    View,
)
from holotable.domain.rulesets.d6.rolls.action import require_able, taking_time
from holotable.domain.rulesets.d6.state.action_count import keep_round, round_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Rouse(Action, frozen=True):
    """Wake someone from a trance. One who is woken early from Rage attacks you."""

    target: CharacterId

    def check(self, view: View[D6]) -> Plan:
        waker, sleeper = view.characters((self.character, self.target))
        require_able(view.rules, waker)

        def resolve(play: Play[D6]) -> None:
            keep_round(play, waker.id, round_of(waker).acting(1))
            play.tell(waker.id, f"{waker.name} tries to wake {sleeper.name}.")
            named = None if waker.hidden else waker.id
            for hooks in play.rules.hooks:
                hooks.on_roused(play, sleeper.id, named)

        return taking_time(self.actors, resolve)

    def odds(self, view: View[D6]) -> Odds | None:
        fighting = view.game.combat_of(view.character(self.character))
        return Odds(None, (), cost=(Term("Actions", "1"),)) if fighting else None
