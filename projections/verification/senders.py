"""Whether each entry could have come from the seat that it names."""

from collections.abc import Iterable

from holotable.domain.engine.decide import Request
from holotable.domain.events.story import PowerDeclared, Rolled, Told
from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.log.history import Table
from holotable.domain.state.audience import TABLE
from holotable.projections.verification.inquiry import Inquiry, require


class SenderCheck:
    def __init__(self, inquiry: Inquiry, sent_ids: Iterable[str] | None) -> None:
        self._inquiry = inquiry
        self._unused = None if sent_ids is None else {Request(each, {}).key for each in sent_ids}

    def check(self, entry: Entry, before: Table) -> None:
        if entry.seq == 1:
            return
        stamp = entry.stamp
        seat = before.record.seats.get(stamp.seat)
        require(seat and seat.is_gm == stamp.gm, "its sender had no such seat")
        require(entry.intent or self._inquiry.redacted, "it has no command")
        if not stamp.gm:
            shown = (each.event for each in entry.parts[TABLE].events)
            told = any(isinstance(event, PowerDeclared | Rolled | Told) for event in shown)
            require(entry.parts[TABLE].intent or not told, "a player's open command is hidden")
            entered = any(each.entered for each in entry.throws())
            require(
                before.game.options.get("entered_dice") or not entered,
                "it has a player's physical dice, which the table did not allow",
            )
        # A die's face follows from its command's id, so a host who could swap ids could pick it.
        if self._unused is not None and stamp.seat == self._inquiry.header.reader.name:
            require(stamp.key in self._unused, "you sent no command under its id, or only one")
            self._unused.remove(stamp.key)
            self._inquiry.counts["ids"] += 1

    def check_reader(self) -> None:
        seat, table = self._inquiry.header.seat, self._inquiry.log.table
        if seat and table.record.seats.get(seat.name) != seat:
            raise Damaged(table.seq, "the header's seat is not a seat of this table")
