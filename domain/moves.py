"""Deciding one move: the same steps whether it is new, being rebased or being verified."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct

from holotable.domain.audience import GM, Audience, Seat, Visibility, chosen_audience
from holotable.domain.command import Action, Addition, Command, Move
from holotable.domain.cup import Cup
from holotable.domain.edits import Standing
from holotable.domain.entered import enter_faces
from holotable.domain.entry import Heard
from holotable.domain.events.story import Rolled
from holotable.domain.game import Game
from holotable.domain.history import Played
from holotable.domain.play import Occasion, Plan, Play
from holotable.domain.reading import read_as_typed
from holotable.domain.refusal import Refusal, unknown
from holotable.domain.ruleset import Rules, rules_for
from holotable.domain.view import View


class Referee(NamedTuple):
    """A game's rules, and the commands that it understands."""

    ruleset: type[Rules]
    commands: Mapping[str, type[Command]]
    package: str = ""  # what was installed to get them

    def parse(self, data: Mapping[str, Any]) -> Command:
        tag = data.get("type")
        if not isinstance(tag, str):
            raise Refusal("bad_field", "A command needs a `type`, such as use_power.")
        if tag not in self.commands:
            raise unknown("command", tag, self.commands)
        return read_as_typed(data, self.commands[tag], f"the command {tag}")

    def view(self, game: Game, seat: Seat) -> View[Rules]:
        return View(rules_for(self.ruleset, game), game, seat)

    def command_of(self, played: Played, standing: Standing | None = None) -> Command | None:
        """An entry's command as last corrected, if this reader has it."""
        intent = played.entry.intent
        replacement = (standing or played.standing).replacement
        return self.parse(replacement or intent.command) if intent else None


class Decided(Struct, frozen=True):
    heard: list[Heard]
    command_audience: Audience


class Physical(NamedTuple):
    faces: Sequence[int]
    rollers: tuple[str, ...]


def decide_move(
    move: Move,
    view: View[Rules],
    seq: int,
    visibility: Visibility,
    cup: Cup,
    *,
    physical: Physical | None = None,
    additions: Sequence[Addition] = (),
    redacted: bool = False,
) -> Decided:
    plan = move.check(view)
    secrecy = move.secrecy(view)
    audience = GM if secrecy == "hidden" else chosen_audience(visibility, view.seat)
    occasion = Occasion(seq, audience, move.actors, additions, redacted)
    if physical:
        rehearse = partial(_resolve, move, plan, view, occasion)
        enter_faces(cup, physical.faces, physical.rollers, rehearse)
    heard = _resolve(move, plan, view, occasion, cup)
    return Decided(heard, audience if secrecy == "open" else GM)


def decide_again(
    referee: Referee,
    move: Move,
    game: Game,
    played: Played,
    cup: Cup,
    *,
    physical: Physical | None = None,
    redacted: bool = False,
) -> Decided:
    """Decide a stored move in `game`, under the rulings that its cup holds."""
    entry = played.entry
    assert entry.intent, "a move comes from its entry's intent"
    added = map(referee.parse, cup.standing.additions)
    return decide_move(
        move,
        referee.view(game, entry.stamp.sender),
        entry.seq,
        entry.intent.visibility,
        cup,
        physical=physical,
        additions=[each for each in added if isinstance(each, Addition)],
        redacted=redacted,
    )


def outcome(referee: Referee, played: Played) -> str | None:
    """How an entry went, as far as a consequence cares. None if it does not stand."""
    if not played.stands:
        return None
    command = referee.command_of(played)
    actors = command.actors if command else ()
    checks = [e for e in played.events if isinstance(e, Rolled) and e.success is not None]
    if not all(check.success for check in checks if check.character in actors):
        return "failure"
    resisted = {check.character for check in checks if check.success} - set(actors)
    return " ".join(["success", *sorted(resisted)])


def _resolve(
    move: Move, plan: Plan, view: View[Rules], occasion: Occasion, cup: Cup
) -> list[Heard]:
    play = Play(view.rules, view.game, occasion, cup)
    try:
        if isinstance(move, Action):
            play.close_offers(move.character)
        plan(play)
    except Refusal as refusal:
        raise RuntimeError(f"The plan of {move.tag()} refused: {refusal}") from refusal
    return play.heard
