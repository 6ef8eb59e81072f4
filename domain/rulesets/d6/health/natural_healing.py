"""What time does to the hurt: death rolls and natural healing."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain import api
from holotable.domain.api import Play, Term
from holotable.domain.rulesets.d6.health import consciousness
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.die_codes import Code
from holotable.domain.rulesets.d6.model.mechanics import Heal, Level, Stasis
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import DAY, ROUND, trait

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


class PassTime(api.PassTime, frozen=True):
    """Let game time pass. The hurt make their healing rolls, and the dying their death rolls."""

    rest: Annotated[
        Rest, Meta(description="Resting twice as long gives +1D to heal, and staying active -1D.")
    ] = "normal"


def live_through(play: Play[D6], who: str, seconds: int, rest: Rest | None) -> None:
    """Make the death rolls and healing rolls that fall due. Actions are no `rest`."""
    if rest == "active" and _slowness(play, who):
        rest = "normal"
    if rest and rest != "active":
        wounds.keep_stuns(play, who, ())
    for made in count():
        character = play.character(who)
        body, stasis = wounds.body_of(character), trait(character, Stasis)
        if body.level == "mortally_wounded" and not stasis:
            _death_rolls(play, who, seconds)
            return
        if rest is None or body.level not in RECOVERY or (stasis and not stasis[1].heals):
            return
        period = RECOVERY[body.level].days * DAY * (2 if rest == "twice_as_long" else 1)
        if body.rested + seconds < period:
            wounds.keep_body(play, who, replace(body, rested=body.rested + seconds))
            return
        if made == _MOST_ROLLS:
            days = (body.rested + seconds) // DAY
            text = f"{character.name} has made {made} healing rolls, the most at one go."
            play.tell(who, f"{text} {days:,} more days brought none.", {"days": days}, to="gm")
            return
        seconds -= max(0, period - body.rested)
        wounds.keep_body(play, who, replace(body, rested=0))
        pool = pool_for(play.rules, character, Task("strength", "healing")).called("Healing")
        healing_roll(play, who, pool.plus(in_words(rest), Code(_REST_DICE[rest])))


def healing_target(level: Level) -> Target:
    recovery = RECOVERY[level]
    terms = Term("Improves", f"{recovery.improves}+"), Term("Worsens", f"below {recovery.holds}")
    return Target(recovery.improves, terms)


def healing_roll(play: Play[D6], who: str, pool: DicePool, points: int = 0) -> None:
    level = wounds.level_of(play.character(who))
    rolled = rolling.roll(play, who, "healing", pool, healing_target(level), points)
    if rolled.success:
        wounds.set_level(play, who, moved(level, -1), "Healing")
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


def _death_rolls(play: Play[D6], who: str, seconds: int) -> None:
    """She dies when 2D comes up below the number of rounds that she has been dying."""
    body = wounds.body_of(play.character(who))
    due, left = divmod(body.dying + seconds, ROUND * (_slowness(play, who) or 1))
    pool = DicePool.of("Death roll", Code(2))
    for rounds in range(body.death_rolls + 1, body.death_rolls + due + 1):
        if not rolling.roll(play, who, "death", pool, Target.of("Rounds dying", rounds)).success:
            wounds.set_level(play, who, "killed", "A failed death roll")
            return
        if rounds - body.death_rolls >= _LONGEST_VIGIL:
            break
    wounds.keep_body(play, who, replace(body, dying=left, death_rolls=body.death_rolls + due))
