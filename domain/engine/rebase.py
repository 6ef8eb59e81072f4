"""Undo as a rebase: go back to the earliest edit, and decide everything after it again."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from holotable.domain.edits import Ruling
from holotable.domain.engine.resolve import Physical, Plugin, decide_again, outcome
from holotable.domain.events.administration import Lapsed, Voided
from holotable.domain.events.evolve import evolve
from holotable.domain.log.entry import AddressedEvent, Revision, Shares, events_in, share_out
from holotable.domain.log.history import AmendedEntry, History, rulings_of
from holotable.domain.plugin.command import Consequence, Move
from holotable.domain.plugin.dice_source import DiceSource, Draw
from holotable.domain.plugin.ruleset import rules_version
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE, Audience, narrowest
from holotable.domain.state.dice import Throw
from holotable.domain.state.game import Game


class Change(NamedTuple):
    """An entry that comes out differently."""

    before: AmendedEntry
    after: AmendedEntry
    drawn: list[tuple[Audience, Throw]]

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
    other_rules: bool  # whether the span holds an entry of another rules version

    @property
    def needs_seed(self) -> bool:
        return any(not each.entered for change in self.changes for _, each in change.drawn)


def differing(old: Shares, new: Shares) -> list[Audience]:
    if old == new:
        return []
    encode = msgspec.json.encode  # a ruleset may give a list for what is read back as a tuple
    return [to for to in {*old, *new} if encode(old.get(to, ())) != encode(new.get(to, ()))]


def touched_by(history: History, rulings: Sequence[Ruling]) -> set[int]:
    """The entries that rulings bear on: those that they edit, and through amendments, theirs."""
    touched: set[int] = set()
    waiting = list(rulings)
    while waiting:
        seq = waiting.pop().edit.entry
        if seq not in touched:
            touched.add(seq)
            waiting += rulings_of(history.entry(seq))
    return touched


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
    changes: dict[int, Change] = {}
    versions = {rules_version(plugin.ruleset)}

    def outcome_of(seq: int) -> str | None:
        return outcome(plugin, changes[seq].after if seq in changes else history.played(seq))

    for entry in history.log.entries(first - 1, last):
        before = amendments.played(entry)
        dice_source = DiceSource(
            entry.stamp, draw, amendments.standing(entry.seq, rulings), before.dice
        )
        own_dice = physical if entry.seq == first else None
        shares = shares_now(plugin, game, before, dice_source, outcome_of, physical=own_dice)
        if entry.seq in touched or dice_source.drawn or differing(before.shares, shares):
            after = replace(before, shares=dict(shares), standing=dice_source.standing)
            changes[entry.seq] = Change(before, after, dice_source.drawn)
        game = evolve(game, events_in(shares))
        versions.add(entry.stamp.rules)
    return Rebased(game, list(changes.values()), len(versions) > 1)


def shares_now(
    plugin: Plugin,
    game: Game,
    played: AmendedEntry,
    dice_source: DiceSource,
    outcome_of: Callable[[int], str | None],
    *,
    physical: Physical | None = None,
    redacted: bool = False,
) -> Shares:
    """What an entry comes to in `game`, under the rulings that its cup holds."""
    if ruling := dice_source.standing.voided:
        voided = Voided(ruling.amendment, ruling.seat, ruling.reason)
        return _notice(voided, played.audience, ruling.reason_audience)
    move = plugin.command_of(played, dice_source.standing)
    if not isinstance(move, Move):
        return played.entry.shares
    try:
        _require_grounds(move, played, outcome_of)
        decided = decide_again(
            plugin, move, game, played, dice_source, physical=physical, redacted=redacted
        )
        return share_out(decided.addressed)
    except Refusal as refusal:
        if physical:
            raise
        if move.never_lapses:
            return {}
        # The reason may quote the command, so it goes no further than the command does.
        private = dice_source.standing.replacement or refusal.code == "hidden_character"
        readers = GM if private else played.entry.command_audience
        return _notice(Lapsed(refusal.message), played.audience, readers)


def _require_grounds(
    move: Move, played: AmendedEntry, outcome_of: Callable[[int], str | None]
) -> None:
    if isinstance(move, Consequence) and move.because and played.entry.slip:
        now = outcome_of(move.because)
        if now != played.entry.slip.basis:
            fate = "has turned out differently" if now else "no longer stands"
            raise Refusal("because", f"It followed from entry {move.because}, which {fate}.")


def _notice(event: Voided | Lapsed, audience: Audience, reason_audience: Audience) -> Shares:
    """Tell an action's audience that it is gone, and tell why to those who may know."""
    narrow = narrowest(audience, reason_audience)
    if narrow == TABLE:
        return share_out([AddressedEvent(TABLE, event)])
    # Only the bare notice is withheld, so that revealing the action never reveals the reason.
    bare = replace(event, reason="")
    return share_out(
        [AddressedEvent(audience, bare, withheld=audience != TABLE), AddressedEvent(narrow, event)]
    )
