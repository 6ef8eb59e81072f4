"""Letting the table look at an amendment before the GM commits it."""

from typing import ClassVar

from holotable.domain.commands.disputes import Edits
from holotable.domain.edits import Undisclosed
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.engine.undo.amend import admit, is_talk, rehearse, rulings_for
from holotable.domain.events.administration import Edited, PreviewShown, PreviewWithdrawn
from holotable.domain.log.entry import Entry
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, narrowest
from holotable.domain.validation import limits


class ShowPreview(TableCommand, frozen=True):
    """Show the table what an amendment would change. Each seat sees its own share."""

    quiet: ClassVar[bool] = True

    edits: Edits

    def execute(self, builder: EntryBuilder) -> None:
        admitted = admit(builder, self.edits)
        rulings = rulings_for(builder, admitted, "")
        audience = rulings[0].reason_audience
        if audience == GM:
            raise Refusal(
                "secret_preview", "That changes something secret, so the table cannot be shown it."
            )
        if rehearse(builder, rulings).needs_seed:
            builder.require_seed()
        builder.audience = narrowest(*(each.audience for each in admitted))
        builder.known_to = audience
        edits = (
            each.event
            if narrowest(each.audience, audience) == audience
            else Edited(Undisclosed(each.edit.entry))
            for each in admitted
        )
        builder.announce(PreviewShown(tuple(edits)), audience)


class WithdrawPreview(TableCommand, frozen=True):
    """Stop showing the table a preview, and leave the game as it is."""

    quiet: ClassVar[bool] = True

    def execute(self, builder: EntryBuilder) -> None:
        shown = preview_on_show(builder)
        if shown is None:
            raise Refusal("no_preview", "No preview is on show.")
        [builder.audience] = (each.audience for each in shown.addressed)
        builder.announce(PreviewWithdrawn(), builder.audience)


def preview_on_show(builder: EntryBuilder) -> Entry | None:
    """The entry that showed this seat a preview, if all that she has seen since is talk.

    An entry that she cannot read ends it too, or she would learn that it was only talk.
    """
    for seq in range(builder.table.seq, max(0, builder.table.seq - limits.REACH), -1):
        entry = builder.history.entry(seq)
        seen = entry.seen_by(builder.seat)
        if any(isinstance(event, PreviewShown) for event in seen.events):
            return entry
        withdrawn = any(isinstance(event, PreviewWithdrawn) for event in seen.events)
        if withdrawn or not is_talk(builder, seen):
            break
    return None
