"""A game's description: the forms, conditions and powers that a client draws it from."""

from collections.abc import Mapping
from inspect import getdoc

from msgspec import Struct

from holotable.domain.commands.built_in_packs import OptionalPack, optional_packs
from holotable.domain.engine.resolve import Plugin
from holotable.domain.packs.shapes import powers_in
from holotable.domain.plugin.presets import Preset, presets
from holotable.domain.plugin.ruleset import Rules, rules_version
from holotable.domain.plugin.ui import Ask, PowerInfo
from holotable.projections.views.schemas import Schema, schemas_of


class CommandForm(Struct, frozen=True):
    gm_only: bool
    amendable: bool
    schema: Schema
    public: bool = False  # it cannot be secret, unless it is only about hidden characters


class RollToRequest(Struct, frozen=True):
    """The `command` of a `request_roll`, and what its answer may `spend`."""

    type: str
    asks: tuple[Ask, ...]
    spends: tuple[str, ...]


class Description(Struct, frozen=True):
    """A game. Each schema is a JSON Schema whose references point into `definitions`."""

    id: str
    title: str
    summary: str
    version: str
    sheet: Schema
    options: Schema
    commands: dict[str, CommandForm]
    definitions: dict[str, Schema]
    conditions: dict[str, str]
    visible_conditions: list[str]  # an onlooker can tell these
    idle_conditions: list[str]  # with one of these, a character's turn is skipped
    out_conditions: list[str]  # with one of these, she is dead or defeated too
    powers: tuple[PowerInfo, ...]
    sheet_choices: Mapping[str, Mapping[str, str]]
    imports_from: tuple[str, ...]  # the Foundry game systems whose actors it can import
    stat_block_example: str | None  # if it can read stat blocks
    optional_packs: tuple[OptionalPack, ...]
    player_fields: tuple[str, ...] = ()  # of the sheet: a player changes these with no approval
    request_form: RollToRequest | None = None
    homebrew: bool = False  # whether its powers can be written in a form
    presets: tuple[Preset, ...] = ()  # for a new table. The first is the usual one
    edition: str = ""  # at a table, a digest of all the rest


def describe(plugin: Plugin, rules: Rules | None = None) -> Description:
    """Powers and choices depend on a table's packs, so they need its rules to be given."""
    ruleset, commands = plugin.ruleset, plugin.commands
    (sheet, options, *forms), definitions = schemas_of(
        [ruleset.sheet_type, ruleset.options_type, *commands.values()]
    )
    asked = rules.request_form() if rules else None
    return Description(
        id=ruleset.id,
        title=ruleset.title,
        summary=getdoc(ruleset) or "",
        version=rules_version(ruleset),
        sheet=sheet,
        options=options,
        commands={
            tag: CommandForm(command.gm_only, command.amendable, form, command.always_public)
            for (tag, command), form in zip(commands.items(), forms, strict=True)
        },
        definitions=definitions,
        conditions=dict(ruleset.conditions),
        visible_conditions=sorted(ruleset.visible_conditions),
        idle_conditions=sorted(ruleset.idle_conditions | ruleset.out_conditions),
        out_conditions=sorted(ruleset.out_conditions),
        request_form=RollToRequest(asked.command.tag(), asked.asks, asked.spends)
        if asked
        else None,
        powers=tuple(rules.powers()) if rules else (),
        sheet_choices=rules.sheet_choices() if rules else {},
        player_fields=tuple(sorted(ruleset.player_fields)),
        presets=presets(ruleset),
        imports_from=ruleset.foundry.systems if ruleset.foundry else (),
        homebrew=powers_in(ruleset.content_type, ruleset.power_form) is not None,
        optional_packs=tuple(optional_packs(ruleset)),
        stat_block_example=ruleset.stat_blocks.example if ruleset.stat_blocks else None,
    )
