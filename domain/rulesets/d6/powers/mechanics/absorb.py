"""`absorb`: a Control total comes off energy damage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Effect,
    Play,
    slug,
)
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.mechanics import (
    Absorb,
)
from holotable.domain.rulesets.d6.powers.difficulty import band
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.use import (
    total_behind,
    use_behind,
)
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import load_of, round_of
from holotable.domain.rulesets.d6.state.effects import (
    held,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class AbsorbHandler(Handler[Absorb]):
    kinds = (Absorb,)
    guards = True

    def reads_total(self, rule: Absorb) -> bool:
        return True

    def phrase(self, rule: Absorb) -> str:
        return f"Control comes off {'one bolt' if rule.harm == 'bolt' else 'ambient energy'}"

    def on_damage(self, play: Play[D6], who: str, blow: Blow, total: int) -> int:
        return total - _absorbed(play, who, blow, total)


def _absorbed(play: Play[D6], who: str, blow: Blow, damage: int) -> int:
    victim, options = play.character(who), play.rules.options
    suited = (
        (effect, absorb)
        for effect, absorb in traits(victim, Absorb)
        if absorb.harm == blow.harm or blow.absorb_at is not None
    )
    effect, absorb = next(suited, (None, None))
    if effect is None or absorb is None or wounds.UNCONSCIOUS in victim.conditions:
        return 0
    difficulty = held(effect).difficulty
    if blow.absorb_at is not None and (options.difficulty_mode != "flat" or difficulty is None):
        difficulty = options.number(blow.absorb_at)
    absorbed = total_behind(victim, effect)
    if difficulty is not None and (absorbed is None or blow.absorb_at is not None):
        task = Task("control", "power", load_of(play.rules, victim, round_of(victim)))
        pool = pool_for(play.rules, victim, task).called(effect.name)
        target = replace(Target.of(blow.source, difficulty), more_is_better=True)
        rolled = rolling.roll(play, who, "absorb", pool, target)
        absorbed = rolled.total if rolled.success else 0
    elif absorbed and absorbed < (needed := _intensity(play.rules, victim, effect, blow)):
        text = f"{blow.source} needs {needed}, and is too much for {victim.name}'s {effect.name}."
        play.tell(who, text, {"absorbed": 0})
        return 0
    if absorb.harm == "bolt":
        play.end_effect(who, effect, "Used")
    absorbed = max(0, min(absorbed or 0, damage))
    if absorbed:
        text = f"{victim.name} absorbs {absorbed} of the {damage} damage."
        play.tell(who, text, {"absorbed": absorbed})
    return absorbed


def _intensity(rules: D6, victim: Character, effect: Effect, blow: Blow) -> int:
    """The GM's number, or that of the power's row which the hazard is named after."""
    if blow.intensity is not None:
        return rules.options.number(blow.intensity)
    use = use_behind(rules, victim, effect)
    if use and use.power.kind:
        for key, row in use.power.kind.rows.items():
            if row.control is not None and slug(blow.source) in (key, slug(row.label)):
                return band(rules, use, victim, row.control).value
    return 0
