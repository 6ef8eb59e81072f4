"""What a character can do now, her numbers, and the odds of a command."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.commands.effects import Drop
from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.history import Table
from holotable.domain.plugin.command import Addition, Command, Move
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.ui import Ask, Odds, Stat
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import GM, Seat, may_see
from holotable.domain.state.character import Character
from holotable.domain.validation.decode import to_json_data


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


def actions(plugin: Plugin, table: Table, seat: Seat, character_id: str) -> list[OpenAction]:
    view = plugin.view(table.game, seat)
    character = _with_sheet(view, character_id)
    return [
        OpenAction(
            label, group, to_json_data(command), asks, prompt, _obstacle(view, command, asks)
        )
        for label, group, command, asks, prompt in _choices(plugin, view, character)
    ]


def stats(plugin: Plugin, table: Table, seat: Seat, character_id: str) -> list[Stat]:
    view = plugin.view(table.game, seat)
    return list(view.rules.stats(view, _with_sheet(view, character_id)))


def odds(plugin: Plugin, table: Table, seat: Seat, data: Mapping[str, Any]) -> Odds:
    """The chance that a command would succeed, from nothing but what the seat may see."""
    command = plugin.parse(data)
    view = plugin.view(table.game, seat)
    command.permit(view)
    command = command.meant(view)
    if isinstance(command, Move | Addition):
        command.check(view)
        if not may_see(seat, GM):
            cast = {each.id: _unveiled(each) for each in view.cast()}
            view = plugin.view(replace(table.game, characters=cast), seat)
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
        raise Refusal("not_allowed", f"You cannot see {character.name}'s sheet.")
    return character


def _choices(
    plugin: Plugin, view: View[Rules], character: Character
) -> Iterator[tuple[str, str, Command, tuple[Ask, ...], bool]]:
    for offer in reversed(character.offers):
        addition = plugin.parse(offer.command)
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
