"""Damage against Strength and armour."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta

from holotable.domain.api import SELDOM_NEEDED, GmOnly, Play
from holotable.domain.rulesets.d6.health import injury
from holotable.domain.rulesets.d6.model.blows import Blow, ChartResult
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.rolls import late_points, rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_PAST_THE_CHART = 20  # no greater excess of damage has another result

KeepsPowers = Annotated[
    GmOnly[bool],
    Meta(description="The GM rules that the injury drops none of the victim's powers."),
    SELDOM_NEEDED,
]


class _Dealt(NamedTuple):
    hurt: bool
    short: int | None = None  # how much more damage would have done worse


def roll(
    play: Play[D6],
    who: str,
    pool: DicePool,
    blow: Blow,
    victims: Iterable[str],
    name: str = "damage",
) -> bool:
    """Roll damage once, and deal it to each victim. Return whether any is hurt."""
    rolled = rolling.roll(play, who, name, pool)
    dealt = {each: _deal(play, each, blow, rolled.total) for each in victims}
    shorts = {key: each.short for key, each in dealt.items() if each.short and key != who}
    stake = Stake(moot=True)
    if nearest := min(shorts, key=shorts.__getitem__, default=None):
        victim = play.character(nearest)
        goal = f"to hurt {victim.name}{' worse' * dealt[nearest].hurt}"
        needs = rolled.total + shorts[nearest]
        stake = Stake() if victim.hidden else Stake(needs, goal, victim=nearest)
    late_points.restate(play, rolled, stake)
    return any(each.hurt for each in dealt.values())


def is_unseen(play: Play[D6], dealer: str, victim: str) -> bool:
    """Whether the victim is hidden from those who see the dealer."""
    return play.character(victim).hidden and not play.character(dealer).hidden


def roll_unseen(play: Play[D6], victim: str, pool: DicePool, blow: Blow) -> bool:
    """Damage for a victim who is unseen. She makes the roll, so only the GM hears of it."""
    hers = DicePool(pool.code, pool.terms, f"Damage taken from {blow.source}")
    return deal(play, victim, blow, rolling.roll(play, victim, "damage", hers).total)


def deal(play: Play[D6], who: str, blow: Blow, total: int) -> bool:
    """Roll the victim's Strength against a damage total. Return whether she is hurt."""
    return _deal(play, who, blow, total).hurt


def _deal(play: Play[D6], who: str, blow: Blow, total: int) -> _Dealt:
    if wounds.level_of(play.character(who)) == "killed":
        return _Dealt(hurt=False)
    for hooks in play.rules.hooks:
        total = hooks.on_damage(play, who, blow, total)
    if wounds.level_of(play.character(who)) == "killed":  # by something that this damage set off
        return _Dealt(hurt=True)
    if total <= 0:
        return _Dealt(exceed(play, who, blow, 0))
    victim = play.character(who)
    skill = blow.resisted_with if blow.resisted_with in play.rules.sheet(victim).skills else None
    pool = pool_for(play.rules, victim, Task(skill or "strength", "toughness"))
    armour = play.rules.sheet(victim).worn
    if armour and not blow.ignores_armour:
        protection = armour.physical if blow.harm == "physical" else armour.energy
        pool = pool.plus(armour.name, known(protection))
    resisted = rolling.roll(play, who, "strength", pool)
    excess = total - resisted.total
    stake = Stake(moot=True)
    if spare := _to_change(blow, excess, range(min(excess - 1, _PAST_THE_CHART), -1, -1)):
        fate = "less hurt" if _result(blow, excess - spare) else "unhurt"
        stake = Stake(resisted.total + spare, f"to be {fate} ({blow.source})", answers_hit=True)
    late_points.restate(play, resisted, stake)
    worse = _to_change(blow, excess, range(max(excess + 1, 1), _PAST_THE_CHART))
    hurt = exceed(play, who, blow, excess)
    return _Dealt(hurt, None if wounds.level_of(play.character(who)) == "killed" else worse)


def exceed(play: Play[D6], who: str, blow: Blow, excess: int) -> bool:
    """Read the damage chart for damage that has beaten her resistance by this much."""
    result = _result(blow, excess)
    if result is None:
        play.tell(who, f"{play.character(who).name} is unharmed.", {"injury": None})
        return False
    return injury.injure(play, who, result, blow.source, blow.keeps_powers)


def _result(blow: Blow, excess: int) -> ChartResult | None:
    result = wounds.injury_for(excess)
    return "knocked_out" if blow.stun and result not in (None, "stunned") else result


def _to_change(blow: Blow, excess: int, others: range) -> int | None:
    """How far off the first of these excesses is that has another result."""
    now = _result(blow, excess)
    return next((abs(each - excess) for each in others if _result(blow, each) != now), None)
