"""Laying an edit on a sheet that may have changed since the editor last saw it.

Each function takes three versions of a value: what it `was` when the edit began, what the editor
`wants`, and what is `current`. None stands for a row that is not there.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple


class Clash(NamedTuple):
    """A value that the edit changes, and that something else has changed in another way."""

    path: tuple[str, ...]
    current: Any


def merged(was: Any, wants: Any, current: Any) -> Any:
    if was == wants:
        return current
    if _are(Mapping, was, wants, current):
        rows = {
            key: merged(was.get(key), wants.get(key), current.get(key))
            for key in {**current, **wants}
        }
        return {key: row for key, row in rows.items() if row is not None or key in wants}
    if _are(list, was, wants, current) and was != current:
        return _merged_lists(was, wants, current)
    return wants


def clashes(was: Any, wants: Any, current: Any, path: tuple[str, ...] = ()) -> Iterator[Clash]:
    if was == wants or current in (was, wants) or _are(list, was, wants, current):
        return
    if _are(Mapping, was, wants, current):
        for key in {**was, **wants}:
            yield from clashes(was.get(key), wants.get(key), current.get(key), (*path, key))
    else:
        yield Clash(path, current)


def _merged_lists(was: Sequence[Any], wants: Sequence[Any], current: Sequence[Any]) -> list[Any]:
    """Each side's additions and removals, with any that both made counted once."""
    before, mine, theirs = (Counter(map(repr, each)) for each in (was, wants, current))
    added, removed = (mine - before) | (theirs - before), (before - mine) | (before - theirs)
    items = {repr(item): item for item in (*was, *current, *wants)}
    return [items[key] for key in (before - removed + added).elements()]


def _are(kind: Any, *values: object) -> bool:
    return all(isinstance(value, kind) for value in values)
