"""Deciding one move: the same steps whether it is new, being rebased or being verified."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.edits import Standing
from holotable.domain.engine.physical_dice import enter_faces
from holotable.domain.events.sheet import OffersOpened
from holotable.domain.events.story import Narrated, Rolled
from holotable.domain.log.entry import AddressedEvent, Intent
from holotable.domain.log.history import AmendedEntry
from holotable.domain.plugin import marks, real_time, scenery
from holotable.domain.plugin.command import Action, Addition, Command, Move
from holotable.domain.plugin.dice_source import DiceSource
from holotable.domain.plugin.resolution import Occasion, Plan, Play
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.plugin.view import View, refusing_secrets, whole_game
from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    Seat,
    is_shared,
    members_of,
    only,
    sheet_audience,
)
from holotable.domain.state.game import Game
from holotable.domain.validation.decode import decode_as_typed, to_json_data
from holotable.domain.validation.names import unknown


class Plugin(NamedTuple):
    """A game's rules, and the commands that it understands."""

    ruleset: type[Rules]
    commands: Mapping[str, type[Command]]
    package: str = ""  # what was installed to get them

    def parse(self, data: Mapping[str, Any]) -> Command:
        tag = data.get("type")
        if not isinstance(tag, str):
            raise Refusal("bad_field", "A command needs a `type`, such as `use_power`.")
        if tag not in self.commands:
            raise unknown("command", tag, self.commands)
        return decode_as_typed(data, self.commands[tag], f"the command {tag}")

    def own(self, command: Command) -> Command:
        """A command that was made in code, as the game's own kind if that replaces the core's."""
        kind = self.commands.get(command.tag(), type(command))
        return command if type(command) is kind else self.parse(to_json_data(command))

    def view(self, game: Game, seat: Seat, now: str | None = None) -> View[Rules]:
        return View(rules_for(self.ruleset, game), game, seat, now)

    def command_of(self, played: AmendedEntry, standing: Standing | None = None) -> Command | None:
        """An entry's command as last corrected, if this reader has it."""
        intent = played.entry.intent
        replacement = (standing or played.standing).replacement
        return self.parse(replacement or intent.command) if intent else None


class Decided(Struct, frozen=True):
    addressed: list[AddressedEvent]
    command_audience: Audience


class Physical(NamedTuple):
    faces: Sequence[int]
    rollers: tuple[str, ...]


def decide_move(
    move: Move,
    view: View[Rules],
    seq: int,
    intent: Intent,
    dice_source: DiceSource,
    *,
    physical: Physical | None = None,
    additions: Sequence[Addition] = (),
    redacted: bool = False,
) -> Decided:
    game = whole_game(view)
    if redacted and any(_is_outline(game, each) for each in move.subjects):
        raise Hidden
    view = view_for(move, view, intent, dice_source.standing)
    with nullcontext() if redacted else refusing_secrets():
        plan = move.check(view)
    secrecy = move.secrecy(view)
    view.game = game  # a plan may read everything, even through the view that it was made with
    audience = GM if secrecy == "hidden" else intent.audience(view.seat)
    post = Narrated(move.actors[0] if len(move.actors) == 1 else None, intent.post)
    if intent.post:
        plan = _carried_by(post, plan)
    occasion = Occasion(seq, audience, move.actors, additions, redacted)
    if physical:
        rehearse = partial(_resolve, move, plan, view, occasion)
        enter_faces(dice_source, physical.faces, physical.rollers, rehearse)
    play = _resolve(move, plan, view, occasion, dice_source)
    if secrecy != "open":
        return Decided(play.heard, GM)
    if is_shared(audience):
        story = [each for each in play.heard if each.event is not post]
        audience = _readers(move, view.seat, play.game, story, audience)
    return Decided(play.heard, audience)


def _carried_by(post: Narrated, plan: Plan) -> Plan:
    def resolve(play: Play[Any]) -> None:
        play.emit(post)
        plan(play)

    return resolve


def view_for(move: Move, view: View[Rules], intent: Intent, standing: Standing) -> View[Rules]:
    """An entry does not record whom its sender played, so a check goes by the move's actors."""
    seat, replacement = replace(view.seat, characters=move.actors), standing.replacement or {}
    corrected = {key for key, value in replacement.items() if value != intent.command.get(key)}
    return View(view.rules, whole_game(view), seat, corrected=corrected)


def _is_outline(game: Game, character: str) -> bool:
    return character in game.characters and game.characters[character].sheet is None


def _readers(
    move: Move, sender: Seat, game: Game, story: Iterable[AddressedEvent], audience: Audience
) -> Audience:
    """Who may read an open command. One that only speaks of private sheets is as private."""
    about = (game.characters.get(each) for each in (*move.subjects, *move.new_ids))
    private = [sheet_audience(each) for each in about if each and each.private]
    if not private or (move.actors and tells(audience, story)):
        return audience
    return private[0] if len(private) == 1 else only(sender)


def tells(audience: Audience, addressed: Iterable[AddressedEvent]) -> bool:
    return any(e.audience in (TABLE, audience) and not e.event.bookkeeping for e in addressed)


def decide_again(
    plugin: Plugin,
    move: Move,
    game: Game,
    played: AmendedEntry,
    dice_source: DiceSource,
    *,
    physical: Physical | None = None,
    redacted: bool = False,
) -> Decided:
    """Decide a stored move in `game`, under the rulings that its cup holds."""
    entry = played.entry
    assert entry.intent, "a move comes from its entry's intent"
    added = map(plugin.parse, dice_source.standing.additions)
    return decide_move(
        move,
        plugin.view(game, entry.stamp.sender),
        entry.seq,
        entry.intent,
        dice_source,
        physical=physical,
        additions=[each for each in added if isinstance(each, Addition)],
        redacted=redacted,
    )


def outcome(plugin: Plugin, played: AmendedEntry) -> str | None:
    """How an entry went, as far as a consequence cares. None if it does not stand."""
    if not played.stands:
        return None
    command = plugin.command_of(played)
    actors = command.actors if command else ()
    checks = [e for e in played.events if isinstance(e, Rolled) and e.success is not None]
    if not all(check.success for check in checks if check.character in actors):
        return "failure"
    resisted = {check.character for check in checks if check.success} - set(actors)
    return " ".join(["success", *sorted(resisted)])


def _resolve(
    move: Move, plan: Plan, view: View[Rules], occasion: Occasion, dice_source: DiceSource
) -> Play[Rules]:
    play = Play(view.rules, view.game, occasion, dice_source)
    try:
        if isinstance(move, Action):
            play.close_offers(move.character)
        plan(play)
        play.make_offers()
        marks.update(play, view.game)
        scenery.show_newcomers(play, view.game)
        real_time.keep_time(play, view.game, dice_source.stamp.at)
    except Refusal as refusal:
        raise RuntimeError(f"The plan of {move.tag()} refused: {refusal}") from refusal
    if isinstance(move, Action) and occasion.audience not in (TABLE, GM):
        for key in dict.fromkeys([*move.actors, *members_of(occasion.audience)]):
            character = play.game.characters.get(key)
            if character and (readers := play.heard_alone(character)) != GM:
                play.emit(OffersOpened(key, readers), readers)
    return play
