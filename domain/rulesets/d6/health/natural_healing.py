"""What time does to the hurt: death rolls and natural healing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from holotable.domain.api import AtTime, Play, Rolled, Term
from holotable.domain.rulesets.d6.health import consciousness
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.die_codes import Code
from holotable.domain.rulesets.d6.model.mechanics import Heal, Level, Stasis
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import DAY, ROUND, trait, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Rest = Literal["normal", "twice_as_long", "active"]

_REST_DICE: dict[Rest, int] = {"normal": 0, "twice_as_long": 1, "active": -1}
# So that years of rest stay a few lines in the log, even for a wound that will not close.
_MOST_ROLLS = 5
_LONGEST_VIGIL = 50  # only the GM's overruling gets anyone through this many death rolls


class Recovery(NamedTuple):
    days: int
    holds: int  # below this, the wound gets worse
    improves: int


RECOVERY: dict[Level, Recovery] = {
    "wounded": Recovery(3, 5, 7),
    "wounded_twice": Recovery(3, 5, 7),
    "incapacitated": Recovery(14, 7, 9),
    "mortally_wounded": Recovery(35, 7, 9),
}


def live_through(
    play: Play[D6], who: str, seconds: int, rest: Rest | None, spare: bool = False
) -> None:
    """Make the death rolls and healing rolls that fall due. Actions are no `rest`.

    With `spare`, a roll that would kill her does so only when time next passes.
    """
    rest = rest and _as_taken(play, who, rest)
    if rest and rest != "active":
        wounds.keep_stuns(play, who, ())
    if play.rules.sheet(play.character(who)).droid:
        return
    while True:
        character = play.character(who)
        body, stasis = wounds.body_of(character), trait(character, Stasis)
        if body.spared == play.seq:
            return
        if body.spared:
            _helped_or_dead(play, who, body)
            continue
        if body.level == "mortally_wounded" and not stasis:
            _death_rolls(play, who, seconds, spare)
            return
        if rest is None or body.level not in RECOVERY or (stasis and not stasis[1].heals):
            return
        period = _period(body.level, rest)
        if body.rested + seconds < period:
            wounds.keep_body(play, who, replace(body, rested=body.rested + seconds))
            return
        if (made := _rolls_made(play, who)) >= _MOST_ROLLS:
            days = (body.rested + seconds) // DAY
            text = f"{character.name} has made {made} healing rolls, the most at one go."
            play.tell(who, f"{text} {days:,} more days brought none.", {"days": days}, to="gm")
            return
        seconds -= max(0, period - body.rested)
        wounds.keep_body(play, who, replace(body, rested=0))
        pool = pool_for(play.rules, character, Task("strength", "healing")).called("Healing")
        healing_roll(play, who, pool.plus(in_words(rest), Code(_REST_DICE[rest])), spare=spare)


def next_turning_point(play: Play[D6], who: str, rest: Rest) -> int | None:
    """The seconds until her next death roll or healing roll, or the end of what holds them off."""
    character = play.character(who)
    body, stasis = wounds.body_of(character), trait(character, Stasis)
    if body.level not in RECOVERY or play.rules.sheet(character).droid:
        return None
    if body.level == "mortally_wounded" and not stasis:
        return max(1, _death_roll_period(play, who) - body.dying)
    points = []
    if stasis and isinstance(until := stasis[0].until, AtTime):
        points.append(until.clock - character.clock)
    if (not stasis or stasis[1].heals) and _rolls_made(play, who) < _MOST_ROLLS:
        points.append(_period(body.level, _as_taken(play, who, rest)) - body.rested)
    return max(1, min(points)) if points else None


def healing_target(level: Level) -> Target:
    recovery = RECOVERY[level]
    terms = Term("Improves", f"{recovery.improves}+"), Term("Worsens", f"below {recovery.holds}")
    return Target(recovery.improves, terms)


def healing_roll(
    play: Play[D6], who: str, pool: DicePool, points: int = 0, *, spare: bool = False
) -> None:
    level = wounds.level_of(play.character(who))
    rolled = rolling.roll(play, who, "healing", pool, healing_target(level), points)
    if rolled.success:
        wounds.set_level(play, who, moved(level, -1), "Healing")
    elif rolled.total < RECOVERY[level].holds and level == "mortally_wounded":
        _die(play, who, "The wound got worse", spare)
    elif rolled.total < RECOVERY[level].holds:
        wounds.set_level(play, who, moved(level, 1), "The wound got worse")
        if moved(level, 1) in wounds.DOWN:
            consciousness.pass_out(play, who, "The wound got worse")


def moved(level: Level, steps: int) -> Level:
    return wounds.LEVELS[max(0, wounds.LEVELS.index(level) + steps)]


def heal(play: Play[D6], who: str, healing: Heal, why: str) -> None:
    """Heal wounds. Only a healing with `to` revives the dead, who come back maimed."""
    level = wounds.level_of(play.character(who))
    if level == "killed" and healing.to is None:
        return
    better = min(moved(level, -int(healing.levels)), healing.to or level, key=wounds.LEVELS.index)
    wounds.set_level(play, who, better, why)
    if level == "killed" != better:
        if better in wounds.DOWN:
            consciousness.pass_out(play, who, why)
        play.set_condition(who, wounds.MAIMED, True, "A permanent injury, for the player to choose")
    if healing.stuns:
        wounds.keep_stuns(play, who, ())
        effects.lift(play, who, wounds.STUNNED, why)
        if better not in wounds.DOWN:
            effects.lift(play, who, wounds.UNCONSCIOUS, why)
    for condition in healing.conditions:
        effects.lift(play, who, condition, why)


def _slowness(play: Play[D6], who: str) -> int | None:
    return first(each.slowness(play.character(who)) for each in play.rules.hooks)


def _as_taken(play: Play[D6], who: str, rest: Rest) -> Rest:
    """A body that has been slowed is at rest."""
    return "normal" if rest == "active" and _slowness(play, who) else rest


def _period(level: Level, rest: Rest) -> int:
    return RECOVERY[level].days * DAY * (2 if rest == "twice_as_long" else 1)


def _rolls_made(play: Play[D6], who: str) -> int:
    rolls = (each.event for each in play.heard if isinstance(each.event, Rolled))
    return sum(each.character == who and each.roll.startswith("healing") for each in rolls)


def _helped_or_dead(play: Play[D6], who: str, body: wounds.Body) -> None:
    """She was spared. She lives only if something has stopped her death rolls since."""
    stases = traits(play.character(who), Stasis)
    if any((effect.entry or 0) > body.spared for effect, _ in stases):
        wounds.keep_body(play, who, replace(body, spared=0))
    else:
        wounds.set_level(play, who, "killed", "No help came")


def _die(play: Play[D6], who: str, why: str, spare: bool) -> None:
    if spare:
        wounds.keep_body(play, who, replace(wounds.body_of(play.character(who)), spared=play.seq))
    else:
        wounds.set_level(play, who, "killed", why)


def _death_roll_period(play: Play[D6], who: str) -> int:
    return ROUND * (_slowness(play, who) or 1)


def _death_rolls(play: Play[D6], who: str, seconds: int, spare: bool) -> None:
    """She dies when 2D comes up below the number of rounds that she has been dying."""
    body = wounds.body_of(play.character(who))
    due, left = divmod(body.dying + seconds, _death_roll_period(play, who))
    pool = DicePool.of("Death roll", Code(2))
    for rounds in range(body.death_rolls + 1, body.death_rolls + due + 1):
        if not rolling.roll(play, who, "death", pool, Target.of("Rounds dying", rounds)).success:
            _die(play, who, "A failed death roll", spare)
            return
        if rounds - body.death_rolls >= _LONGEST_VIGIL:
            break
    wounds.keep_body(play, who, replace(body, dying=left, death_rolls=body.death_rolls + due))
