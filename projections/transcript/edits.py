"""Edits and remedies in a player's words."""

from collections.abc import Mapping
from typing import Any, assert_never

from holotable.domain import edits
from holotable.domain.events.administration import Edited
from holotable.domain.state.remedy import Remedy
from holotable.domain.validation.names import as_words
from holotable.projections.transcript.phrases import points, title
from holotable.projections.transcript.stage import Stage

_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_VERDICTS = {True: "a success", False: "a failure", None: "up to the dice"}
_IDS = ("power", "skill", "condition", "pool", "weapon")
_TYPED = ("text", "manner", "reason", "note", "label", "name")


def edit_in_words(event: Edited, stage: Stage) -> str:
    entry = f"entry {event.edit.entry}"
    match event.edit:
        case edits.Void():
            return f"Voids {entry}."
        case edits.Restore():
            return f"Restores {entry}."
        case edits.Reroll(_, roll, character):
            return f"Rerolls {roll_in_words(roll, character, stage)} in {entry}."
        case edits.Overrule(_, success, roll, character):
            return f"Rules {roll_in_words(roll, character, stage)} in {entry} {_VERDICTS[success]}."
        case edits.Replace(_, command):
            changes = event.changes
            if changes is None:
                changes = {k: v for k, v in command.items() if k not in ("type", "character")}
            return f"Corrects {entry}{f': {_fields(changes, stage)}' if changes else ''}."
        case edits.Add(_, command):
            return f"{stage.name(command['character'])} adds to {entry}: {addition_name(event)}."
        case edits.Undisclosed():
            return f"Corrects {entry}."
        case other:
            assert_never(other)


def addition_name(event: Edited) -> str:
    """Such as "Deflect". One that was stored without a name goes by its power or its type."""
    assert isinstance(event.edit, edits.Add), "only an addition has a name"
    if event.name:
        return event.name
    command = event.edit.command
    added = command["type"].removeprefix("add_")
    if isinstance(amount := command.get(added), int):  # as in `add_points`, with its `points`
        return points(amount, added)
    return title(command.get("power") or added)


def remedy_in_words(remedy: Remedy, stage: Stage) -> str:
    """What follows "Proposed:"."""
    rolls = roll_in_words(remedy.roll, remedy.character, stage)
    return {
        "void": "undo it",
        "restore": "restore it",
        "reroll": f"reroll {rolls}",
        "overrule": f"rule {rolls} {_VERDICTS[remedy.success]}",
        "replace": _fields(remedy.changes or {}, stage),
    }[remedy.type]


def roll_in_words(roll: str | None, character: str | None, stage: Stage) -> str:
    """`defence#3` is "Kira's third defence roll"."""
    whose = f"{stage.name(character)}'s" if character else "the"
    if not roll:
        return f"{whose} dice"
    name, _, number = roll.partition("#")
    name = name.replace("_", " ").replace("-", " ")
    if ordinal := dict(zip(map(str, range(2, 11)), _ORDINALS, strict=True)).get(number):
        return f"{whose} {ordinal} {name} roll"
    return f"{whose} {name} roll{f' number {number}' if number else ''}"


def _fields(fields: Mapping[str, Any], stage: Stage) -> str:
    return "; ".join(f"{as_words(key)} {_value(key, each, stage)}" for key, each in fields.items())


def _value(field: str, value: object, stage: Stage) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | "" | []:
            return "none"
        case list() | tuple():
            return ", ".join(_value(field, each, stage) for each in value)
        case dict():
            return f"({_fields(value, stage)})"
        case str() if field in _TYPED:
            return f'"{value}"'
        case str():
            return _named(field, value, stage)
    return str(value)


def _named(field: str, key: str, stage: Stage) -> str:
    if field == "scene":
        return stage.scene(key)
    if field in _IDS:
        return title(key) if key.islower() else key
    # A word that happens to be a hidden character's id must not bring out her name.
    known = stage.characters.get(key)
    return known.name if known and not known.hidden else key.replace("_", " ")
