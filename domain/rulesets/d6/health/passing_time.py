"""Letting time pass, and stopping it before a player's character dies."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from holotable.domain import api
from holotable.domain.api import Plan, Play, View
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.health.natural_healing import Rest
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.effects import MINUTE

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class PassTime(api.PassTime, frozen=True):
    """Let game time pass. The hurt make their healing rolls, and the dying their death rolls.

    More than a minute stops short where a player's character would die.
    """

    rest: Annotated[
        Rest, Meta(description="Resting twice as long gives +1D to heal, and staying active -1D.")
    ] = "normal"

    @property
    def is_long(self) -> bool:
        return self.minutes > 1

    def check(self, view: View[D6]) -> Plan:
        affected = [each.id for each in self.affected(view)]
        return lambda play: self._resolve(play, affected, view.seat.is_gm)

    def _resolve(self, play: Play[D6], affected: list[str], by_gm: bool) -> None:
        """Players' characters who are hurt go from roll to roll together. The rest catch up."""
        started = {who: play.character(who).clock for who in affected}
        frail = [who for who in affected if self.is_long and not play.character(who).npc]
        whole, passed = self.minutes * MINUTE, 0
        dying: list[str] = []
        while passed < whole and not dying:
            due = {who: natural_healing.next_turning_point(play, who, self.rest) for who in frail}
            due = {who: each for who, each in due.items() if each and passed + each <= whole}
            frail, step = [*due], min(filter(None, due.values()), default=whole - passed)
            for who in frail:
                play.close_offers(who)
                play.pass_time(who, step, self)
            passed += step
            dying = [who for who in frail if wounds.body_of(play.character(who)).spared == play.seq]
        for who in affected:
            if left := started[who] + passed - play.character(who).clock:
                if play.character(who).clock == started[who]:
                    play.close_offers(who)
                play.pass_time(who, left, self)
        for who in affected:
            if wounds.body_of(play.character(who)).spared == play.seq:
                _warn(play, who, passed, whole, by_gm)


def _warn(play: Play[D6], who: str, passed: int, whole: int, by_gm: bool) -> None:
    name = play.character(who).name
    text = (
        f"Time stops here, because {name} would die. If any more of it passes, {name} does. "
        "First aid or treatment can still prevent that."
    )
    data = {"would_die": who, "seconds": passed, "left": whole - passed}
    play.tell(who, text, data, to="gm" if by_gm else "controller")
