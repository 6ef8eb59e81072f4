"""Lasting effects. Each stores its own mechanics, so loading a pack does not change it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.api import AtTime, Character, Effect, Play, Until
from holotable.domain.rulesets.d6.model.mechanics import Condition, Damage, Lasting, Trance
from holotable.domain.rulesets.d6.model.pack_schema import PerPoint

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

ROUND = 5
MINUTE = 60
HOUR = 3_600
DAY = 86_400


class Doubled(Struct, frozen=True, omit_defaults=True, tag="doubled"):
    """A Force Point that lasts the round."""

    once: bool = False  # it doubles only the roll of her next action


class Atoning(Struct, frozen=True, tag="atoning"):
    adventures: int  # that have yet to end


class Fading(Struct, frozen=True, tag="fading"):
    """She has been knocked out, and falls when this ends unless something else holds her up."""

    by_stun: bool


class Raising(Struct, frozen=True, tag="raising"):
    """A power that is being raised over several rounds."""

    power: str
    skills_done: int


class Entranced(Struct, frozen=True, tag="entranced"):
    rule: Trance
    exit: int
    per_point: PerPoint
    due: int  # the clock at which she meant to wake
    next_try: int
    tries: int = 0
    awaited: str | None = None


class Berserk(Struct, frozen=True, tag="berserk"):
    waker: str | None
    calm: int
    per_point: PerPoint


class Borrowed(Struct, frozen=True, tag="borrowed"):
    """Force Points that she loses when this ends, unless she has spent them."""

    points: int


class Hastened(Struct, frozen=True, tag="hastened"):
    """Its effect runs out this many times faster while she is in a trance."""

    times: int


Trait = (
    Lasting
    | Damage
    | Borrowed
    | Doubled
    | Atoning
    | Fading
    | Raising
    | Entranced
    | Berserk
    | Hastened
)
TraitT = TypeVar("TraitT", bound=Trait)


class Held(Struct, frozen=True, omit_defaults=True):
    """An effect's data."""

    traits: tuple[Trait, ...] = ()
    since: int = 0  # the bearer's clock when it began
    next_round: int = 0  # and when the round after that begins
    skills_kept_up: int = 0
    rolls_again: bool = False  # on an injury, in place of dropping
    extendable: bool = False
    difficulty: int | None = None  # of a roll that is yet to be made
    source: str | None = None  # who put it on her
    steady: bool = False  # an injury does not drop it


def held(effect: Effect) -> Held:
    return msgspec.convert(effect.data, Held)


def traits(character: Character, kind: type[TraitT]) -> Iterator[tuple[Effect, TraitT]]:
    for effect in character.effects:
        if "traits" in effect.data:  # every mechanic asks this of every effect, so it saves much
            yield from ((effect, each) for each in held(effect).traits if isinstance(each, kind))


def trait(character: Character, kind: type[TraitT]) -> tuple[Effect, TraitT] | None:
    return next(traits(character, kind), None)


def kept_up(character: Character) -> list[Effect]:
    return [effect for effect in character.effects if held(effect).skills_kept_up]


def begin(
    play: Play[D6],
    who: str,
    name: str,
    data: Held,
    until: Until | None,
    *,
    why: str = "",
    power: str | None = None,
    note: str = "",
    parent: str | None = None,
    droppable: bool = False,
) -> Effect:
    data = replace(data, since=play.character(who).clock, next_round=next_round(play, who))
    effect = play.begin_effect(
        who,
        name,
        why=why,
        power=power,
        note=note,
        until=until,
        parent=parent,
        droppable=droppable,
        data=data,
    )
    for condition in conditions_of(effect):
        play.set_condition(who, condition, True, why or name)
    return effect


def impose(play: Play[D6], who: str, condition: str, until: Until | None, why: str) -> None:
    """Give a condition for a time, unless she already has it for longer."""
    name = condition.capitalize()
    for effect in play.character(who).effects:
        if effect.name == name and conditions_of(effect) == [condition]:
            if _end(effect.until) < _end(until):
                play.change_effect(who, replace(effect, until=until), why)
            return
    begin(play, who, name, Held((Condition(condition),)), until, why=why)


def lift(play: Play[D6], who: str, condition: str, why: str) -> None:
    """Take away a condition, and every effect that gives it."""
    for effect in play.character(who).effects:
        if condition in conditions_of(effect):
            play.end_effect(who, effect, why)
    play.set_condition(who, condition, False, why)


def release_conditions(play: Play[D6], who: str, ended: Effect) -> None:
    still = {each.name for _, each in traits(play.character(who), Condition)}
    for condition in conditions_of(ended):
        if condition not in still:
            play.set_condition(who, condition, False, "")


def conditions_of(effect: Effect) -> list[str]:
    return [each.name for each in held(effect).traits if isinstance(each, Condition)]


def swap_trait(effect: Effect, old: Trait, new: Trait) -> Effect:
    data = held(effect)
    swapped = tuple(new if each == old else each for each in data.traits)
    return with_data(effect, replace(data, traits=swapped))


def with_data(effect: Effect, data: Held) -> Effect:
    return replace(effect, data=msgspec.to_builtins(data))


def end_all(play: Play[D6], who: str, effects: Iterable[Effect], why: str) -> None:
    for effect in list(effects):
        play.end_effect(who, effect, why)


def in_combat(play: Play[D6], who: str) -> bool:
    return play.game.combat_of(play.character(who)) is not None


def for_rounds(play: Play[D6], who: str, rounds: int) -> AtTime:
    """The end of that many rounds, of which this is the first.

    Outside combat this command is a whole round, though it moves only its actors' clocks. What
    would end with it lasts through her next action instead, or it could never be used.
    """
    if not in_combat(play, who):
        rounds = max(rounds - 1, 1) + (who in play.actors)
    return play.after_rounds(who, rounds)


def next_round(play: Play[D6], who: str) -> int:
    return play.character(who).clock + ROUND * (in_combat(play, who) or who in play.actors)


def _end(until: Until | None) -> float:
    return until.clock if isinstance(until, AtTime) else float("inf")
