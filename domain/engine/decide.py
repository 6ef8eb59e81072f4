"""From a seat's request to a sealed entry."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from holotable.domain.engine.entry_builder import EntryBuilder, Environment
from holotable.domain.engine.resolve import Physical, Plugin, decide_move, outcome, tells
from holotable.domain.engine.scene_of import file_with_its_subject
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.engine.undo.amend import add
from holotable.domain.engine.visibility import circle_for, settle
from holotable.domain.log.entry import GmMetadata, Intent, Stamp
from holotable.domain.log.hash_chain import Sealed, digest, seal
from holotable.domain.log.history import History
from holotable.domain.plugin.command import Addition, Command, Consequence, Move
from holotable.domain.plugin.dice_source import DiceSource, NoSeed
from holotable.domain.plugin.request_answer import as_answer
from holotable.domain.plugin.ruleset import rules_version
from holotable.domain.plugin.view import refusing_secrets
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Audience, Seat, Visibility, chosen_audience, is_shared
from holotable.domain.state.dice import Seeds
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.fields import Change
from holotable.domain.validation.names import quoted

Faces = Annotated[tuple[Change, ...], Meta(max_length=10_000)]

_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class Request(Struct, frozen=True):
    id: str
    command: dict[str, Any]
    visibility: Visibility | None = None  # by default, that of whatever it follows from
    faces: Sequence[int] = ()
    post: str = ""  # prose that carries the command, so that the two are one entry

    @property
    def key(self) -> str:
        return digest(self.id)[:32]

    @property
    def digest(self) -> str:
        sent = [self.command, self.visibility or "table", self.faces, *filter(None, [self.post])]
        return digest(_encode_sorted(sent).decode())[:32]


class Decision(Struct, frozen=True):
    sealed: Sealed
    new_seeds: Seeds | None


def begin_entry(
    plugin: Plugin,
    history: History,
    seeds: Seeds | None,
    seat: Seat,
    request: Request,
    environment: Environment,
) -> EntryBuilder:
    stamp = Stamp(
        seat.name, seat.is_gm, request.key, environment.now(), rules_version(plugin.ruleset)
    )
    chosen = chosen_audience(request.visibility or "table", seat)
    return EntryBuilder(plugin, history, seat, stamp, chosen, seeds, environment)


def decide(builder: EntryBuilder, request: Request, command: Command) -> Decision:
    """Refuse the request, or return its entry. Nothing is changed either way."""
    with refusing_secrets():
        if request.visibility in (None, "table"):
            command = as_answer(command, builder.view)
        command.permit(builder.view)
        if builder.table.record.archived and not command.while_archived:
            raise Refusal("archived", "This table is archived. Its GM can bring it back.")
        command = builder.plugin.own(command.meant(builder.view))
        if isinstance(command, Move):
            command = command.numbered(builder.view, builder.table.record.used_ids)
        visibility = settle(request.visibility, command, builder.view, builder.history)
        circle = (
            circle_for(command, builder.view, builder.history) if visibility == "table" else None
        )
    intent = Intent(to_json_data(command), visibility, circle, request.post)
    builder.chosen = intent.audience(builder.seat)
    if request.post and (command.quiet or not isinstance(command, Move)):
        raise Refusal("bad_field", f"A `post` cannot carry {command.tag()}. Send them separately.")
    if request.faces:
        _permit_faces(builder, command)
    basis = None
    try:
        if isinstance(command, Move):
            basis = _play(builder, command, intent, request.faces)
        elif isinstance(command, Addition):
            add(builder, command, request.faces)
        elif isinstance(command, TableCommand):
            command.execute(builder)
    except NoSeed:
        raise builder.no_seed() from None
    slip = GmMetadata(request.digest, _action_audience(builder, command), basis)
    file_with_its_subject(builder, slip.audience)
    return seal_entry(builder, intent, slip)


def _play(builder: EntryBuilder, move: Move, intent: Intent, faces: Sequence[int]) -> str | None:
    """Decide a new move. For a consequence, return the outcome that it rests on."""
    for each in move.new_ids:
        if each in builder.table.record.used_ids:
            raise Refusal("id_taken", f"The id {quoted(each)} has been used. Choose another.")
    basis = None
    if isinstance(move, Consequence) and move.because:
        basis = outcome(builder.plugin, builder.played(move.because))
        if basis is None:
            raise Refusal("because", f"Entry {move.because} is void or has lapsed.")
    dice_source = DiceSource(builder.stamp, builder.draw)
    physical = Physical(faces, move.actors) if faces else None
    decided = decide_move(move, builder.view, builder.seq, intent, dice_source, physical=physical)
    builder.addressed, builder.audience, builder.dice = (
        decided.addressed,
        decided.command_audience,
        dice_source.drawn,
    )
    return basis


def _permit_faces(builder: EntryBuilder, command: Command) -> None:
    if isinstance(command, TableCommand):
        raise Refusal("bad_faces", f"The command {command.tag()} takes no faces.")
    if not (builder.seat.is_gm or builder.view.rules.options.entered_dice):
        raise Refusal(
            "entered_dice_off", "At this table, only the GM may enter the faces of real dice."
        )
    if not builder.table.game.session_open:
        raise builder.no_seed()


def _action_audience(builder: EntryBuilder, command: Command) -> Audience:
    """A move that the table may not read is known to it only if it produced a public event."""
    if (
        isinstance(command, Move)
        and is_shared(builder.chosen)
        and builder.chosen != builder.audience
        and tells(builder.chosen, builder.addressed)
        and command.secrecy(builder.view) != "hidden"
    ):
        return builder.chosen
    return builder.known_to or builder.audience


def seal_entry(builder: EntryBuilder, intent: Intent | None, slip: GmMetadata) -> Decision:
    sealed = seal(
        builder.table.head, builder.seq, builder.parts(intent, slip), builder.environment.random
    )
    return Decision(sealed, builder.new_seeds)
