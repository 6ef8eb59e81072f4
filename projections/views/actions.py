"""What a character can do now, her numbers, and the odds of a command."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from holotable.domain.commands.combat import DelayTurn, still_to_act
from holotable.domain.commands.effects import Drop
from holotable.domain.engine.resolve import Plugin
from holotable.domain.engine.visibility import visibilities
from holotable.domain.events.story import Term
from holotable.domain.log.history import History, Table
from holotable.domain.plugin.command import Addition, Command, Move
from holotable.domain.plugin.request_answer import AnswerRequest
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.ui import Ask, Odds, Ring, Stat
from holotable.domain.plugin.view import View, refusing_secrets
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import Seat, Visibility
from holotable.domain.state.character import Character, Offer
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
    facts: tuple[Term, ...] = ()  # hers, where they differ from those of the power in general
    odds: Odds | None = None  # for a prompt, those of its command as it stands
    reach: tuple[Ring, ...] = ()
    area: tuple[Ring, ...] = ()


class _Listed(NamedTuple):
    label: str
    group: str
    command: Command
    asks: tuple[Ask, ...] = ()
    prompt: bool = False
    facts: tuple[Term, ...] = ()
    reach: tuple[Ring, ...] = ()
    area: tuple[Ring, ...] = ()


def actions(
    plugin: Plugin, table: Table, seat: Seat, character_id: str, history: History | None = None
) -> list[OpenAction]:
    """`history` tells which of them follow from a secret action."""
    view = plugin.view(table.game, seat)
    character = _with_sheet(view, character_id)
    listed = []
    for label, group, command, asks, prompt, facts, *rings in _choices(plugin, view, character):
        obstacle, offered = _prospects(view, command, asks, history)
        chances = _prompt_odds(view, command) if prompt and not obstacle else None
        data = to_json_data(command)
        listed.append(
            OpenAction(label, group, data, asks, prompt, obstacle, offered, facts, chances, *rings)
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


def _choices(plugin: Plugin, view: View[Rules], character: Character) -> Iterator[_Listed]:
    for request in view.game.requests:
        if character.id in request.waiting:
            answer = AnswerRequest(character.id, request.entry)
            yield _Listed(f"Roll {request.label}", "Asked for", answer, prompt=True)
    yield from _offers(plugin, view, character)
    yield from starmap(_Listed, _until_hidden(view.rules.choices, view, character))
    combat = view.game.combat_of(character)
    if combat and combat.turn == character.id:
        after = Ask("after", choices=still_to_act(view, character))
        yield _Listed("Delay", "Combat", DelayTurn(character.id), (after,))
    for effect in character.effects:
        if effect.droppable:
            drop = Drop(character.id, effect.power or effect.id)
            yield _Listed(f"Drop {effect.name}", "Active", drop)


def _offers(plugin: Plugin, view: View[Rules], character: Character) -> Iterator[_Listed]:
    """Those that can still change something, the latest first, and no two under one label."""
    live = [each for each in reversed(character.offers) if not _is_moot(view, each)]
    alike = Counter(each.label for each in live)
    for offer in live:
        label = offer.label
        if alike[label] > 1:
            twins = [
                each for each in live[::-1] if (each.label, each.entry) == (label, offer.entry)
            ]
            which = f", roll {twins.index(offer) + 1}" if len(twins) > 1 else ""
            label = f"{label} (entry {offer.entry}{which})"
        group = "Now" if offer.entry == character.offers[-1].entry else "Earlier"
        addition = plugin.parse(offer.command)
        with suppress(Hidden):
            asks = addition.asks(view) if isinstance(addition, Addition) else ()
            yield _Listed(label, group, addition, asks, prompt=True)


def _is_moot(view: View[Rules], offer: Offer) -> bool:
    victim = view.game.characters.get(offer.victim or "")
    if victim is None:
        return offer.moot
    known = (*victim.conditions, *victim.marks)
    return offer.moot or victim.retired or not view.rules.out_conditions.isdisjoint(known)


def _prompt_odds(view: View[Rules], command: Command) -> Odds | None:
    """There are none yet if it has to ask for something."""
    with suppress(Refusal, Hidden):
        if isinstance(command, Move | Addition):
            command.check(view)
            return command.odds(view)
    return None


def _prospects(
    view: View[Rules], command: Command, asks: tuple[Ask, ...], history: History | None
) -> tuple[Obstacle | None, tuple[Visibility, ...]]:
    """Why it cannot be done now, and the visibilities that it can have.

    Even one that fails its check as it stands may be sent, with another target perhaps.
    """
    offered: tuple[Visibility, ...] = ()
    try:
        with refusing_secrets():
            command.permit(view)
            offered = _visibilities(view, command, history)
            if isinstance(command, Move | Addition):
                command.check(view)
    except Refusal as refusal:
        # What is missing is about to be asked for.
        if not (refusal.code == "missing_input" and asks):
            return Obstacle(refusal.code, refusal.message), offered
    return None, offered


def _visibilities(
    view: View[Rules], command: Command, history: History | None
) -> tuple[Visibility, ...]:
    try:
        with suppress(Refusal):
            command = command.meant(view)
        return visibilities(command, view, history)
    except (Refusal, Hidden):
        return ()
