"""The words of an imported sheet, which have to fit its fields."""

from collections.abc import Iterable, Sequence

from holotable.domain.api import limits
from holotable.domain.rulesets.d6.sheets.names import Warn


def fitted(lines: Iterable[str], field: str, warn: Warn) -> str:
    text = "\n".join(filter(None, lines))
    if len(text) > limits.NOTE:
        warn(f"Left out: all but the first {limits.NOTE:,} characters of the {field}.")
    return text[: limits.NOTE]


def unknown_powers(names: Sequence[str], warn: Warn) -> str:
    """A line for the notes. A power that the table lacks does not cost the whole character."""
    if not names:
        return ""
    listed = "; ".join(dict.fromkeys(names))
    warn(f"Kept as a note, since no pack of this table has such a power: {listed}.")
    return f"Other powers: {listed}"
