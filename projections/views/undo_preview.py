"""What an amendment would change. It draws no dice and stores nothing."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from holotable.domain.edits import GmEdit, Overrule, Replace, Reroll, Ruling, covers
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.undo.amend import admit, rehearse, rulings_for
from holotable.domain.engine.undo.rebase import Change
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Lapsed
from holotable.domain.events.game import RoundBegan, TurnBegan, TurnEnded
from holotable.domain.events.sheet import ClockAdvanced, ConditionGained, ConditionLost
from holotable.domain.events.story import PowerDeclared, Rolled, RollExplained
from holotable.domain.log.history import AmendedEntry
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat, may_see
from holotable.projections.transcript.edits import roll_in_words
from holotable.projections.transcript.lines import edits_a_sheet, narrate
from holotable.projections.transcript.phrases import because, count
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.history import Status, news, status_of
from holotable.projections.views.new_dice import doubts_of
from holotable.projections.views.preview_lines import character_lines, position_lines, table_lines
from holotable.projections.views.state import CharacterState, character_state, table_state

# How an entry changes, with what matters most first.
Kind = Literal["edited", "lapse", "outcome", "detail", "routine"]

_IN_DOUBT = " (depends on new dice)"


class EntryChange(Struct, frozen=True):
    entry: int
    status: Status
    before: list[str]
    after: list[str]
    new_dice: list[str]  # the rolls that would be drawn at the commit
    other_rules: bool = False  # whether it was played under other rules than now decide it
    kind: Kind = "detail"
    uncertain: bool = False  # whether it rests on new dice, its own or an earlier entry's
    was: Status = "stands"


class CharacterChange(Struct, frozen=True):
    before: CharacterState | None
    after: CharacterState | None
    lines: list[str]
    uncertain: bool = False
    position_uncertain: bool = False  # new dice may change her numbers, and still not move her


class _Remarks(Struct, frozen=True, kw_only=True):
    """Keyword-only, so that the fields of `Preview` keep their places."""

    table: list[str] = []  # what becomes of fights, scenes and options, in plain words
    cautions: list[str] = []  # what stays as it is, although the edits seem to change it


class Forecast(_Remarks, frozen=True):
    entries: list[EntryChange]
    characters: dict[str, CharacterChange]
    lines: list[str]  # all of it in plain words
    certain: bool  # false if it assumes middling faces for dice that are not drawn yet


class Preview(Forecast, frozen=True):
    head: str  # to send with the amendment
    on_success: Forecast | None = None  # for a reroll, what follows if the new roll succeeds
    on_failure: Forecast | None = None


def preview(builder: EntryBuilder, edits: Sequence[GmEdit]) -> Preview:
    if not builder.seat.is_gm:
        raise Refusal("not_allowed", "Only the GM can preview an amendment.")
    return share_of_preview(builder, edits, builder.seat)


def share_of_preview(builder: EntryBuilder, edits: Sequence[GmEdit], seat: Seat) -> Preview:
    """What `seat` would be sent if the GM, whose builder this is, committed the edits."""
    rulings = rulings_for(builder, admit(builder, edits), "")
    likely = _Forecaster(builder, rulings, seat).forecast()
    whole = Preview(**asdict(likely), head=builder.table.head)
    if not (verdicts := list(_rerolled_checks(builder, rulings, seat))):
        return whole

    def branch(success: bool) -> Forecast:
        assumed = [replace(rulings[0], edit=replace(each, success=success)) for each in verdicts]
        return _Forecaster(builder, [*rulings, *assumed], seat).forecast()

    won, lost = branch(True), branch(False)
    lines = [
        *("If the new roll succeeds:", *(f"  {line}" for line in won.lines)),
        *("If it fails:", *(f"  {line}" for line in lost.lines)),
    ]
    return replace(whole, lines=lines, on_success=won, on_failure=lost)


def _rerolled_checks(
    builder: EntryBuilder, rulings: Sequence[Ruling], seat: Seat
) -> Iterator[Overrule]:
    """The checks on which a reroll turns: the actor's own, if any of those is rerolled."""
    for edit in (each.edit for each in rulings if isinstance(each.edit, Reroll)):
        played = builder.played(edit.entry)
        command, seen = builder.plugin.command_of(played), played.seen_by(seat)
        rollers = {
            event.character
            for event in (seen.events if seen.stands else seen.entry.events)
            if isinstance(event, Rolled)
            and event.success is not None
            and covers(edit, event.character, event.roll)
        }
        for roller in sorted(rollers.intersection(command.actors if command else ()) or rollers):
            yield Overrule(edit.entry, None, edit.roll, roller)


