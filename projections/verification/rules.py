"""Whether today's rules, given each command and its dice, come to the facts in the log."""

from contextlib import suppress

from holotable.domain.commands.disputes import Amend
from holotable.domain.engine.resolve import Plugin, outcome
from holotable.domain.engine.undo.merge import Merge, difference_in_facts, touched_by
from holotable.domain.engine.undo.retry import Trial, try_entry
from holotable.domain.events import Revealed
from holotable.domain.events.administration import Voided
from holotable.domain.events.base import CharacterEvent, GameEvent
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import SessionEnded, SessionStarted
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry, Shares, events_in
from holotable.domain.log.facts import differing
from holotable.domain.log.history import AmendedEntry, History, Table, rulings_of
from holotable.domain.log.versions import Version
from holotable.domain.plugin.command import Action, Addition, Command, Move
from holotable.domain.plugin.ruleset import installed_version
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import may_see
from holotable.domain.state.game import Game
from holotable.projections.verification.differences import in_words
from holotable.projections.verification.inquiry import Inquiry, Wrong, require
from holotable.projections.verification.verdict import Differing, Run
from holotable.projections.views.history import status_of


class RulesCheck:
    """Judges each entry by the version that it names.

    Where the facts differ, an entry of today's version fails, an older one is listed, and a newer
    one is unchecked.
    """

    def __init__(self, inquiry: Inquiry, plugin: Plugin | None) -> None:
        self.other_rules: list[Run] = []
        self.differences: list[Differing] = []
        self.rolled_back: list[int] = []
        self._inquiry = inquiry
        self._plugin = plugin
        self._previous: Version | None = None

    def check(self, entry: Entry, before: Table, history: History, only: int | None = None) -> None:
        """`history` ends with the entry. Of all that it may amend, `only` picks one to check."""
        version = Version.parse(entry.stamp.rules)
        if version is None:
            raise Wrong("it names no version of the rules")
        if self._previous and version < self._previous:
            self.rolled_back.append(entry.seq)
        self._previous = version
        if entry.seq == 1:
            return
        plugin = self._plugin
        age = version.compared_with(installed_version(plugin.ruleset)) if plugin else "newer"
        if age != "same":
            self._note_other_rules(entry)
        if plugin is None:
            self._inquiry.skip("other_rules", entry.seq)
            return
        try:
            _Retrial(self._inquiry, plugin, entry, history).run(before, only)
        except Exception as error:  # rules may fail in any way on what another version stored
            if age == "same":
                raise
            if age == "newer":
                self._inquiry.skip("other_rules", entry.seq)
            else:
                cause = str(error) if isinstance(error, Wrong | Refusal) else repr(error)
                self.differences.append(Differing(entry.seq, entry.stamp.rules, cause))

    def _note_other_rules(self, entry: Entry) -> None:
        runs, rules, first = self.other_rules, entry.stamp.rules, entry.seq
        if runs and (runs[-1].rules, runs[-1].last) == (rules, entry.seq - 1):
            first = runs.pop().first
        runs.append(Run(rules, first, entry.seq))


