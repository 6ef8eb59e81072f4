"""Giving up a round's actions to dodge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Action, Odds, Plan, Play, Refusal, Term, View
from holotable.domain.rulesets.d6.rolls.action import already_declared, require_able
from holotable.domain.rulesets.d6.rolls.dice_pool import Task, pool_for
from holotable.domain.rulesets.d6.rolls.rolling import odds_of
from holotable.domain.rulesets.d6.state.action_count import (
    DODGE,
    Round,
    keep_round,
    load_of,
    round_of,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_ONLY_DODGING = Round(declared=1, taken=1, full_dodge=True)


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
            keep_round(play, character.id, _ONLY_DODGING)
            text = f"{character.name} makes a full dodge for the rest of the round."
            play.tell(character.id, text, {"full_dodge": True})

        return resolve

    def odds(self, view: View[D6]) -> Odds:
        rules, character = view.rules, view.character(self.character)
        task = Task(DODGE, "defence", load_of(rules, character, _ONLY_DODGING))
        dodge = odds_of(rules, pool_for(rules, character, task).called("Dodge"), 0, None)
        note = "It is rolled when someone shoots."
        return Odds(None, (dodge,), note=note, cost=(Term("Actions", "the whole round"),))
