"""What is pushed to a seat for one entry. Each side is filtered first, and only then compared."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import Struct, json
from msgspec.structs import asdict, replace

from holotable.domain.edits import Add
from holotable.domain.engine.scene_of import scene_of_events
from holotable.domain.events import AnyEvent, Revealed
from holotable.domain.events.administration import Edited
from holotable.domain.log.history import Table
from holotable.domain.log.transitions import Transition
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.scenery import scenery_audience
from holotable.domain.state.audience import (
    GM,
    ONLOOKER,
    TABLE,
    Audience,
    Seat,
    controllers_of,
    may_see,
    sheet_audience,
)
from holotable.domain.validation.tagged import Tagged
from holotable.projections.transcript.lines import line_events, tell
from holotable.projections.transcript.prose import Prose, prose_in
from holotable.projections.views.history import (
    Status,
    is_final,
    is_private,
    news,
    scene_name,
    status_of,
)
from holotable.projections.views.stale_menus import Versions, stale_menus
from holotable.projections.views.state import (
    CharacterState,
    State,
    TableState,
    character_state,
    table_state,
)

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
    line_events: list[list[int]] = []  # for each line, the places in `events` of what it tells of
    stale_menus: tuple[str, ...] | None = None  # whose `actions` may have changed; None, anyone's
    new_edition: bool = False  # the options or packs have changed, and so may the `ruleset`
    scene: str | None = None  # None if the seat is shown nothing of the entry
    scene_name: str = ""
    prose: Prose = ()  # its post or whisper, if that has any markup
    final: bool = False  # it cannot be undone, whatever its command usually allows


class Prepared(Struct, frozen=True):
    update: Update
    json: bytes


class Updates:
    """One entry's update for each seat. Seats that may see the same things share one."""

    def __init__(self, transition: Transition, ruleset: type[Rules] | None = None) -> None:
        """Without the `ruleset`, every menu counts as stale."""
        self.transition = transition
        self._ruleset = ruleset
        self._changes = _changes(transition, ruleset)
        self._secrets = _secrets(transition, self._changes)
        self._made: dict[frozenset[Audience], Prepared] = {}

    def __getitem__(self, seat: Seat) -> Prepared:
        known = frozenset(each for each in self._secrets if may_see(seat, each))
        if known not in self._made:
            reader = seat if known else ONLOOKER
            update = _update(self.transition, self._changes, reader, self._ruleset)
            self._made[known] = Prepared(update, json.encode(update))
        return self._made[known]


class _Changes(Struct, frozen=True):
    """Where a step may have made a difference, whoever is looking."""

    characters: list[Versions]
    table: bool


def update_for(transition: Transition, seat: Seat, ruleset: type[Rules] | None = None) -> Update:
    return _update(transition, _changes(transition, ruleset), seat, ruleset)


def _update(
    transition: Transition, changes: _Changes, seat: Seat, ruleset: type[Rules] | None
) -> Update:
    before, after, entry = transition.before, transition.after, transition.entry.seen_by(seat)
    own, intent = entry.events, entry.intent
    events: list[Pushed] = [*news(own)]
    lines = tell(own, before.game)

    revised = list(islice(_revised(transition, seat), REVISIONS_IN_AN_UPDATE))
    for each in revised:
        # An addition reads as ordinary play, so the action that it joins is told afresh.
        if each.entry in _added_to(own):
            events += each.events
            lines += tell(each.events, after.game, running=False)
        events.append(each)

    characters, removed = _changed_characters(changes, seat)
    table = _changed_table(before, after, seat) if changes.table else None
    new_edition = (before.game.options, before.game.packs) != (after.game.options, after.game.packs)
    bears_on_all = (
        table
        or new_edition
        or before.game.memory != after.game.memory
        or any(isinstance(event, Revealed) for event in own)
    )
    stale = stale_menus(ruleset, changes.characters, seat) if ruleset and not bears_on_all else None
    scene = scene_of_events(intent, own, before.game, seat)
    return Update(
        seq=entry.seq,
        head=entry.hash,
        seat=entry.stamp.seat,
        at=entry.stamp.at,
        command=intent.command if intent else None,
        events=events,
        lines=[line.text for line in lines],
        line_events=line_events(lines, events),
        characters=characters,
        removed=removed,
        table=table,
        private=is_private(entry.addressed),
        revised_from=revised[0].entry if revised else None,
        stale_menus=stale,
        new_edition=new_edition,
        scene=scene,
        scene_name=scene_name(scene, own, before.game),
        prose=prose_in(own),
        final=is_final(entry),
    )


