"""`forewarn`: an attack on her must be declared a round ahead."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Play,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Forewarn,
)
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.use import (
    total_behind,
)
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state.effects import (
    ROUND,
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class _Warned(Struct, frozen=True):
    effect: str
    free_from: int  # the attacker's clock
    free_until: int | None = None  # none, for one who has hidden her intent


class ForewarnHandler(Handler[Forewarn]):
    kinds = (Forewarn,)

    def reads_total(self, rule: Forewarn) -> bool:
        return True

    def phrase(self, rule: Forewarn) -> str:
        return "incoming attacks are declared a round ahead"

    def on_threat(self, play: Play[D6], attacker: str, victim: str) -> bool:
        """An attack waits unless it was declared. Each also declares one for the next round."""
        foe, target = play.character(attacker), play.character(victim)
        found = trait(target, Forewarn)
        if found is None or attacker == victim:
            return False
        effect = found[0]
        holder, key = target if target.npc else foe, f"warned:{attacker}:{victim}"
        warned = holder.recall(key, _Warned)
        notice = _Warned(effect.id, foe.clock + 1, foe.clock + ROUND)
        if warned is None or warned.effect != effect.id:
            hides = _hides_intent(play, foe, total_behind(target, effect) or 0)
            warned = _Warned(effect.id, 0) if hides else notice
        elif warned.free_until is not None:
            lapsed = foe.clock > warned.free_until
            warned = notice if lapsed else replace(notice, free_from=warned.free_from)
        play.remember(holder.id, key, warned)
        if foe.clock >= warned.free_from:
            return False
        text = f"{target.name} senses that {foe.name} will attack, which must wait a round."
        play.tell(attacker, text, {"forewarned": victim})
        if not play.seen_by(victim):
            text = f"{target.name} senses that an unseen attack will come next round."
            play.perceive(victim, text, {"forewarned": victim})
        return True


def _hides_intent(play: Play[D6], attacker: Character, senses: int) -> bool:
    pool = pool_for(play.rules, attacker, Task("control", "resistance"))
    if pool.code.dice < 1:
        return False
    thrown = rolling.throw(play, attacker.id, "intent", pool, secret=True)
    target = Target.of("The roll to sense danger", senses).plus("A tie is sensed", 1)
    return bool(rolling.announce(play, thrown, target).success)
