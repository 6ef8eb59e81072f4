"""The slow and obvious meaning of undo: play again from the start, without what was voided.

It uses no revision, checkpoint or rebase, so it can stand as a check on all three.
"""

from collections.abc import Sequence

from holotable.domain.edits import Add, Edit, Replace, Restore, Ruling, Standing, Void
from holotable.domain.engine.resolve import Plugin, decide_move
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Edited
from holotable.domain.events.evolve import evolve
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry, Stamp
from holotable.domain.plugin.command import Addition, Consequence, Move
from holotable.domain.plugin.dice_source import DiceSource
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Audience
from holotable.domain.state.dice import Address, Throw
from holotable.domain.state.game import Game


def play_from_scratch(plugin: Plugin, log: Sequence[Entry]) -> Game:
    edits = _edits_in_force(log)
    dice: dict[int, list[tuple[Audience, Throw]]] = {}
    for entry in log:
        for to, part in entry.parts.items():
            for seq, throws in [
                (entry.seq, part.dice),
                *((r.entry, r.dice) for r in part.revisions),
            ]:
                dice.setdefault(seq, []).extend((to, each) for each in throws)

    game = Game()
    outcomes: dict[int, str] = {}
    for entry in log:
        mine = edits.get(entry.seq, [])
        if _is_void(mine):
            continue
        sent = [entry.intent.command] if entry.intent else []
        sent += [each.command for each in mine if isinstance(each, Replace)]
        command = plugin.parse(sent[-1]) if sent else None
        events = entry.events
        because = command.because if isinstance(command, Consequence) else None
        if because and entry.slip and outcomes.get(because) != entry.slip.basis:
            continue
        if isinstance(command, Move):
            try:
                events = _play(plugin, game, entry, command, mine, dice[entry.seq])
            except Refusal:
                if not command.never_lapses:
                    continue
                events = []
        game = evolve(game, events)
        outcomes[entry.seq] = _outcome(events, command.actors if command else ())
    return game


def _edits_in_force(log: Sequence[Entry]) -> dict[int, list[Edit]]:
    """Newest first, so that it is known whether an amendment is void before its edits are read."""
    edits: dict[int, list[Edit]] = {}
    for entry in reversed(log):
        if not _is_void(edits.get(entry.seq, [])):
            for event in reversed(entry.events):
                if isinstance(event, Edited):
                    edits.setdefault(event.edit.entry, []).insert(0, event.edit)
    return edits


def _is_void(edits: list[Edit]) -> bool:
    switches = [each for each in edits if isinstance(each, Void | Restore)]
    return bool(switches) and isinstance(switches[-1], Void)


def _play(
    plugin: Plugin,
    game: Game,
    entry: Entry,
    move: Move,
    edits: list[Edit],
    dice: list[tuple[Audience, Throw]],
) -> list[AnyEvent]:
    assert entry.intent
    dice_source = DiceSource(
        entry.stamp, _no_new_dice, Standing(tuple(Ruling(e, 0, "") for e in edits)), dice
    )
    added = [plugin.parse(each.command) for each in edits if isinstance(each, Add)]
    decided = decide_move(
        move,
        plugin.view(game, entry.stamp.sender),
        entry.seq,
        entry.intent,
        dice_source,
        additions=[each for each in added if isinstance(each, Addition)],
    )
    return [each.event for each in decided.addressed]


def _outcome(events: list[AnyEvent], actors: tuple[str, ...]) -> str:
    rolls = [event for event in events if isinstance(event, Rolled)]
    if any(roll.success is False and roll.character in actors for roll in rolls):
        return "failure"
    resisted = {roll.character for roll in rolls if roll.success and roll.character not in actors}
    return " ".join(["success", *sorted(resisted)])


def _no_new_dice(stamp: Stamp, address: Address, audience: Audience) -> int:
    raise AssertionError(f"A game from scratch needs a die that is not on record: {address}")
