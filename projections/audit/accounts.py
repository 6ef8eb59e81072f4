"""Each pool's ledger, cut to the entries that a report covers."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from holotable.domain.audience import Seat
from holotable.domain.events.presence import CharacterAdded, CharacterRevealed, Renamed
from holotable.projections.ledger import Line, Undone, ledger
from holotable.projections.streams import Chapter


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


def accounts(key: str, stream: list[Chapter], reader: Seat, span: range) -> Iterator[Account]:
    """The pools of one character in which anything happened during the span."""
    whole = ledger(stream, reader)
    lines = [line for line in whole.lines if line.entry in span]
    undone = [each for each in whole.undone if each.entry in span]
    before = {line.pool: line.value for line in whole.lines if line.entry < span.start}
    name = _latest_name(key, stream)
    for pool in dict.fromkeys([*(line.pool for line in lines), *(each.pool for each in undone)]):
        yield Account(
            name,
            pool,
            before.get(pool),
            [line for line in lines if line.pool == pool],
            [each for each in undone if each.pool == pool],
        )


def _latest_name(key: str, stream: Iterable[Chapter]) -> str:
    """A character whose arrival is void keeps the name that she came with."""
    deeds = [deed for chapter in stream for deed in chapter.deeds]
    standing = sorted({deed.seq: deed for deed in deeds}.items())
    for deed in reversed([*deeds, *(deed for _, deed in standing)]):
        for _, event in reversed(deed.events):
            if isinstance(event, CharacterAdded | CharacterRevealed | Renamed):
                return event.name
    return key
