"""Small SVG charts. They hold only numbers; the page sets users' text beside them."""

from itertools import groupby

from holotable.projections.audit.accounts import Account
from holotable.projections.audit.fairness import Tally

_WIDTH, _HEIGHT = 300, 124
_LEFT, _RIGHT, _TOP, _FLOOR = 30, 292, 14, 104


def pool_chart(account: Account, span: range) -> str:
    """What could be spent after each entry. A dotted rule marks each change taken back."""
    values = [] if account.opening is None else [(span.start, account.opening)]
    values += [(line.entry, line.value) for line in account.lines]
    most = max([1, *(value for _, value in values)])

    def x(entry: int) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * (entry - span.start) / max(1, len(span) - 1))

    def y(value: int) -> str:
        return f"{_FLOOR - (_FLOOR - _TOP) * value / most:.1f}"

    shapes = [
        _rule("ceiling", _TOP),
        _rule("axis", _FLOOR),
        _label(_LEFT - 5, _TOP + 3, _short(most), "end"),
        _label(_LEFT - 5, _FLOOR + 3, "0", "end"),
        _label(_LEFT, _HEIGHT - 5, f"entry {span.start:,}", "start"),
        _label(_RIGHT, _HEIGHT - 5, f"{span[-1]:,}", "end"),
    ]
    for at in sorted({x(each.entry) for each in account.undone}):
        shapes.append(f'<path class="undone" d="M{at} {_TOP}V{_FLOOR}"/>')
    if values:
        start = x(values[0][0])
        steps = ""
        # However long the log, a column of the picture needs only its extremes and its last value.
        for at, column in groupby(values, lambda point: x(point[0])):
            seen = [value for _, value in column]
            stops = [min(seen), max(seen), seen[-1]] if len(seen) > 1 else seen
            steps += f"H{at}" + "".join(f"V{y(value)}" for value in stops)
        path = f"M{start} {y(values[0][1])}{steps}H{_RIGHT}"
        shapes += [
            f'<path class="area" d="{path}V{_FLOOR}H{start}Z"/><path class="line" d="{path}"/>',
            f'<circle class="dot" cx="{_RIGHT}" cy="{y(account.closing)}" r="3"/>',
        ]
    return _svg(f"The pool after each entry, ending at {account.closing}", shapes)


def dice_chart(tally: Tally) -> str:
    """A bar for each face or band, and a dashed line where fair dice would average."""
    most = max(max(band.count, band.expected) for band in tally.bands)
    slot = (_WIDTH - 8) / len(tally.bands)
    bars, fair, labels = [], "", []
    for number, band in enumerate(tally.bands):
        left = 4 + number * slot
        height, due = ((_FLOOR - _TOP) * n / most for n in (band.count, band.expected))
        bars.append(
            f'<rect class="bar" x="{left + slot * 0.14:.1f}" y="{_FLOOR - height:.1f}" '
            f'width="{slot * 0.72:.1f}" height="{height:.1f}" rx="2"/>'
        )
        fair += f"{'L' if number else 'M'}{left:.1f} {_FLOOR - due:.1f}h{slot:.1f}"
        face = band.label if band.low == band.high else f"≤{band.high}"
        labels.append(_label(left + slot / 2, _HEIGHT - 5, face))
        if band.count:
            labels.append(_label(left + slot / 2, _FLOOR - height - 4, _short(band.count)))
    floor = f'<path class="axis" d="M4 {_FLOOR}H{_WIDTH - 4}"/>'
    shapes = [*bars, floor, f'<path class="fair" d="{fair}"/>', *labels]
    return _svg(f"How often each face of the d{tally.sides} came up", shapes)


def _svg(description: str, shapes: list[str]) -> str:
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{description}"'
    return f"<svg {frame}>{''.join(shapes)}</svg>"


def _rule(style: str, y: int) -> str:
    return f'<path class="{style}" d="M{_LEFT} {y}H{_RIGHT}"/>'


def _label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{text}</text>'


def _short(number: int) -> str:
    return str(number) if number < 10_000 else f"{number / 1000:.0f}k"
