"""From a seat's request to a sealed entry."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Protocol

import msgspec
from msgspec import Meta, Struct

from holotable.domain.amendment import add
from holotable.domain.audience import GM, TABLE, Audience, Seat, Visibility, chosen_audience
from holotable.domain.chain import Sealed, digest, seal
from holotable.domain.command import Addition, Business, Command, Consequence, Move
from holotable.domain.commands.sessions import StartSession
from holotable.domain.cup import Cup, NoSeed
from holotable.domain.desk import Desk
from holotable.domain.dice import Seeds
from holotable.domain.entry import Intent, Slip, Stamp
from holotable.domain.events.game import PackLoaded, SceneOpened, TableCreated
from holotable.domain.events.record import SeatInvited
from holotable.domain.evolve import evolve
from holotable.domain.fields import Change, Name
from holotable.domain.game import FIRST_SCENE
from holotable.domain.history import History
from holotable.domain.memory_log import MemoryLog
from holotable.domain.moves import Physical, Referee, decide_move, outcome
from holotable.domain.packs import open_pack
from holotable.domain.reading import plain, read
from holotable.domain.refusal import Refusal, quoted
from holotable.domain.ruleset import rules_for, rules_version

FIRST_GM = Seat("gm", "gm")

Faces = Annotated[tuple[Change, ...], Meta(max_length=10_000)]

_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class World(Protocol):
    """All that the domain needs from outside itself."""

    def now(self) -> str: ...

    def random(self, size: int, /) -> bytes: ...


class Request(Struct, frozen=True):
    id: str
    command: dict[str, Any]
    visibility: Visibility = "table"
    faces: Sequence[int] = ()

    @property
    def key(self) -> str:
        return digest(self.id)[:32]

    @property
    def digest(self) -> str:
        return digest(_encode_sorted([self.command, self.visibility, self.faces]).decode())[:32]


class Decision(Struct, frozen=True):
    sealed: Sealed
    new_seeds: Seeds | None


def open_desk(
    referee: Referee,
    history: History,
    seeds: Seeds | None,
    seat: Seat,
    request: Request,
    world: World,
) -> Desk:
    stamp = Stamp(seat.name, seat.is_gm, request.key, world.now(), rules_version(referee.ruleset))
    chosen = chosen_audience(request.visibility, seat)
    return Desk(referee, history, seat, stamp, chosen, seeds, world.random)


def decide(desk: Desk, request: Request, command: Command) -> Decision:
    """Refuse the request, or return its entry. Nothing is changed either way."""
    command.permit(desk.view)
    command = command.meant(desk.view)
    if request.faces:
        _permit_faces(desk, command)
    basis = None
    try:
        if isinstance(command, Move):
            basis = _play(desk, request, command)
        elif isinstance(command, Addition):
            add(desk, command, request.faces)
        elif isinstance(command, Business):
            command.conduct(desk)
    except NoSeed:
        raise _no_seed(desk) from None
    slip = Slip(request.digest, _action_audience(desk, command), basis)
    return _seal(desk, Intent(plain(command), request.visibility), slip)


def create_table(
    referee: Referee,
    table_id: str,
    name: str,
    options: Mapping[str, Any],
    packs: Iterable[str],
    world: World,
) -> Decision:
    """The first entry: the rules, the main scene, the GM's seat and session 1."""
    ruleset = referee.ruleset
    name = read(name, Name, "the table's name")
    chosen = plain(read(options, ruleset.options_type, "the options", code="bad_option"))
    request = Request(table_id, {})
    desk = open_desk(referee, MemoryLog().history, None, FIRST_GM, request, world)
    desk.announce(TableCreated(table_id, name, ruleset.id, chosen, referee.package))
    for text in (*ruleset.starter_packs, *packs):
        desk.announce(PackLoaded(open_pack(text, ruleset.id)))
    rules_for(ruleset, evolve(desk.table.game, (each.event for each in desk.heard)))
    desk.announce(SceneOpened(FIRST_SCENE, "Main scene", desk.seq))
    desk.announce(SeatInvited(FIRST_GM.name, FIRST_GM.role, ()))
    StartSession().conduct(desk)
    return _seal(desk, None, Slip(request.digest, TABLE))


def _play(desk: Desk, request: Request, move: Move) -> str | None:
    """Decide a new move. For a consequence, return the outcome that it rests on."""
    for each in move.new_ids:
        if each in desk.table.record.used_ids:
            raise Refusal("id_taken", f"The id {quoted(each)} has been used. Choose another.")
    basis = None
    if isinstance(move, Consequence) and move.because:
        basis = outcome(desk.referee, desk.played(move.because))
        if basis is None:
            raise Refusal("because", f"Entry {move.because} is void or has lapsed.")
    cup = Cup(desk.stamp, desk.draw)
    physical = Physical(request.faces, move.actors) if request.faces else None
    decided = decide_move(move, desk.view, desk.seq, request.visibility, cup, physical=physical)
    desk.heard, desk.audience, desk.dice = decided.heard, decided.command_audience, cup.drawn
    return basis


def _permit_faces(desk: Desk, command: Command) -> None:
    if isinstance(command, Business):
        raise Refusal("bad_faces", f"The command {command.tag()} takes no faces.")
    if not (desk.seat.is_gm or desk.view.rules.options.entered_dice):
        raise Refusal(
            "entered_dice_off", "Players may not enter faces here: the option entered_dice is off."
        )
    if not desk.table.game.session_open:
        raise _no_seed(desk)


def _no_seed(desk: Desk) -> Refusal:
    if desk.table.game.session_open:
        return Refusal("damaged", "This session's seed is missing. The GM can start a new session.")
    return Refusal("no_session", "That needs dice, and no session is open. The GM can start one.")


def _action_audience(desk: Desk, command: Command) -> Audience:
    """A sealed move is known to the table only if the table hears something come of it."""
    if isinstance(command, Move) and desk.audience == GM and desk.chosen == TABLE:
        told = any(each.audience == TABLE and not each.event.bookkeeping for each in desk.heard)
        return TABLE if told and command.secrecy(desk.view) == "sealed" else GM
    return desk.audience


def _seal(desk: Desk, intent: Intent | None, slip: Slip) -> Decision:
    sealed = seal(desk.table.head, desk.seq, desk.parts(intent, slip), desk.random)
    return Decision(sealed, desk.new_seeds)
