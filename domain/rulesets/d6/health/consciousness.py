"""Passing out, and holding on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Dice, Effect, Play, Term
from holotable.domain.rulesets.d6.model.mechanics import Helpless
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import MINUTE, Fading, Held, held, trait, traits
from holotable.domain.rulesets.d6.state.wounds import UNCONSCIOUS

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def pass_out(play: Play[D6], who: str, why: str) -> None:
    """For 2D minutes from stuns, 10D if incapacitated, and until healed if mortally wounded."""
    level, until = wounds.level_of(play.character(who)), None
    if level == "killed":
        return
    if level != "mortally_wounded":
        dice = 10 if level == "incapacitated" else 2
        thrown = play.throw(who, "unconscious", Dice(dice))
        play.rolled(thrown, "Minutes unconscious", terms=[Term("Knocked out", f"{dice}D")])
        until = play.after_seconds(who, thrown.total * MINUTE)
    effects.impose(play, who, UNCONSCIOUS, until, why)
    character = play.character(who)
    lost = [
        effect
        for effect in effects.kept_up(character)
        if not any(each.lasts_while_unconscious(effect) for each in play.rules.hooks)
    ]
    lost += [effect for effect, _ in traits(character, Fading)]
    effects.end_all(play, who, lost, "Unconscious")
    wounds.note_change(play, who)


def cling(play: Play[D6], who: str) -> Effect:
    """She stays awake for just long enough to try a power that keeps her so."""
    data = Held((Helpless(), fading(play.character(who))))
    note = play.character(who).say(
        "{They} pass{es} out unless {their} next action keeps {them} conscious"
    )
    until = effects.for_rounds(play, who, 2)
    return effects.begin(play, who, "Barely conscious", data, until, note=note)


def fading(character: Character) -> Fading:
    return Fading(by_stun=wounds.level_of(character) not in wounds.DOWN)


def kept_conscious(rules: D6, by: Iterable[Effect]) -> bool:
    return any(hooks.keeps_conscious(effect) for effect in by for hooks in rules.hooks)


def can_stay_awake(rules: D6, character: Character) -> bool:
    return any(hooks.can_stay_awake(rules, character) for hooks in rules.hooks)


def settle(play: Play[D6], who: str, ended: Effect) -> None:
    """She passes out if the effect that has ended was all that kept her conscious."""
    faded = [each for each in held(ended).traits if isinstance(each, Fading)]
    if not (faded or kept_conscious(play.rules, [ended])):
        return
    character = play.character(who)
    if UNCONSCIOUS in character.conditions or trait(character, Fading):
        return
    falls = any(each.by_stun for each in faded) or wounds.level_of(character) in wounds.DOWN
    if falls and not kept_conscious(play.rules, character.effects):
        pass_out(play, who, f"{ended.name} ended")
