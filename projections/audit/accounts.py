"""Each pool's ledger, cut to the entries that a report covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.events import AnyEvent, Revealed
from holotable.domain.events.base import CharacterEvent
from holotable.domain.events.characters import CharacterAdded, CharacterRevealed, Renamed
from holotable.domain.events.story import Explained
from holotable.domain.log.character_streams import CharacterEvents, StreamRecord, stream_records
from holotable.domain.log.transitions import Transition
from holotable.domain.state.audience import TABLE, Seat
from holotable.projections.views.ledger import Line, Undone, ledger


class Account(Struct, frozen=True):
    """`opening` and the changes in `lines` add up to `closing`."""

    character: str  # her name
    pool: str
    opening: int | None  # None if the pool was opened within the report
    lines: list[Line]
    undone: list[Undone]

    @property
    def closing(self) -> int:
        return self.lines[-1].value if self.lines else self.opening or 0

    @property
    def in_order(self) -> list[Line | Undone]:
        changes: list[Line | Undone] = [*self.undone, *self.lines]
        return sorted(changes, key=lambda change: change.entry)


class Books:
    """Follows a log, keeping of each character's stream only what her ledger needs."""

    def __init__(self) -> None:
        self._streams: defaultdict[str, list[StreamRecord]] = defaultdict(list)
        self._reveals: dict[int, dict[int, Sequence[AnyEvent]]] = {}  # by entry, then by when

    def add(self, transition: Transition) -> None:
        for key, stream_record in stream_records(transition).items():
            deeds = tuple(map(_without_story, stream_record.deeds))
            if transition.revised or any(deed.events for deed in deeds):
                self._streams[key].append(replace(stream_record, deeds=deeds))
        for placed in transition.entry.parts[TABLE].events:
            if isinstance(event := placed.event, Revealed):
                self._reveals.setdefault(event.entry, {})[transition.entry.seq] = event.events

    def accounts(self, reader: Seat, span: range) -> Iterator[Account]:
        """The pools in which anything happened during the span."""
        for key, stream in self._streams.items():
            whole, name = ledger(stream, reader, shown=self._shown), _latest_name(key, stream)
            lines = [line for line in whole.lines if line.entry in span]
            undone = [each for each in whole.undone if each.entry in span]
            before = {line.pool: line.value for line in whole.lines if line.entry < span.start}
            for pool in dict.fromkeys([*(e.pool for e in lines), *(e.pool for e in undone)]):
                yield Account(
                    name,
                    pool,
                    before.get(pool),
                    [line for line in lines if line.pool == pool],
                    [each for each in undone if each.pool == pool],
                )

    def _shown(self, seq: int, as_of: int | None) -> Sequence[AnyEvent]:
        latest_first = reversed(self._reveals.get(seq, {}).items())
        return next((events for when, events in latest_first if when <= (as_of or when)), ())


def _without_story(deed: CharacterEvents) -> CharacterEvents:
    kept = (each for each in deed.events if isinstance(each[1], CharacterEvent | Explained))
    return replace(deed, events=tuple(kept))


def _latest_name(key: str, stream: Iterable[StreamRecord]) -> str:
    """A character whose arrival is void keeps the name that she came with."""
    deeds = [deed for stream_record in stream for deed in stream_record.deeds]
    standing = sorted({deed.seq: deed for deed in deeds}.items())
    for deed in reversed([*deeds, *(deed for _, deed in standing)]):
        for _, event in reversed(deed.events):
            if isinstance(event, CharacterAdded | CharacterRevealed | Renamed):
                return event.name
    return key
