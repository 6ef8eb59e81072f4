"""The log as one seat reads it: a card for each entry, as amended, with the original kept."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.commands.reveal import Reveal
from holotable.domain.edits import Add, Standing
from holotable.domain.engine.scene_of import scene_of
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Edited, Lapsed, Voided
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import SceneOpened
from holotable.domain.log.entry import AddressedEvent, Entry, gather
from holotable.domain.log.history import AmendedEntry, History, rerolls
from holotable.domain.plugin.sheet_privacy import changes_privacy
from holotable.domain.state.audience import GM, TABLE, Audience, Seat, may_see
from holotable.domain.state.game import Game
from holotable.projections.transcript.edits import addition_name
from holotable.projections.transcript.lines import edits_a_sheet, line_events, speaker_in, tell
from holotable.projections.transcript.prose import Prose, prose_in

Status = Literal["stands", "void", "lapsed"]


class Telling(Struct, frozen=True):
    events: list[AnyEvent]
    lines: list[str]
    line_events: list[list[int]] = []  # for each line, the places in `events` of what it tells of
    prose: Prose = ()


class Added(Struct, frozen=True):
    """An addition that is in force, such as a reaction. It is an entry of its own."""

    entry: int
    character: str
    name: str


class Card(Struct, frozen=True):
    seq: int
    head: str
    seat: str
    at: str
    session: int
    command: dict[str, Any] | None  # None if the reader may not see it
    corrected: dict[str, Any] | None  # the latest correction of it that the reader may see
    private: bool  # whether it holds something that `reveal` would show the table
    status: Status
    events: list[AnyEvent]
    lines: list[str]
    as_played: Telling | None  # what happened at the time, if an amendment has changed it
    line_events: list[list[int]] = []
    additions: list[Added] = []
    scene: str | None = None  # None if the reader is shown nothing of the entry
    scene_name: str = ""
    prose: Prose = ()  # its post or whisper, if that has any markup
    final: bool = False  # it cannot be undone, whatever its command usually allows
    private_with: int | None = None  # the entry that it adds to, while that is secret
    speaker: str = ""  # of its post or whisper


def news(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    return [event for event in events if not event.bookkeeping]


def status_of(events: Iterable[AnyEvent]) -> Status:
    for event in events:
        if isinstance(event, Voided | Lapsed):
            return "void" if isinstance(event, Voided) else "lapsed"
    return "stands"


def is_private(addressed: Iterable[AddressedEvent]) -> bool:
    return any(each.withheld for each in addressed)


def is_final(entry: Entry) -> bool:
    """Neither a draw nor the sight of a sheet can be taken back."""
    return rerolls(entry) or changes_privacy(entry.events)


def scene_name(scene: str | None, events: Iterable[AnyEvent], before: Game) -> str:
    opened = (each.name for each in events if isinstance(each, SceneOpened))
    return next(opened, before.scene_name(scene)) if scene else ""


def cards(history: History, after: int, upto: int, seat: Seat) -> Iterator[Card]:
    for played, before, game in with_games(history, after, upto):
        yield card_of(history, played, seat, before, game.session)


def with_games(
    history: History, after: int, upto: int
) -> Iterator[tuple[AmendedEntry, Game, Game]]:
    """Each entry as amended, with the game before it and after it."""
    game = history.as_amended(after).game
    for played in history.span(after, upto):
        before, game = game, evolve(game, played.events)
        yield played, before, game


def card_of(history: History, played: AmendedEntry, seat: Seat, before: Game, session: int) -> Card:
    """The search index stores cards by audience, so ask nothing of the seat but `may_see`.

    It makes a card again only when a later entry amends, reveals or contests it or its past.
    """
    seen = played.seen_by(seat)
    entry, events = seen.entry, seen.events
    events = _undone_reveal(history, seen) or events
    original, shown = news(entry.events), news(events)
    lines = tell(events, before)
    rulings = tuple(each for each in played.standing.rulings if may_see(seat, each.audience))
    revealed = entry.seq in history.table.record.revealed
    scene, joined = scene_of(played, before, seat), _joined_in_private(entry)
    return Card(
        seq=entry.seq,
        head=entry.hash,
        seat=entry.stamp.seat,
        at=entry.stamp.at,
        session=session,
        command=entry.intent.command if entry.intent else None,
        corrected=Standing(rulings).replacement,
        private=is_private(gather(seen.shares)) and not revealed,
        status=status_of(events),
        events=shown,
        lines=[line.text for line in lines],
        line_events=line_events(lines, shown),
        as_played=None if original == shown else _as_played(history, entry.seq, original, before),
        additions=list(_additions(history, played, seat)),
        scene=scene,
        scene_name=scene_name(scene, [*shown, *original], before),
        prose=prose_in(shown),
        speaker=speaker_in(shown, before),
        final=is_final(entry),
        private_with=None if joined in history.table.record.revealed else joined,
    )


def audiences_of_card(history: History, played: AmendedEntry) -> set[Audience]:
    """Seats that are alike in each of these get the same card."""
    added = (each.amendment for each in played.standing.rulings if isinstance(each.edit, Add))
    return {GM}.union(played.entry.parts, played.shares, *(history.entry(n).parts for n in added))


def _additions(history: History, played: AmendedEntry, seat: Seat) -> Iterator[Added]:
    for ruling in played.standing.rulings:
        if isinstance(ruling.edit, Add):
            for event in history.entry(ruling.amendment).seen_by(seat).events:
                if isinstance(event, Edited) and isinstance(event.edit, Add):
                    character = event.edit.command["character"]
                    yield Added(ruling.amendment, character, addition_name(event))


def _joined_in_private(entry: Entry) -> int | None:
    """The entry that this adds to, unless the table is told of the addition."""
    edits = {e.audience: e.event.edit for e in entry.addressed if isinstance(e.event, Edited)}
    joined = (edit.entry for edit in edits.values() if isinstance(edit, Add))
    return None if TABLE in edits else next(joined, None)


def _undone_reveal(history: History, seen: AmendedEntry) -> list[AnyEvent]:
    """A reveal falls with the entry that it showed. Its notice never gives the reason."""
    intent = seen.entry.intent
    if intent is None or intent.command["type"] != Reveal.tag():
        return []
    now = history.revised_since(intent.command["entry"], seen.entry.seq)
    notices = [each for each in now if isinstance(each, Voided | Lapsed)]
    return [replace(each, reason="") for each in notices[:1]]


def _as_played(history: History, seq: int, events: list[AnyEvent], before: Game) -> Telling:
    earlier = history.as_played(seq - 1).game if edits_a_sheet(events) else None
    lines = tell(events, before, running=False, earlier=earlier)
    return Telling(
        events, [line.text for line in lines], line_events(lines, events), prose_in(events)
    )
