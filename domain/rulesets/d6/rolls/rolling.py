"""Rolling a pool: the Wild Die, and Character Points before or after the roll."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Addition,
    Ask,
    Breakdown,
    Character,
    Dice,
    Name,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    Throw,
    View,
    choose,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code
from holotable.domain.rulesets.d6.model.sheet import CHARACTER_POINTS
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool
from holotable.domain.rulesets.d6.rolls.probability import Spread, spread
from holotable.domain.rulesets.d6.rolls.wild_die import die_code
from holotable.domain.rulesets.d6.state import effects

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_POINTS_LISTED = 10
_ROOMS_KEPT = 12


class Target(Breakdown[int], frozen=True):
    """The number that a roll must meet."""


class Thrown(NamedTuple):
    """A roll that has been made and not yet announced."""

    dice: Throw
    pool: DicePool
    total: int
    flags: tuple[str, ...]
    room: int  # Character Points that may still go on it
    secret: bool


class AddPoints(Addition, frozen=True):
    """Spend Character Points on a roll that you have seen. Each adds a die."""

    points: Annotated[int, Meta(ge=1, le=MOST_DICE)]
    roll: Annotated[
        Name | None, Meta(description="Which roll in the entry. By default, the first.")
    ] = None

    def title(self, view: View[D6]) -> str:
        return f"{self.points} Character Point{'s' if self.points > 1 else ''}"

    def meant(self, view: View[D6]) -> AddPoints:
        offered = self._offered(view.character(self.character))
        if not offered:
            return self
        return replace(self, roll=choose("roll", self.roll, offered) if self.roll else offered[0])

    def check(self, view: View[D6]) -> None:
        character = view.character(self.character)
        require_character_points(character, self.points)
        room = self._room(character, MOST_DICE)
        if self.points > room:
            raise Refusal("too_many_points", f"That roll has room for {room} more at most.")

    def asks(self, view: View[D6]) -> tuple[Ask, ...]:
        character = view.character(self.character)
        room = self._room(character, _MOST_POINTS_LISTED)
        most = min(room, character.pools[CHARACTER_POINTS].value)
        return (Ask("points", choices={str(n): f"+{n}D" for n in range(1, most + 1)}),)

    def _room(self, character: Character, unlimited: int) -> int:
        private = any(each.audience for each in character.offers if each.entry == self.entry)
        return _rooms(character, _rooms_key(private)).get(f"{self.entry}:{self.roll}", unlimited)

    def _offered(self, character: Character) -> list[str]:
        commands = (each.command for each in character.offers if each.entry == self.entry)
        return [each["roll"] for each in commands if each["type"] == self.tag()]


def require_character_points(character: Character, points: int) -> None:
    has = character.pools[CHARACTER_POINTS].value
    if has < points:
        raise Refusal(
            "not_enough_points",
            f"That needs {points} Character Point{'s' * (points > 1)}, "
            f"and {character.name} has {has}.",
        )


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
    points += _added_points(play, who, name)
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
    if thrown.room and play.character(who).pools[CHARACTER_POINTS].value:
        addition = AddPoints(who, play.seq, 1, rolled.roll)
        play.offer(addition, f"Add Character Points to {pool.label}")
        if play.rules.options.cp_limits == "book" and play.seen_by(who):
            roller = play.character(who)
            key = _rooms_key(play.in_private and not roller.npc)
            rooms = {**_rooms(roller, key), f"{play.seq}:{rolled.roll}": thrown.room}
            play.remember(who, key, dict(list(rooms.items())[-_ROOMS_KEPT:]))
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


def _added_points(play: Play[D6], who: str, name: str) -> int:
    additions = play.additions(AddPoints, who)
    if not additions:
        return 0
    events = (heard.event for heard in play.heard)
    earlier = [each.roll for each in events if isinstance(each, Rolled) and each.character == who]
    repeats = sum(each.partition("#")[0] == name for each in earlier)
    name = f"{name}#{repeats + 1}" if repeats else name
    return sum(each.points for each in additions if each.roll == name)


def _rooms_key(private: bool) -> str:
    """Private rolls are kept apart, so that the next open one does not publish them."""
    return "private_rooms" if private else "rooms"


def _rooms(character: Character, key: str) -> dict[str, int]:
    return character.recall(key, dict[str, int]) or {}