def updated(state: State, update: Update) -> State:
    """The state after an update. No rules are needed: it only replaces what changed."""
    kept = {key: each for key, each in state.characters.items() if key not in update.removed}
    table = asdict(update.table) if update.table else {}
    return replace(state, **table, characters={**kept, **update.characters})


def _revised(transition: Transition, seat: Seat) -> Iterator[Revised]:
    for old, new in transition.revised:
        events = news(new.seen_by(seat).events)
        if events != news(old.seen_by(seat).events):
            yield Revised(new.entry.seq, status_of(events), events)


def _added_to(events: list[AnyEvent]) -> set[int]:
    return {e.edit.entry for e in events if isinstance(e, Edited) and isinstance(e.edit, Add)}


def _changes(transition: Transition, ruleset: type[Rules] | None) -> _Changes:
    before, after = transition.before, transition.after
    was, now = before.game.characters, after.game.characters
    characters: list[Versions] = [
        (key, was.get(key), each) for key, each in now.items() if was.get(key) is not each
    ]
    if ruleset and (changed := {key for key, *_ in characters}):
        unchanged = (each for key, each in now.items() if key not in changed)
        characters += [(e.id, e, e) for e in unchanged if ruleset.menu_targets(e) & changed]
    if transition.revised:
        characters += [(key, each, None) for key, each in was.items() if key not in now]
    if transition.reseats:  # what a seat may see of these has changed, although they have not
        moved = _changed_hands(before, after)
        characters += [(key, None, each) for key, each in now.items() if key in moved]
    # Most entries change only characters. One who is revealed in a combat changes its order too.
    same_table = (
        before.record is after.record
        and before.game.scenes is after.game.scenes
        and replace(before.game, characters=now) == after.game
        and _private_scenery(before) == _private_scenery(after)
    )
    return _Changes(characters, not same_table)


def _private_scenery(table: Table) -> list[Audience]:
    """Who sees that of each private scene which has any."""
    scenes = table.game.scenes.items()
    return [scenery_audience(table.game, key) for key, e in scenes if e.private and e.scenery]


def _changed_hands(before: Table, after: Table) -> set[str]:
    was, now = before.record.seats, after.record.seats
    return {
        character
        for seat in was.keys() & now.keys()
        for character in {*was[seat].characters} ^ {*now[seat].characters}
    }


def _secrets(transition: Transition, changes: _Changes) -> frozenset[Audience]:
    """Each audience short of the table on which some seat's update may depend."""
    audiences = {to for to, part in transition.entry.parts.items() if part.events or part.intent}
    for _, *versions in changes.characters:
        for each in filter(None, versions):
            audiences.add(sheet_audience(each))
            if each.private_notes or each.veiled:
                audiences.add(controllers_of(each))
            audiences.update(Audience(offer.audience) for offer in each.offers if offer.audience)
    for old, new in transition.revised:
        audiences.update(old.shares, new.shares)
    if changes.table:
        contests = *transition.before.record.contests, *transition.after.record.contests
        proposals = *transition.before.game.proposals, *transition.after.game.proposals
        audiences.update([GM], (e.audience for e in contests), (e.audience for e in proposals))
        audiences.update(*map(_private_scenery, (transition.before, transition.after)))
    audiences.discard(TABLE)
    # The GM never shares an update with a seat that has been let into one secret.
    return frozenset(audiences | {GM} if audiences else ())


def _changed_table(before: Table, after: Table, seat: Seat) -> TableState | None:
    table = table_state(after, seat)
    return None if table == table_state(before, seat) else table


def _changed_characters(
    changes: _Changes, seat: Seat
) -> tuple[dict[str, CharacterState], tuple[str, ...]]:
    changed, removed = {}, []
    for key, was, now in changes.characters:
        old, new = character_state(was, seat), character_state(now, seat)
        if new and new != old:
            changed[key] = new
        elif old and not new:
            removed.append(key)
    return changed, tuple(removed)
