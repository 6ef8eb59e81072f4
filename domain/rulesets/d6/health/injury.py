"""An injury, and all that follows from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Play
from holotable.domain.rulesets.d6.health import consciousness
from holotable.domain.rulesets.d6.health.consciousness import can_stay_awake, kept_conscious
from holotable.domain.rulesets.d6.model.blows import ChartResult, Injury
from holotable.domain.rulesets.d6.model.mechanics import Helpless, Stasis
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import Fading, Held, trait, traits
from holotable.domain.rulesets.d6.state.wounds import STUNNED, UNCONSCIOUS

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def injure(
    play: Play[D6], who: str, result: ChartResult, why: str, keeps_powers: bool = False
) -> bool:
    """Apply a result of the damage chart, and say whether it had any effect."""
    victim = play.character(who)
    if wounds.level_of(victim) == "killed":
        return False
    dealt = result
    for hooks in play.rules.hooks:
        if (lessened := hooks.before_injury(play, who, result)) is None:
            return False
        result = lessened
    if wounds.level_of(play.character(who)) == "killed":  # by something that this injury set off
        return True

    if result in ("stunned", "knocked_out"):
        # A knock-out that was lessened to a stun does not knock her out by adding up either.
        out = _stun(play, who, result == "knocked_out", why) and result == dealt
        state = "knocked out" if out else STUNNED
    else:
        out = _wound(play, who, result, why)
        state = wounds.level_of(play.character(who)).replace("_", " ")
    if not victim.sheet_is_public:  # everyone sees her fall all the same
        play.tell(who, f"{victim.name} is {state}.", {"injury": result})
    if wounds.level_of(play.character(who)) != "killed":
        _shake(play, who, result, out, keeps_powers, why)
    for hooks in play.rules.hooks:
        hooks.after_injury(play, who, result)
    wounds.note_change(play, who)
    return True


def _stun(play: Play[D6], who: str, knocked_out: bool, why: str) -> bool:
    """As many stuns as she has dice of Strength knock her out."""
    victim = play.character(who)
    stuns = (*wounds.stuns_of(victim), victim.clock)
    wounds.keep_stuns(play, who, stuns)
    if knocked_out:
        return True
    effects.impose(play, who, STUNNED, effects.for_rounds(play, who, 2), why)
    return len(stuns) >= score_of(play.rules, play.rules.sheet(victim), "strength").code.dice


def _wound(play: Play[D6], who: str, result: Injury, why: str) -> bool:
    assert result != "stunned", "a stun is not on the ladder"
    level = wounds.stacked(wounds.level_of(play.character(who)), result)
    wounds.set_level(play, who, level, why)
    body = wounds.body_of(play.character(who))
    wounds.keep_body(play, who, replace(body, fresh_until=effects.for_rounds(play, who, 2).clock))
    could_act = not wounds.hindrance(play.rules, play.character(who), awake_is_enough=True)
    if could_act and effects.in_combat(play, who):
        note = play.character(who).say(
            "Knocked down, {they} lose{s} the rest of this round's actions"
        )
        until = play.after_rounds(who, 1)
        effects.begin(play, who, "Prone", Held((Helpless(),)), until, why=why, note=note)
    return level in wounds.DOWN


def _shake(play: Play[D6], who: str, result: ChartResult, out: bool, keeps: bool, why: str) -> None:
    """An injury ends what she was sustaining, and may take her consciousness."""
    victim = play.character(who)
    was_out = UNCONSCIOUS in victim.conditions
    if out and not was_out and can_stay_awake(play.rules, victim):
        earlier = [effect for effect, _ in traits(victim, Fading)]
        consciousness.cling(play, who)
        effects.end_all(play, who, earlier, why)
    if not keeps:
        effects.end_all(play, who, (effect for effect, _ in traits(victim, Stasis)), "Hurt again")
        for hooks in play.rules.hooks:
            hooks.on_shaken(play, who, result)
    victim = play.character(who)
    if not out or (UNCONSCIOUS in victim.conditions and not was_out):
        return
    if kept_conscious(play.rules, victim.effects) and not was_out:
        clinging = (effect for effect, _ in traits(victim, Fading))
        effects.end_all(play, who, clinging, "The pain is under control")
    elif was_out or not trait(victim, Fading) or not can_stay_awake(play.rules, victim):
        consciousness.pass_out(play, who, why)
