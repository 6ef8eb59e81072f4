"""Checking an export offline: its chain, its open dice, and its rules decided again.

What cannot be checked is counted, and never held against the log.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from holotable.domain.audience import GM, TABLE, Audience, may_see
from holotable.domain.chain import Damaged, unseal
from holotable.domain.command import Action, Addition, Command, Move
from holotable.domain.commands.disputes import Amend
from holotable.domain.cup import Cup
from holotable.domain.dice import Address, Throw, seed_hash, seeded_face
from holotable.domain.edits import Undisclosed
from holotable.domain.entry import Entry, Stamp, gather
from holotable.domain.events import Revealed
from holotable.domain.events.base import CharacterEvent, GameEvent
from holotable.domain.events.game import SessionEnded, SessionStarted, TableCreated
from holotable.domain.events.story import Rolled
from holotable.domain.evolve import evolve
from holotable.domain.game import Game
from holotable.domain.history import Played, Table
from holotable.domain.memory_log import WINDOW, MemoryLog
from holotable.domain.moves import Referee, outcome
from holotable.domain.rebase import differing, shares_now
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.ruleset import rules_version
from holotable.projections.export import Export

UNCHECKED = {
    "entered_dice": "Physical dice that were entered",
    "hidden_dice": "Dice rolled in private, whose seed is never revealed",
    "unrevealed_dice": "Dice of a session that is still open, or whose seed was lost",
    "hidden_parts": "Entries with a hidden part, of which only the commitment was checked",
    "hidden_inputs": "Entries whose rules rest on something hidden from this seat",
    "other_rules": "Entries decided by a version of the rules that is not installed",
}


class Failure(Struct, frozen=True):
    entry: int | None  # None when no entry is at fault, as when the wanted head never appears
    line: int | None
    cause: str


class Verdict(Struct, frozen=True):
    ok: bool
    failure: Failure | None
    seat: str | None  # whose view was checked; None for the whole log
    entries: int
    head: str
    head_entry: int | None  # the entry whose hash is the head that the caller kept
    dice_checked: int
    rules_checked: int
    unchecked: dict[str, int]  # by the keys of UNCHECKED


def verify(export: Export, referee: Referee | None, head: str | None = None) -> Verdict:
    verifier = _Verifier(export, referee)
    failure = head_entry = None
    try:
        for entry in export.entries():
            verifier.check(entry)
            if entry.hash == head:
                head_entry = entry.seq
        verifier.check_reader()
    except Damaged as damage:
        failure = Failure(damage.seq, export.line, damage.cause)
    if head and not head_entry and not failure:
        failure = Failure(None, None, "no entry has that head: the log was cut short or rewritten")
    counts, table = verifier.counts, verifier.log.table
    return Verdict(
        ok=failure is None,
        failure=failure,
        seat=export.header.seat.name if export.header.seat else None,
        entries=table.seq,
        head=table.head,
        head_entry=head_entry,
        dice_checked=counts["dice"],
        rules_checked=counts["rules"],
        unchecked={key: counts[key] for key in UNCHECKED if counts[key]},
    )


class _Wrong(Exception):
    pass


def _require(holds: object, cause: str) -> None:
    if not holds:
        raise _Wrong(cause)


def _revealed_seeds(export: Export) -> dict[str, bytes]:
    """By their hashes. A seed comes after its dice, so the log is read for seeds first."""
    seeds = {}
    with suppress(Damaged, Refusal, ValueError):  # the second reading reports it, in its turn
        for sealed in export.sealed():
            if any(SessionEnded.tag() in (part.body or "") for part in sealed.parts):
                for event in unseal(sealed).events:
                    if isinstance(event, SessionEnded) and event.seed:
                        seeds[seed_hash(bytes.fromhex(event.seed))] = bytes.fromhex(event.seed)
    return seeds


class _Verifier:
    def __init__(self, export: Export, referee: Referee | None) -> None:
        self.log = MemoryLog(WINDOW)
        self.counts: Counter[str] = Counter()
        self._header = export.header
        self._reader = export.header.reader
        self._redacted = not may_see(self._reader, GM)
        self._referee = referee
        self._seeds = _revealed_seeds(export)
        self._promise: str | None = None  # the hash of the open session's seed

    def check(self, entry: Entry) -> None:
        before = self.log.table
        try:
            self._check_sender(entry, before)
            self.log.append(entry)
            self._check_dice(entry)
            self._check_sessions(entry, before)
            self._check_rules(entry, before)
        except _Wrong as wrong:
            raise Damaged(entry.seq, str(wrong)) from None
        except Exception as error:
            raise Damaged(entry.seq, f"it does not fit the entries before it ({error!r})") from None
        self.counts["hidden_parts"] += self._redacted

    def check_reader(self) -> None:
        seat, table = self._header.seat, self.log.table
        if seat and table.record.seats.get(seat.name) != seat:
            raise Damaged(table.seq, "the header's seat is not a seat of this table")

    def _check_sender(self, entry: Entry, before: Table) -> None:
        if entry.seq == 1:
            header = self._header
            created = [each for each in entry.events if isinstance(each, TableCreated)]
            _require(
                [(each.table, each.name, each.ruleset) for each in created]
                == [(header.table, header.name, header.ruleset)],
                "it does not create the table that the header names",
            )
            return
        seat = before.record.seats.get(entry.stamp.seat)
        _require(seat and seat.is_gm == entry.stamp.gm, "its sender had no such seat")
        _require(entry.intent or self._redacted, "it has no command")

    def _check_sessions(self, entry: Entry, before: Table) -> None:
        for event in entry.events:
            if isinstance(event, SessionEnded):
                kept = not event.seed or seed_hash(bytes.fromhex(event.seed)) == self._promise
                _require(kept, "the seed that it reveals is not the one that was promised")
                self._promise = None
            elif isinstance(event, SessionStarted):
                in_turn = event.session == before.game.session + 1 and not self._promise
                _require(in_turn, "it starts a session out of turn")
                self._promise = event.seed_hash

    # Dice

    def _check_dice(self, entry: Entry) -> None:
        own = Played.of(entry)
        self._check_faces(entry.stamp, own.dice)
        self._check_rolls(own)
        revised: dict[int, list[tuple[Audience, Throw]]] = {}
        for audience, revision in entry.revisions():
            revised.setdefault(revision.entry, []).extend((audience, t) for t in revision.dice)
        if revised:
            for played in self.log.history.span(min(revised) - 1, max(revised)):
                if played.entry.seq in revised:
                    self._check_faces(played.entry.stamp, revised[played.entry.seq])
                    self._check_rolls(played)

    def _check_faces(self, stamp: Stamp, drawn: Iterable[tuple[Audience, Throw]]) -> None:
        seed = self._seeds.get(self._promise or "")
        for audience, thrown in drawn:
            _require(self._promise, "it rolls dice with no session open")
            for die in thrown.dice:
                _require(1 <= die.face <= die.sides, f"a d{die.sides} shows {die.face}")
                if thrown.entered or audience != TABLE:
                    self.counts["entered_dice" if thrown.entered else "hidden_dice"] += 1
                elif seed is None:
                    self.counts["unrevealed_dice"] += 1
                else:
                    face = seeded_face(seed, stamp.seat, stamp.key, thrown.address(die))
                    _require(face == die.face, f"a die shows {die.face}; the seed gives {face}")
                    self.counts["dice"] += 1

    def _check_rolls(self, played: Played) -> None:
        """Even where the rules cannot be decided again, a roll must show the dice on record."""
        drawn = [(t.address(die), die.face, t.entered) for _, t in played.dice for die in t.dice]
        faces = {address: face for address, face, _ in drawn}
        entered = {address for address, _, by_hand in drawn if by_hand}
        _require(len(faces) == len(drawn), "a die was drawn twice")
        for roll in (event for event in played.events if isinstance(event, Rolled)):
            addresses = [roll.throw.address(die) for die in roll.dice]
            on_record = tuple(faces.get(address) for address in addresses)
            _require(
                roll.faces == roll.throw.faces == on_record
                and roll.entered == bool(entered.intersection(addresses))
                and roll.attempt
                <= played.standing.attempt(roll.character, roll.roll) + self._undisclosed(played),
                f"the {roll.roll} roll does not show the dice on record",
            )

    def _undisclosed(self, played: Played) -> int:
        edits = played.standing.edits if self._redacted else ()
        return sum(isinstance(edit, Undisclosed) for edit in edits)

    # Rules

    def _check_rules(self, entry: Entry, before: Table) -> None:
        referee = self._referee
        if entry.seq == 1:
            return
        if referee is None or entry.stamp.rules != rules_version(referee.ruleset):
            self.counts["other_rules"] += 1
            return
        command = referee.command_of(Played.of(entry))
        checked = self._check_command(referee, entry, before, command) if command else False
        if earliest := entry.earliest_touched():
            _require(not command or isinstance(command, Amend | Addition), "it revises the past")
            history = self.log.history
            game = history.as_amended(earliest - 1).game
            for played in history.span(earliest - 1, entry.seq - 1):
                checked &= self._decides_the_same(referee, game, played)
                game = evolve(game, played.events)
        self.counts["rules" if checked else "hidden_inputs"] += 1

    def _check_command(
        self, referee: Referee, entry: Entry, before: Table, command: Command
    ) -> bool:
        try:
            command.permit(referee.view(before.game, before.record.seats[entry.stamp.seat]))
        except Refusal as refusal:
            raise _Wrong(f"its sender could not have sent it: {refusal}") from None
        except Hidden:
            return False
        if isinstance(command, Move):
            return self._decides_the_same(referee, before.game, Played.of(entry))
        for event in entry.events:
            plays = isinstance(event, CharacterEvent | GameEvent | Rolled)
            _require(
                not plays or isinstance(event, SessionStarted | SessionEnded),
                f"{command.tag()} cannot change the game",
            )
            if isinstance(event, Revealed) and not self._shows_what_was_hidden(event):
                return False
        return True

    def _shows_what_was_hidden(self, revealed: Revealed) -> bool:
        with suppress(Hidden):  # it may lie further back than is kept in memory
            if not self._redacted:
                heard = gather(self.log.history.played(revealed.entry).shares)
                hidden = tuple(each.event for each in heard if each.withheld)
                _require(hidden == revealed.events, "it reveals what did not happen")
                return True
        return False

    def _decides_the_same(self, referee: Referee, game: Game, played: Played) -> bool:
        """Whether the entry was checked. It raises if the rules give something else."""
        if played.entry.intent is None or self._undisclosed(played):
            return not self._redacted

        def outcome_of(seq: int) -> str | None:
            return outcome(referee, self.log.history.played(seq))

        # Turns, time and the GM's other commands may involve characters that a player cannot
        # know of. One character's action says whom it involves.
        binding = not self._redacted or isinstance(referee.command_of(played), Action)
        cup = Cup(played.entry.stamp, self._no_such_die, played.standing, played.dice)
        try:
            shares = shares_now(referee, game, played, cup, outcome_of, redacted=self._redacted)
        except Hidden:
            return False
        except Exception:
            if binding:
                raise
            return False
        same = not any(may_see(self._reader, each) for each in differing(played.shares, shares))
        _require(same or not binding, f"by the rules, entry {played.entry.seq} goes differently")
        return same

    def _no_such_die(self, stamp: Stamp, address: Address, audience: Audience) -> int:
        if self._redacted:
            raise Hidden
        raise _Wrong(f"the rules call for a {address.roll} roll that is not on record")
