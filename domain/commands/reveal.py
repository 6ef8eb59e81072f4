"""Showing the table what was hidden from it."""

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events import Revealed
from holotable.domain.plugin.hidden_characters import hidden_in_events, still_hidden
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import Seq


class Reveal(TableCommand, frozen=True):
    """Show everyone an entry that was made in private or blind."""

    entry: Seq

    def execute(self, builder: EntryBuilder) -> None:
        withheld = builder.played(self.entry).withheld
        if not withheld or self.entry in builder.table.record.revealed:
            raise Refusal("not_hidden", f"Entry {self.entry} has nothing left to reveal.")
        for audience, events in withheld.items():
            if hidden := hidden_in_events(builder.table.game, events):
                raise still_hidden(hidden)
            builder.announce(Revealed(self.entry, events), audience)
