"""One table and its database. It proposes entries, and shows one only once told it is durable."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

from holotable.domain.commands.create_table import create_table
from holotable.domain.engine.decide import Decision, Request, begin_entry, decide
from holotable.domain.engine.entry_builder import EntryBuilder, Environment
from holotable.domain.engine.resolve import Plugin
from holotable.domain.events.administration import SeatInvited, SeatLinked
from holotable.domain.log.hash_chain import read_back
from holotable.domain.log.history import Checkpoint, History, Log, Table, advance
from holotable.domain.log.transitions import Transition, stored_transitions, transition_for
from holotable.domain.plugin.command import Command
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.validation.names import quoted
from holotable.server.application.environment import SystemEnvironment
from holotable.server.plugins import plugin_of
from holotable.server.storage.abridged import is_large
from holotable.server.storage.log import AbridgedLog, RecentLog, StoredLog
from holotable.server.storage.rows import Listing, Row, entry_rows
from holotable.server.storage.secrets import TableSecrets, hash_token, new_token
from holotable.server.storage.store import SNAPSHOT_EVERY, Conflict, Store, page_of

_NEWS_AT_ONCE = 200
_CHECKPOINTS_AT_ONCE = 512
_HELD_WHILE_LOADING = 64  # enough for most amendments, and few enough to stay in the CPU's cache


class Proposal(Struct, frozen=True):
    transition: Transition
    rows: list[Row]
    secrets: TableSecrets | None  # the new ones
    token: str | None  # of a seat that the entry invites; it is stored only as a hash


class News(NamedTuple):
    """Entries that another process has stored."""

    transitions: list[Transition]
    secrets: TableSecrets


class TableRepository:
    def __init__(self, store: Store, table_id: str, environment: Environment | None = None) -> None:
        self.id = table_id
        self.store = store
        self.log = StoredLog(store, table_id)
        self.table = Table()
        self.table_secrets = TableSecrets()
        self._environment = environment or SystemEnvironment()

    @classmethod
    def create(
        cls,
        store: Store,
        plugin: Plugin,
        name: str,
        options: Mapping[str, Any],
        packs: Iterable[str] = (),
        environment: Environment | None = None,
    ) -> tuple["TableRepository", str]:
        """A new table, and its GM's token."""
        repository = cls(store, secrets.token_hex(6), environment)
        decision = create_table(
            plugin, repository.id, name, options, packs, repository._environment
        )
        first = repository._proposal(repository.log, decision)
        listing = Listing(repository.id, name, plugin.ruleset.id)
        store.add_tables([listing], lambda: [page_of(first.rows)])
        repository.adopt(first.transition, first.secrets)
        assert first.token, "the first entry invites the GM"
        return repository, first.token

    @classmethod
    def load(cls, store: Store, table_id: str) -> "TableRepository":
        """Fold from the latest snapshot, saving on the way any that are missing."""
        if not store.has_table(table_id):
            raise Refusal("unknown_table", f"There is no table {quoted(table_id)}.")
        repository, last = cls(store, table_id), store.last_seq(table_id)
        for seq in range(last - last % SNAPSHOT_EVERY, 0, -SNAPSHOT_EVERY):
            if found := repository.log.checkpoint(seq, seq):
                repository.table = found.table
                break
        amended = repository.log.abridgements.state(last)
        if amended and amended.seq >= repository.table.seq:
            repository.table, head = amended, amended.head
        else:
            head = ""
        recent, unsaved = RecentLog(repository.log, _HELD_WHILE_LOADING), list[Checkpoint]()
        for entry in recent.entries(repository.table.seq, last, head):
            if is_large(entry):
                transition = transition_for(recent, repository.table, entry)
                repository.log.abridgements.keep(transition)
                repository.table, checkpoints = transition.after, transition.checkpoints
            else:
                repository.table, checkpoints = advance(recent, repository.table, entry)
            if checkpoints:
                recent.know(checkpoints)
                repository.log.know(checkpoints)
                unsaved += checkpoints
            if len(unsaved) >= _CHECKPOINTS_AT_ONCE or entry.seq == last:
                store.keep(table_id, unsaved)
                unsaved = []
        repository.mend()
        repository.table_secrets = repository._secrets(0, last)
        return repository

    @cached_property
    def plugin(self) -> Plugin:
        """The table's game, as it is installed. A test may put another edition in its place."""
        return plugin_of(self.table.game)

    @property
    def history(self) -> History:
        """The log up to now. It stays as it is, whatever is stored later."""
        return History(self.log, self.table)

    @property
    def abridged_history(self) -> History:
        """For showing cards and states. Its amendments may lack most of their revisions."""
        return History(AbridgedLog(self.log, self.table), self.table)

    def transitions(self, after: int, upto: int) -> Iterator[Transition]:
        """Stored entries, each with as much as its update needs."""
        log = AbridgedLog(self.log, self.table)
        return log.transitions(History(log, self.table).as_played(after), upto)

    def seat_for(self, token_hash: str) -> Seat | None:
        return self.table.record.seats.get(self.table_secrets.seat_of(token_hash) or "")

    def view_now(self, seat: Seat) -> View[Rules]:
        return self.plugin.view(self.table.game, seat, self._environment.now())

    def builder(self, seat: Seat, request: Request) -> EntryBuilder:
        history = History(RecentLog(self.log), self.table)
        return begin_entry(
            self.plugin, history, self.table_secrets.seeds, seat, request, self._environment
        )

    def propose(self, seat: Seat, request: Request, command: Command) -> Proposal:
        builder = self.builder(seat, request)
        return self._proposal(builder.history.log, decide(builder, request, command))

    def adopt(self, transition: Transition, secrets: TableSecrets | None) -> None:
        """Move on to a durable entry."""
        self.table = transition.after
        if transition.checkpoints:
            self.log.know(transition.checkpoints)
        if secrets:
            self.table_secrets |= secrets

    def keep(self, transition: Transition) -> None:
        """Save whatever makes a durable entry quicker to read."""
        self.store.keep(self.id, transition.checkpoints)
        self.log.abridgements.keep(transition)

    def news(self) -> News:
        last = self.store.last_seq(self.id)
        transitions = list(
            islice(stored_transitions(RecentLog(self.log), self.table, last), _NEWS_AT_ONCE)
        )
        return News(transitions, self._secrets(self.table.seq, self.table.seq + len(transitions)))

    def mend(self) -> None:
        """Make afresh each snapshot that has been found damaged."""
        history = self.history
        for seq, as_of in sorted(self.log.damaged):
            if as_of <= history.table.seq:
                then = History(self.log, history.as_played(as_of))
                self.store.keep(self.id, [Checkpoint(as_of, then.as_amended(seq))])
            self.log.damaged.discard((seq, as_of))

    def repeated(self, seat: Seat, request: Request) -> Transition | None:
        """The entry that this seat has already made under this id."""
        receipt = self.store.receipt(self.id, seat.name, request.key)
        if receipt is None or receipt.seq > self.table.seq:
            return None
        if receipt.digest != request.digest:
            raise Refusal(
                "id_reused", f"That id was used for a different command, in entry {receipt.seq}."
            )
        history = self.history
        return transition_for(
            self.log, history.as_played(receipt.seq - 1), history.entry(receipt.seq)
        )

    def submit(self, seat: Seat, request: Request) -> Proposal:
        """Decide, store and adopt in one blocking call, for programs that serve no sockets."""
        while True:
            proposal = self.propose(seat, request, self.plugin.parse(request.command))
            try:
                self.store.write(proposal.rows)
            except Conflict:
                news = self.news()
                if not news.transitions:
                    raise Refusal("id_reused", "That command id has been used.") from None
                self.adopt(news.transitions[-1], news.secrets)
                continue
            self.adopt(proposal.transition, proposal.secrets)
            self.keep(proposal.transition)
            return proposal

    def _proposal(self, log: Log, decision: Decision) -> Proposal:
        # Reading back what was sealed means that live state is exactly what a restart would fold.
        transition = transition_for(log, self.table, read_back(decision.sealed))
        kept, token = TableSecrets(decision.new_seeds) if decision.new_seeds else None, None
        for event in transition.entry.events if transition.reseats else ():
            if isinstance(event, SeatInvited):
                token = new_token()
                kept = TableSecrets(decision.new_seeds, {event.seat: hash_token(token)})
            elif isinstance(event, SeatLinked):
                token = new_token()
                kept = TableSecrets(added={event.seat: (hash_token(token),)})
        return Proposal(
            transition, entry_rows(self.id, decision.sealed, transition, kept), kept, token
        )

    def _secrets(self, after: int, upto: int) -> TableSecrets:
        table_secrets = TableSecrets()
        for _, each in self.store.secrets(self.id, after, upto):
            table_secrets |= each
        return table_secrets
