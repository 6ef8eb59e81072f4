"""Trances that take a roll to leave, such as Rage and Emptiness."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import AtTime, Character, Effect, Play
from holotable.domain.rulesets.d6.model.mechanics import Trance
from holotable.domain.rulesets.d6.powers.difficulty import band, by_points
from holotable.domain.rulesets.d6.powers.use import Use
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    HOUR,
    MINUTE,
    Berserk,
    Entranced,
    Held,
    held,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

# After this many, each further try is the player's to ask for, so that a long wait stays short.
_TRIES_UNASKED = 3


def entering(play: Play[D6], who: str, use: Use, rule: Trance) -> Entranced:
    user, awaited = play.character(who), None
    if rule.watch is not None and use.request.targets:
        number = Target.of("To wake when someone nears", play.rules.options.number(rule.watch))
        pool = pool_for(play.rules, user, Task("sense", "power"))
        target = by_points(user, number, use.power.per_point)
        if rolling.roll(play, who, "watch", pool, target).success:
            awaited = use.request.targets[0]
    due = user.clock + use.request.minutes * MINUTE
    leave = band(play.rules, use, user, rule.exit).value
    return Entranced(rule, leave, use.power.per_point, due, due, awaited=awaited)


def exit_target(character: Character, trance: Entranced) -> Target:
    return by_points(character, Target.of("To leave the trance", trance.exit), trance.per_point)


def try_to_leave(
    play: Play[D6],
    who: str,
    effect: Effect,
    trance: Entranced,
    pool: DicePool,
    points: int = 0,
) -> None:
    character = play.character(who)
    if rolling.roll(play, who, "exit", pool, exit_target(character, trance), points).success:
        play.end_effect(who, effect, "She comes out of it")
        return
    later = replace(trance, next_try=character.clock + HOUR, tries=trance.tries + 1, awaited=None)
    if character.clock < trance.due:
        later = replace(trance, awaited=None)
    until = AtTime(later.next_try) if later.tries < _TRIES_UNASKED else None
    changed = replace(effects.swap_trait(effect, trance, later), until=until)
    play.change_effect(who, changed, "She cannot come out of it yet")


def on_time(play: Play[D6], who: str) -> None:
    character = play.character(who)
    for effect, trance in traits(character, Entranced):
        if effect.until and character.clock >= trance.next_try:
            try_to_leave(play, who, effect, trance, _control(play, who))


def disturb(play: Play[D6], who: str, *, worse_than_stun: bool) -> None:
    """A hit wakes someone who goes berserk. Anyone else may try to wake, if it wounds her."""
    for effect, trance in traits(play.character(who), Entranced):
        if trance.rule.berserk is not None:
            rouse(play, who, effect, trance, None)
        elif worse_than_stun:
            try_to_leave(play, who, effect, trance, _control(play, who))


def rouse(play: Play[D6], who: str, effect: Effect, trance: Entranced, waker: str | None) -> None:
    play.end_effect(who, effect, "She is woken")
    if trance.rule.berserk is not None and play.character(who).clock < trance.due:
        berserk = Berserk(waker, play.rules.options.number(trance.rule.berserk), trance.per_point)
        note = "She attacks whoever woke her, until she calms down"
        effects.begin(play, who, "Berserk", Held((berserk,)), None, note=note)


def afterwards(play: Play[D6], who: str, ended: Effect) -> None:
    """What a trance gives lasts as long as the trance did, and does not stack."""
    for trance in (each for each in held(ended).traits if isinstance(each, Entranced)):
        character, name = play.character(who), f"After {ended.name}"
        spent = character.clock - held(ended).since
        if spent and trance.rule.afterwards and wounds.level_of(character) != "killed":
            earlier = (each for each in character.effects if each.name == name)
            effects.end_all(play, who, earlier, "A new trance takes its place")
            until = play.after_seconds(who, spent)
            effects.begin(play, who, name, Held(trance.rule.afterwards), until, power=ended.power)


def _control(play: Play[D6], who: str) -> DicePool:
    return pool_for(play.rules, play.character(who), Task("control", "power"))
