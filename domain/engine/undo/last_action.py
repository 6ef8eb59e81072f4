"""The entry that "Undo last" takes back."""

from holotable.domain.edits import Undisclosed, Void
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.events.game import SessionStarted
from holotable.domain.log.history import rulings_of
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits


def last_action(builder: EntryBuilder) -> int:
    """The latest entry of this session that changed the game and still stands.

    Talk is passed over. So are amendments that only void, so that asking again goes further back.
    """
    for seq in range(builder.table.seq, max(1, builder.seq - limits.REACH), -1):
        played = builder.history.played(seq)
        if any(isinstance(event, SessionStarted) for event in played.entry.events):
            break
        command = builder.plugin.command_of(played)
        edits = [each.edit for each in rulings_of(played.entry)]
        only_voids = edits and all(isinstance(each, Void | Undisclosed) for each in edits)
        if command and command.amendable and played.stands and not (command.quiet or only_voids):
            return seq
    raise Refusal("nothing_to_undo", "Nothing in this session is left to undo.")
