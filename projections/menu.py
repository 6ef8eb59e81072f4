"""What a client needs in order to draw a game: its forms, a character's actions, and the odds."""

from collections.abc import Iterator, Mapping
from inspect import getdoc
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.audience import GM, Seat, may_see
from holotable.domain.character import Character
from holotable.domain.command import Addition, Command, Move
from holotable.domain.commands.effects import Drop
from holotable.domain.description import Ask, Odds, PowerInfo, Stat
from holotable.domain.history import Table
from holotable.domain.moves import Referee
from holotable.domain.reading import plain
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.ruleset import Rules, rules_version
from holotable.domain.view import View
from holotable.projections.schemas import Schema, schemas_of


class CommandForm(Struct, frozen=True):
    gm_only: bool
    amendable: bool
    schema: Schema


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
    powers: tuple[PowerInfo, ...]
    sheet_choices: Mapping[str, Mapping[str, str]]
    imports_from: tuple[str, ...]  # the Foundry game systems whose actors it can import


class Obstacle(Struct, frozen=True):
    code: str
    message: str


class OpenAction(Struct, frozen=True):
    label: str
    group: str
    command: dict[str, Any]
    asks: tuple[Ask, ...]
    prompt: bool
    refusal: Obstacle | None  # why it cannot be done now


def describe(referee: Referee, rules: Rules | None = None) -> Description:
    """Powers and choices depend on a table's packs, so they need its rules to be given."""
    ruleset, commands = referee.ruleset, referee.commands
    (sheet, options, *forms), definitions = schemas_of(
        [ruleset.sheet_type, ruleset.options_type, *commands.values()]
    )
    return Description(
        id=ruleset.id,
        title=ruleset.title,
        summary=getdoc(ruleset) or "",
        version=rules_version(ruleset),
        sheet=sheet,
        options=options,
        commands={
            tag: CommandForm(command.gm_only, command.amendable, form)
            for (tag, command), form in zip(commands.items(), forms, strict=True)
        },
        definitions=definitions,
        conditions=dict(ruleset.conditions),
        powers=tuple(rules.powers()) if rules else (),
        sheet_choices=rules.sheet_choices() if rules else {},
        imports_from=ruleset.foundry.systems if ruleset.foundry else (),
    )


def actions(referee: Referee, table: Table, seat: Seat, character_id: str) -> list[OpenAction]:
    view = referee.view(table.game, seat)
    character = _with_sheet(view, character_id)
    return [
        OpenAction(label, group, plain(command), asks, prompt, _obstacle(view, command, asks))
        for label, group, command, asks, prompt in _choices(referee, view, character)
    ]


def stats(referee: Referee, table: Table, seat: Seat, character_id: str) -> list[Stat]:
    view = referee.view(table.game, seat)
    return list(view.rules.stats(view, _with_sheet(view, character_id)))


def odds(referee: Referee, table: Table, seat: Seat, data: Mapping[str, Any]) -> Odds:
    """The chance that a command would succeed, from nothing but what the seat may see."""
    command = referee.parse(data)
    view = referee.view(table.game, seat)
    command.permit(view)
    command = command.meant(view)
    if isinstance(command, Move | Addition):
        command.check(view)
        if not may_see(seat, GM):
            cast = {each.id: _unveiled(each) for each in view.cast()}
            view = referee.view(replace(table.game, characters=cast), seat)
        try:
            if found := command.odds(view):
                return found
        except Hidden:
            return Odds(None, (), note="The odds rest on something that you cannot see.")
    raise Refusal("no_odds", f"The command {command.tag()} has no odds.")


def _unveiled(character: Character) -> Character:
    memory = {key: each for key, each in character.memory.items() if key not in character.veiled}
    return replace(character, memory=memory)


def _with_sheet(view: View[Rules], character_id: str) -> Character:
    character = view.character(character_id)
    if character.sheet is None:
        raise Refusal("not_allowed", f"{character.name}'s sheet is the GM's.")
    return character


def _choices(
    referee: Referee, view: View[Rules], character: Character
) -> Iterator[tuple[str, str, Command, tuple[Ask, ...], bool]]:
    for offer in reversed(character.offers):
        addition = referee.parse(offer.command)
        asks = addition.asks(view) if isinstance(addition, Addition) else ()
        yield offer.label, "Now", addition, asks, True
    yield from view.rules.choices(view, character)
    for effect in character.effects:
        if effect.droppable:
            drop = Drop(character.id, effect.power or effect.id)
            yield f"Drop {effect.name}", "Active", drop, (), False


def _obstacle(view: View[Rules], command: Command, asks: tuple[Ask, ...]) -> Obstacle | None:
    try:
        command.permit(view)
        if isinstance(command, Move | Addition):
            command.check(view)
    except Refusal as refusal:
        # What is missing is about to be asked for.
        if not (refusal.code == "missing_input" and asks):
            return Obstacle(refusal.code, refusal.message)
    return None
