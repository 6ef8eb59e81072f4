"""Damage against Strength and armour."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from holotable.domain.api import GmOnly, Play
from holotable.domain.rulesets.d6.health import injury
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import Task, pool_for
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

KeepsPowers = Annotated[
    GmOnly[bool],
    Meta(description="The GM rules that the injury drops none of the victim's powers."),
]


def deal(play: Play[D6], who: str, blow: Blow, total: int) -> bool:
    """Roll the victim's Strength against a damage total. Return whether she is hurt."""
    if wounds.level_of(play.character(who)) == "killed":
        return False
    for hooks in play.rules.hooks:
        total = hooks.on_damage(play, who, blow, total)
    if wounds.level_of(play.character(who)) == "killed":  # by something that this damage set off
        return True
    if total <= 0:
        return exceed(play, who, blow, 0)
    victim = play.character(who)
    skill = blow.resisted_with if blow.resisted_with in play.rules.sheet(victim).skills else None
    pool = pool_for(play.rules, victim, Task(skill or "strength", "toughness"))
    armour = play.rules.sheet(victim).worn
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
