"""Why do I have 14? Every change to a pool, read from the character's own stream."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, assert_never, get_args

from msgspec import Struct

from holotable.domain.events import AnyEvent, sheet
from holotable.domain.events.story import Explained
from holotable.domain.log.character_streams import CharacterEvents, StreamRecord
from holotable.domain.log.history import History
from holotable.domain.plugin.hidden_characters import hidden_in_events
from holotable.domain.state.audience import Seat, may_see
from holotable.domain.state.character import Pool
from holotable.projections.transcript.lines import with_reasons

# What the table had been shown of a private entry, as of a later entry or else now. A reveal is
# about no character, so it is on no stream.
Shown = Callable[[int, int | None], Sequence[AnyEvent]]

_UNSEEN = "While the sheet was private"

_Still = (
    sheet.PoolLimited
    | sheet.SheetSet
    | sheet.NotesWritten
    | sheet.ClockAdvanced
    | sheet.ClockTimed
    | sheet.CooldownBegan
    | sheet.CooldownEnded
    | sheet.EffectChanged
    | sheet.ConditionGained
    | sheet.ConditionLost
    | sheet.Offered
    | sheet.OffersOpened
    | sheet.OffersClosed
    | sheet.Remembered
    | sheet.Veiled
)  # no points move
MOVING = {*get_args(sheet.AnySheetEvent)} - {*get_args(_Still)}


class Line(Struct, frozen=True):
    entry: int
    seat: str
    at: str
    pool: str
    change: int
    held: int  # the change in the points held
    value: int  # what could be spent afterwards
    why: str
    amendment: int | None  # the entry that made this line what it is, if not its own


class Undone(Struct, frozen=True):
    """A change that once counted, until an amendment took it back."""

    entry: int
    pool: str
    change: int
    why: str
    amendment: int
    reason: str


class Ledger(Struct, frozen=True):
    """The changes in `lines` add up to each pool's present value."""

    lines: list[Line]
    undone: list[Undone]


class _Movement(NamedTuple):
    pool: str
    change: int
    held: int
    why: str
    ends_at: Pool | None = None  # if given, the change is whatever brings the pool to this
    restated: bool = False  # it stands for all that happened while the sheet was private


def ledger(
    stream: Iterable[StreamRecord],
    seat: Seat,
    after: int = 0,
    opening: Mapping[str, Pool] | None = None,
    shown: Shown = lambda seq, as_of: (),
) -> Ledger:
    """For the entries `after` one, give the pools just then and only the later chapters."""

    def movements(deed: CharacterEvents, as_of: int | None = None) -> list[_Movement]:
        return list(_movements(deed, seat, shown(deed.seq, as_of)))

    current: dict[int, CharacterEvents] = {}
    amended_in: dict[int, int] = {}
    undone: dict[int, list[Undone]] = {}
    for stream_record in stream:
        revision = stream_record.revision
        reason = stream_record.reason if may_see(seat, stream_record.reason_audience) else ""
        for deed in stream_record.deeds:
            if deed.seq <= after or not (deed.seq in current or _moves_points(deed)):
                continue
            earlier, current[deed.seq] = current.get(deed.seq), deed
            if revision == deed.seq:
                continue
            old = movements(earlier, revision - 1) if earlier else []
            if (new := movements(deed, revision)) != old:
                amended_in[deed.seq] = revision
                undone[deed.seq] = [
                    Undone(deed.seq, each.pool, each.change, each.why, revision, reason)
                    for each in old
                    if each not in new and not each.restated
                ]

    lines: list[Line] = []
    pools = dict(opening or {})
    for seq in sorted(current):
        deed, amendment = current[seq], amended_in.get(seq)
        for pool, change, held, why, ends_at, restated in movements(deed):
            was = pools.get(pool, Pool(0))
            now = pools[pool] = ends_at or Pool(was.value + change, was.held + held)
            change, held = now.value - was.value, now.held - was.held
            if change or held or not restated:
                line = Line(seq, deed.seat, deed.at, pool, change, held, now.value, why, amendment)
                lines.append(line)
    return Ledger(lines, [each for seq in sorted(undone) for each in undone[seq]])


def shown_in(history: History) -> Shown:
    """For a whole log, which still has each private entry to read."""
    revealed = set(history.table.record.revealed)

    def shown(seq: int, as_of: int | None) -> Sequence[AnyEvent]:
        if seq not in revealed or (as_of and seq not in history.as_played(as_of).record.revealed):
            return ()
        [played] = history.span(seq - 1, seq, as_of)
        events = [event for share in played.withheld.values() for event in share]
        # An amendment since the reveal may have brought in someone who is still hidden.
        return () if hidden_in_events(history.table.game, events) else events

    return shown


def _moves_points(deed: CharacterEvents) -> bool:
    return not MOVING.isdisjoint([type(event) for _, event in deed.events])


def _movements(deed: CharacterEvents, seat: Seat, shown: Sequence[AnyEvent]) -> Iterator[_Movement]:
    seen = (event for to, event in deed.events if may_see(seat, to) or event in shown)
    for event in with_reasons(seen):
        if not isinstance(event, sheet.AnySheetEvent) or isinstance(event, _Still):
            continue
        why = event.why or _all_reasons(event.character, shown) or "A hidden action"
        match event:
            case (
                sheet.PoolChanged()
                | sheet.PointsSpent()
                | sheet.RechargeTicked()
                | sheet.EffectBegan()
                | sheet.EffectEnded()
            ):
                yield from (_Movement(*shift, why) for shift in event.shifts())
            case sheet.PoolOpened(_, pool, value):
                yield _Movement(pool, value, 0, why)
            case sheet.PoolClosed(_, pool):
                yield _Movement(pool, 0, 0, why, Pool(0))
            case sheet.SheetRestated(pools=pools):
                for key, now in pools.items():
                    yield _Movement(key, 0, 0, _UNSEEN, now, restated=True)
            case _:
                assert_never(event)


def _all_reasons(character: str, shown: Iterable[AnyEvent]) -> str:
    """A seat's export has the reasons that were revealed, but not which change each was for."""
    reasons = (e.why for e in shown if isinstance(e, Explained) and e.character == character)
    return "; ".join(dict.fromkeys(reasons))
