"""Showing the table what was hidden from it."""

from holotable.domain.command import Business
from holotable.domain.desk import Desk
from holotable.domain.events import Revealed
from holotable.domain.fields import Seq
from holotable.domain.hiding import hidden_in_events, still_hidden
from holotable.domain.refusal import Refusal


class Reveal(Business, frozen=True):
    """Show everyone an entry that was made in private or blind."""

    entry: Seq

    def conduct(self, desk: Desk) -> None:
        withheld = desk.played(self.entry).withheld
        if not withheld or self.entry in desk.table.record.revealed:
            raise Refusal("not_hidden", f"Entry {self.entry} has nothing left to reveal.")
        for audience, events in withheld.items():
            if hidden := hidden_in_events(desk.table.game, events):
                raise still_hidden(hidden)
            desk.announce(Revealed(self.entry, events), audience)
