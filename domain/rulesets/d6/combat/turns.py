"""The moment in a round at which a character's lasting attacks land."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from holotable.domain.api import Play

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def reach(play: Play[D6], who: str, *, ending: bool) -> None:
    """Her turn starts or ends. Whoever opens a round waits, so that others can declare first."""
    characters = play.game.characters
    combat = play.game.combat_of(characters[who])
    earlier = takewhile(lambda each: each != who, combat.acted if combat else ())
    if ending == all(characters[each].hidden for each in earlier):
        for hooks in play.rules.hooks:
            hooks.on_own_turn(play, who)
