"""Telling a player which of her powers could help, at the moment when they could."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Character,
    Play,
)
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.model.blows import ChartResult
from holotable.domain.rulesets.d6.model.mechanics import (
    Helpless,
    StayAwake,
)
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.model.sheet import FORCE_POINTS
from holotable.domain.rulesets.d6.powers.difficulty import wound_row
from holotable.domain.rulesets.d6.powers.eligibility import just_hurt, repertoire
from holotable.domain.rulesets.d6.powers.mechanics import handler_of
from holotable.domain.rulesets.d6.state.effects import (
    Fading,
    in_combat,
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Advice(Hooks):
    def on_combat_join(self, play: Play[D6], who: str) -> None:
        character = play.character(who)
        guards = (
            (key, power)
            for key, power in repertoire(play.rules, character)
            if any(handler_of(each).guards for each in power.mechanics())
            and not character.effect(key)
        )
        _advise(play, who, guards, "can guard against a hit, before it lands, with")

    def after_injury(self, play: Play[D6], who: str, result: ChartResult) -> None:
        character = play.character(who)
        powers = list(remedies(play.rules, character))
        down = in_combat(play, who) and trait(character, Helpless)
        later = [key for key, each in powers if down and each.usable not in ("just_hurt", "alive")]
        _advise(play, who, powers, "can answer this injury with", later)


def remedies(rules: D6, character: Character) -> Iterator[tuple[str, Power]]:
    """The powers that answer the injury that she has just taken."""
    for key, power in repertoire(rules, character):
        if power.targets or not wound_row(power, character):
            continue
        if power.usable == "fading":
            helps = bool(trait(character, Fading)) and not trait(character, StayAwake)
        elif power.usable == "just_hurt":
            affordable = not power.force_point or character.pools[FORCE_POINTS].value > 0
            helps = just_hurt(character) and affordable
        else:
            helps = any(handler_of(each).answers_injury(character) for each in power.mechanics())
        if helps:
            yield key, power


def _advise(
    play: Play[D6],
    who: str,
    powers: Iterable[tuple[str, Power]],
    verb: str,
    next_round: Sequence[str] = (),
) -> None:
    if names := {key: each.name + " (next round)" * (key in next_round) for key, each in powers}:
        text = f"{play.character(who).name} {verb} {' or '.join(names.values())}."
        play.tell(who, text, {"usable": list(names)}, to="controller")
