"""A loaded table and those connected to it. Messages go in and out; sockets are not its concern."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Protocol, TypeVar

from holotable.domain.audience import Seat
from holotable.domain.chain import Damaged
from holotable.domain.decide import Request
from holotable.domain.history import History
from holotable.domain.refusal import Refusal
from holotable.projections.state import state_of
from holotable.projections.steps import take_steps
from holotable.projections.updates import Update, Updates, update_for
from holotable.server import protocol, queries
from holotable.server.allowance import Allowance
from holotable.server.keeper import Keeper, Proposal
from holotable.server.protocol import Accepted, Answer, Online, Refused, Welcome, encode
from holotable.server.storage.store import Conflict
from holotable.server.storage.writer import Writer
from holotable.server.vault import hash_token, seat_link

T = TypeVar("T")

CONNECTIONS = 200

_CATCH_UP_PAGE = 100
_READERS = 2  # so that no table can take every thread
_ATTEMPTS = 50  # at winning a place in the log from other servers

logger = logging.getLogger("holotable")


class Line(Protocol):
    """The way to one client."""

    @property
    def base_url(self) -> str: ...

    def send(self, message: bytes) -> None:
        """Queue a message without waiting."""

    async def send_patiently(self, message: bytes) -> None:
        """Send a message, waiting for a slow reader."""

    def hang_up(self, reason: str) -> None: ...


@dataclass(eq=False)
class Guest:
    line: Line
    token_hash: str
    seat: Seat
    wants_presence: bool
    live: bool = False  # whether it has caught up, and so gets each update as it happens
    chore: str | None = None  # the one that it has offered to do


class Room:
    def __init__(self, keeper: Keeper, writer: Writer, rate_limit: int) -> None:
        self.keeper = keeper
        self.guests: list[Guest] = []
        self.last_used = self.last_entry = monotonic()
        self._writer = writer
        self._rate_limit = rate_limit
        self._allowances: dict[str, Allowance] = {}
        self._turn = asyncio.Lock()  # held from deciding an entry until it has been pushed
        self._readers = asyncio.Semaphore(_READERS)
        self._nudged = False
        self._following: asyncio.Task[None] | None = None

    async def admit(self, line: Line, hello: protocol.Hello) -> Guest:
        """Welcome a client. Call `catch_up` next, and `leave` in the end."""
        await self.follow()
        token_hash, table = hash_token(hello.token), self.keeper.table
        seat = self.keeper.seat_for(token_hash)
        if seat is None:
            raise Refusal("bad_token", "That token is wrong, or has been revoked or replaced.")
        self.keeper.referee  # noqa: B018 (refuses if the game is not installed)
        if hello.since is not None and hello.since > table.seq:
            raise Refusal(
                "bad_since", f"`since` is {hello.since}; the latest entry is {table.seq}."
            )
        if len(self.guests) >= CONNECTIONS:
            raise Refusal("too_many_connections", f"A table takes {CONNECTIONS} connections.")
        guest = Guest(line, token_hash, seat, hello.presence)
        guest.live = hello.since in (None, table.seq)
        before = self._online()
        self.guests.append(guest)
        state, online = state_of(table, seat), self._online().seats
        line.send(encode(Welcome(seat.name, seat.role, table.seq, table.head, state, online)))
        self._tell_presence(before, but=guest)
        return guest

    async def catch_up(self, guest: Guest, since: int) -> None:
        """Send what was missed, and what happens meanwhile, a page at a time."""
        while guest in self.guests and not guest.live:
            history = self.keeper.history
            upto = min(history.table.seq, since + _CATCH_UP_PAGE)
            for update in await self.read(partial(_missed, history, since, upto, guest.seat)):
                await guest.line.send_patiently(update)
            since = upto
            guest.live = since == self.keeper.table.seq

    def leave(self, guest: Guest) -> None:
        if guest in self.guests:
            before = self._online()
            self.guests.remove(guest)
            self.last_used = monotonic()
            self._tell_presence(before)

    async def command(self, guest: Guest, message: protocol.Command) -> None:
        now = monotonic()
        if guest.seat.name not in self._allowances:
            self._allowances[guest.seat.name] = Allowance(self._rate_limit, now)
        self._allowances[guest.seat.name].take(now)
        request = Request(message.id, message.command, message.visibility, message.faces or ())
        async with self._turn:
            for _ in range(_ATTEMPTS):
                if await self._attempt(guest, request):
                    return
        raise Refusal("busy", "Other servers kept writing to this table first. Send it again.")

    async def query(self, guest: Guest, message: protocol.Query) -> None:
        self.require_seated(guest)
        if isinstance(message.query, protocol.OnlineQuery):
            await asyncio.sleep(0)  # a flood of these must not keep the loop to itself
            result: object = self._online()
        elif isinstance(message.query, protocol.ClaimQuery):
            await asyncio.sleep(0)
            result = self._claim(guest, message.query.chore)
        else:
            result = await self.read(
                partial(queries.answer, self.keeper, guest.seat, message.query)
            )
        guest.line.send(encode(Answer(message.id, result)))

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
            if self.keeper.log.damaged:
                logger.warning("Table %s has a damaged snapshot. Making it again.", self.keeper.id)
                await asyncio.to_thread(self.keeper.mend)
        except (Refusal, Damaged) as problem:
            logger.error("Table %s cannot follow the database. %s", self.keeper.id, problem)
        finally:
            self._following = None

    async def _attempt(self, guest: Guest, request: Request) -> bool:
        """Whether the request has been answered. If not, the table has moved on: try again."""
        self.require_seated(guest)
        seat = guest.seat
        try:
            proposal = await self._propose(seat, request)
        except Refusal:
            # It may be a repeat, which the rules refuse only because it has taken effect.
            moved = await self._take_news()
            if await self._accept_repeat(guest, request):
                return True
            if moved:
                return False
            raise
        updates = Updates(proposal.step)
        try:
            await self._writer.commit(proposal.rows, meanwhile=partial(self._prepare, updates))
        except Conflict:
            return await self._give_way(guest, request)
        self._writer.keep(self.keeper.id, proposal.step.checkpoints)
        self.keeper.adopt(proposal.step, proposal.secrets)
        self.last_entry = monotonic()
        self._push(updates, sender=guest)
        self._accept(guest, request, updates[guest.seat].update, proposal.token)
        if proposal.step.reseats and not self.keeper.seat_for(guest.token_hash):
            self._turn_out(guest)
        return True

    async def _give_way(self, guest: Guest, request: Request) -> bool:
        """After a conflict: either the request's id or the entry's place has been taken."""
        moved = await self._take_news()
        if await self._accept_repeat(guest, request):
            return True
        if not moved:
            raise Damaged(self.keeper.table.seq + 1, "only some of its rows are in the database")
        return False

    async def _accept_repeat(self, guest: Guest, request: Request) -> bool:
        first = await asyncio.to_thread(self.keeper.repeated, guest.seat, request)
        if first:
            self._accept(guest, request, update_for(first, guest.seat), None)
        return first is not None

    async def _propose(self, seat: Seat, request: Request) -> Proposal:
        command = self.keeper.referee.parse(request.command)
        if command.slow:
            return await asyncio.to_thread(self.keeper.propose, seat, request, command)
        return self.keeper.propose(seat, request, command)

    async def _take_news(self) -> bool:
        start = self.keeper.table.seq
        while (news := await asyncio.to_thread(self.keeper.news)).steps:
            for step in news.steps:
                self.keeper.adopt(step, news.secrets if step is news.steps[0] else None)
                self._push(Updates(step))
        return self.keeper.table.seq > start

    def _prepare(self, updates: Updates) -> None:
        """Make the updates ahead of time. None is sent unless its entry becomes durable."""
        for guest in self.guests:
            updates[guest.seat]

    def _push(self, updates: Updates, sender: Guest | None = None) -> None:
        """A sender who has just replaced her own token stays long enough to hear the new one."""
        if updates.step.reseats:
            for guest in list(self.guests):
                if seat := self.keeper.seat_for(guest.token_hash):
                    guest.seat = seat
                elif guest is not sender:
                    self._turn_out(guest)
        for guest in self.guests:
            if guest.live:
                guest.line.send(updates[guest.seat].json)

    def _accept(self, guest: Guest, request: Request, update: Update, token: str | None) -> None:
        link = token and seat_link(guest.line.base_url, self.keeper.id, token)
        result = {"token": token, "url": link} if token else {}
        guest.line.send(
            encode(Accepted(request.id, update.seq, update.head, update.events, result))
        )

    def require_seated(self, guest: Guest) -> None:
        if guest not in self.guests:
            raise _revoked()

    def _turn_out(self, guest: Guest) -> None:
        refusal = _revoked()
        guest.line.send(encode(Refused(None, refusal.code, refusal.message)))
        guest.line.hang_up(refusal.message)
        self.leave(guest)

    def _claim(self, guest: Guest, chore: str) -> protocol.Claim:
        guest.chore = chore
        willing = (each for each in self.guests if each.chore == chore)
        return protocol.Claim(max(willing, key=lambda each: each.seat.is_gm, default=None) is guest)

    def _online(self) -> Online:
        return Online(sorted({guest.seat.name for guest in self.guests}))

    def _tell_presence(self, before: Online, but: Guest | None = None) -> None:
        if (online := self._online()) != before:
            for guest in self.guests:
                if guest.wants_presence and guest is not but:
                    guest.line.send(encode(online))


def _revoked() -> Refusal:
    return Refusal("revoked", "This seat's token has been revoked or replaced.")


def _missed(history: History, since: int, upto: int, seat: Seat) -> list[bytes]:
    steps = take_steps(history.log, history.as_played(since), upto)
    return [encode(update_for(step, seat)) for step in steps]
