"""Amendments and additions: judging the edits, and writing down their rebase.

Every rebase is first rehearsed with no seed. All refusals come from the rehearsal, so none can
follow a draw.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from holotable.domain import limits
from holotable.domain.audience import GM, TABLE, Audience, narrowest
from holotable.domain.command import Addition, Command, Move
from holotable.domain.cup import stand_in
from holotable.domain.desk import Desk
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
from holotable.domain.entry import gather
from holotable.domain.events import Revealed
from holotable.domain.events.record import Amended, Edited, Lapsed
from holotable.domain.events.story import Rolled
from holotable.domain.hiding import hidden_in_events
from holotable.domain.history import Played, rulings_of
from holotable.domain.moves import Physical
from holotable.domain.reading import plain
from holotable.domain.rebase import Rebased, rebase, touched_by
from holotable.domain.refusal import Refusal, suggestion


class Admitted(NamedTuple):
    edit: Edit
    audience: Audience  # who may read the edit
    action_audience: Audience


def require_fresh(desk: Desk, head: str) -> None:
    """Refuse unless all that has happened since `head` is talk."""
    for seq in range(desk.table.seq, max(0, desk.table.seq - limits.REACH), -1):
        entry = desk.history.entry(seq)
        if entry.hash == head:
            return
        if not (entry.intent and desk.referee.parse(entry.intent.command).quiet):
            break
    raise Refusal("stale_head", "The game has moved on since that head. Preview the edits again.")


def require_single_rerolls(edits: Sequence[GmEdit]) -> None:
    """Two rerolls of one roll would skip a result, and so let the GM pick among them."""
    for one, other in combinations([each for each in edits if isinstance(each, Reroll)], 2):
        pairs = (one.entry, other.entry), (one.roll, other.roll), (one.character, other.character)
        if all(None in pair or pair[0] == pair[1] for pair in pairs):
            raise Refusal("bad_field", f"A roll of entry {one.entry} is rerolled more than once.")


def admit(desk: Desk, edits: Sequence[GmEdit]) -> list[Admitted]:
    """Refuse edits that make no sense, and spell out what the others leave to a default."""
    require_single_rerolls(edits)
    for position, edit in enumerate(edits):
        if isinstance(edit, Restore) and Void(edit.entry) not in edits[:position]:
            _require_void(desk.played(edit.entry))
    return [each for edit in edits for each in _admit(desk, edit)]


def rulings_for(desk: Desk, admitted: Sequence[Admitted], reason: str) -> list[Ruling]:
    audience = narrowest(desk.chosen, *(each.audience for each in admitted))
    return [Ruling(each.edit, desk.seq, desk.seat.name, reason, audience) for each in admitted]


def rehearse(desk: Desk, rulings: Sequence[Ruling], physical: Physical | None = None) -> Rebased:
    """The rebase, with a stand-in for each die that is not on record."""
    touched = touched_by(desk.history, rulings)
    if desk.seq - min(touched) > limits.REACH:
        raise Refusal(
            "too_far_back",
            f"An amendment reaches back {limits.REACH:,} entries at most. Use adjust instead.",
        )
    rehearsal = rebase(desk.referee, desk.history, touched, rulings, stand_in, physical)
    if rehearsal.other_rules:
        unedited = rebase(desk.referee, desk.history, touched, (), stand_in)
        if changed := [each.seq for each in unedited.changes if each.differing()]:
            raise Refusal(
                "other_rules",
                f"Entry {changed[0]} was played under another version of the rules, which would "
                "now go differently. Use adjust instead.",
            )
    _require_legal_replacements(rehearsal, rulings)
    return rehearsal


def amend(desk: Desk, edits: Sequence[GmEdit], reason: str) -> None:
    admitted = admit(desk, edits)
    rulings = rulings_for(desk, admitted, reason)
    rehearsal = rehearse(desk, rulings)
    desk.audience = rulings[0].reason_audience
    desk.announce(Amended(reason), desk.audience)
    _commit(desk, admitted, rulings, rehearsal)


def add(desk: Desk, addition: Addition, faces: Sequence[int]) -> None:
    character = desk.view.character(addition.character)
    played = desk.played(addition.entry)
    offered = {(each.entry, each.command["type"]) for each in character.offers}
    if (addition.entry, addition.tag()) not in offered:
        raise Refusal(
            "not_offered",
            f"{character.name} cannot use {addition.tag()} on entry {addition.entry}: it does not "
            "allow that, or the chance went with her next action or the end of the round.",
        )
    if any(isinstance(event, Rolled) and event.overruled for event in played.events):
        raise Refusal("overruled", f"The GM has overruled entry {addition.entry}.")
    addition.check(desk.view)

    desk.audience = played.audience if addition.secrecy(desk.view) == "open" else GM
    admitted = [Admitted(Add(addition.entry, plain(addition)), desk.audience, played.audience)]
    rulings = rulings_for(desk, admitted, "")
    physical = Physical(faces, addition.actors) if faces else None
    rehearsal = rehearse(desk, rulings, physical)
    if not rehearsal.changes[0].differing():
        raise Refusal("no_change", f"That would add nothing to entry {addition.entry}.")
    _commit(desk, admitted, rulings, rehearsal, physical)


def _commit(
    desk: Desk,
    admitted: Sequence[Admitted],
    rulings: Sequence[Ruling],
    rebased: Rebased,
    physical: Physical | None = None,
) -> None:
    touched = touched_by(desk.history, rulings)
    if rebased.needs_seed:
        rebased = rebase(desk.referee, desk.history, touched, rulings, desk.draw, physical)
    for edit, audience, action_audience in admitted:
        if audience != action_audience:
            desk.announce(Edited(Undisclosed(edit.entry)), action_audience)
        desk.announce(Edited(edit), audience)
    # Voiding an amendment in private withdraws edits that others may have read.
    private = any(each.audience != TABLE for each in admitted)
    indirect = touched - {each.edit.entry for each in admitted}
    for change in rebased.changes:
        desk.revisions += change.revisions()
        if private and change.seq in indirect:
            desk.announce(Edited(Undisclosed(change.seq)), change.before.audience)
        if change.seq in desk.table.record.revealed:
            was, now = change.before.withheld, change.after.withheld
            for audience in was | now:
                shown = now.get(audience, ())
                if shown != was.get(audience) and not hidden_in_events(rebased.game, shown):
                    desk.announce(Revealed(change.seq, shown), audience)


def _require_void(played: Played) -> None:
    if not played.standing.voided:
        raise Refusal("not_void", f"Entry {played.entry.seq} is not void.")


def _admit(desk: Desk, edit: GmEdit) -> Iterator[Admitted]:
    played = desk.played(edit.entry)
    desk.require_amendable(played)
    command = desk.referee.command_of(played)
    if isinstance(edit, Void | Restore):
        if any(isinstance(ruling.edit, Reroll) for ruling in rulings_of(played.entry)):
            raise Refusal(
                "not_amendable",
                f"Entry {edit.entry} rerolled dice, and a draw cannot be taken back. "
                "Overrule or void the roll itself.",
            )
        yield Admitted(edit, played.audience, played.audience)
    elif not isinstance(command, Move):
        raise Refusal(
            "not_amendable", f"Entry {edit.entry} changed another, so it can only be voided."
        )
    elif isinstance(edit, Replace):
        yield _admit_replacement(desk, played, command, edit)
    else:
        yield from _admit_roll_edit(played, command, edit)


def _admit_replacement(desk: Desk, played: Played, old: Move, edit: Replace) -> Admitted:
    new = desk.referee.parse(edit.command)
    if not isinstance(new, Move) or new.identity != old.identity:
        raise Refusal(
            "bad_replacement",
            f"Entry {edit.entry} can only be replaced by another {old.tag()} for the same "
            "characters, with the same `because`, `npc` and `hidden`. Void it and send a new "
            "command instead.",
        )
    then = desk.referee.view(desk.history.as_amended(edit.entry - 1).game, desk.seat)
    if isinstance(spelt_out := new.meant(then), Move):
        new = spelt_out
    readers = played.entry.command_audience if new.secrecy(then) == "open" else GM
    return Admitted(replace(edit, command=plain(new)), readers, played.audience)


def _admit_roll_edit(played: Played, move: Command, edit: Reroll | Overrule) -> Iterator[Admitted]:
    heard = gather(played.shares if played.stands else played.entry.shares)
    kind = "check" if isinstance(edit, Overrule) else "roll"
    rolls = [
        (each.event, each.audience)
        for each in heard
        if isinstance(each.event, Rolled) and (kind == "roll" or each.event.success is not None)
    ]
    chosen = [(roll, to) for roll, to in rolls if covers(edit, roll.character, roll.roll)]
    if not chosen:
        hint = suggestion(edit.roll or "", {roll.roll for roll, _ in rolls})
        raise Refusal("unknown_roll", f"Entry {edit.entry} has no such {kind}. {hint}")
    if isinstance(edit, Reroll) and edit.roll is None and edit.character is None:
        yield Admitted(edit, played.audience, played.audience)
        return
    own = [(roll, to) for roll, to in chosen if roll.character in move.actors]
    by_character = {roll.character: to for roll, to in reversed(own or chosen)}
    if len(by_character) > 1 and not own:
        hint = suggestion("", by_character)
        raise Refusal("missing_input", f"Say which `character`'s {kind} you mean. {hint}")
    for character, audience in sorted(by_character.items()):
        explicit = replace(edit, character=character or None)
        yield Admitted(explicit, narrowest(audience, played.audience), played.audience)


def _require_legal_replacements(rehearsal: Rebased, rulings: Sequence[Ruling]) -> None:
    replaced = {ruling.edit.entry for ruling in rulings if isinstance(ruling.edit, Replace)}
    for change in rehearsal.changes:
        lapses = [event for event in change.after.events if isinstance(event, Lapsed)]
        if change.seq in replaced and lapses:
            raise Refusal(
                "bad_replacement", f"Entry {change.seq} would not be legal: {lapses[-1].reason}"
            )
        if change.drawn:
            return  # from here on the rehearsal is only a guess
