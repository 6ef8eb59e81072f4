"""Why do I have 14? Every change to a pool, read from the character's own stream."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from holotable.domain.audience import Seat, may_see
from holotable.domain.character import Pool
from holotable.domain.events import AnyEvent, sheet
from holotable.domain.events.base import SheetEvent
from holotable.projections.narration import with_reasons
from holotable.projections.streams import Chapter, Deed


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
    closes: bool = False


def ledger(
    stream: Iterable[Chapter], seat: Seat, after: int = 0, opening: Mapping[str, Pool] | None = None
) -> Ledger:
    """For the entries `after` one, give the pools just then and only the later chapters."""
    current: dict[int, tuple[Deed, list[_Movement], int | None]] = {}
    undone: dict[int, list[Undone]] = {}
    for chapter in stream:
        reason = chapter.reason if may_see(seat, chapter.reason_audience) else ""
        for deed in (each for each in chapter.deeds if each.seq > after):
            movements = list(_movements(deed, seat))
            old = current[deed.seq][1] if deed.seq in current else []
            if movements == old:
                continue
            undone[deed.seq] = [
                Undone(deed.seq, each.pool, each.change, each.why, chapter.revision, reason)
                for each in old
                if each not in movements
            ]
            amendment = None if chapter.revision == deed.seq else chapter.revision
            current[deed.seq] = deed, movements, amendment

    lines: list[Line] = []
    values = {key: pool.value for key, pool in (opening or {}).items()}
    for seq in sorted(current):
        deed, movements, amendment = current[seq]
        for pool, change, held, why, closes in movements:
            change = -values[pool] if closes else change
            value = values[pool] = values.get(pool, 0) + change
            lines.append(Line(seq, deed.seat, deed.at, pool, change, held, value, why, amendment))
    return Ledger(lines, [each for seq in sorted(undone) for each in undone[seq]])


def _movements(deed: Deed, seat: Seat) -> Iterator[_Movement]:
    seen: Iterable[AnyEvent] = (event for to, event in deed.events if may_see(seat, to))
    for event in with_reasons(seen):
        if not isinstance(event, SheetEvent):
            continue
        why = event.why or "A hidden action"
        match event:
            case sheet.PoolOpened(_, pool, change) | sheet.PoolChanged(_, pool, change):
                yield _Movement(pool, change, 0, why)
            case sheet.RechargeTicked(_, str(pool), change) if change:
                yield _Movement(pool, change, 0, why)
            case sheet.PointsSpent(_, pool, amount):
                yield _Movement(pool, -amount, 0, why)
            case sheet.EffectBegan(_, effect):
                yield from (_Movement(pool, -n, n, why) for pool, n in effect.holds.items())
            case sheet.EffectEnded(releases=releases):
                yield from (_Movement(pool, n, -n, why) for pool, n in releases.items())
            case sheet.PoolClosed(_, pool):
                yield _Movement(pool, 0, 0, why, closes=True)
