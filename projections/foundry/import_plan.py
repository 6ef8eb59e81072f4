"""What importing a Foundry actor would do to a table, and the commands that would do it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from holotable.domain.foundry.converter import Gauge, unused
from holotable.domain.log.history import Table
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.validation.decode import decode
from holotable.domain.validation.names import slug
from holotable.projections.foundry.conversion import Conversion, convert, ruleset_of
from holotable.projections.foundry.pack_offers import with_offers
from holotable.projections.transcript.phrases import title

Json = dict[str, Any]

_ID = re.compile("[a-z]+([-_][a-z]+)*")


class Difference(Struct, frozen=True):
    field: str
    was: str | None
    now: str | None


class ActorImport(Conversion, frozen=True):
    character: str  # the id that she has, or will have
    differences: list[Difference]  # for a new character, her whole sheet
    commands: list[Json]  # to be sent in order; none if nothing differs


class Gauges(Struct, frozen=True):
    gauges: tuple[Gauge, ...]


class Adjustments(Struct, frozen=True):
    commands: list[Json]


def gauges(rules: Rules) -> Gauges:
    return Gauges(rules.foundry.gauges if rules.foundry else ())


def import_actor(
    view: View[Rules], table: Table, games: Iterable[type[Rules]], data: object, into: str | None
) -> ActorImport:
    """`games` are the installed ones, so that an actor of another can be told for what it is."""
    _require_gm(view)
    rules = view.rules
    ruleset, converter = ruleset_of(data, [type(rules), *games])
    if ruleset.id != rules.id:
        raise Refusal(
            "other_system", f"That is an actor for {ruleset.title}. This table plays {rules.title}."
        )
    [new] = with_offers(rules, view.game, lambda under: [convert(under, converter, data)])
    wanted = {"name": new.name, **new.sheet}
    if into is None:
        key = unused(slug(new.name)[:190] or "character", table.record.used_ids, "-")
        pools = dict(rules.pools(decode(new.sheet, rules.sheet_type, "the sheet")))
        old, known = Character(key, "", "", pools=pools), {}
        wanted["name"] = unused(new.name, (each.name for each in view.cast()))
        added = {"character": key, "name": wanted["name"], "sheet": new.sheet, "npc": new.npc}
        commands = [{"type": "add_character", **added}]
    else:
        old = view.character(into)
        known = {"name": old.name, **(old.sheet or {})}
        wanted = {k: v for k, v in wanted.items() if k not in converter.starting_fields}
        for field in wanted.keys() & converter.note_fields:
            wanted[field] = _with_lines(known.get(field, ""), wanted[field])
        commands = list(_edit(old, {k: v for k, v in wanted.items() if v != known.get(k)}))

    changes = list(differences(rules, {key: known.get(key) for key in wanted}, wanted))
    for gauge in converter.gauges:
        value = _value_in(new, gauge)
        if adjusting := list(_adjust(old, gauge, value, "Imported from Foundry")):
            commands += adjusting
            changes.append(_moved(old, gauge, value))
    return ActorImport(**asdict(new), character=old.id, differences=changes, commands=commands)


def match_gauges(view: View[Rules], character: str, values: Mapping[str, int]) -> Adjustments:
    _require_gm(view)
    known = view.character(character)
    given = (gauge for gauge in gauges(view.rules).gauges if gauge.path in values)
    why = "Edited in Foundry"
    return Adjustments([c for each in given for c in _adjust(known, each, values[each.path], why)])


def _require_gm(view: View[Rules]) -> None:
    if not view.seat.is_gm:
        raise Refusal("not_allowed", "Only the GM can bring in a character from Foundry.")


def _edit(character: Character, changed: Json) -> Iterator[Json]:
    if changed:
        name = changed.pop("name", None)
        yield {"type": "edit_character", "character": character.id, "name": name, "sheet": changed}


def _with_lines(text: str, more: str) -> str:
    fresh = (line for line in more.splitlines() if line not in text.splitlines())
    return "\n".join(filter(None, (text, *fresh)))


def _value_in(conversion: Conversion, gauge: Gauge) -> int:
    if gauge.pool:
        return conversion.pools[gauge.pool]
    return _rung(gauge, conversion.conditions)


def _rung(gauge: Gauge, conditions: Iterable[str]) -> int:
    return max((gauge.ladder.index(c) + 1 for c in conditions if c in gauge.ladder), default=0)


def _adjust(character: Character, gauge: Gauge, value: int, reason: str) -> Iterator[Json]:
    adjust = {"type": "adjust", "character": character.id, "reason": reason}
    if gauge.pool:
        if max(0, value) != character.pools[gauge.pool].value:
            yield {**adjust, "pool": gauge.pool, "value": max(0, value)}
        return
    if not 0 <= value <= len(gauge.ladder):
        raise Refusal("out_of_bounds", f"{gauge.path} can be 0 to {len(gauge.ladder)}.")
    wanted = gauge.ladder[value - 1] if value else None
    if wanted is None or wanted in gauge.passing:
        worse = (each for each in gauge.ladder[value:] if each in character.conditions)
        yield from ({**adjust, "condition": each, "present": False} for each in worse)
    if wanted and wanted not in character.conditions:
        yield {**adjust, "condition": wanted}


def _moved(character: Character, gauge: Gauge, value: int) -> Difference:
    if gauge.pool:
        was = character.pools[gauge.pool].value
        return Difference(f"{title(gauge.pool)} now", str(was), str(value))
    names = (None, *map(title, gauge.ladder))
    return Difference("Condition", names[_rung(gauge, character.conditions)], names[value])


def differences(rules: Rules, was: Json, now: Json) -> Iterator[Difference]:
    """Down to the entries of the sheet's own tables: each skill, and each weapon as a whole."""
    return _differences(was, now, "", {each.id: each.name for each in rules.powers()})


def _differences(
    was: object, now: object, field: str, powers: Mapping[str, str]
) -> Iterator[Difference]:
    if ":" not in field and (isinstance(was, dict) or isinstance(now, dict)):
        old, new = (each if isinstance(each, dict) else {} for each in (was, now))
        for key in {**new, **old}:
            name = title(key) if key.islower() else key
            inner = f"{field}: {name}" if field else name
            yield from _differences(old.get(key), new.get(key), inner, powers)
    elif (before := _in_words(was, powers)) != (after := _in_words(now, powers)):
        yield Difference(field, before, after)


def _in_words(value: object, powers: Mapping[str, str]) -> str | None:
    match value:
        case None | [] | "":
            return None
        case bool():
            return "yes" if value else "no"
        case list() | tuple():
            return ", ".join(_item(each, powers) for each in value)
        case dict():
            said = ((k.replace("_", " "), _in_words(each, powers)) for k, each in value.items())
            return ", ".join(f"{key} {each}" for key, each in said if each not in (None, "no"))
        case str() if _ID.fullmatch(value):
            return re.sub("[-_]", " ", value)
    return str(value)


def _item(value: object, powers: Mapping[str, str]) -> str:
    if isinstance(value, str):
        return powers.get(value) or (title(value) if _ID.fullmatch(value) else value)
    return f"({_in_words(value, powers)})" if isinstance(value, dict) else str(value)
