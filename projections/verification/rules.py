"""Whether the rules, given each command and its dice, come to what the log says."""

from contextlib import suppress

from holotable.domain.audience import Audience, may_see
from holotable.domain.command import Action, Addition, Command, Move
from holotable.domain.commands.disputes import Amend
from holotable.domain.cup import Cup
from holotable.domain.dice import Address
from holotable.domain.entry import Entry, Stamp, events_in
from holotable.domain.events import Revealed
from holotable.domain.events.base import CharacterEvent, GameEvent
from holotable.domain.events.game import SessionEnded, SessionStarted
from holotable.domain.events.story import Rolled
from holotable.domain.evolve import evolve
from holotable.domain.game import Game
from holotable.domain.history import Played, Table
from holotable.domain.moves import Referee, outcome
from holotable.domain.rebase import differing, shares_now
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.ruleset import rules_version
from holotable.projections.cards import status_of
from holotable.projections.verification.inquiry import Inquiry, Wrong, require
from holotable.projections.verification.verdict import Run


class RulesCheck:
    """Its private methods return whether they could check, and raise if the log is wrong."""

    def __init__(self, inquiry: Inquiry, referee: Referee | None) -> None:
        self.other_rules: list[Run] = []
        self._inquiry = inquiry
        self._referee = referee

    def check(self, entry: Entry, before: Table) -> None:
        referee, counts = self._referee, self._inquiry.counts
        if entry.seq == 1:
            return
        if referee is None or entry.stamp.rules != rules_version(referee.ruleset):
            self._pass_over(entry)
            return
        command = referee.command_of(Played.of(entry))
        checked = command is not None and self._command(referee, entry, before, command)
        if earliest := entry.earliest_touched():
            require(not command or isinstance(command, Amend | Addition), "it revises the past")
            history = self._inquiry.log.history
            game = history.as_amended(earliest - 1).game
            for played in history.span(earliest - 1, entry.seq - 1):
                checked &= self._decides_the_same(referee, game, played)
                game = evolve(game, played.events)
        counts["rules" if checked else "hidden_inputs" if command else "hidden_commands"] += 1

    def _pass_over(self, entry: Entry) -> None:
        self._inquiry.counts["other_rules"] += 1
        runs, rules, first = self.other_rules, entry.stamp.rules, entry.seq
        if runs and (runs[-1].rules, runs[-1].last) == (rules, entry.seq - 1):
            first = runs.pop().first
        runs.append(Run(rules, first, entry.seq))

    def _command(self, referee: Referee, entry: Entry, before: Table, command: Command) -> bool:
        try:
            command.permit(referee.view(before.game, before.record.seats[entry.stamp.seat]))
        except Refusal as refusal:
            raise Wrong(f"its sender could not have sent it: {refusal}") from None
        except Hidden:
            return False
        if isinstance(command, Move):
            return self._decides_the_same(referee, before.game, Played.of(entry))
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

    def _decides_the_same(self, referee: Referee, game: Game, played: Played) -> bool:
        inquiry = self._inquiry
        if played.entry.intent is None or inquiry.undisclosed(played):
            return not inquiry.redacted

        def outcome_of(seq: int) -> str | None:
            return outcome(referee, inquiry.log.history.played(seq))

        # Turns, time and the GM's other commands may involve characters that a player cannot
        # know of. One character's action says whom it involves.
        binding = not inquiry.redacted or isinstance(referee.command_of(played), Action)
        cup = Cup(played.entry.stamp, self._no_such_die, played.standing, played.dice)
        try:
            shares = shares_now(referee, game, played, cup, outcome_of, redacted=inquiry.redacted)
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
