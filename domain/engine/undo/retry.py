"""Deciding a stored entry again, under today's rules."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from holotable.domain.engine.resolve import Physical, Plugin, decide_again
from holotable.domain.events.administration import Lapsed, Voided
from holotable.domain.log.entry import AddressedEvent, Shares, share_out
from holotable.domain.log.history import AmendedEntry
from holotable.domain.plugin.command import Consequence, Move
from holotable.domain.plugin.dice_source import DiceSource, stand_in
from holotable.domain.plugin.sheet_privacy import sheets_are_private
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE, Audience, is_shared, narrowest, only
from holotable.domain.state.dice import Throw
from holotable.domain.state.game import Game

OutcomeOf = Callable[[int], str | None]  # given an entry's number

# Their own messages offer other choices, which are of no use to those who read a lapse.
_GONE = {
    "unknown_character": "One of its characters is no longer at the table.",
    "unknown_scene": "Its scene is no longer open.",
}


class Trial(NamedTuple):
    """What an entry would come to, found without drawing a die."""

    shares: Shares
    missing: list[tuple[Audience, Throw]]  # stand-ins, for dice that are not on record


def try_entry(
    plugin: Plugin,
    game: Game,
    played: AmendedEntry,
    outcome_of: OutcomeOf,
    *,
    redacted: bool = False,
) -> Trial:
    """`redacted` says that the game is one seat's copy, with secrets missing."""
    dice_source = DiceSource(played.entry.stamp, stand_in, played.standing, played.dice)
    shares = shares_now(plugin, game, played, dice_source, outcome_of, redacted=redacted)
    return Trial(shares, dice_source.drawn)


def shares_now(
    plugin: Plugin,
    game: Game,
    played: AmendedEntry,
    dice_source: DiceSource,
    outcome_of: OutcomeOf,
    *,
    physical: Physical | None = None,
    redacted: bool = False,
) -> Shares:
    """What an entry comes to in `game`, under the rulings that its dice source holds."""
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
        if is_shared(readers) and sheets_are_private(game):
            readers = only(played.entry.stamp.sender)  # it may quote a sheet, too
        reason = _GONE.get(refusal.code, refusal.message)
        return _notice(Lapsed(reason), played.audience, readers)


def _require_grounds(move: Move, played: AmendedEntry, outcome_of: OutcomeOf) -> None:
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
