"""Counting turns from a log's events alone, to check that each fighter has one a round."""

from collections import Counter
from collections.abc import Iterator

from holotable.domain.events.game import CombatStarted, RoundBegan, TurnBegan, TurnEnded
from holotable.domain.log.history import History
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.game import Draft, Game


def turn_faults(ruleset: type[Rules], history: History) -> Iterator[str]:
    """Each turn that was repeated, lost, or given to someone who could not take it."""
    unable = ruleset.idle_conditions | ruleset.out_conditions
    draft = Draft(Game())
    ended: dict[str, Counter[str]] = {}

    def able() -> set[str]:
        return {key for key, each in draft.characters.items() if unable.isdisjoint(each.conditions)}

    for played in history.span(0, history.table.seq):
        intent, at = played.entry.intent, f"in entry {played.entry.seq}"
        sent = intent.command["type"] if intent else None
        could_act = able()
        for event in played.events:
            match event:
                case CombatStarted(scene):
                    ended[scene] = Counter()
                case TurnBegan(_, who) if sent != "reveal_character":
                    if who not in could_act | able():
                        yield f"{who} cannot act, and has a turn {at}"
                case TurnEnded(scene, who):
                    ended[scene][who] += 1
                    if ended[scene][who] > 1:
                        yield f"{who} has a second turn {at}"
                case RoundBegan(scene, number):
                    combat = draft.game.scenes[scene].combat
                    if combat and number > 1 and sent != "next_round":
                        owed = could_act & able() & {*combat.order} - ended[scene].keys()
                        yield from (f"{who} loses a turn {at}" for who in sorted(owed))
                    ended[scene] = Counter()
            event.apply(draft)
