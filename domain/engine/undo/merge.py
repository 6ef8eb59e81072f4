"""Which entries keep their stored results through an amendment, whatever the rules are by now.

After an upgrade, an entry that is decided again may differ from what is stored for reasons that
have nothing to do with the edit. So, as in a three-way merge, it is also decided in the game
without the edit. If the two trials agree, the edit does not matter to it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from holotable.domain.edits import Restore, Ruling, Standing, Undisclosed, Void
from holotable.domain.engine.resolve import Plugin, outcome
from holotable.domain.engine.undo.retry import Trial, try_entry
from holotable.domain.events import AnyEvent
from holotable.domain.events.base import CharacterEvent
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import OrderSet
from holotable.domain.log.entry import Entry, Shares
from holotable.domain.log.facts import Difference, differing, first_difference
from holotable.domain.log.history import AmendedEntry, History, rulings_of
from holotable.domain.log.versions import Version
from holotable.domain.plugin.ruleset import installed_version
from holotable.domain.state.game import Game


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


def difference_in_facts(
    plugin: Plugin, played: AmendedEntry, decided: Shares, rules: str | None = None
) -> Difference | None:
    """Compare an entry with a trial of it. `rules` is the version that gave it its events."""
    entry = played.entry
    version = Version.parse(rules or entry.stamp.rules)
    is_older = version and version.compared_with(installed_version(plugin.ruleset)) == "older"
    command = played.standing.replacement or (entry.intent.command if entry.intent else {})
    return first_difference(played.shares, decided, command, version if is_older else None)


class Merge:
    """Follows one amendment through its span. Ask it about entries in their order.

    `standings` has the rulings on each entry that the amendment touches, its own included, and
    `as_of` is the last entry before it.
    """

    def __init__(
        self,
        plugin: Plugin,
        history: History,
        as_of: int,
        standings: Mapping[int, Standing],
        *,
        redacted: bool = False,
    ) -> None:
        self._plugin = plugin
        self._redacted = redacted
        after = min(standings) - 1
        unedited = _Baseline(plugin, history, after, as_of)
        # A ruling that is withdrawn may have put entries under new rules. They get back what they
        # had before it, so that to void and then restore changes nothing.
        withdrawn = {
            ruling.amendment
            for seq, standing in standings.items()
            for ruling in _in_force(unedited.amendments.standing(seq))
            if ruling not in _in_force(standing)
        }
        earlier = (_Baseline(plugin, history, after, seq - 1) for seq in sorted(withdrawn))
        self._baselines = [*earlier, unedited]

    def keepable(
        self, edited: AmendedEntry, game: Game, trial: Trial, *, ignore_words: bool = False
    ) -> Iterator[Shares]:
        """The stored results that an entry may keep, best first, given its trial in `game`.

        A verifier must `ignore_words`, since its trials may be worded unlike the amendment's.
        """
        for baseline in self._baselines:
            if edited.entry.seq > baseline.as_of:
                continue
            # Both trials get every die on record, even one that was drawn after the baseline.
            stored = replace(baseline.amendments.played(edited.entry), dice=edited.dice)
            if _in_force(stored.standing) == _in_force(edited.standing) and (
                not (trial.missing or differing(stored.shares, trial.shares))
                or self._is_untouched(baseline, stored, game, trial, ignore_words)
            ):
                yield stored.shares

    def _is_untouched(
        self,
        baseline: "_Baseline",
        stored: AmendedEntry,
        game: Game,
        trial: Trial,
        ignore_words: bool,
    ) -> bool:
        then = baseline.game_before(stored.entry)
        other = try_entry(self._plugin, then, stored, baseline.outcome_of, redacted=self._redacted)
        if differing(other.shares, trial.shares) and (
            not ignore_words or first_difference(other.shares, trial.shares, {})
        ):
            return False
        # Folds check almost nothing, so old events that are laid on a changed character could take
        # a pool below zero, or bring back what was voided.
        was, now = (list(_changed_by(stored.events, each)) for each in (then, game))
        if was == now:
            return True
        all_present = [each is None for each in was] == [each is None for each in now]
        return all_present and not difference_in_facts(self._plugin, stored, trial.shares)


class _Baseline:
    """The log as it read just after entry `as_of`. Its game is folded only as far as is needed."""

    def __init__(self, plugin: Plugin, history: History, after: int, as_of: int) -> None:
        self.as_of = as_of
        self.amendments = history.amendments(after, as_of, as_of)
        self._plugin = plugin
        self._history = history
        self._folded = after
        self._game: Game | None = None

    def game_before(self, entry: Entry) -> Game:
        game = self._game or self._history.at(self._folded, self.as_of).game
        unfolded = map(
            self.amendments.played, self._history.log.entries(self._folded, entry.seq - 1)
        )
        self._game = evolve(game, (event for each in unfolded for event in each.events))
        self._folded = entry.seq - 1
        return self._game

    def outcome_of(self, seq: int) -> str | None:
        [played] = self._history.span(seq - 1, seq, self.as_of)
        return outcome(self._plugin, played)


def _in_force(standing: Standing) -> list[Ruling]:
    """The rulings that shape an entry. A void that has been restored is not among them."""
    spent = Void | Restore | Undisclosed
    voided = standing.voided
    return [each for each in standing.rulings if each is voided or not isinstance(each.edit, spent)]


def _changed_by(events: Iterable[AnyEvent], game: Game) -> Iterator[object]:
    """The characters and scenes of a game that these events would change, or None for each."""
    for event in events:
        if isinstance(event, CharacterEvent):
            yield game.characters.get(event.character)
        if scene := getattr(event, "scene", None):
            yield game.scenes.get(scene)
        if isinstance(event, OrderSet):
            yield from map(game.characters.get, event.order)
