"""One table and its database. It proposes entries, and shows one only once told it is durable."""

import secrets
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

from holotable.domain.audience import Seat
from holotable.domain.chain import read_back
from holotable.domain.command import Command
from holotable.domain.decide import Decision, Request, World, create_table, decide, open_desk
from holotable.domain.desk import Desk
from holotable.domain.events.record import SeatInvited
from holotable.domain.history import Checkpoint, History, Log, Table, advance
from holotable.domain.moves import Referee
from holotable.domain.refusal import Refusal, quoted
from holotable.projections.steps import Step, take_step, take_steps
from holotable.server.rulesets import referee_of
from holotable.server.storage.log import RecentLog, StoredLog
from holotable.server.storage.rows import Listing, Row, entry_rows
from holotable.server.storage.store import SNAPSHOT_EVERY, Conflict, Store, page_of
from holotable.server.vault import Vault, hash_token, new_token
from holotable.server.world import RealWorld

_NEWS_AT_ONCE = 200
_CHECKPOINTS_AT_ONCE = 512
_HELD_WHILE_LOADING = 64  # enough for most amendments, and few enough to stay in the CPU's cache


class Proposal(Struct, frozen=True):
    step: Step
    rows: list[Row]
    secrets: Vault | None  # the new ones
    token: str | None  # of a seat that the entry invites; it is stored only as a hash


class News(NamedTuple):
    """Entries that another process has stored."""

    steps: list[Step]
    secrets: Vault


class Keeper:
    def __init__(self, store: Store, table_id: str, world: World | None = None) -> None:
        self.id = table_id
        self.store = store
        self.log = StoredLog(store, table_id)
        self.table = Table()
        self.vault = Vault()
        self._world = world or RealWorld()

    @classmethod
    def create(
        cls,
        store: Store,
        referee: Referee,
        name: str,
        options: Mapping[str, Any],
        packs: Iterable[str] = (),
        world: World | None = None,
    ) -> tuple["Keeper", str]:
        """A new table, and its GM's token."""
        keeper = cls(store, secrets.token_hex(6), world)
        decision = create_table(referee, keeper.id, name, options, packs, keeper._world)
        first = keeper._proposal(keeper.log, decision)
        listing = Listing(keeper.id, name, referee.ruleset.id)
        store.add_tables([listing], lambda: [page_of(first.rows)])
        keeper.adopt(first.step, first.secrets)
        assert first.token, "the first entry invites the GM"
        return keeper, first.token

    @classmethod
    def load(cls, store: Store, table_id: str) -> "Keeper":
        """Fold from the latest snapshot, saving on the way any that are missing."""
        if not store.has_table(table_id):
            raise Refusal("unknown_table", f"There is no table {quoted(table_id)}.")
        keeper, last = cls(store, table_id), store.last_seq(table_id)
        for seq in range(last - last % SNAPSHOT_EVERY, 0, -SNAPSHOT_EVERY):
            if found := keeper.log.checkpoint(seq, seq):
                keeper.table = found.table
                break
        recent, unsaved = RecentLog(keeper.log, _HELD_WHILE_LOADING), list[Checkpoint]()
        for entry in recent.entries(keeper.table.seq, last):
            keeper.table, checkpoints = advance(recent, keeper.table, entry)
            if checkpoints:
                recent.know(checkpoints)
                keeper.log.know(checkpoints)
                unsaved += checkpoints
            if len(unsaved) >= _CHECKPOINTS_AT_ONCE or entry.seq == last:
                store.keep(table_id, unsaved)
                unsaved = []
        keeper.mend()
        keeper.vault = keeper._secrets(0, last)
        return keeper

    @property
    def referee(self) -> Referee:
        return referee_of(self.table.game)

    @property
    def history(self) -> History:
        """The log up to now. It stays as it is, whatever is stored later."""
        return History(self.log, self.table)

    def seat_for(self, token_hash: str) -> Seat | None:
        return self.table.record.seats.get(self.vault.seat_of(token_hash) or "")

    def desk(self, seat: Seat, request: Request) -> Desk:
        history = History(RecentLog(self.log), self.table)
        return open_desk(self.referee, history, self.vault.seeds, seat, request, self._world)

    def propose(self, seat: Seat, request: Request, command: Command) -> Proposal:
        desk = self.desk(seat, request)
        return self._proposal(desk.history.log, decide(desk, request, command))

    def adopt(self, step: Step, secrets: Vault | None) -> None:
        """Move on to a durable entry."""
        self.table = step.after
        if step.checkpoints:
            self.log.know(step.checkpoints)
        if secrets:
            self.vault |= secrets

    def news(self) -> News:
        last = self.store.last_seq(self.id)
        steps = list(islice(take_steps(RecentLog(self.log), self.table, last), _NEWS_AT_ONCE))
        return News(steps, self._secrets(self.table.seq, self.table.seq + len(steps)))

    def mend(self) -> None:
        """Make afresh each snapshot that has been found damaged."""
        history = self.history
        for seq, as_of in sorted(self.log.damaged):
            if as_of <= history.table.seq:
                then = History(self.log, history.as_played(as_of))
                self.store.keep(self.id, [Checkpoint(as_of, then.as_amended(seq))])
            self.log.damaged.discard((seq, as_of))

    def repeated(self, seat: Seat, request: Request) -> Step | None:
        """The entry that this seat has already made under this id."""
        receipt = self.store.receipt(self.id, seat.name, request.key)
        if receipt is None or receipt.seq > self.table.seq:
            return None
        if receipt.digest != request.digest:
            raise Refusal(
                "id_reused", f"That id was used for a different command, in entry {receipt.seq}."
            )
        history = self.history
        return take_step(self.log, history.as_played(receipt.seq - 1), history.entry(receipt.seq))

    def submit(self, seat: Seat, request: Request) -> Proposal:
        """Decide, store and adopt in one blocking call, for programs that serve no sockets."""
        while True:
            proposal = self.propose(seat, request, self.referee.parse(request.command))
            try:
                self.store.write(proposal.rows)
            except Conflict:
                news = self.news()
                if not news.steps:
                    raise Refusal("id_reused", "That command id has been used.") from None
                self.adopt(news.steps[-1], news.secrets)
                continue
            self.adopt(proposal.step, proposal.secrets)
            self.store.keep(self.id, proposal.step.checkpoints)
            return proposal

    def _proposal(self, log: Log, decision: Decision) -> Proposal:
        # Reading back what was sealed means that live state is exactly what a restart would fold.
        step = take_step(log, self.table, read_back(decision.sealed))
        kept, token = Vault(decision.new_seeds) if decision.new_seeds else None, None
        for event in step.entry.events if step.reseats else ():
            if isinstance(event, SeatInvited):
                token = new_token()
                kept = Vault(decision.new_seeds, {event.seat: hash_token(token)})
        return Proposal(step, entry_rows(self.id, decision.sealed, step, kept), kept, token)

    def _secrets(self, after: int, upto: int) -> Vault:
        vault = Vault()
        for _, each in self.store.secrets(self.id, after, upto):
            vault |= each
        return vault
