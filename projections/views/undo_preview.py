"""What an amendment would change. It draws no dice and stores nothing."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.edits import GmEdit, Overrule, Reroll, Ruling, covers
from holotable.domain.engine.amend import admit, rehearse, rulings_for
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.rebase import Change, Rebased
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Lapsed
from holotable.domain.events.story import Rolled, RollExplained
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.state.game import Game
from holotable.projections.transcript.lines import edits_a_sheet, narrate
from holotable.projections.transcript.phrases import duration, title
from holotable.projections.transcript.sheet_changes import Names, sheet_changes
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.history import Status, news, status_of
from holotable.projections.views.state import CharacterState, character_state


class EntryChange(Struct, frozen=True):
    entry: int
    status: Status
    before: list[str]
    after: list[str]
    new_dice: list[str]  # the rolls that would be drawn at the commit
    other_rules: bool  # whether it was played under other rules than those that now decide it


class CharacterChange(Struct, frozen=True):
    before: CharacterState | None
    after: CharacterState | None
    lines: list[str]


class Forecast(Struct, frozen=True):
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
    rulings = rulings_for(builder, admit(builder, edits), "")
    likely = _forecast(builder, rehearse(builder, rulings))
    whole = Preview(
        likely.entries, likely.characters, likely.lines, likely.certain, builder.table.head
    )
    if not (verdicts := list(_rerolled_checks(builder, rulings))):
        return whole

    def branch(success: bool) -> Forecast:
        assumed = [replace(rulings[0], edit=replace(each, success=success)) for each in verdicts]
        return _forecast(builder, rehearse(builder, [*rulings, *assumed]))

    won, lost = branch(True), branch(False)
    lines = [
        *("If the new roll succeeds:", *(f"  {line}" for line in won.lines)),
        *("If it fails:", *(f"  {line}" for line in lost.lines)),
    ]
    return replace(whole, lines=lines, on_success=won, on_failure=lost)


def _rerolled_checks(builder: EntryBuilder, rulings: Sequence[Ruling]) -> Iterator[Overrule]:
    """The checks on which a reroll turns: the actor's own, if any of those is rerolled."""
    for edit in (each.edit for each in rulings if isinstance(each.edit, Reroll)):
        played = builder.played(edit.entry)
        command = builder.plugin.command_of(played)
        rollers = {
            event.character
            for event in (played.events if played.stands else played.entry.events)
            if isinstance(event, Rolled)
            and event.success is not None
            and covers(edit, event.character, event.roll)
        }
        for roller in sorted(rollers.intersection(command.actors if command else ()) or rollers):
            yield Overrule(edit.entry, None, edit.roll, roller)


def _forecast(builder: EntryBuilder, rebased: Rebased) -> Forecast:
    before, after = builder.table.game, rebased.game
    everyone = replace(before, characters={**after.characters, **before.characters})
    entries = [
        _entry_change(change, everyone, builder)
        for change in rebased.changes
        if change.drawn or news(change.before.events) != news(change.after.events)
    ]
    characters = {
        key: change
        for key in everyone.characters
        if (change := _character_change(key, before, after, builder.seat))
    }
    by_seq = {change.seq: change for change in rebased.changes}
    lines = [line for each in entries for line in _entry_lines(each, by_seq[each.entry])]
    lines += [line for each in characters.values() for line in each.lines]
    return Forecast(entries, characters, lines or ["Nothing would change."], not rebased.needs_seed)


def _entry_change(change: Change, game: Game, builder: EntryBuilder) -> EntryChange:
    edits = edits_a_sheet(change.before.events)
    unedited = builder.history.as_amended(change.seq - 1).game if edits else None
    undrawn = {(each.character, each.roll) for _, each in change.drawn}

    def known(event: AnyEvent) -> bool:
        is_roll = isinstance(event, Rolled | RollExplained)
        return not (is_roll and (event.about or "", getattr(event, "roll", "")) in undrawn)

    def whose(key: str) -> str:
        return f"{game.characters[key].name}'s" if key in game.characters else "the"

    return EntryChange(
        entry=change.seq,
        status=status_of(change.after.events),
        before=narrate(change.before.events, game, running=False, earlier=unedited),
        after=narrate(
            filter(known, change.after.events), game, running=False, earlier=change.follows
        ),
        new_dice=[f"{whose(each.character)} {each.roll} roll" for _, each in change.drawn],
        other_rules=change.decided and change.before.entry.stamp.rules != builder.stamp.rules,
    )


def _entry_lines(entry: EntryChange, change: Change) -> Iterator[str]:
    told = entry.before if change.before.stands else entry.after
    subject = f"Entry {entry.entry}" + (f" ({told[0].rstrip('.')})" if told else "")
    if entry.status == "void":
        yield f"{subject} is voided."
    elif entry.status == "lapsed":
        reasons = [each.reason for each in change.after.events if isinstance(each, Lapsed)]
        yield f"{subject} lapses: {reasons[-1]}"
    elif not change.before.stands:
        yield f"{subject} comes back."
    else:
        yield f"{subject} goes differently."
        yield from (f"  No longer: {line}" for line in entry.before if line not in entry.after)
        yield from (f"  Instead: {line}" for line in entry.after if line not in entry.before)
    if entry.other_rules:
        yield "  It was played under another version of the rules, and now follows today's."
    if entry.new_dice:
        yield f"  New dice will be drawn for {', '.join(entry.new_dice)}."


def _character_change(key: str, before: Game, after: Game, seat: Seat) -> CharacterChange | None:
    old, new = (character_state(game.characters.get(key), seat) for game in (before, after))
    if old and new:
        names = Stage(after, running=False, earlier=None).name
        lines = [f"{old.name}: {each}." for each in _differences(old, new, names)]
        return CharacterChange(old, new, lines) if old != new else None
    gone = f"{old.name} is no longer at the table." if old else None
    return CharacterChange(old, new, [gone or f"{new.name if new else key} is back at the table."])


def _differences(old: CharacterState, new: CharacterState, names: Names) -> Iterator[str]:
    def figure(state: CharacterState, key: str) -> str:
        pool = state.pools.get(key)
        return f"{pool.value}{f' ({pool.held} held)' if pool.held else ''}" if pool else "none"

    def marks(state: CharacterState) -> list[str]:
        return [
            *(f"{each.name} ({each.lasts})" for each in state.effects),
            *(f"the wait for {each.name}" for each in state.cooldowns),
            *(f"the condition {each}" for each in state.conditions),
        ]

    for key in {**old.pools, **new.pools}:
        if figure(old, key) != figure(new, key):
            yield f"{title(key)} {figure(old, key)} → {figure(new, key)}"
    yield from (f"loses {each}" for each in marks(old) if each not in marks(new))
    yield from (f"gains {each}" for each in marks(new) if each not in marks(old))
    if old.clock != new.clock:
        yield f"clock {duration(old.clock)} → {duration(new.clock)}"
    for field in ("name", "scene", "retired"):
        if getattr(old, field) != getattr(new, field):
            yield f"{field} {getattr(old, field)} → {getattr(new, field)}"
    yield from sheet_changes(old.sheet or {}, new.sheet or {}, names)
