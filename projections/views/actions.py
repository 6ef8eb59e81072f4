"""What a character can do now, her numbers, and the odds of a command."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct

from holotable.domain.commands.combat import DelayTurn, still_to_act
from holotable.domain.commands.effects import Drop
from holotable.domain.engine.resolve import Plugin
from holotable.domain.engine.visibility import visibilities
from holotable.domain.log.history import History, Table
from holotable.domain.plugin.command import Addition, Command, Move
from holotable.domain.plugin.request_answer import AnswerRequest
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.ui import Ask, Odds, Stat
from holotable.domain.plugin.view import View, refusing_secrets
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import Seat, Visibility
from holotable.domain.state.character import Character
from holotable.domain.validation.decode import to_json_data

T = TypeVar("T")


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
    visibilities: tuple[Visibility, ...] = ()  # those that it can have, with the usual one first


def actions(
    plugin: Plugin, table: Table, seat: Seat, character_id: str, history: History | None = None
) -> list[OpenAction]:
    """`history` tells which of them follow from a secret action."""
    view = plugin.view(table.game, seat)
    character = _with_sheet(view, character_id)
    listed = []
    for label, group, command, asks, prompt in _choices(plugin, view, character):
        obstacle = _obstacle(view, command, asks)
        offered = _visibilities(view, command, history)
        listed.append(
            OpenAction(label, group, to_json_data(command), asks, prompt, obstacle, offered)
        )
    return listed


def stats(plugin: Plugin, table: Table, seat: Seat, character_id: str) -> list[Stat]:
    view = plugin.view(table.game, seat)
    return list(_until_hidden(view.rules.stats, view, _with_sheet(view, character_id)))


def odds(plugin: Plugin, table: Table, seat: Seat, data: Mapping[str, Any]) -> Odds:
    """The chance that a command would succeed, from nothing but what the seat may see."""
    command = plugin.parse(data)
    view = plugin.view(table.game, seat)
    try:
        command.permit(view)
        command = command.meant(view)
        if isinstance(command, Move | Addition):
            command.check(view)
            if found := command.odds(view):
                return found
    except Hidden:
        return Odds(None, (), note="The odds rest on something that you cannot see.")
    raise Refusal("no_odds", f"The command {command.tag()} has no odds.")


def _until_hidden(
    listing: Callable[[View[Rules], Character], Iterable[T]],
    view: View[Rules],
    character: Character,
) -> Iterator[T]:
    """A game's list, as far as the first item that needs something which the seat may not see."""
    with suppress(Hidden):
        yield from listing(view, character)


def _with_sheet(view: View[Rules], character_id: str) -> Character:
    character = view.character(character_id)
    if character.sheet is None:
        raise Refusal("not_allowed", f"You cannot see {character.name}'s sheet.")
    return character


def _choices(
    plugin: Plugin, view: View[Rules], character: Character
) -> Iterator[tuple[str, str, Command, tuple[Ask, ...], bool]]:
    for request in view.game.requests:
        if character.id in request.waiting:
            answer = AnswerRequest(character.id, request.entry)
            yield f"Roll {request.label}", "Asked for", answer, (), True
    for offer in reversed(character.offers):
        addition = plugin.parse(offer.command)
        with suppress(Hidden):
            asks = addition.asks(view) if isinstance(addition, Addition) else ()
            yield offer.label, "Now", addition, asks, True
    yield from _until_hidden(view.rules.choices, view, character)
    combat = view.game.combat_of(character)
    if combat and combat.turn == character.id:
        after = Ask("after", choices=still_to_act(view, character))
        yield "Delay", "Combat", DelayTurn(character.id), (after,), False
    for effect in character.effects:
        if effect.droppable:
            drop = Drop(character.id, effect.power or effect.id)
            yield f"Drop {effect.name}", "Active", drop, (), False


def _visibilities(
    view: View[Rules], command: Command, history: History | None
) -> tuple[Visibility, ...]:
    """Even one that is refused as it stands may be sent, with another target perhaps."""
    try:
        command.permit(view)
        with suppress(Refusal):
            command = command.meant(view)
        return visibilities(command, view, history)
    except (Refusal, Hidden):
        return ()


def _obstacle(view: View[Rules], command: Command, asks: tuple[Ask, ...]) -> Obstacle | None:
    try:
        with refusing_secrets():
            command.permit(view)
            if isinstance(command, Move | Addition):
                command.check(view)
    except Refusal as refusal:
        # What is missing is about to be asked for.
        if not (refusal.code == "missing_input" and asks):
            return Obstacle(refusal.code, refusal.message)
    return None
