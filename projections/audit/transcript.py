"""Each entry in words, written down once no amendment can reach it any more."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.commands.characters import EditCharacter
from holotable.domain.commands.options_and_packs import LoadPack, SetOptions
from holotable.domain.commands.registry import CORE_COMMANDS
from holotable.domain.engine.resolve import Plugin
from holotable.domain.events.administration import Voided
from holotable.domain.log.history import CHECKPOINT_EVERY, History
from holotable.domain.log.memory import WINDOW, MemoryLog
from holotable.domain.plugin.command import Consequence
from holotable.domain.state.audience import Seat
from holotable.domain.validation import limits
from holotable.projections.audit.disputes import Amendment
from holotable.projections.transcript.phrases import command_in_words
from holotable.projections.views.history import Card, Status, cards

_BY_HAND = (Consequence, EditCharacter, SetOptions, LoadPack)
AT_ONCE = 16 * CHECKPOINT_EVERY


class Item(Struct, frozen=True):
    """An entry of the transcript: the words of its card, without the events behind them."""

    seq: int
    seat: str
    at: str
    session: int
    status: Status
    private: bool
    lines: list[str]
    as_played: list[str] | None  # what it said at the time, if an amendment has changed it
    voided_in: int | None
    is_adjustment: bool  # whether the GM changed something by hand
    sheet_edit: str | None  # the command that edited a sheet, for programs to read
    private_with: int | None = None
    amended_by: tuple[Amendment, ...] = ()


class Scribe:
    """Follows `log`, which holds little more of the past than an amendment can reach."""

    def __init__(self, reader: Seat, session: int | None, plugin: Plugin | None) -> None:
        self.log = MemoryLog(WINDOW + AT_ONCE)
        self._reader = reader
        self._session = session
        commands = plugin.commands.values() if plugin else CORE_COMMANDS
        self._by_hand = {command.tag() for command in commands if issubclass(command, _BY_HAND)}
        self._items: list[Item] = []
        self._written = 0

    def keep_up(self) -> None:
        if self.log.table.seq - limits.REACH >= self._written + AT_ONCE:
            self._write(self.log.history, self._written + AT_ONCE)

    def transcript(self, amendments: Collection[Amendment]) -> list[Item]:
        history = self.log.history
        self._write(history, history.table.seq)
        revealed = set(history.table.record.revealed)  # a reveal can reach back any distance
        amended_by: dict[int, tuple[Amendment, ...]] = {}
        for amendment in amendments:
            for each in amendment.differences:
                amended_by[each.entry] = (*amended_by.get(each.entry, ()), amendment)
        return [
            replace(
                item,
                private=item.private and (item.private_with or item.seq) not in revealed,
                amended_by=amended_by.get(item.seq, ()),
            )
            for item in self._items
        ]

    def _write(self, history: History, upto: int) -> None:
        for card in cards(history, self._written, upto, self._reader):
            if self._session in (None, card.session):
                self._items.append(self._item(card))
        self._written = upto

    def _item(self, card: Card) -> Item:
        command = card.corrected or card.command
        kind = command["type"] if command else None
        return Item(
            card.seq,
            card.seat,
            card.at,
            card.session,
            card.status,
            card.private or bool(card.private_with),
            card.lines or ["(No effect.)" if card.command else "(Hidden from this seat.)"],
            card.as_played.lines if card.as_played else None,
            next((each.amendment for each in card.events if isinstance(each, Voided)), None),
            kind in self._by_hand,
            command_in_words(command) if command and kind == EditCharacter.tag() else None,
            card.private_with,
        )
