"""A loaded table and those connected to it. Messages go in and out; sockets are not its concern."""

import asyncio
import logging
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Protocol, TypeVar

from holotable.domain.engine.decide import Request
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.log.history import History
from holotable.domain.log.transitions import stored_transitions
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.projections.views.state import state_of
from holotable.projections.views.updates import Update, Updates, update_for
from holotable.server import protocol
from holotable.server.application.queries.base import PresenceQuery
from holotable.server.application.queries.presence import Online
from holotable.server.application.table_repository import Proposal, TableRepository
from holotable.server.live.rate_limit import TokenBucket
from holotable.server.protocol import Accepted, Answer, Refused, Welcome, encode, seat_link
from holotable.server.storage.group_commit import Writer
from holotable.server.storage.secrets import hash_token
from holotable.server.storage.store import Conflict

T = TypeVar("T")

CONNECTIONS = 200

_CATCH_UP_PAGE = 100
_READERS = 2  # so that no table can take every thread
_ATTEMPTS = 50  # at winning a place in the log from other servers

logger = logging.getLogger("holotable")


class Connection(Protocol):
    """The way to one client."""

    @property
    def base_url(self) -> str: ...

    def send(self, message: bytes) -> None:
        """Queue a message without waiting."""

    async def send_patiently(self, message: bytes) -> None:
        """Send a message, waiting for a slow reader."""

    def hang_up(self, reason: str) -> None: ...


@dataclass(eq=False)
class Client:
    connection: Connection
    token_hash: str
    seat: Seat
    wants_presence: bool
    live: bool = False  # whether it has caught up, and so gets each update as it happens
    chore: str | None = None  # the one that it has offered to do


@dataclass
class _Presence:
    clients: list[Client]
    asker: Client

    def seats(self) -> list[str]:
        return sorted({client.seat.name for client in self.clients})

    def claim(self, chore: str) -> bool:
        self.asker.chore = chore
        willing = (each for each in self.clients if each.chore == chore)
        return max(willing, key=lambda each: each.seat.is_gm, default=None) is self.asker


