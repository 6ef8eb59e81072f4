"""Amendments and additions: judging the edits, and writing down their rebase.

Every rebase is first rehearsed with no seed. All refusals come from the rehearsal, so none can
follow a draw.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import asdict, replace

from holotable.domain.edits import (
    Add,
    Edit,
    GmEdit,
    Overrule,
    Replace,
    Reroll,
    Restore,
    Ruling,
    Undisclosed,
    Void,
    covers,
)
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.resolve import Physical, view_for
from holotable.domain.engine.undo.merge import touched_by
from holotable.domain.engine.undo.rebase import Rebased, rebase
from holotable.domain.events import Revealed
from holotable.domain.events.administration import Amended, Edited, Lapsed
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry, gather
from holotable.domain.log.history import AmendedEntry, rerolls, rulings_of
from holotable.domain.plugin.command import Addition, Command, Move
from holotable.domain.plugin.dice_source import stand_in
from holotable.domain.plugin.hidden_characters import hidden_in_events
from holotable.domain.plugin.view import refusing_secrets
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE, Audience, narrowest
from holotable.domain.state.game import Game
from holotable.domain.validation import limits
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.names import named_suggestion, suggestion


class Admitted(NamedTuple):
    event: Edited
    audience: Audience  # who may read the edit
    action_audience: Audience
    reason_audience: Audience | None = None  # if more may read the reason than the edit

    @property
    def edit(self) -> Edit:
        return self.event.edit


def is_talk(builder: EntryBuilder, entry: Entry) -> bool:
    """Whether its reader can tell that an entry left the game where it was."""
    return bool(entry.intent and builder.plugin.parse(entry.intent.command).quiet)


def require_fresh(builder: EntryBuilder, head: str) -> None:
    """Refuse unless all that has happened since `head` is talk."""
    for seq in range(builder.table.seq, max(0, builder.table.seq - limits.REACH), -1):
        entry = builder.history.entry(seq)
        if entry.hash == head:
            return
        if not is_talk(builder, entry):
            break
    raise Refusal("stale_head", "The game has moved on since that head. Preview the edits again.")


def require_single_rerolls(edits: Sequence[GmEdit]) -> None:
    """Two rerolls of one roll would skip a result, and so let the GM pick among them."""
    for one, other in combinations([each for each in edits if isinstance(each, Reroll)], 2):
        pairs = (one.entry, other.entry), (one.roll, other.roll), (one.character, other.character)
        if all(None in pair or pair[0] == pair[1] for pair in pairs):
            raise Refusal("bad_field", f"A roll of entry {one.entry} is rerolled more than once.")


def admit(builder: EntryBuilder, edits: Sequence[GmEdit]) -> list[Admitted]:
    """Refuse edits that make no sense, and spell out what the others leave to a default."""
    require_single_rerolls(edits)
    for position, edit in enumerate(edits):
        if isinstance(edit, Restore) and Void(edit.entry) not in edits[:position]:
            _require_void(builder.played(edit.entry))
    return [each for edit in edits for each in _admit(builder, edit)]


def rulings_for(builder: EntryBuilder, admitted: Sequence[Admitted], reason: str) -> list[Ruling]:
    audience = narrowest(
        builder.chosen, *(each.reason_audience or each.audience for each in admitted)
    )
    return [
        Ruling(each.edit, builder.seq, builder.seat.name, reason, audience, each.audience)
        for each in admitted
    ]


def rehearse(
    builder: EntryBuilder, rulings: Sequence[Ruling], physical: Physical | None = None
) -> Rebased:
    """The rebase, with a stand-in for each die that is not on record."""
    touched = touched_by(builder.history, rulings)
    if builder.seq - min(touched) > limits.REACH:
        raise Refusal(
            "too_far_back",
            f"An amendment reaches back {limits.REACH:,} entries at most. Use adjust instead.",
        )
    rehearsal = rebase(builder.plugin, builder.history, touched, rulings, stand_in, physical)
    _require_legal_replacements(builder, rehearsal, rulings)
    return rehearsal


def amend(builder: EntryBuilder, edits: Sequence[GmEdit], reason: str) -> None:
    admitted = admit(builder, edits)
    rulings = rulings_for(builder, admitted, reason)
    rehearsal = rehearse(builder, rulings)
    builder.known_to = rulings[0].reason_audience
    builder.audience = narrowest(builder.known_to, *(each.audience for each in admitted))
    builder.announce(Amended(reason), builder.known_to)
    _commit(builder, admitted, rulings, rehearsal)


def add(builder: EntryBuilder, addition: Addition, faces: Sequence[int]) -> None:
    character = builder.view.character(addition.character)
    played = builder.played(addition.entry)
    offered = {(each.entry, each.command["type"]) for each in character.offers}
    if (addition.entry, addition.tag()) not in offered:
        raise Refusal(
            "not_offered",
            f"{character.name} cannot use `{addition.tag()}` on entry {addition.entry}: it does "
            "not allow that, or the chance went with the next action or the end of the round.",
        )
    if any(isinstance(event, Rolled) and event.overruled for event in played.events):
        raise Refusal("overruled", f"The GM has overruled entry {addition.entry}.")
    with refusing_secrets():
        addition.check(builder.view)

    builder.audience = played.audience if addition.secrecy(builder.view) == "open" else GM
    added = Edited(Add(addition.entry, to_json_data(addition)), addition.title(builder.view))
    admitted = [Admitted(added, builder.audience, played.audience)]
    rulings = rulings_for(builder, admitted, "")
    physical = Physical(faces, addition.actors) if faces else None
    rehearsal = rehearse(builder, rulings, physical)
    if not rehearsal.changes[0].differing():
        raise Refusal("no_change", f"That would add nothing to entry {addition.entry}.")
    _commit(builder, admitted, rulings, rehearsal, physical)


def _commit(
    builder: EntryBuilder,
    admitted: Sequence[Admitted],
    rulings: Sequence[Ruling],
    rebased: Rebased,
    physical: Physical | None = None,
) -> None:
    touched = touched_by(builder.history, rulings)
    if rebased.needs_seed:
        rebased = rebase(builder.plugin, builder.history, touched, rulings, builder.draw, physical)
    for event, audience, action_audience, _ in admitted:
        if audience != action_audience:
            builder.announce(Edited(Undisclosed(event.edit.entry)), action_audience)
        builder.announce(event, audience)
    # Voiding an amendment in private withdraws edits that others may have read.
    private = any(each.audience != TABLE for each in admitted)
    edited = (builder.history.entry(each.edit.entry) for each in admitted)
    indirect = touched_by(builder.history, [r for entry in edited for r in rulings_of(entry)])
    for change in rebased.changes:
        builder.revisions += change.revisions()
        if private and change.seq in indirect:
            builder.announce(Edited(Undisclosed(change.seq)), change.before.audience)
        if change.seq in builder.table.record.revealed:
            was, now = change.before.withheld, change.after.withheld
            for audience in was | now:
                shown = now.get(audience, ())
                if shown != was.get(audience) and not hidden_in_events(rebased.game, shown):
                    builder.announce(Revealed(change.seq, shown), audience)


def _require_void(played: AmendedEntry) -> None:
    if not played.standing.voided:
        raise Refusal("not_void", f"Entry {played.entry.seq} is not void.")


def _admit(builder: EntryBuilder, edit: GmEdit) -> Iterator[Admitted]:
    played = builder.played(edit.entry)
    builder.require_amendable(played)
    command = builder.plugin.command_of(played)
    if isinstance(edit, Void | Restore):
        if rerolls(played.entry):
            raise Refusal(
                "not_amendable",
                f"Entry {edit.entry} rerolled dice, and a draw cannot be taken back. "
                "Overrule or void the roll itself.",
            )
        yield Admitted(Edited(edit), played.audience, played.audience)
    elif not isinstance(command, Move):
        raise Refusal(
            "not_amendable", f"Entry {edit.entry} changed another, so it can only be voided."
        )
    elif isinstance(edit, Replace):
        yield _admit_replacement(builder, played, command, edit)
    else:
        yield from _admit_roll_edit(builder, played, command, edit)


def _admit_replacement(
    builder: EntryBuilder, played: AmendedEntry, old: Move, edit: Replace
) -> Admitted:
    new = builder.plugin.parse(edit.command)
    if not isinstance(new, Move) or new.identity != old.identity:
        raise Refusal(
            "bad_replacement",
            f"Entry {edit.entry} can only be replaced by another `{old.tag()}` for the same "
            "characters, with the same `because`, `npc` and `hidden`. Void it and send a new "
            "command instead.",
        )
    then = builder.plugin.view(builder.history.as_amended(edit.entry - 1).game, builder.seat)
    if isinstance(spelt_out := new.meant(then), Move):
        new = spelt_out
    readers = played.entry.command_audience if new.secrecy(then) == "open" else GM
    was = asdict(old)
    changes = {field: value for field, value in asdict(new).items() if value != was[field]}
    event = Edited(replace(edit, command=to_json_data(new)), changes=to_json_data(changes))
    # An NPC's command tells of its sheet, but those who saw it act are owed the reason.
    return Admitted(event, readers, played.audience, played.audience if new.actors else None)


def _admit_roll_edit(
    builder: EntryBuilder, played: AmendedEntry, move: Command, edit: Reroll | Overrule
) -> Iterator[Admitted]:
    addressed = gather(played.shares if played.stands else played.entry.shares)
    kind = "check" if isinstance(edit, Overrule) else "roll"
    rolls = [
        (each.event, each.audience)
        for each in addressed
        if isinstance(each.event, Rolled) and (kind == "roll" or each.event.success is not None)
    ]
    chosen = [(roll, to) for roll, to in rolls if covers(edit, roll.character, roll.roll)]
    if not chosen:
        hint = suggestion(edit.roll or "", {roll.roll for roll, _ in rolls})
        raise Refusal("unknown_roll", f"Entry {edit.entry} has no such {kind}. {hint}")
    if isinstance(edit, Reroll) and edit.roll is None and edit.character is None:
        yield Admitted(Edited(edit), played.audience, played.audience)
        return
    own = [(roll, to) for roll, to in chosen if roll.character in move.actors]
    by_character = {roll.character: to for roll, to in reversed(own or chosen)}
    if len(by_character) > 1 and not own:
        cast = builder.history.as_amended(edit.entry).game.characters
        hint = named_suggestion("", {key: cast[key].name for key in by_character if key in cast})
        raise Refusal("missing_input", f"Say which `character`'s {kind} you mean. {hint}")
    for character, audience in sorted(by_character.items()):
        explicit = replace(edit, character=character or None)
        yield Admitted(Edited(explicit), narrowest(audience, played.audience), played.audience)


def _require_legal_replacements(
    builder: EntryBuilder, rehearsal: Rebased, rulings: Sequence[Ruling]
) -> None:
    replaced = {ruling.edit.entry for ruling in rulings if isinstance(ruling.edit, Replace)}
    guessing = False  # after a new die, the rehearsal is only one way that things may go
    for change in rehearsal.changes:
        if change.seq in replaced:
            lapses = [each.reason for each in change.after.events if isinstance(each, Lapsed)]
            why = lapses[-1] if lapses else _why_refused(builder, change.after, change.follows)
            if why and guessing:
                unedited = builder.history.as_amended(change.seq - 1).game
                why = _why_refused(builder, change.after, unedited)
            if why:
                raise Refusal("bad_replacement", f"Entry {change.seq} would not be legal: {why}")
        guessing = guessing or bool(change.drawn)


def _why_refused(builder: EntryBuilder, played: AmendedEntry, game: Game) -> str | None:
    """A rebase does not say this of a void entry, or of a move that never lapses."""
    move = builder.plugin.command_of(played)
    assert isinstance(move, Move), "only a move is admitted as a replacement"
    assert played.entry.intent, "a move comes from its entry's intent"
    view = builder.plugin.view(game, played.entry.stamp.sender)
    try:
        with refusing_secrets():
            move.check(view_for(move, view, played.entry.intent, played.standing))
    except Refusal as refusal:
        return refusal.message
    return None
