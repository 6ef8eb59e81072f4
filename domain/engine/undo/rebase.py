"""Undo as a rebase: go back to the earliest edit, and decide everything after it again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from holotable.domain.edits import Ruling
from holotable.domain.engine.resolve import Physical, Plugin, outcome
from holotable.domain.engine.undo.merge import Merge
from holotable.domain.engine.undo.retry import shares_now, try_entry
from holotable.domain.events.evolve import evolve
from holotable.domain.log.entry import Revision
from holotable.domain.log.facts import differing
from holotable.domain.log.history import AmendedEntry, History
from holotable.domain.plugin.dice_source import DiceSource, Draw
from holotable.domain.state.audience import GM, Audience
from holotable.domain.state.dice import Throw
from holotable.domain.state.game import Game


class Change(NamedTuple):
    """An entry that comes out differently."""

    before: AmendedEntry
    after: AmendedEntry
    drawn: list[tuple[Audience, Throw]]
    decided: bool  # whether today's rules gave it its result. If not, it is void or as once stored
    follows: Game  # the edited game, just before it

    @property
    def seq(self) -> int:
        return self.before.entry.seq

    def differing(self) -> list[Audience]:
        return differing(self.before.shares, self.after.shares)

    def revisions(self) -> Iterator[tuple[Audience, Revision]]:
        # The GM's share is always written, so the log shows how far back the amendment reached.
        for audience in sorted({GM, *self.differing(), *(to for to, _ in self.drawn)}):
            dice = tuple(each for to, each in self.drawn if to == audience)
            yield audience, Revision(self.seq, self.after.shares.get(audience, ()), dice)


class Rebased(NamedTuple):
    game: Game
    changes: list[Change]

    @property
    def needs_seed(self) -> bool:
        return any(not each.entered for change in self.changes for _, each in change.drawn)


def rebase(
    plugin: Plugin,
    history: History,
    touched: set[int],
    rulings: Sequence[Ruling],
    draw: Draw,
    physical: Physical | None = None,
) -> Rebased:
    """Decide again from the first entry in `touched`, which any physical dice are for."""
    first, last = min(touched), history.table.seq
    amendments = history.amendments(first - 1, last)
    game = history.as_amended(first - 1).game
    standings = {seq: amendments.standing(seq, rulings) for seq in touched}
    merge = Merge(plugin, history, last, standings)
    changes: dict[int, Change] = {}

    def outcome_of(seq: int) -> str | None:
        return outcome(plugin, changes[seq].after if seq in changes else history.played(seq))

    def settle(before: AmendedEntry) -> Change:
        seq = before.entry.seq
        edited = replace(before, standing=standings.get(seq, before.standing))
        source = DiceSource(before.entry.stamp, draw, edited.standing, edited.dice)
        own_dice = physical if seq == first else None
        trial = None if own_dice else try_entry(plugin, game, edited, outcome_of)
        kept = next(merge.keepable(edited, game, trial), None) if trial else None
        if kept is not None:
            shares = kept
        elif trial and not trial.missing:
            shares = trial.shares
        else:
            shares = shares_now(plugin, game, edited, source, outcome_of, physical=own_dice)
        decided = kept is None and not edited.standing.voided
        return Change(before, replace(edited, shares=dict(shares)), source.drawn, decided, game)

    for entry in history.log.entries(first - 1, last):
        change = settle(amendments.played(entry))
        if entry.seq in touched or change.drawn or change.differing():
            changes[entry.seq] = change
        game = evolve(game, change.after.events)
    return Rebased(game, list(changes.values()))
