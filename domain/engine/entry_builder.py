"""Where one entry is put together."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from holotable.domain.engine.resolve import Plugin
from holotable.domain.events import AnyEvent
from holotable.domain.log.entry import (
    AddressedEvent,
    GmMetadata,
    Intent,
    Part,
    Revision,
    Stamp,
    share_out,
)
from holotable.domain.log.history import AmendedEntry, History
from holotable.domain.plugin import sheet_privacy
from holotable.domain.plugin.dice_source import drawing_from
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE, Audience, Seat, sheet_audience
from holotable.domain.state.dice import Seeds, Throw, seed_hash

T = TypeVar("T")


class Environment(Protocol):
    """All that the domain needs from outside itself."""

    def now(self) -> str: ...

    def random(self, size: int, /) -> bytes: ...


class Repeatable:
    """Marks an environment that must give the same dice in every release."""


class EntryBuilder:
    """What a command about the table works with: the log, the seeds, and the entry to be."""

    def __init__(
        self,
        plugin: Plugin,
        history: History,
        seat: Seat,
        stamp: Stamp,
        chosen: Audience,
        seeds: Seeds | None,
        environment: Environment,
    ) -> None:
        self.plugin = plugin
        self.history = history
        self.table = history.table
        self.seq = history.table.seq + 1
        self.seat = seat
        self.stamp = stamp
        self.chosen = chosen  # the audience that the sender asked for
        # An earlier seed has been revealed, so it must never stand in for a lost one.
        promise = history.table.record.promise
        self.seeds = (
            seeds if seeds and promise and seed_hash(seeds.open) == promise.seed_hash else None
        )
        self.draw = drawing_from(self.seeds)
        self.environment = environment

        self.audience = TABLE  # who may read the command
        self.known_to: Audience | None = None  # who knows of it, if more do than may read it
        self.addressed: list[AddressedEvent] = []
        self.dice: list[tuple[Audience, Throw]] = []
        self.revisions: list[tuple[Audience, Revision]] = []
        self.new_seeds: Seeds | None = None
        self._view: View[Rules] | None = None

    @property
    def view(self) -> View[Rules]:
        """Made when first needed, since a table that is being created has no rules yet."""
        self._view = self._view or self.plugin.view(self.table.game, self.seat, self.stamp.at)
        return self._view

    def announce(self, event: AnyEvent, audience: Audience = TABLE) -> None:
        self.addressed.append(AddressedEvent(audience, event))

    def played(self, seq: int) -> AmendedEntry:
        return self.history.played(self.history.existing(seq))

    def no_seed(self) -> Refusal:
        if self.table.game.session_open:
            return Refusal(
                "damaged", "This session's seed is missing. The GM can start a new session."
            )
        return Refusal(
            "no_session", "That needs dice, and no session is open. The GM can start one."
        )

    def require_seed(self) -> None:
        if self.seeds is None:
            raise self.no_seed()

    def require_amendable(self, played: AmendedEntry) -> None:
        command = self.plugin.command_of(played)
        if not (command and command.amendable):
            what = f"the command `{command.tag()}`" if command else "the table's creation"
            raise Refusal(
                "not_amendable",
                f"Entry {played.entry.seq} is {what}. "
                "Seats, sessions, reveals and contests cannot be amended.",
            )
        if sheet_privacy.changes_privacy(played.entry.events):
            raise Refusal(
                "not_amendable",
                f"Entry {played.entry.seq} changed who sees a sheet, and what has been seen "
                "cannot be taken back. Change it again instead.",
            )

    def parts(self, intent: Intent | None, slip: GmMetadata) -> dict[Audience, Part]:
        shares, dice, revisions = (
            share_out(self.addressed),
            _by_audience(self.dice),
            _by_audience(self.revisions),
        )
        return {
            audience: Part(
                self.stamp if audience == TABLE else None,
                slip if audience == GM else None,
                intent if audience == self.audience else None,
                shares.get(audience, ()),
                tuple(dice.get(audience, ())),
                tuple(revisions.get(audience, ())),
            )
            for audience in {TABLE, GM, self.audience, *shares, *dice, *revisions, *self._decoys()}
        }

    def _decoys(self) -> Iterable[Audience]:
        """Everyone can list an entry's parts. A secret one has a part for every private sheet,
        so that the list does not tell which of them it changed."""
        game = self.table.game
        if self.audience == TABLE or not sheet_privacy.sheets_are_private(game):
            return ()
        return (sheet_audience(each) for each in game.characters.values() if not each.retired)


def _by_audience(addressed: Iterable[tuple[Audience, T]]) -> dict[Audience, list[T]]:
    heaps: dict[Audience, list[T]] = {}
    for audience, each in addressed:
        heaps.setdefault(audience, []).append(each)
    return heaps
