"""Showing the table what was hidden from it."""

from holotable.domain.command import Business, hidden_in
from holotable.domain.desk import Desk
from holotable.domain.entry import gather
from holotable.domain.events import Revealed
from holotable.domain.fields import Seq
from holotable.domain.reading import plain
from holotable.domain.refusal import Refusal


class Reveal(Business, frozen=True):
    """Show everyone an entry that was made in private or blind."""

    entry: Seq

    def conduct(self, desk: Desk) -> None:
        heard = gather(desk.played(self.entry).shares)
        events = tuple(each.event for each in heard if each.withheld)
        if not events:
            raise Refusal("not_hidden", f"Entry {self.entry} has nothing to reveal.")
        if name := hidden_in(desk.table.game, plain(events)):
            raise Refusal("hidden_character", f"{name} is hidden. Reveal that character first.")
        desk.announce(Revealed(self.entry, events))
