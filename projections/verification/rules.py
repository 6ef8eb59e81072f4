"""Whether the rules, given each command and its dice, come to what the log says."""

from contextlib import suppress

from holotable.domain.commands.disputes import Amend
from holotable.domain.engine.rebase import differing, shares_now
from holotable.domain.engine.resolve import Plugin, outcome
from holotable.domain.events import Revealed
from holotable.domain.events.base import CharacterEvent, GameEvent
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import SessionEnded, SessionStarted
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry, Stamp, events_in
from holotable.domain.log.history import AmendedEntry, Table
from holotable.domain.plugin.command import Action, Addition, Command, Move
from holotable.domain.plugin.dice_source import DiceSource
from holotable.domain.plugin.ruleset import rules_version
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import Audience, may_see
from holotable.domain.state.dice import Address
from holotable.domain.state.game import Game
from holotable.projections.verification.inquiry import Inquiry, Wrong, require
from holotable.projections.verification.verdict import Run
from holotable.projections.views.history import status_of


class RulesCheck:
    """Its private methods return whether they could check, and raise if the log is wrong."""

    def __init__(self, inquiry: Inquiry, plugin: Plugin | None) -> None:
        self.other_rules: list[Run] = []
        self._inquiry = inquiry
        self._plugin = plugin

    def check(self, entry: Entry, before: Table) -> None:
        plugin, counts = self._plugin, self._inquiry.counts
        if entry.seq == 1:
            return
        if plugin is None or entry.stamp.rules != rules_version(plugin.ruleset):
            self._pass_over(entry)
            return
        command = plugin.command_of(AmendedEntry.of(entry))
        checked = command is not None and self._command(plugin, entry, before, command)
        if earliest := entry.earliest_touched():
            require(not command or isinstance(command, Amend | Addition), "it revises the past")
            history = self._inquiry.log.history
            game = history.as_amended(earliest - 1).game
            for played in history.span(earliest - 1, entry.seq - 1):
                checked &= self._decides_the_same(plugin, game, played)
                game = evolve(game, played.events)
        counts["rules" if checked else "hidden_inputs" if command else "hidden_commands"] += 1

    def _pass_over(self, entry: Entry) -> None:
        self._inquiry.counts["other_rules"] += 1
        runs, rules, first = self.other_rules, entry.stamp.rules, entry.seq
        if runs and (runs[-1].rules, runs[-1].last) == (rules, entry.seq - 1):
            first = runs.pop().first
        runs.append(Run(rules, first, entry.seq))

    def _command(self, plugin: Plugin, entry: Entry, before: Table, command: Command) -> bool:
        try:
            command.permit(plugin.view(before.game, before.record.seats[entry.stamp.seat]))
        except Refusal as refusal:
            raise Wrong(f"its sender could not have sent it: {refusal}") from None
        except Hidden:
            return False
        if isinstance(command, Move):
            return self._decides_the_same(plugin, before.game, AmendedEntry.of(entry))
        entered = any(each.entered for each in entry.throws())
        require(isinstance(command, Addition) or not entered, f"{command.tag()} takes no faces")
        for event in entry.events:
            plays = isinstance(event, CharacterEvent | GameEvent | Rolled)
            require(
                not plays or isinstance(event, SessionStarted | SessionEnded),
                f"{command.tag()} cannot change the game",
            )
        return all(self._shows_what_was_hidden(e) for e in entry.events if isinstance(e, Revealed))

    def _shows_what_was_hidden(self, revealed: Revealed) -> bool:
        with suppress(Hidden):  # it may lie further back than is kept in memory
            if not self._inquiry.redacted:
                hidden = self._inquiry.log.history.played(revealed.entry).withheld
                shares = (*hidden.values(), ())  # an amendment may leave an audience nothing
                require(revealed.events in shares, "it reveals what did not happen")
                return True
        return False

    def _decides_the_same(self, plugin: Plugin, game: Game, played: AmendedEntry) -> bool:
        inquiry = self._inquiry
        if played.entry.intent is None or inquiry.undisclosed(played):
            return not inquiry.redacted

        def outcome_of(seq: int) -> str | None:
            return outcome(plugin, inquiry.log.history.played(seq))

        # Turns, time and the GM's other commands may involve characters that a player cannot
        # know of. One character's action says whom it involves.
        binding = not inquiry.redacted or isinstance(plugin.command_of(played), Action)
        dice_source = DiceSource(
            played.entry.stamp, self._no_such_die, played.standing, played.dice
        )
        try:
            shares = shares_now(
                plugin, game, played, dice_source, outcome_of, redacted=inquiry.redacted
            )
        except Hidden:
            return False
        except Exception:
            if binding:
                raise
            return False
        if (
            inquiry.redacted
            and status_of(events_in(shares)) == status_of(played.events) == "lapsed"
        ):
            return True  # the GM's reason may rest on more than hers
        reader = inquiry.header.reader
        same = not any(may_see(reader, each) for each in differing(played.shares, shares))
        require(same or not binding, f"by the rules, entry {played.entry.seq} goes differently")
        return same

    def _no_such_die(self, stamp: Stamp, address: Address, audience: Audience) -> int:
        if self._inquiry.redacted:
            raise Hidden
        raise Wrong(f"the rules call for a {address.roll} roll that is not on record")
