"""A table's first entry."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from holotable.domain.commands.built_in_packs import pack_text
from holotable.domain.commands.sessions import StartSession
from holotable.domain.engine.decide import Decision, Request, begin_entry, seal_entry
from holotable.domain.engine.entry_builder import Environment
from holotable.domain.engine.resolve import Plugin
from holotable.domain.events.administration import SeatInvited
from holotable.domain.events.evolve import evolve
from holotable.domain.events.game import PackLoaded, SceneOpened, TableCreated
from holotable.domain.foundry.converter import unused
from holotable.domain.log.entry import GmMetadata
from holotable.domain.log.memory import MemoryLog
from holotable.domain.packs.merge import open_pack
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.state.audience import TABLE, Seat
from holotable.domain.state.game import FIRST_SCENE, Pack
from holotable.domain.validation.decode import decode, to_json_data
from holotable.domain.validation.fields import Name

FIRST_GM = Seat("gm", "gm")


def create_table(
    plugin: Plugin,
    table_id: str,
    name: str,
    options: Mapping[str, Any],
    packs: Iterable[str],
    environment: Environment,
) -> Decision:
    """The first entry: the rules, the main scene, the GM's seat and session 1."""
    ruleset = plugin.ruleset
    name = decode(name, Name, "the table's name")
    chosen = to_json_data(decode(options, ruleset.options_type, "the options", code="bad_option"))
    request = Request(table_id, {})
    builder = begin_entry(plugin, MemoryLog().history, None, FIRST_GM, request, environment)
    builder.announce(TableCreated(table_id, name, ruleset.id, chosen, plugin.package))
    for pack in (*_opened(ruleset, ruleset.starter_packs), *_opened(ruleset, packs)):
        builder.announce(PackLoaded(pack))
    rules_for(ruleset, evolve(builder.table.game, (each.event for each in builder.addressed)))
    builder.announce(SceneOpened(FIRST_SCENE, "Main scene", builder.seq))
    builder.announce(SeatInvited(FIRST_GM.name, FIRST_GM.role, ()))
    StartSession().execute(builder)
    return seal_entry(builder, None, GmMetadata(request.digest, TABLE))


def _opened(ruleset: type[Rules], texts: Iterable[str]) -> list[Pack]:
    """Of two that have one name, the second is given a number, or it would replace the first."""
    packs: list[Pack] = []
    for pack in dict.fromkeys(open_pack(pack_text(ruleset, each), ruleset.id) for each in texts):
        packs.append(replace(pack, name=unused(pack.name, (each.name for each in packs))))
    return packs
