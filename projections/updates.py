"""What is pushed to a seat for one entry. Each side is filtered first, and only then compared."""

from typing import Any

from msgspec.structs import asdict, replace

from holotable.domain.audience import GM, TABLE, Seat, may_see
from holotable.domain.edits import Add
from holotable.domain.events import AnyEvent
from holotable.domain.events.record import Edited
from holotable.domain.history import Table
from holotable.domain.tagged import Tagged
from holotable.projections.cards import Status, is_private, news, status_of
from holotable.projections.narration import narrate
from holotable.projections.state import (
    CharacterState,
    State,
    TableState,
    character_state,
    table_state,
)
from holotable.projections.steps import Step

REVISIONS_IN_AN_UPDATE = 20


class Revised(Tagged, frozen=True):
    """An earlier entry, as an amendment has left it."""

    entry: int
    status: Status
    events: list[AnyEvent]


Pushed = AnyEvent | Revised


class Update(Tagged, frozen=True, omit_defaults=True):
    """One entry, pushed to every seat in order."""

    seq: int
    head: str
    seat: str
    at: str
    command: dict[str, Any] | None
    events: list[Pushed]
    lines: list[str]
    characters: dict[str, CharacterState]  # only those that changed
    removed: tuple[str, ...] = ()  # characters whose arrival was voided
    table: TableState | None = None  # present when it changed
    private: bool = False
    revised_from: int | None = None  # history from this entry on now reads differently


class Updates:
    """One entry's update for each seat. Seats that may see the same things share one."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._made: dict[tuple[bool, ...], Update] = {}
        audiences = {GM, *step.entry.parts}
        for contest in (*step.before.record.contests, *step.after.record.contests):
            audiences.add(contest.audience)
        for old, new in step.revised:
            audiences.update(old.shares, new.shares)
        self._private = audiences - {TABLE}

    def __getitem__(self, seat: Seat) -> Update:
        vantage = tuple([may_see(seat, each) for each in self._private])
        if vantage not in self._made:
            self._made[vantage] = update_for(self._step, seat)
        return self._made[vantage]


def update_for(step: Step, seat: Seat) -> Update:
    before, after, entry = step.before, step.after, step.entry.seen_by(seat)
    own = entry.events
    events: list[Pushed] = [*news(own)]
    lines = narrate(own, before.game)

    revised = _revised(step, seat)
    added_to = {e.edit.entry for e in own if isinstance(e, Edited) and isinstance(e.edit, Add)}
    for each in revised[:REVISIONS_IN_AN_UPDATE]:
        # An addition reads as ordinary play, so the action that it joins is told afresh.
        if each.entry in added_to:
            events += each.events
            lines += narrate(each.events, after.game, running=False)
        events.append(each)

    characters, removed = _changed_characters(step, seat)
    return Update(
        seq=entry.seq,
        head=entry.hash,
        seat=entry.stamp.seat,
        at=entry.stamp.at,
        command=entry.intent.command if entry.intent else None,
        events=events,
        lines=lines,
        characters=characters,
        removed=removed,
        table=_changed_table(before, after, seat),
        private=is_private(entry.shares),
        revised_from=revised[0].entry if revised else None,
    )


def updated(state: State, update: Update) -> State:
    """The state after an update. No rules are needed: it only replaces what changed."""
    kept = {key: each for key, each in state.characters.items() if key not in update.removed}
    table = asdict(update.table) if update.table else {}
    return replace(state, **table, characters={**kept, **update.characters})


def _revised(step: Step, seat: Seat) -> list[Revised]:
    revised = []
    for old, new in step.revised:
        events = news(new.seen_by(seat).events)
        if events != news(old.seen_by(seat).events):
            revised.append(Revised(new.entry.seq, status_of(events), events))
    return revised


def _changed_table(before: Table, after: Table, seat: Seat) -> TableState | None:
    # Most entries change only characters. One who is revealed in a combat changes its order too.
    if before.record is after.record and before.game.scenes is after.game.scenes:
        cast = after.game.characters
        if replace(before.game, characters=cast) == after.game:
            return None
    table = table_state(after, seat)
    return None if table == table_state(before, seat) else table


def _changed_characters(
    step: Step, seat: Seat
) -> tuple[dict[str, CharacterState], tuple[str, ...]]:
    before, after = step.before.game.characters, step.after.game.characters
    changed, removed = {}, []
    for key in {**before, **after}:
        if before.get(key) is after.get(key):
            continue
        old, new = character_state(before.get(key), seat), character_state(after.get(key), seat)
        if new and new != old:
            changed[key] = new
        elif old and not new:
            removed.append(key)
    return changed, tuple(removed)
