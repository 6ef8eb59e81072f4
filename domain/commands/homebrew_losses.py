"""The GM's own changes to powers that a newly loaded pack would undo."""

from collections.abc import Iterator
from typing import Any

from holotable.domain.commands.workshop import HOMEBREW
from holotable.domain.packs.merge import add_up, read_header
from holotable.domain.packs.parse import overlay, parse
from holotable.domain.packs.shapes import in_words, powers_in
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.game import Game


def overwritten(rules: Rules, before: Game, after: Game) -> list[str]:
    """By name, the powers that would no longer be as the Homebrew pack has them."""
    own = next((each for each in before.packs if each.name == HOMEBREW), None)
    found = powers_in(rules.content_type, rules.power_form)
    if own is None or found is None:
        return []
    section, _ = found
    old, new = (add_up(each.packs).data.get(section, {}) for each in (before, after))
    changes = parse(own.text).get(section, {})
    removals = [path.split(".") for path in read_header(own.text, HOMEBREW).remove]

    def undone() -> Iterator[str]:
        for key, change in changes.items():
            if _holds(old.get(key), change) and not _holds(new.get(key), change):
                yield key
        for table, *path in removals:
            if table == section and _has(new, path) and not _has(old, path):
                yield path[0]

    powers = new | old
    return [powers[key].get("name", in_words(key)) for key in dict.fromkeys(undone())]


def _holds(power: dict[str, Any] | None, change: dict[str, Any]) -> bool:
    return power is not None and overlay(power, change) == power


def _has(table: object, path: list[str]) -> bool:
    if not path:
        return True
    return isinstance(table, dict) and path[0] in table and _has(table[path[0]], path[1:])
