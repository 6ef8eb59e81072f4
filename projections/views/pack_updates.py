"""What would change if a table took this release's built-in packs."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from holotable.domain.commands.update_packs import newer_packs, rules_with
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game
from holotable.domain.validation.decode import to_json_data
from holotable.projections.transcript.phrases import title


class PackChange(Struct, frozen=True):
    subject: str  # a power, or another entry of a pack, by name
    lines: list[str]


class PackUpdates(Struct, frozen=True):
    packs: list[str]  # those that `update_packs` would replace; none if it would change nothing
    changes: list[PackChange]
    obstacle: str | None = None  # why the table's own packs would no longer load


def pack_updates(rules: Rules, game: Game) -> PackUpdates:
    """It compares what the packs add up to, so a field that the GM has changed stays hers."""
    packs = newer_packs(type(rules), game)
    names = [pack.name for pack in packs]
    try:
        updated = rules_with(rules, game, packs)
    except Refusal as refusal:
        return PackUpdates(names, [], refusal.message)
    changes = list(_changes(to_json_data(rules.content), to_json_data(updated.content)))
    return PackUpdates(names if changes else [], changes)


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[PackChange]:
    for section, was, now in _unequal(old, new):
        if not (isinstance(was, dict) and isinstance(now, dict)):
            yield PackChange(title(section), list(_lines(was, now, ())))
            continue
        for key, before, after in _unequal(was, now):
            entry = before or after
            name = entry.get("name") if isinstance(entry, dict) else None
            subject = name or f"{title(section)}: {title(key)}"
            if before is None or after is None:
                yield PackChange(subject, ["It is new." if before is None else "It is taken out."])
            else:
                yield PackChange(subject, list(_lines(before, after, ())))


def _unequal(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    pairs = ((key, old.get(key), new.get(key)) for key in {**old, **new})
    return ((key, was, now) for key, was, now in pairs if was != now)


def _lines(was: object, now: object, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key, before, after in _unequal(was, now):
            yield from _lines(before, after, (*path, key))
    elif isinstance(was, list) and isinstance(now, list) and _holds_tables(was + now):
        for before, after in zip_longest(was, now):
            yield from _lines(before, after, path)
    elif was != now:
        field = _in_words(list(path)).capitalize()
        change = f"{_in_words(was) or 'none'} → {_in_words(now) or 'none'}"
        yield f"{field}: {change}" if field else change


def _holds_tables(values: list[object]) -> bool:
    return any(isinstance(each, dict) for each in values)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        given = ((key, each) for key, each in value.items() if each and key != "type")
        parts = [value.get("type"), *(f"{key} {_in_words(each)}" for key, each in given)]
        return _in_words([each for each in parts if each])
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return "" if value is None else str(value).replace("_", " ")
