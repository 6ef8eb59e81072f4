"""From a file's JSON to a sheet, by way of the game that the actor belongs to."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from holotable.domain.commands.built_in_packs import OptionalPack
from holotable.domain.foundry.actor import Actor
from holotable.domain.foundry.converter import Converter
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.validation.decode import decode, to_json_data
from holotable.domain.validation.names import quoted

_HOW = "In Foundry, right-click an actor in the sidebar and choose Export Data."

# Each of Foundry's other documents, by a key that only it has.
_OTHER_DOCUMENTS = {
    "walls": "a Foundry scene",
    "pages": "a Foundry journal entry",
    "results": "a Foundry roll table",
    "command": "a Foundry macro",
    "sounds": "a Foundry playlist",
    "compatibility": "the manifest of a Foundry package",
    "holotable": "a Holotable export or backup",
}


class Conversion(Struct, frozen=True):
    ruleset: str
    name: str
    sheet: dict[str, Any]
    warnings: list[str]  # everything that was guessed or left out
    npc: bool
    pools: dict[str, int]  # as they stand now, which a sheet may not say
    conditions: list[str]
    packs: list[OptionalPack]  # those that the table lacks, and that know more of her


def ruleset_of(data: object, rulesets: Iterable[type[Rules]]) -> tuple[type[Rules], Converter]:
    """The game whose character this is. Anything else is refused, saying what it is."""
    actor = Actor(data)
    if other := _not_a_document(actor):
        raise Refusal("not_an_actor", f"That is {other}, not an actor. {_HOW}")
    known = [(each, each.foundry) for each in rulesets if each.foundry]
    system = actor.system_id
    for ruleset, converter in known:
        if system in converter.systems or (not system and converter.recognises(actor)):
            if actor.type and actor.type not in converter.types:
                raise Refusal(
                    "not_an_actor",
                    f"{quoted(actor.name)} is {_kind(actor)} of type {quoted(actor.type)}. "
                    f"These can be imported: {', '.join(converter.types)}.",
                )
            return ruleset, converter
    if not system and _kind(actor) == "an item":
        what = f"an item of type {quoted(actor.type)}"
        raise Refusal("not_an_actor", f"{quoted(actor.name)} is {what}, not an actor. {_HOW}")
    source = f"the game system {quoted(system)}" if system else "an unknown game system"
    systems = ", ".join(sorted({converter.systems[0] for _, converter in known}))
    raise Refusal(
        "other_system", f"{quoted(actor.name)} is from {source}. Holotable imports from: {systems}."
    )


def convert(rules: Rules, converter: Converter, data: object) -> Conversion:
    actor = Actor(data)
    if not actor.data["name"].given:
        actor.warn(f"The actor has no name, and is called {actor.name}.")
    fields, gauges = converter.read(rules, actor)
    actor.leave_out_the_rest()
    actor.warn("Descriptions, notes and images are never imported.")
    sheet = rules.accept(decode(fields, rules.sheet_type, "the actor's sheet", code="bad_sheet"))

    pools, starting = {}, rules.pools(sheet)
    conditions: list[str] = []
    for gauge, value in gauges.items():
        if gauge.pool is None:
            conditions += gauge.ladder[value - 1 : value] if value else ()
            continue
        pool = starting[gauge.pool]
        pools[gauge.pool] = fitted = pool.value + pool.fit(value - pool.value)
        if fitted != value:
            actor.warn(f"{gauge.pool} is {value}, out of bounds here, and was taken as {fitted}.")
    return Conversion(
        rules.id,
        actor.name,
        {key: value for key, value in to_json_data(sheet).items() if key in fields},
        list(dict.fromkeys(actor.warnings)),
        actor.type in converter.npc_types,
        pools,
        conditions,
        packs=[],
    )


def _not_a_document(actor: Actor) -> str | None:
    data = actor.data
    if not isinstance(data.raw, dict):
        return f"a list of {len(data.raw)}" if isinstance(data.raw, list) else "a single value"
    if data["package"].given or data["metadata"].fields():
        return f"a compendium of {len(data['items'].each())} entries"
    if actor.system.fields():
        return None
    others = (what for key, what in _OTHER_DOCUMENTS.items() if key in data.raw)
    return next(others, "JSON with no game data (no `system`)")


def _kind(actor: Actor) -> str:
    keys = dict(actor.data.fields())
    return "an actor" if keys.keys() & {"items", "prototypeToken", "token"} else "an item"
