"""The wound ladder, and what a character's state allows."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from msgspec import Struct

from holotable.domain.api import Character, Play
from holotable.domain.rulesets.d6.model.blows import Injury
from holotable.domain.rulesets.d6.model.mechanics import (
    Helpless,
    Level,
    Stasis,
)
from holotable.domain.rulesets.d6.model.pack_schema import Hurt
from holotable.domain.rulesets.d6.state import effects
from holotable.domain.rulesets.d6.state.effects import MINUTE, Fading, trait, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

LEVELS: tuple[Level, ...] = get_args(Level)
DOWN: tuple[Level, ...] = ("incapacitated", "mortally_wounded")
STUNNED = "stunned"
UNCONSCIOUS = "unconscious"
BLIND = "blind"
FALLEN = "fallen"
MAIMED = "maimed"
HIBERNATING = "hibernating"

CONDITIONS = {
    STUNNED: "-1D for this round and the next.",
    "wounded": "-1D until healed.",
    "wounded_twice": "-2D until healed.",
    "incapacitated": "No actions until healed.",
    "mortally_wounded": "No actions, and a death roll at the end of each round.",
    "killed": "Dead.",
    UNCONSCIOUS: "No actions or reactions.",
    BLIND: "Attacks lose as many dice as the table's blind penalty.",
    "poisoned": "The GM says what the poison does. Detoxify Poison lifts it.",
    "diseased": "The GM says what the illness does. Control Disease lifts it.",
    "fatigued": "Worn out. Remove Another's Fatigue lifts it.",
    "bound": "Tied or cuffed. Contort/Escape lifts it.",
    HIBERNATING: "Seems dead unless examined.",
    MAIMED: "A permanent injury, the price of cheating death.",
    FALLEN: "Turned to the dark side.",
}

# The least that damage must exceed Strength by, for each result.
_CHART: dict[int, Injury] = {
    16: "killed",
    13: "mortally_wounded",
    9: "incapacitated",
    4: "wounded",
    1: "stunned",
}
_STACKS: dict[tuple[Level, Level], Level] = {
    ("wounded", "wounded"): "wounded_twice",
    ("wounded_twice", "wounded"): "incapacitated",
    ("incapacitated", "wounded"): "mortally_wounded",
    ("incapacitated", "incapacitated"): "mortally_wounded",
    ("mortally_wounded", "incapacitated"): "killed",
    ("mortally_wounded", "mortally_wounded"): "killed",
}
_PENALTIES: dict[Level, int] = {"healthy": 0, "wounded": 1, "wounded_twice": 2}
_WORST_FIRST = LEVELS[:0:-1]
_STUN_COUNTS_FOR = 30 * MINUTE


class Body(Struct, frozen=True, omit_defaults=True):
    """What has happened since she reached her present wound level."""

    level: Level = "healthy"
    earlier_penalty: int = 0  # someone who is down keeps the penalty that she had before
    fresh_until: int = 0  # the end of the round after the injury
    rested: int = 0  # seconds
    dying: int = 0  # seconds since the last death roll
    death_rolls: int = 0
    spared: int = 0  # the entry in which time stopped because she would have died


def injury_for(excess: int) -> Injury | None:
    return next((injury for least, injury in _CHART.items() if excess >= least), None)


def stacked(level: Level, injury: Level) -> Level:
    return _STACKS.get((level, injury)) or max(level, injury, key=LEVELS.index)


def level_of(character: Character) -> Level:
    for level in _WORST_FIRST:
        if level in character.conditions:
            return level
    return "healthy"


def body_of(character: Character) -> Body:
    body, level = character.recall("body", Body), level_of(character)
    return body if body and body.level == level else Body(level)


def keep_body(play: Play[D6], who: str, body: Body) -> None:
    play.remember(who, "body", body if body != Body() else None, secret=False)


def stuns_of(character: Character) -> tuple[int, ...]:
    """When she took each of the stuns that still count."""
    taken = character.recall("stuns", tuple[int, ...]) or ()
    return tuple(clock for clock in taken if character.clock < clock + _STUN_COUNTS_FOR)


def keep_stuns(play: Play[D6], who: str, stuns: tuple[int, ...]) -> None:
    play.remember(who, "stuns", stuns or None, secret=False)


def hurt_of(character: Character) -> Hurt:
    """The row that she is on, in the tables that go by injury."""
    level = level_of(character)
    dazed = stuns_of(character) or {STUNNED, UNCONSCIOUS} & set(character.conditions)
    return "stunned" if level == "healthy" and dazed else level


def wound_penalty(character: Character) -> int:
    body = body_of(character)
    return _PENALTIES.get(body.level, body.earlier_penalty)


def hindrance(rules: D6, character: Character, *, awake_is_enough: bool = False) -> str | None:
    """Why she cannot act, in words that follow her name."""
    level = level_of(character)
    if level == "killed":
        return "is dead"
    if UNCONSCIOUS in character.conditions:
        return "is unconscious"
    if helpless := trait(character, Helpless):
        return f"cannot act until {helpless[0].name} ends"
    if level not in DOWN or awake_is_enough:
        return None
    held_up = any(each.lets_act_while_down(character) for each in rules.hooks)
    return None if held_up else f"is {level.replace('_', ' ')}"


def is_senseless(rules: D6, character: Character) -> bool:
    """Whether she is dead, unconscious or in a trance, as far as her sheet or outline shows."""
    if {"killed", UNCONSCIOUS, HIBERNATING} & {*character.shown_conditions}:
        return True
    return any(each.entrances(effect) for effect in character.effects for each in rules.hooks)


def note_change(play: Play[D6], who: str) -> None:
    for hooks in play.rules.hooks:
        hooks.on_change(play, who)


def set_level(play: Play[D6], who: str, level: Level, why: str) -> None:
    was = level_of(play.character(who))
    if level == was:
        return
    play.set_condition(who, was, False, why if level == "healthy" else "")
    play.set_condition(who, level, level != "healthy", why)
    follow_level(play, who, was, why)
    note_change(play, who)


def follow_level(play: Play[D6], who: str, was: Level, why: str) -> None:
    """Start afresh at a new wound level, and end what belonged to the old one."""
    character = play.character(who)
    level, before = level_of(character), character.recall("body", Body) or Body()
    earlier_penalty = 0 if level in _PENALTIES else _PENALTIES.get(was, before.earlier_penalty)
    keep_body(play, who, Body(level, earlier_penalty))
    if level == "killed":
        effects.end_all(play, who, character.effects, "Death")
        return
    effects.end_all(play, who, (effect for effect, _ in traits(character, Stasis)), why)
    if was in DOWN and LEVELS.index(level) < LEVELS.index(was):
        effects.lift(play, who, UNCONSCIOUS, why)
        if level not in DOWN:
            effects.end_all(play, who, (effect for effect, _ in traits(character, Fading)), why)
