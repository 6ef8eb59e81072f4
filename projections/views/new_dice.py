"""Which parts of a preview rest on dice that are not drawn yet.

A rehearsal uses middling faces for them. Whoever takes part in such an entry is in doubt from then
on, and so is each later entry that she takes part in, with everyone else in it. Where she
stands is in doubt only after such an entry that could move her, and until she is next placed.
"""

from typing import NamedTuple

from holotable.domain.commands.positions import Placing
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.undo.rebase import Rebased
from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Voided
from holotable.domain.events.base import GameEvent
from holotable.domain.events.characters import Moved
from holotable.domain.events.game import PackLoaded, PackRewritten
from holotable.domain.plugin.command import Command, Consequence, Move
from holotable.domain.plugin.hidden_characters import strings_in
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat, may_see
from holotable.domain.validation.decode import to_json_data


class Doubts(NamedTuple):
    entries: set[int]
    characters: set[str]
    positions: set[str]  # those of them who might stand elsewhere
    scenes: bool  # whether turns, and so the state of a fight, are among them


def doubts_of(builder: EntryBuilder, rebased: Rebased, seat: Seat) -> Doubts:
    """Worked out from the seat's own share, so that a mark betrays no secret roll."""
    changes = {each.seq: each for each in rebased.changes}
    entries = {c.seq for c in rebased.changes if any(may_see(seat, to) for to, _ in c.drawn)}
    if not entries:
        return Doubts(set(), set(), set(), False)
    everyone = {*builder.table.game.characters, *rebased.game.characters}
    characters, positions, scenes = set[str](), set[str](), False
    for stored in builder.history.span(min(entries) - 1, builder.table.seq):
        seq = stored.entry.seq
        played = changes[seq].after if seq in changes else stored
        seen = played.seen_by(seat)
        command = builder.plugin.command_of(played if seat.is_gm else seen)
        talk = command and (command.quiet or not isinstance(command, Move))
        if talk or any(isinstance(event, Voided) for event in seen.events):
            continue
        events = [*stored.seen_by(seat).events, *seen.events]
        named = everyone.intersection(strings_in(to_json_data([command, events])))
        # Turns and time may come to anyone.
        general = not command.subjects if command else any(isinstance(e, GameEvent) for e in events)
        follows = isinstance(command, Consequence) and command.because in entries
        if seq in entries or general or follows or scenes or named & characters:
            entries.add(seq)
            involved = everyone if general else named
            characters |= involved
            scenes |= general
            if _may_displace(builder.view.rules, command, events):
                positions |= involved
            elif isinstance(command, Placing) and stored.seen_by(seat).stands and seen.stands:
                positions -= {*command.subjects}
    return Doubts(entries, characters, positions, scenes)


def _may_displace(rules: Rules, command: Command | None, events: list[AnyEvent]) -> bool:
    """A change of scene clears a position, and today's rules cannot speak for earlier packs."""
    unforeseeable = Moved | PackLoaded | PackRewritten
    if not isinstance(command, Move) or any(isinstance(e, unforeseeable) for e in events):
        return True
    try:
        return rules.may_displace(command)
    except Refusal:  # it names something that the table no longer has
        return True
