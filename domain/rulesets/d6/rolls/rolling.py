"""Rolling a pool: the Wild Die, and Character Points before or after the roll."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import (
    Breakdown,
    Dice,
    Play,
    Rolled,
    RollOdds,
    Throw,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code
from holotable.domain.rulesets.d6.model.sheet import CHARACTER_POINTS
from holotable.domain.rulesets.d6.rolls import late_points
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.rolls.probability import Spread, spread
from holotable.domain.rulesets.d6.rolls.wild_die import die_code
from holotable.domain.rulesets.d6.state import effects

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Target(Breakdown[int], frozen=True):
    """The number that a roll must meet."""

    more_is_better: bool = False  # a success does more, the higher it is


class Thrown(NamedTuple):
    """A roll that has been made and not yet announced."""

    dice: Throw
    pool: DicePool
    total: int
    flags: tuple[str, ...]
    room: int  # Character Points that may still go on it
    secret: bool


def point_room(rules: D6, pool: DicePool) -> int:
    """The most Character Points that one roll of this pool can take."""
    if not pool.point_limit or pool.code.dice < 1:
        return 0
    limit = pool.point_limit if rules.options.cp_limits == "book" else MOST_DICE
    return max(0, min(limit, MOST_DICE - pool.code.dice))


def throw(
    play: Play[D6],
    who: str,
    name: str,
    pool: DicePool,
    points: int = 0,
    *,
    secret: bool = False,
) -> Thrown:
    """Throw the dice without announcing them. A pool below 1D totals 0."""
    room = 0 if secret else point_room(play.rules, pool)
    points += late_points.added_to(play, who, name)
    points = min(points, room, play.character(who).pools[CHARACTER_POINTS].value)
    play.spend(who, CHARACTER_POINTS, points, f"A roll of {pool.label}")

    wild_die = play.rules.options.wild_die
    number = max(0, min(pool.code.dice, MOST_DICE))
    code = die_code(wild_die, number)
    added = Dice(points, 6, "point", wild_die != "off")
    dice = play.throw(who, name, *code.groups, added, secret=secret)

    total, flags = code.read(dice.dice) if number else (0, ("no dice",))
    total += pool.code.pips if number else 0
    pool = pool.plus("Character Points", Code(points))
    return Thrown(dice, pool, total, flags, room - points, secret)


def announce(play: Play[D6], thrown: Thrown, target: Target | None = None) -> Rolled:
    who, pool = thrown.dice.character, thrown.pool
    rolled = play.rolled(
        thrown.dice,
        pool.label,
        total=thrown.total,
        target=target.value if target else None,
        success=bool(thrown.dice.dice) and thrown.total >= target.value if target else None,
        terms=pool.terms,
        target_terms=target.terms if target else (),
        flags=thrown.flags,
    )
    late_points.offer(play, rolled, thrown.room, _stake(play, rolled, target))
    effects.end_all(play, who, pool.uses_up, "Used")
    return rolled


def roll(
    play: Play[D6],
    who: str,
    name: str,
    pool: DicePool,
    target: Target | None = None,
    points: int = 0,
) -> Rolled:
    return announce(play, throw(play, who, name, pool, points), target)


def spread_of(rules: D6, pool: DicePool, points: int = 0) -> Spread:
    code = Code(min(pool.code.dice, MOST_DICE), pool.code.pips)
    return spread(code, rules.options.wild_die, points)


def odds_of(
    rules: D6, pool: DicePool, points: int, target: Target | None, chance: float | None = None
) -> RollOdds:
    """With neither a target nor a chance, all that can be given is the spread of the roll."""
    totals = spread_of(rules, pool, points)
    pool = pool.plus("Character Points", Code(points))
    if target:
        chance = totals.at_least(target.value)
        return RollOdds(
            pool.label,
            str(pool.code),
            target.value,
            chance,
            pool.terms,
            target.terms,
        )
    shown = totals.shown() if chance is None else ()
    return RollOdds(pool.label, str(pool.code), None, chance, pool.terms, spread=shown)


def _stake(play: Play[D6], rolled: Rolled, target: Target | None) -> Stake:
    if target is None:
        return Stake()
    if rolled.success:
        return Stake(moot=not target.more_is_better)
    return Stake(None if play.difficulty_is_hidden else target.value)