class _Retrial:
    """One entry, decided again. Its methods return whether they could check, or raise `Wrong`."""

    def __init__(self, inquiry: Inquiry, plugin: Plugin, entry: Entry, history: History) -> None:
        self._inquiry = inquiry
        self._plugin = plugin
        self._entry = entry
        self._history = history
        self._reworded = False

    def run(self, before: Table, only: int | None) -> None:
        command = self._plugin.command_of(AmendedEntry.of(self._entry))
        checked = command is not None and self._command(before, command)
        if earliest := self._entry.earliest_touched():
            require(not command or isinstance(command, Amend | Addition), "it revises the past")
            checked &= self._span(earliest, only)
        if checked:
            self._inquiry.counts.update(rules=1, reworded=int(self._reworded))
        else:
            self._inquiry.skip("hidden_inputs" if command else "hidden_commands", self._entry.seq)

    def _command(self, before: Table, command: Command) -> bool:
        entry = self._entry
        try:
            sender = before.record.seats[entry.stamp.seat]
            command.permit(self._plugin.view(before.game, sender, entry.stamp.at))
        except Refusal as refusal:
            raise Wrong(f"its sender could not have sent it: {refusal}") from None
        except Hidden:
            return False
        if isinstance(command, Move):
            return self._decides_the_same(before.game, AmendedEntry.of(entry))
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
                hidden = self._history.played(revealed.entry).withheld
                shares = (*hidden.values(), ())  # an amendment may leave an audience nothing
                require(revealed.events in shares, "it reveals what did not happen")
                return True
        return False

    def _span(self, earliest: int, only: int | None) -> bool:
        """Run an amendment's merge again, over the entries as it left them."""
        history, last = self._history, self._entry.seq - 1
        amendments = history.amendments(earliest - 1, last)
        touched = {earliest, *touched_by(history, rulings_of(self._entry))}
        standings = {seq: amendments.standing(seq) for seq in touched}
        merge = Merge(self._plugin, history, last, standings, redacted=self._inquiry.redacted)
        after, upto = (only - 1, only) if only else (earliest - 1, last)
        game, checked = history.as_amended(after).game, True
        for played in history.span(after, upto):
            checked &= self._decides_the_same(game, played, merge)
            game = evolve(game, played.events)
        return checked

    def _decides_the_same(
        self, game: Game, played: AmendedEntry, merge: Merge | None = None
    ) -> bool:
        redacted = self._inquiry.redacted
        if played.entry.intent is None or self._inquiry.undisclosed(played):
            return not redacted
        # Turns, time and the GM's other commands may involve characters that a player cannot
        # know of. One character's action says whom it involves.
        binding = not redacted or isinstance(self._plugin.command_of(played), Action)
        try:
            trial = try_entry(self._plugin, game, played, self._outcome_of, redacted=redacted)
            cause = self._disagreement(played, trial)
            if cause and merge and self._is_kept(merge, played, game, trial):
                return True
        except Hidden:
            return False
        except Exception:
            if binding:
                raise
            return False
        if cause and binding:
            raise Wrong(f"by the rules, entry {played.entry.seq} goes differently: {cause}")
        return not cause

    def _disagreement(self, played: AmendedEntry, trial: Trial) -> str | None:
        if trial.missing:
            if self._inquiry.redacted:
                raise Hidden
            return f"it needs a {trial.missing[0][1].roll} roll that is not on record"
        decided = self._visible(trial.shares)
        if not differing(played.shares, decided):
            return None
        statuses = {status_of(events_in(decided)), status_of(played.events)}
        if self._inquiry.redacted and statuses == {"lapsed"}:
            return None  # the GM's reason may rest on more than a player's
        if self._inquiry.redacted and _is_notice_of_its_void(played):
            return None  # only the GM can tell who was owed it
        revised = any(each.entry == played.entry.seq for _, each in self._entry.revisions())
        rules = (self._entry if revised else played.entry).stamp.rules
        if difference := difference_in_facts(self._plugin, played, decided, rules):
            return in_words(difference)
        self._reworded |= played.entry is self._entry
        return None

    def _is_kept(self, merge: Merge, played: AmendedEntry, game: Game, trial: Trial) -> bool:
        if played.shares in merge.keepable(played, game, trial, ignore_words=True):
            return True
        if self._entry.intent is None and played.entry.stamp.rules != self._entry.stamp.rules:
            raise Hidden  # a private amendment may have withdrawn one that this seat never read
        return False

    def _visible(self, shares: Shares) -> Shares:
        reader = self._inquiry.header.reader
        return {to: share for to, share in shares.items() if may_see(reader, to)}

    def _outcome_of(self, seq: int) -> str | None:
        return outcome(self._plugin, self._history.played(seq))


def _is_notice_of_its_void(played: AmendedEntry) -> bool:
    """Whether it says that and nothing else, with the reason or without."""
    if not (ruling := played.standing.voided):
        return False
    notices = [Voided(ruling.amendment, ruling.seat, reason) for reason in (ruling.reason, "")]
    return bool(played.events) and all(each in notices for each in played.events)
