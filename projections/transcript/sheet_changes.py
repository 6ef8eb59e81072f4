"""How two versions of a sheet differ, in the words of the sheet itself."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from holotable.projections.transcript.phrases import title

Names = Callable[[str], str]  # a character's name for her id; any other text comes back as it is


def sheet_changes(was: Mapping[str, object], now: Mapping[str, object], names: Names) -> list[str]:
    """Such as "Dodge (Skills) 3D → 4D" and "Telekinesis added to Powers"."""
    return list(_changes(was, now, (), names))


def _changes(was: object, now: object, path: tuple[str, ...], names: Names) -> Iterator[str]:
    if was == now:
        return
    if isinstance(was, Mapping) and isinstance(now, Mapping):
        for key in {**was, **now}:
            # The sheet's own fields are never characters, whatever a character's id may be.
            name = _label(names(key) if len(path) == 1 else key)
            yield from _changes(was.get(key), now.get(key), (*path, name), names)
        return
    field = path[0] if len(path) == 1 else f"{' '.join(path[1:])} ({path[0]})"
    if isinstance(was, list) and isinstance(now, list):
        old, new = Counter(map(_item, was)), Counter(map(_item, now))
        if added := new - old:
            yield f"{', '.join(added)} added to {field}"
        if removed := old - new:
            yield f"{', '.join(removed)} removed from {field}"
        if added or removed:
            return
    yield f"{field} {_value(was)} → {_value(now)}"


def _label(key: str) -> str:
    """An id becomes words. A name that somebody has capitalised stays as it was typed."""
    return title(key) if key.islower() else key


def _item(value: object) -> str:
    return _label(value) if isinstance(value, str) else _value(value)


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_item, value)) or "none"
    if isinstance(value, Mapping):
        given = (f"{k.replace('_', ' ')} {_value(each)}" for k, each in value.items() if each)
        return ", ".join(given) or "none"
    if isinstance(value, str) and value.isidentifier():
        return value.replace("_", " ")
    return "none" if value in (None, "") else str(value)
