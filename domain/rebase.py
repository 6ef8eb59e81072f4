"""Undo as a rebase: go back to the earliest edit, and decide everything after it again."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from holotable.domain.audience import GM, TABLE, Audience, narrowest
from holotable.domain.command import Consequence, Move
from holotable.domain.cup import Cup, Draw
from holotable.domain.dice import Throw
from holotable.domain.edits import Ruling
from holotable.domain.entry import Heard, Revision, Shares, events_in, share_out
from holotable.domain.events.record import Lapsed, Voided
from holotable.domain.evolve import evolve
from holotable.domain.game import Game
from holotable.domain.history import History, Played, rulings_of
from holotable.domain.moves import Physical, Referee, decide_again, outcome
from holotable.domain.refusal import Refusal
from holotable.domain.ruleset import rules_version


class Change(NamedTuple):
    """An entry that comes out differently."""

    before: Played
    after: Played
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
    referee: Referee,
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
    versions = {rules_version(referee.ruleset)}

    def outcome_of(seq: int) -> str | None:
        return outcome(referee, changes[seq].after if seq in changes else history.played(seq))

    for entry in history.log.entries(first - 1, last):
        before = amendments.played(entry)
        cup = Cup(entry.stamp, draw, amendments.standing(entry.seq, rulings), before.dice)
        own_dice = physical if entry.seq == first else None
        shares = shares_now(referee, game, before, cup, outcome_of, physical=own_dice)
        if entry.seq in touched or cup.drawn or differing(before.shares, shares):
            after = replace(before, shares=dict(shares), standing=cup.standing)
            changes[entry.seq] = Change(before, after, cup.drawn)
        game = evolve(game, events_in(shares))
        versions.add(entry.stamp.rules)
    return Rebased(game, list(changes.values()), len(versions) > 1)


def shares_now(
    referee: Referee,
    game: Game,
    played: Played,
    cup: Cup,
    outcome_of: Callable[[int], str | None],
    *,
    physical: Physical | None = None,
    redacted: bool = False,
) -> Shares:
    """What an entry comes to in `game`, under the rulings that its cup holds."""
    if ruling := cup.standing.voided:
        voided = Voided(ruling.amendment, ruling.seat, ruling.reason)
        return _notice(voided, played.audience, ruling.reason_audience)
    move = referee.command_of(played, cup.standing)
    if not isinstance(move, Move):
        return played.entry.shares
    try:
        _require_grounds(move, played, outcome_of)
        decided = decide_again(
            referee, move, game, played, cup, physical=physical, redacted=redacted
        )
        return share_out(decided.heard)
    except Refusal as refusal:
        if physical:
            raise
        if move.never_lapses:
            return {}
        # The reason may quote the command, so it goes no further than the command does.
        private = cup.standing.replacement or refusal.code == "hidden_character"
        readers = GM if private else played.entry.command_audience
        return _notice(Lapsed(refusal.message), played.audience, readers)


def _require_grounds(move: Move, played: Played, outcome_of: Callable[[int], str | None]) -> None:
    if isinstance(move, Consequence) and move.because and played.entry.slip:
        now = outcome_of(move.because)
        if now != played.entry.slip.basis:
            fate = "has turned out differently" if now else "no longer stands"
            raise Refusal("because", f"It followed from entry {move.because}, which {fate}.")


def _notice(event: Voided | Lapsed, audience: Audience, reason_audience: Audience) -> Shares:
    """Tell an action's audience that it is gone, and tell why to those who may know."""
    narrow = narrowest(audience, reason_audience)
    if narrow == TABLE:
        return share_out([Heard(TABLE, event)])
    # Only the bare notice is withheld, so that revealing the action never reveals the reason.
    bare = replace(event, reason="")
    return share_out([Heard(audience, bare, withheld=audience != TABLE), Heard(narrow, event)])
