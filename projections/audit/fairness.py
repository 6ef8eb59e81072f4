"""Each seat's dice, against what fair dice would give."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.log.history import Table
from holotable.domain.log.transitions import Transition
from holotable.domain.state.audience import Seat
from holotable.domain.state.dice import Throw
from holotable.projections.audit.chi_square import is_large, p_value

LEVEL = 0.05  # at most this share of reports on fair dice call anything unusual
_MOST_FACES = 12  # a larger die is counted in bands
_BANDS = 10

Verdict = Literal["too few to tell", "looks fair", "uneven, within chance", "unusual"]


class Band(Struct, frozen=True):
    low: int
    high: int
    count: int
    expected: float

    @property
    def label(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}\u2013{self.high}"


class Tally(Struct, frozen=True):
    """One seat's dice of one size, from one source."""

    seat: str
    sides: int
    entered: bool
    dice: int
    average: float
    bands: list[Band]
    p: float | None
    verdict: Verdict

    @property
    def fair_average(self) -> float:
        return (self.sides + 1) / 2

    @property
    def source(self) -> str:
        return "entered" if self.entered else "server"


class _Tray(NamedTuple):
    seat: str
    sides: int
    entered: bool


class DiceCount:
    """Counts each die once, when it goes on record, so that no void or reroll can hide it."""

    def __init__(self) -> None:
        self._faces: defaultdict[_Tray, Counter[int]] = defaultdict(Counter)

    def add(self, transition: Transition) -> None:
        for sender, throw in _thrown(transition):
            seat = (
                transition.entry.stamp.seat
                if throw.entered
                else _owner(transition.after, sender, throw)
            )
            for die in throw.dice:
                self._faces[_Tray(seat, die.sides, throw.entered)][die.face] += 1

    def tallies(self) -> list[Tally]:
        comparisons = len(self._faces)
        return [_tally(tray, faces, comparisons) for tray, faces in sorted(self._faces.items())]


def _thrown(transition: Transition) -> Iterator[tuple[Seat, Throw]]:
    """The dice that an entry put on record, each with the sender of the action that they are in."""
    for part in transition.entry.parts.values():
        yield from ((transition.entry.stamp.sender, throw) for throw in part.dice)
    for old, new in transition.revised:
        yield from ((new.entry.stamp.sender, throw) for _, throw in new.dice[len(old.dice) :])


def _owner(table: Table, sender: Seat, throw: Throw) -> str:
    """A character's dice are her player's, even when she rolls them in someone else's action."""
    players = [
        seat.name
        for seat in table.record.seats.values()
        if throw.character in seat.characters and not seat.is_gm
    ]
    if players:
        return sender.name if sender.name in players else players[0]
    return sender.name if sender.is_gm or not throw.character else FIRST_GM.name


def _tally(tray: _Tray, faces: Counter[int], comparisons: int) -> Tally:
    dice = faces.total()
    classes = tray.sides if tray.sides <= _MOST_FACES else _BANDS
    edges = list(pairwise(tray.sides * n // classes for n in range(classes + 1)))
    widths = [high - below for below, high in edges]
    counts = [sum(n for face, n in faces.items() if below < face <= high) for below, high in edges]
    bands = [
        Band(below + 1, high, count, dice * (high - below) / tray.sides)
        for (below, high), count in zip(edges, counts, strict=True)
    ]
    p = p_value(counts, widths)
    average = sum(face * n for face, n in faces.items()) / dice
    return Tally(*tray, dice, average, bands, p, verdict(p, is_large(dice, widths), comparisons))


def verdict(p: float | None, large: bool, comparisons: int) -> Verdict:
    """Bonferroni's rule: the more tallies a report has, the rarer one must be to stand out."""
    if p is not None and p < LEVEL:
        return "unusual" if p * comparisons < LEVEL else "uneven, within chance"
    return "looks fair" if large else "too few to tell"
