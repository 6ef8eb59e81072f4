"""Where things go in the audit's charts. templates/charts.html draws them."""

from itertools import groupby
from typing import NamedTuple

from holotable.projections.audit.accounts import Account
from holotable.projections.audit.fairness import Tally

WIDTH, HEIGHT, MARGIN = 300, 124, 4
LEFT, RIGHT, TOP, FLOOR = 30, 292, 14, 104


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"


class PoolChart(NamedTuple):
    description: str
    labels: list[Label]
    undone: list[int]  # the x of each change that was taken back
    line: str  # an SVG path, or empty if the pool has no value in the span
    start: int  # the x at which the line begins
    closing: float  # the y at which it ends


class Bar(NamedTuple):
    x: float
    width: float
    height: float


class DiceChart(NamedTuple):
    description: str
    labels: list[Label]
    bars: list[Bar]  # one for each face or band
    fair: str  # an SVG path, at the height that fair dice would average


def pool_chart(account: Account, span: range) -> PoolChart:
    """What could be spent after each entry."""
    values = [] if account.opening is None else [(span.start, account.opening)]
    values += [(line.entry, line.value) for line in account.lines]
    most = max([1, *(value for _, value in values)])

    def x(entry: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * (entry - span.start) / max(1, len(span) - 1))

    def y(value: int) -> float:
        return round(FLOOR - (FLOOR - TOP) * value / most, 1)

    steps = ""
    # However long the log, a column of the picture needs only its extremes and its last value.
    for at, column in groupby(values, lambda point: x(point[0])):
        seen = [value for _, value in column]
        stops = [min(seen), max(seen), seen[-1]] if len(seen) > 1 else seen
        steps += f"H{at}" + "".join(f"V{y(value)}" for value in stops)
    start = x(values[0][0]) if values else LEFT
    labels = [
        Label(LEFT - 5, TOP + 3, _short(most), "end"),
        Label(LEFT - 5, FLOOR + 3, "0", "end"),
        Label(LEFT, HEIGHT - 5, f"entry {span.start:,}", "start"),
        Label(RIGHT, HEIGHT - 5, f"{span[-1]:,}", "end"),
    ]
    return PoolChart(
        f"The pool after each entry, ending at {account.closing}",
        labels,
        sorted({x(each.entry) for each in account.undone}),
        f"M{start} {y(values[0][1])}{steps}H{RIGHT}" if values else "",
        start,
        y(account.closing),
    )


def dice_chart(tally: Tally) -> DiceChart:
    most = max(max(band.count, band.expected) for band in tally.bands)
    slot = (WIDTH - 2 * MARGIN) / len(tally.bands)
    bars, fair, labels = [], "", []
    for number, band in enumerate(tally.bands):
        left = MARGIN + number * slot
        height, due = ((FLOOR - TOP) * n / most for n in (band.count, band.expected))
        bars.append(Bar(left + slot * 0.14, slot * 0.72, height))
        fair += f"{'L' if number else 'M'}{left:.1f} {FLOOR - due:.1f}h{slot:.1f}"
        face = band.label if band.low == band.high else f"≤{band.high}"
        labels.append(Label(left + slot / 2, HEIGHT - 5, face))
        if band.count:
            labels.append(Label(left + slot / 2, FLOOR - height - 4, _short(band.count)))
    return DiceChart(f"How often each face of the d{tally.sides} came up", labels, bars, fair)


def _short(number: int) -> str:
    return str(number) if number < 10_000 else f"{number / 1000:.0f}k"
