"""A loaded table and those connected to it. Messages go in and out; sockets are not its concern."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from copy import copy
from functools import partial
from time import monotonic
from typing import TypeVar

from msgspec import Raw

from holotable.domain.engine.decide import Request
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.projections.views.state import state_of
from holotable.projections.views.updates import Update
from holotable.server import protocol
from holotable.server.application.queries.base import PresenceQuery, TableQuery
from holotable.server.application.queries.presence import Online
from holotable.server.application.table_repository import Proposal, TableRepository
from holotable.server.live import delivery, metrics
from holotable.server.live.answers import KeptAnswers, encoded_answer
from holotable.server.live.client import Client, ClientPresence, Connection, seats_of
from holotable.server.live.delivery import Delivery
from holotable.server.live.long_work import may_take_long
from holotable.server.live.quota import Quota
from holotable.server.live.rate_limit import Allowance
from holotable.server.plugins import plugin_of
from holotable.server.protocol import Accepted, Answer, Refused, Welcome, encode, seat_link
from holotable.server.storage.group_commit import Writer
from holotable.server.storage.secrets import hash_token
from holotable.server.storage.store import Claimed, Conflict

T = TypeVar("T")

CONNECTIONS = 200  # of GMs and players; spectators have as many again, so a crowd shuts no one out

_CATCH_UP_PAGE = 100
_READERS = 4  # so that no table can take every thread
_ATTEMPTS = 50  # at winning a place in the log from other servers
_CLAIM_SECONDS = 0.05  # between looks at a table that another server has claimed

logger = logging.getLogger("holotable")


class LiveTable:
    def __init__(
        self, repository: TableRepository, writer: Writer, rate_limit: int, quota: int | None
    ) -> None:
        self.repository = repository
        self.clients: list[Client] = []
        self.last_used = self.last_entry = monotonic()
        self.allowances = defaultdict[str, Allowance](partial(Allowance, rate_limit))  # by seat
        self._writer = writer
        self._answers = KeptAnswers()
        self._quota = Quota(repository, quota) if quota else None
        self._turn = asyncio.Lock()  # held from deciding an entry until it has been pushed
        self._readers = asyncio.Semaphore(_READERS)
        self._file_reader = asyncio.Lock()
        self._nudged = False
        self._following: asyncio.Task[None] | None = None

    async def admit(self, connection: Connection, hello: protocol.Hello) -> Client:
        """Welcome a client. Call `catch_up` next, and `leave` in the end."""
        await self.follow()
        token_hash, table = hash_token(hello.token), self.repository.table
        seat = self.repository.seat_for(token_hash)
        if seat is None:
            raise Refusal("bad_token", "That token is wrong, or has been revoked or replaced.")
        plugin_of(table.game)  # refuses if the game is not installed
        if hello.since is not None and hello.since > table.seq:
            raise Refusal(
                "bad_since", f"`since` is {hello.since}; the latest entry is {table.seq}."
            )
        watching = seat.role == "spectator"
        if sum((each.seat.role == "spectator") == watching for each in self.clients) >= CONNECTIONS:
            whose = "spectators" if watching else "its GMs and players"
            raise Refusal(
                "too_many_connections", f"A table takes {CONNECTIONS} connections from {whose}."
            )
        client = Client(connection, token_hash, seat, hello.presence, welcomed_at=table.seq)
        client.live = hello.since in (None, table.seq)
        state, online = state_of(table, seat), seats_of([*self.clients, client])
        connection.send(encode(Welcome(seat.name, seat.role, table.seq, table.head, state, online)))
        before = self._online()
        self.clients.append(client)
        self._tell_presence(before, but=client)
        return client

    async def catch_up(self, client: Client, since: int) -> None:
        """Send what was missed, and what happens meanwhile, a page at a time."""
        while client in self.clients and not client.live:
            repository = copy(self.repository)
            upto = min(repository.table.seq, since + _CATCH_UP_PAGE)
            missed = partial(delivery.missed, repository, since, upto, client)
            for update in await self._read(client, missed):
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
        self.allowances[client.seat.name].commands.take(monotonic())
        request = Request(
            message.id, message.command, message.visibility, message.faces or (), message.post or ""
        )
        async with self._turn:
            if await self._attempt(client, request):
                return
            # Another server wrote first. A slow command would lose every such race.
            async with self._claim():
                for _ in range(_ATTEMPTS):
                    if await self._attempt(client, request):
                        return
        raise Refusal("busy", "Other servers kept writing to this table first. Send it again.")

    async def query(self, client: Client, message: protocol.Query) -> None:
        await self.allowances[client.seat.name].queries.wait()
        self.require_seated(client)
        query = message.query
        if isinstance(query, PresenceQuery):
            result = query.answer(ClientPresence(self.clients, client))
        else:
            result = await self._answer(client, query)
        client.connection.send(encode(Answer(message.id, result)))

    async def _answer(self, client: Client, query: TableQuery) -> Raw:
        async with self.allowances[client.seat.name].reading, self._answers.lock(query):
            if kept := self._answers.find(query, client.seat):
                return kept.json
            async with self._readers:
                repository = copy(self.repository)
                answer = await asyncio.to_thread(encoded_answer, query, repository, client.seat)
            if repository.table is self.repository.table:
                self._answers.keep(query, answer)
            return answer.json

    async def read_file(self, work: Callable[[], T]) -> T:
        """Make a piece of a download. Downloads take turns, and never hold a query's reader."""
        async with self._file_reader:
            return await asyncio.to_thread(work)

    async def _read(self, client: Client, work: Callable[[], T]) -> T:
        """Do something that reads the log, off the event loop."""
        async with self.allowances[client.seat.name].reading, self._readers:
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

    @asynccontextmanager
    async def _claim(self) -> AsyncIterator[None]:
        """Keep other servers from writing to the table, and take in what they have written."""
        async with AsyncExitStack() as held:
            if release := await asyncio.to_thread(self.repository.store.claim, self.repository.id):
                held.callback(release)
            await self._take_news()
            yield

    async def _attempt(self, client: Client, request: Request) -> bool:
        """Whether the request has been answered. If not, the table has moved on: try again."""
        self.require_seated(client)
        try:
            proposal, outgoing = await self._propose(client.seat, request)
        except Exception:
            # It may be a repeat, which fails only because it has taken effect.
            moved = await self._take_news()
            if await self._accept_repeat(client, request):
                return True
            if moved:
                return False
            raise
        try:
            await self._writer.commit(proposal.rows)
        except Refusal:
            raise  # the store's own word on whether anything may have changed
        except Exception as error:
            return await self._find_out(client, request, proposal, error)
        self._accept_stored(client, request, proposal, outgoing)
        return True

    async def _propose(self, seat: Seat, request: Request) -> tuple[Proposal, Delivery]:
        command = self.repository.plugin.parse(request.command)
        if self._quota:
            await self._quota.require_room(command)

        def decide(seats: list[Seat]) -> tuple[Proposal, Delivery]:
            proposal = self.repository.propose(seat, request, command)
            return proposal, Delivery(self.repository, proposal.transition, seats)

        if may_take_long(command, self.repository.table.game):
            return await asyncio.to_thread(decide, [client.seat for client in self.clients])
        return decide([])

    async def _find_out(
        self, client: Client, request: Request, proposal: Proposal, error: Exception
    ) -> bool:
        """After a commit has failed, the log tells whether the request is stored all the same."""
        if not isinstance(error, Conflict):
            logger.error("A commit failed in an unknown way", exc_info=error)
        try:
            moved = await self._take_news()
            if await self._accept_repeat(client, request, proposal):
                return True
        except Exception as unreadable:
            if isinstance(error, Conflict):
                raise
            raise Refusal(
                "in_doubt",
                "The server failed while storing this, so it may have taken effect. "
                "Sent again with the same id, a command takes effect only once.",
            ) from unreadable
        if not isinstance(error, Conflict):
            raise error
        if isinstance(error, Claimed):
            await asyncio.sleep(_CLAIM_SECONDS)
        elif not moved:  # so neither the request's id nor the entry's place has been taken
            next_seq = self.repository.table.seq + 1
            raise Damaged(next_seq, "only some of its rows are in the database")
        return False

    def _accept_stored(
        self, client: Client, request: Request, proposal: Proposal, outgoing: Delivery
    ) -> None:
        transition = proposal.transition
        if transition.checkpoints:
            self._writer.keep(partial(self.repository.keep, transition))
        self.repository.adopt(transition, proposal.secrets)
        self.last_entry = monotonic()
        metrics.COMMANDS.inc()
        # A sender who has just replaced her own token stays long enough to hear the new one.
        pushed = self._push(outgoing, staying=client)
        update = pushed.get(client) or delivery.update_or_bare(transition, client.seat)
        self._accept(client, request, update, proposal.token)
        if transition.reseats and not self.repository.seat_for(client.token_hash):
            self._turn_out(client)

    async def _accept_repeat(
        self, client: Client, request: Request, proposal: Proposal | None = None
    ) -> bool:
        """A token is given only if the stored entry is the very one that has just been proposed."""
        first = await asyncio.to_thread(self.repository.repeated, client.seat, request)
        if first:
            token = None
            if proposal and proposal.transition.entry.hash == first.entry.hash:
                token = proposal.token
            self._accept(client, request, delivery.update_or_bare(first, client.seat), token)
        return first is not None

    async def _take_news(self) -> bool:
        start = self.repository.table.seq
        while (news := await asyncio.to_thread(self.repository.news)).transitions:
            seats = [client.seat for client in self.clients]
            for transition in news.transitions:
                outgoing = await asyncio.to_thread(Delivery, self.repository, transition, seats)
                self.repository.adopt(
                    transition, news.secrets if transition is news.transitions[0] else None
                )
                self._push(outgoing)
        return self.repository.table.seq > start

    def _push(self, outgoing: Delivery, staying: Client | None = None) -> dict[Client, Update]:
        if outgoing.transition.reseats:
            for client in list(self.clients):
                if seat := self.repository.seat_for(client.token_hash):
                    client.seat = seat
                elif client is not staying:
                    self._turn_out(client)
        return outgoing.push(self.clients, self._answers)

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
        return Online(seats_of(self.clients))

    def _tell_presence(self, before: Online, but: Client | None = None) -> None:
        if (online := self._online()) != before:
            for client in self.clients:
                if client.wants_presence and client is not but:
                    client.connection.send(encode(online))


def _revoked() -> Refusal:
    return Refusal("revoked", "This seat's token has been revoked or replaced.")