class _Forecaster:
    """One rehearsal, for one seat. Each side is filtered first, and only then compared."""

    def __init__(self, builder: EntryBuilder, rulings: Sequence[Ruling], seat: Seat) -> None:
        self._builder = builder
        self._seat = seat
        self._edited = {each.edit.entry for each in rulings}
        self._rebased = rehearse(builder, rulings)
        self._doubts = doubts_of(builder, self._rebased, seat)
        before, after = builder.table.game, self._rebased.game
        self._names = replace(
            before,
            characters={**after.characters, **before.characters},
            scenes={**after.scenes, **before.scenes},
        )
        self._stage = Stage(self._names, running=False, earlier=None)

    def forecast(self) -> Forecast:
        told = [found for change in self._rebased.changes if (found := self._entry(change))]
        characters = {key: c for key in self._names.characters if (c := self._character(key))}
        table = self._table()
        weighty = sorted(told, key=lambda each: get_args(Kind).index(each[0].kind))
        lines = [line for each, said in weighty if each.kind != "routine" for line in said]
        if routine := sum(each.kind == "routine" for each, _ in told):
            lines.append(f"Routine changes to {count(routine, 'turn')}.")
        lines += [*table, *(line for each in characters.values() for line in each.lines)]
        entries, certain = [each for each, _ in told], not self._doubts.entries
        cautions = list(self._cautions())
        lines = [*cautions, *(lines or ["Nothing would change."])]
        return Forecast(entries, characters, lines, certain, table=table, cautions=cautions)

    def _cautions(self) -> Iterator[str]:
        """A correction gives the whole command, so a later one carries on an earlier one's part."""
        for change in self._rebased.changes:
            before, after = self._corrections(change.before), self._corrections(change.after)
            if after and (withdrawn := [n for n in before if n not in after and n < after[-1]]):
                yield (
                    f"Entry {after[-1]} corrected entry {change.seq} again, and keeps whatever it "
                    f"took over from entry {withdrawn[-1]}. To change that, correct entry "
                    f"{change.seq} itself."
                )

    def _corrections(self, played: AmendedEntry) -> list[int]:
        return [
            each.amendment
            for each in played.standing.rulings
            if isinstance(each.edit, Replace) and may_see(self._seat, each.audience)
        ]

    def _entry(self, change: Change) -> tuple[EntryChange, list[str]] | None:
        builder, seq = self._builder, change.seq
        before, after = change.before.seen_by(self._seat), change.after.seen_by(self._seat)
        drawn = dict.fromkeys(
            (each.roll, each.character) for to, each in change.drawn if may_see(self._seat, to)
        )
        if not drawn and news(before.events) == news(after.events):
            return None

        def known(event: AnyEvent) -> bool:
            is_roll = isinstance(event, Rolled | RollExplained)
            return not (is_roll and (getattr(event, "roll", ""), event.about or "") in drawn)

        unedited = (
            builder.history.as_amended(seq - 1).game if edits_a_sheet(before.events) else None
        )
        entry = EntryChange(
            entry=seq,
            status=status_of(after.events),
            before=narrate(before.events, self._names, running=False, earlier=unedited),
            after=narrate(
                filter(known, after.events), self._names, running=False, earlier=change.follows
            ),
            new_dice=[roll_in_words(roll, whose, self._stage) for roll, whose in drawn],
            other_rules=change.decided and before.entry.stamp.rules != builder.stamp.rules,
            kind="edited" if seq in self._edited else _kind(before, after, bool(drawn)),
            uncertain=seq in self._doubts.entries,
            was=status_of(before.events),
        )
        return entry, list(_entry_lines(entry, after))

    def _character(self, key: str) -> CharacterChange | None:
        games = self._builder.table.game, self._rebased.game
        old, new = (character_state(game.characters.get(key), self._seat) for game in games)
        if old == new:
            return None
        uncertain, adrift = key in self._doubts.characters, key in self._doubts.positions
        lines = _marked(character_lines(old, new, self._stage), uncertain)
        lines += _marked(position_lines(old, new), adrift)
        return CharacterChange(old, new, lines, uncertain, adrift)

    def _table(self) -> list[str]:
        before = self._builder.table
        after = replace(before, game=self._rebased.game)
        old, new = table_state(before, self._seat), table_state(after, self._seat)
        return _marked(table_lines(old, new, self._stage), self._doubts.scenes)


def _marked(lines: Iterator[str], uncertain: bool) -> list[str]:
    return [f"{line}{_IN_DOUBT if uncertain else ''}." for line in lines]


def _kind(before: AmendedEntry, after: AmendedEntry, draws: bool) -> Kind:
    def outcome(played: AmendedEntry) -> list[object]:
        events = played.events
        verdicts = [(e.character, e.roll, e.success) for e in events if isinstance(e, Rolled)]
        conditions = [e for e in events if isinstance(e, ConditionGained | ConditionLost)]
        return [played.stands, verdicts, [replace(each, why="") for each in conditions]]

    if before.stands and not after.stands:
        return "lapse"
    if draws or outcome(before) != outcome(after):
        return "outcome"
    ticks = TurnBegan | TurnEnded | RoundBegan | ClockAdvanced
    is_turn = any(isinstance(event, ticks) for event in (*before.events, *after.events))
    acts = any(isinstance(event, PowerDeclared | Rolled) for event in after.events)
    return "routine" if is_turn and not acts else "detail"


def _entry_lines(entry: EntryChange, after: AmendedEntry) -> Iterator[str]:
    told = entry.before if entry.was == "stands" else entry.after
    subject = f"Entry {entry.entry}" + (f" ({told[0].rstrip('.')})" if told else "")
    doubt = _IN_DOUBT if entry.uncertain else ""
    if entry.status == "void":
        yield f"{subject} is voided."
    elif entry.status == "lapsed":
        reasons = [each.reason for each in after.events if isinstance(each, Lapsed)]
        yield f"{subject} lapses{doubt}{because(reasons[-1])}"
    elif entry.was != "stands":
        yield f"{subject} comes back{doubt}."
    else:
        yield f"{subject} goes differently{doubt}."
        gone, come = ("Perhaps no longer", "Perhaps") if doubt else ("No longer", "Instead")
        yield from (f"  {gone}: {line}" for line in entry.before if line not in entry.after)
        yield from (f"  {come}: {line}" for line in entry.after if line not in entry.before)
    if entry.other_rules:
        yield "  It was played under another version of the rules, and now follows today's."
    if entry.new_dice:
        yield f"  New dice will be drawn for {', '.join(entry.new_dice)}."