class LiveTable:
    def __init__(self, repository: TableRepository, writer: Writer, rate_limit: int) -> None:
        self.repository = repository
        self.clients: list[Client] = []
        self.last_used = self.last_entry = monotonic()
        self._writer = writer
        self._rate_limit = rate_limit
        self._buckets: dict[str, TokenBucket] = {}
        self._turn = asyncio.Lock()  # held from deciding an entry until it has been pushed
        self._readers = asyncio.Semaphore(_READERS)
        self._nudged = False
        self._following: asyncio.Task[None] | None = None

    async def admit(self, connection: Connection, hello: protocol.Hello) -> Client:
        """Welcome a client. Call `catch_up` next, and `leave` in the end."""
        await self.follow()
        token_hash, table = hash_token(hello.token), self.repository.table
        seat = self.repository.seat_for(token_hash)
        if seat is None:
            raise Refusal("bad_token", "That token is wrong, or has been revoked or replaced.")
        self.repository.plugin  # noqa: B018 (refuses if the game is not installed)
        if hello.since is not None and hello.since > table.seq:
            raise Refusal(
                "bad_since", f"`since` is {hello.since}; the latest entry is {table.seq}."
            )
        if len(self.clients) >= CONNECTIONS:
            raise Refusal("too_many_connections", f"A table takes {CONNECTIONS} connections.")
        client = Client(connection, token_hash, seat, hello.presence)
        client.live = hello.since in (None, table.seq)
        before = self._online()
        self.clients.append(client)
        state, online = state_of(table, seat), self._online().seats
        connection.send(encode(Welcome(seat.name, seat.role, table.seq, table.head, state, online)))
        self._tell_presence(before, but=client)
        return client

    async def catch_up(self, client: Client, since: int) -> None:
        """Send what was missed, and what happens meanwhile, a page at a time."""
        while client in self.clients and not client.live:
            history = self.repository.history
            upto = min(history.table.seq, since + _CATCH_UP_PAGE)
            for update in await self.read(partial(_missed, history, since, upto, client.seat)):
                await client.connection.send_patiently(update)
            since = upto
            client.live = since == self.repository.table.seq

    def leave(self, client: Client) -> None:
        if client in self.clients:
            before = self._online()
            self.clients.remove(client)
            self.last_used = monotonic()
            self._tell_presence(before)

    async def command(self, client: Client, message: protocol.Command) -> None:
        now = monotonic()
        if client.seat.name not in self._buckets:
            self._buckets[client.seat.name] = TokenBucket(self._rate_limit, now)
        self._buckets[client.seat.name].take(now)
        request = Request(message.id, message.command, message.visibility, message.faces or ())
        async with self._turn:
            for _ in range(_ATTEMPTS):
                if await self._attempt(client, request):
                    return
        raise Refusal("busy", "Other servers kept writing to this table first. Send it again.")

    async def query(self, client: Client, message: protocol.Query) -> None:
        self.require_seated(client)
        query = message.query
        if isinstance(query, PresenceQuery):
            await asyncio.sleep(0)  # a flood of these must not keep the loop to itself
            result = query.answer(_Presence(self.clients, client))
        else:
            result = await self.read(partial(query.answer, copy(self.repository), client.seat))
        client.connection.send(encode(Answer(message.id, result)))

    async def read(self, work: Callable[[], T]) -> T:
        """Do something that reads the log, off the event loop."""
        async with self._readers:
            return await asyncio.to_thread(work)

    async def follow(self) -> None:
        """Take in whatever another process has stored."""
        async with self._turn:
            await self._take_news()

    def nudge(self) -> None:
        """Follow soon, without keeping the caller waiting."""
        self._nudged = True
        self._following = self._following or asyncio.create_task(self._follow_nudges())

    async def settle(self) -> None:
        if self._following:
            await self._following

    async def _follow_nudges(self) -> None:
        try:
            while self._nudged:
                self._nudged = False
                await self.follow()
            if self.repository.log.damaged:
                logger.warning(
                    "Table %s has a damaged snapshot. Making it again.", self.repository.id
                )
                await asyncio.to_thread(self.repository.mend)
        except (Refusal, Damaged) as problem:
            logger.error("Table %s cannot follow the database. %s", self.repository.id, problem)
        finally:
            self._following = None

    async def _attempt(self, client: Client, request: Request) -> bool:
        """Whether the request has been answered. If not, the table has moved on: try again."""
        self.require_seated(client)
        seat = client.seat
        try:
            proposal = await self._propose(seat, request)
        except Refusal:
            # It may be a repeat, which the rules refuse only because it has taken effect.
            moved = await self._take_news()
            if await self._accept_repeat(client, request):
                return True
            if moved:
                return False
            raise
        updates = Updates(proposal.transition)
        try:
            await self._writer.commit(proposal.rows, meanwhile=partial(self._prepare, updates))
        except Conflict:
            return await self._give_way(client, request)
        self._writer.keep(self.repository.id, proposal.transition.checkpoints)
        self.repository.adopt(proposal.transition, proposal.secrets)
        self.last_entry = monotonic()
        self._push(updates, sender=client)
        self._accept(client, request, updates[client.seat].update, proposal.token)
        if proposal.transition.reseats and not self.repository.seat_for(client.token_hash):
            self._turn_out(client)
        return True

    async def _give_way(self, client: Client, request: Request) -> bool:
        """After a conflict: either the request's id or the entry's place has been taken."""
        moved = await self._take_news()
        if await self._accept_repeat(client, request):
            return True
        if not moved:
            raise Damaged(
                self.repository.table.seq + 1, "only some of its rows are in the database"
            )
        return False

    async def _accept_repeat(self, client: Client, request: Request) -> bool:
        first = await asyncio.to_thread(self.repository.repeated, client.seat, request)
        if first:
            self._accept(client, request, update_for(first, client.seat), None)
        return first is not None

    async def _propose(self, seat: Seat, request: Request) -> Proposal:
        command = self.repository.plugin.parse(request.command)
        if command.slow:
            return await asyncio.to_thread(self.repository.propose, seat, request, command)
        return self.repository.propose(seat, request, command)

    async def _take_news(self) -> bool:
        start = self.repository.table.seq
        while (news := await asyncio.to_thread(self.repository.news)).transitions:
            for transition in news.transitions:
                self.repository.adopt(
                    transition, news.secrets if transition is news.transitions[0] else None
                )
                self._push(Updates(transition))
        return self.repository.table.seq > start

    def _prepare(self, updates: Updates) -> None:
        """Make the updates ahead of time. None is sent unless its entry becomes durable."""
        for client in self.clients:
            updates[client.seat]

    def _push(self, updates: Updates, sender: Client | None = None) -> None:
        """A sender who has just replaced her own token stays long enough to hear the new one."""
        if updates.transition.reseats:
            for client in list(self.clients):
                if seat := self.repository.seat_for(client.token_hash):
                    client.seat = seat
                elif client is not sender:
                    self._turn_out(client)
        for client in self.clients:
            if client.live:
                client.connection.send(updates[client.seat].json)

    def _accept(self, client: Client, request: Request, update: Update, token: str | None) -> None:
        link = token and seat_link(client.connection.base_url, self.repository.id, token)
        result = {"token": token, "url": link} if token else {}
        client.connection.send(
            encode(Accepted(request.id, update.seq, update.head, update.events, result))
        )

    def require_seated(self, client: Client) -> None:
        if client not in self.clients:
            raise _revoked()

    def _turn_out(self, client: Client) -> None:
        refusal = _revoked()
        client.connection.send(encode(Refused(None, refusal.code, refusal.message)))
        client.connection.hang_up(refusal.message)
        self.leave(client)

    def _online(self) -> Online:
        return Online(sorted({client.seat.name for client in self.clients}))

    def _tell_presence(self, before: Online, but: Client | None = None) -> None:
        if (online := self._online()) != before:
            for client in self.clients:
                if client.wants_presence and client is not but:
                    client.connection.send(encode(online))


def _revoked() -> Refusal:
    return Refusal("revoked", "This seat's token has been revoked or replaced.")


def _missed(history: History, since: int, upto: int, seat: Seat) -> list[bytes]:
    transitions = stored_transitions(history.log, history.as_played(since), upto)
    return [encode(update_for(transition, seat)) for transition in transitions]
