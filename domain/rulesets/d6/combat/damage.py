"""Damage against Strength, and what can come between them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta

from holotable.domain.api import GmOnly, Play
from holotable.domain.rulesets.d6.health import injury
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.model.mechanics import Absorb, Harm
from holotable.domain.rulesets.d6.model.options import Difficulty
from holotable.domain.rulesets.d6.powers.use import total_behind
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import load_of, round_of
from holotable.domain.rulesets.d6.state.effects import held, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

KeepsPowers = Annotated[
    GmOnly[bool],
    Meta(description="The GM rules that the injury drops none of the victim's powers."),
]


class Blow(NamedTuple):
    source: str
    harm: Harm = "physical"
    stun: bool = False
    ignores_armour: bool = False
    absorb_at: Difficulty | None = None
    keeps_powers: bool = False


def deal(play: Play[D6], who: str, blow: Blow, total: int) -> bool:
    """Roll the victim's Strength against a damage total. Return whether she is hurt."""
    if wounds.level_of(play.character(who)) == "killed":
        return False
    total -= _absorbed(play, who, blow, total)
    if total <= 0:
        return exceed(play, who, blow, 0)
    victim = play.character(who)
    pool = pool_for(play.rules, victim, Task("strength", "toughness"))
    armour = play.rules.sheet(victim).armour
    if armour and not blow.ignores_armour:
        protection = armour.physical if blow.harm == "physical" else armour.energy
        pool = pool.plus(armour.name, known(protection))
    return exceed(play, who, blow, total - rolling.roll(play, who, "strength", pool).total)


def exceed(play: Play[D6], who: str, blow: Blow, excess: int) -> bool:
    """Read the damage chart for damage that has beaten her resistance by this much."""
    result = wounds.injury_for(excess)
    if result is None:
        play.tell(who, f"{play.character(who).name} is unharmed.", {"injury": None})
        return False
    knocked_out = blow.stun and result != "stunned"
    return injury.injure(
        play, who, "knocked_out" if knocked_out else result, blow.source, blow.keeps_powers
    )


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
        rolled = rolling.roll(play, who, "absorb", pool, Target.of(blow.source, difficulty))
        absorbed = rolled.total if rolled.success else 0
    if absorb.harm == "bolt":
        play.end_effect(who, effect, "Used")
    absorbed = max(0, min(absorbed or 0, damage))
    if absorbed:
        text = f"{victim.name} absorbs {absorbed} of the {damage} damage."
        play.tell(who, text, {"absorbed": absorbed})
    return absorbed
