"""Giving up a round's actions to dodge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Action, Plan, Play, Refusal, View
from holotable.domain.rulesets.d6.rolls.action import already_declared, require_able
from holotable.domain.rulesets.d6.state.action_count import DODGE, Round, keep_round, round_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class FullDodge(Action, frozen=True):
    """Do nothing else this round, not even parry. Your dodge adds to each shot's difficulty."""

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        if not view.game.combat_of(character):
            raise Refusal("not_in_combat", f"{character.name} is not in a combat.")
        require_able(view.rules, character)
        so_far = round_of(character)
        if so_far.full_dodge:
            raise Refusal("no_change", f"{character.name} is already making a full dodge.")
        if so_far.taken or {*so_far.reactions} - {DODGE}:
            raise Refusal(
                "no_actions_left",
                f"A full dodge takes the whole round, and {character.name} has already acted.",
            )
        if (so_far.declared or 0) > 1:
            raise already_declared(character)

        def resolve(play: Play[D6]) -> None:
            keep_round(play, character.id, Round(declared=1, taken=1, full_dodge=True))
            text = f"{character.name} makes a full dodge for the rest of the round."
            play.tell(character.id, text, {"full_dodge": True})

        return resolve
