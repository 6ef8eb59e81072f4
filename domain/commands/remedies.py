"""Judging the remedy that a contest proposes, by what its sender may see and nothing else."""

from msgspec.structs import asdict, replace

from holotable.domain.edits import Reroll, covers
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Voided
from holotable.domain.events.story import Rolled
from holotable.domain.log.history import AmendedEntry
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.hidden_characters import named_in_command, still_hidden
from holotable.domain.refusal import Refusal
from holotable.domain.state.remedy import Remedy
from holotable.domain.validation.decode import to_json_data


def admit_remedy(builder: EntryBuilder, played: AmendedEntry, remedy: Remedy) -> Remedy:
    """Whether the rules allow it is left to the GM's preview, since that may rest on secrets."""
    seen, seq = played.seen_by(builder.seat), played.entry.seq
    void = any(isinstance(event, Voided) for event in seen.events)
    if void != (remedy.type == "restore"):
        raise Refusal("bad_remedy", f"Entry {seq} is {'void already' if void else 'not void'}.")
    if remedy.type == "replace":
        return _correction(builder, seen, remedy)
    # She may ask for a blind roll to be made again, but cannot name what she has not seen.
    if remedy.roll or remedy.character or (remedy.type in ("reroll", "overrule") and seen.dice):
        _require_roll(seq, seen.events if seen.stands else seen.entry.events, remedy)
    if remedy.character:
        _require_known(builder, remedy.character)
    return remedy


def _require_roll(seq: int, events: list[AnyEvent], remedy: Remedy) -> None:
    kind = "check" if remedy.type == "overrule" else "roll"
    wanted = Reroll(seq, remedy.roll, remedy.character)
    if not any(
        covers(wanted, event.character, event.roll)
        for event in events
        if isinstance(event, Rolled) and (kind == "roll" or event.success is not None)
    ):
        raise Refusal("unknown_roll", f"Entry {seq} has no such {kind}.")


def _correction(builder: EntryBuilder, seen: AmendedEntry, remedy: Remedy) -> Remedy:
    seq, changes = seen.entry.seq, remedy.changes or {}
    old = builder.plugin.command_of(seen)
    if not isinstance(old, Move):
        raise Refusal(
            "bad_remedy", f"You cannot correct entry {seq}. Say what you mean in the reason."
        )
    new = builder.plugin.parse(to_json_data(old) | changes)
    if not isinstance(new, Move) or new.identity != old.identity:
        raise Refusal("bad_remedy", "A correction keeps the kind of action, and who takes it.")
    changes = {field: value for field, value in asdict(new).items() if field in changes}
    if not changes:
        raise Refusal("bad_remedy", "Give the fields that should change.")
    for character in named_in_command(new, changes):
        _require_known(builder, character)
    return replace(remedy, changes=to_json_data(changes))


def _require_known(builder: EntryBuilder, character: str) -> None:
    if (found := builder.view.character(character)).hidden:
        raise still_hidden(found)
