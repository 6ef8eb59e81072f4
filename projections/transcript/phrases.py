"""Numbers and ids as people would say them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import json

from holotable.domain.validation.names import without_ids

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
_SHORT_FOR = {
    "cp": "Character Point",
    "dsp": "Dark Side Point",
    "fp": "Force Point",
    "gm": "GM",
    "npc": "NPC",
    "npcs": "NPCs",
    "rp": "roleplay",
}


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: int) -> str:
    said = []
    for unit, size in _UNITS:
        number, seconds = divmod(seconds, size)
        if number:
            said.append(count(number, unit))
    return " ".join(said) or "no time"


def title(key: str) -> str:
    """`force_points` is Force Points."""
    return " ".join(word[:1].upper() + word[1:] for word in _words(key))


def label(key: str) -> str:
    """A field's name as a form shows it: `fp_scope` is Force Point scope."""
    words = " ".join(_words(key))
    return words[:1].upper() + words[1:]


def _words(key: str) -> list[str]:
    return [_SHORT_FOR.get(word, word) for word in key.lower().replace("-", "_").split("_")]


def without_marks(refusal: str) -> str:
    """A refusal marks the names of fields with backticks, and gives ids for programs."""
    return re.sub(r"`(\w+)`", lambda name: " ".join(_words(name[1])), without_ids(refusal))


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def points(amount: int, pool: str) -> str:
    name = title(pool)
    return f"{amount} {name[:-1] if amount == 1 and name.endswith('Points') else name}"


def because(reason: str) -> str:
    """The end of a sentence: its reason, if it has one."""
    return f": {reason}" if reason else "."


def setting(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return f"({', '.join(f'{label(key)} {setting(each)}' for key, each in value.items())})"
    if isinstance(value, list | tuple):
        return ", ".join(map(setting, value))
    return "none" if value is None else str(value).replace("_", " ")


def _as_typed(value: object) -> str:
    return setting(value) if isinstance(value, bool) else json.encode(value).decode()


def command_in_words(command: Mapping[str, Any]) -> str:
    fields = (f"{key}={_as_typed(value)}" for key, value in command.items() if key != "type")
    return " ".join([str(command["type"]), *fields])
