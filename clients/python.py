"""A client for bots and scripts. It keeps the state, reconnects, and resends by itself.

async with Client.from_link(link) as table:
    await table.command("use_power", character="kira", power="shield")
    print(table.state.characters["kira"].pools["force_points"].value)
"""

import asyncio
import secrets
import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import parse_qs, urlsplit

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from holotable.clients.character_names import Names
from holotable.domain.edits import GmEdit
from holotable.domain.plugin.ui import Odds
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Visibility
from holotable.domain.validation.names import look_up
from holotable.projections.audit import FormatName
from holotable.projections.audit.forum_post import Markup
from holotable.projections.views.ruleset import Description
from holotable.projections.views.schemas import Schema, schemas_of
from holotable.projections.views.shown_preview import ShownPreview
from holotable.projections.views.state import State
from holotable.projections.views.undo_preview import Preview
from holotable.projections.views.updates import Update, updated
from holotable.server import protocol
from holotable.server.application.queries import RESULTS
from holotable.server.application.queries.actions import Actions, ActionsQuery
from holotable.server.application.queries.history import HistoryPage, HistoryQuery, Post, PostQuery
from holotable.server.application.queries.ledger import LedgerPage, LedgerQuery
from holotable.server.application.queries.presence import Online
from holotable.server.application.queries.public_lines import PublicLines, PublicLinesQuery
from holotable.server.application.queries.ruleset import RulesetQuery
from holotable.server.application.queries.state import StateQuery
from holotable.server.application.queries.undo import (
    LastAction,
    LastActionQuery,
    PreviewQuery,
    ShownPreviewQuery,
)
from holotable.server.protocol import Accepted, Answer, Chunk, Downloaded, Refused, Welcome

__all__ = ["Client", "File", "Refusal"]

T = TypeVar("T")

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 5.0
_DOUBT_WAIT = 0.5
# Refusals of a connection that may not be repeated on the next one.
_PASSING = {"no_hello", "server_error", "storage_failed", "too_many_connections"}
_decode = msgspec.json.Decoder(protocol.ServerMessage).decode
_QUERIES = {query.tag(): query for query in RESULTS}


class File(NamedTuple):
    """A download. To save it, write its `text` as UTF-8."""

    name: str
    media_type: str
    text: str


class _Pending(NamedTuple):
    frame: str
    reply: asyncio.Future[Accepted | Answer]
    chunks: list[str]  # of a download


class Client:
    """One seat at one table. A command or query that the server refuses raises `Refusal`.

    Wherever a character is asked for, give an id or a name.
    """

    seat: str
    state: State
    head: str  # keep one, and `holotable verify --head` can show that the past is unedited

    def __init__(
        self,
        url: str,
        table: str,
        token: str,
        *,
        since: int | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        address = urlsplit(url)
        scheme = "wss" if address.scheme in ("https", "wss") else "ws"
        served_at = address.netloc + address.path.removesuffix("/ws").rstrip("/")
        self._url = f"{scheme}://{served_at}/ws"
        self._page = f"{'https' if scheme == 'wss' else 'http'}://{served_at}/"
        self._hello = protocol.Hello(1, table, token, since, presence=True)
        self._tls = tls
        self.seq = 0  # the entry that `state` and `head` reflect
        self.sent_ids: list[str] = []  # for `holotable verify --ids`
        self.online: list[str] = []
        self._socket: ClientConnection | None = None
        self._pending: dict[str, _Pending] = {}
        self._game: Description | None = None
        self._listeners: list[asyncio.Queue[Update | None]] = []
        self._ended: Exception | None = None

    @classmethod
    def from_link(
        cls, link: str, *, since: int | None = None, tls: ssl.SSLContext | None = None
    ) -> Self:
        """From a seat's link. With `since`, `updates` starts after that entry."""
        fragment = parse_qs(urlsplit(link).fragment)
        if not fragment.keys() >= {"table", "token"}:
            raise Refusal("bad_link", "A seat's link ends with #table=…&token=…")
        return cls(link, fragment["table"][0], fragment["token"][0], since=since, tls=tls)

    async def __aenter__(self) -> Self:
        """Connect. Only this first connection is not retried."""
        socket = await self._connect()
        self._task = asyncio.create_task(self._run(socket))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        if self._socket:
            await self._socket.close()
        self._end(ConnectionError("The client is closed."))

    async def command(
        self,
        kind: str,
        /,
        *,
        visibility: Visibility | None = None,
        faces: Sequence[int] = (),
        post: str | None = None,
        command_id: str | None = None,
        **fields: Any,
    ) -> Accepted:
        """Send a command until it is answered. It takes effect once, however often that is."""
        command = await self._with_ids({"type": kind, **fields}, {}, {})
        message_id = command_id or secrets.token_hex(16)
        message = protocol.Command(message_id, command, visibility, tuple(faces) or None, post)
        self.sent_ids.append(message_id)
        in_doubt = False
        while True:
            try:
                reply = await self._ask(message)
            except Refusal as refusal:
                # Once it may have been stored, only a working database can say whether it was.
                in_doubt |= refusal.code == "in_doubt"
                if not (in_doubt and refusal.code in ("in_doubt", "storage_failed")):
                    raise
                await asyncio.sleep(_DOUBT_WAIT)
            else:
                assert isinstance(reply, Accepted)
                return reply

    async def query(self, kind: str, /, **fields: Any) -> Any:
        """Ask any of the protocol's queries. The result is a struct with the documented fields."""
        query_type = look_up("query", kind, _QUERIES)
        [schema], definitions = schemas_of([query_type])
        query = await self._with_ids({**fields, "type": query_type.tag()}, schema, definitions)
        reply = await self._ask({"type": "query", "id": secrets.token_hex(8), "query": query})
        assert isinstance(reply, Answer)
        return msgspec.convert(reply.result, RESULTS[query_type])

    async def state_at(self, seq: int | None = None, *, as_played: bool = False) -> State:
        """The state after an entry: as amended since, or `as_played`."""
        return await self._query(StateQuery(seq, as_played), State)

    async def history(
        self,
        *,
        after: int | None = None,
        before: int | None = None,
        limit: int = 50,
        public: bool = False,
    ) -> HistoryPage:
        """Cards, oldest first. If `public`, they hold only what the whole table may see."""
        return await self._query(HistoryQuery(after, before, limit, public), HistoryPage)

    async def public_lines(self, update: Update) -> list[str]:
        """What a bot may repeat of an update. Its own `lines` hold this seat's secrets."""
        return (await self._query(PublicLinesQuery(update.seq), PublicLines)).lines

    async def post(self, entry: int, format: Markup = "markdown", *, secrets: bool = False) -> str:
        """An entry for a forum, with its link: as the table sees it, or with our `secrets`."""
        return (await self._query(PostQuery(entry, format, secrets, self._page), Post)).text

    async def download(
        self,
        file: str = "export",
        /,
        *,
        format: FormatName | None = None,
        session: int | None = None,
    ) -> File:
        """This seat's `export`, or its `audit` in a `format`, of one `session` or all."""
        given = {"type": file, "format": format, "session": session}
        wanted = {key: value for key, value in given.items() if value is not None}
        chunks: list[str] = []
        message = {"type": "download", "id": secrets.token_hex(8), "file": wanted}
        reply = await self._ask(message, chunks)
        assert isinstance(reply, Answer)
        about = msgspec.convert(reply.result, Downloaded)
        return File(about.name, about.media_type, "".join(chunks))

    async def search(self, text: str = "", **filters: Any) -> HistoryPage:
        """Cards, newest first. The filters are the other fields of the `search` query."""
        page: HistoryPage = await self.query("search", text=text, **filters)
        return page

    async def ledger(
        self,
        character: str,
        pool: str | None = None,
        *,
        before: int | None = None,
        limit: int = 500,
    ) -> LedgerPage:
        """Each change to a character's pools, or to one, with its reason."""
        query = LedgerQuery(self._names.id_of(character), pool, before, limit)
        return await self._query(query, LedgerPage)

    async def ruleset(self) -> Description:
        """The game's commands, sheet, options and powers."""
        return await self._query(RulesetQuery(), Description)

    async def actions(self, character: str) -> Actions:
        """What a character can do now, each with the command that does it."""
        return await self._query(ActionsQuery(self._names.id_of(character)), Actions)

    async def odds(self, kind: str, /, **fields: Any) -> Odds:
        """The dice, cost and chances of a command, without sending it."""
        odds: Odds = await self.query("odds", command={"type": kind, **fields})
        return odds

    async def preview(self, *edits: GmEdit) -> Preview:
        """What an amendment would change. Send `amend` with its `head` to commit it."""
        return await self._query(PreviewQuery(edits), Preview)

    async def shown_preview(self) -> ShownPreview:
        """This seat's share of the preview that the GM is showing."""
        return await self._query(ShownPreviewQuery(), ShownPreview)

    async def undo_last(self, reason: str) -> Accepted:
        """Void the latest action of the session that still stands."""
        last = await self._query(LastActionQuery(), LastAction)
        edits = [{"type": "void", "entry": last.entry}]
        return await self.command("amend", head=last.head, reason=reason, edits=edits)

    def updates(self) -> AsyncIterator[Update]:
        """Each update from now on, once and in order. To get those after `since`, call it first."""
        queue: asyncio.Queue[Update | None] = asyncio.Queue()
        self._listeners.append(queue)

        async def listen() -> AsyncIterator[Update]:
            try:
                while not (self._ended and queue.empty()) and (update := await queue.get()):
                    yield update
            finally:
                self._listeners.remove(queue)
            if isinstance(self._ended, Refusal):
                raise self._ended

        return listen()

    async def reach(self, seq: int) -> None:
        """Wait until the state includes this entry."""
        if self.seq < seq:
            async for _ in self.updates():
                if self.seq >= seq:
                    return
            raise ConnectionError("The client is closed.")

    @property
    def _names(self) -> Names:
        return Names(self.state.characters)

    async def _with_ids(
        self, message: dict[str, Any], schema: Schema, definitions: Mapping[str, Schema]
    ) -> dict[str, Any]:
        """The game is asked which fields take characters only once a name turns up in one."""
        if not self._names.any_in(message):
            return message
        game = self._game = self._game or await self.ruleset()
        commands = {kind: form.schema for kind, form in game.commands.items()}
        return self._names.with_ids(message, schema, {**game.definitions, **definitions}, commands)

    async def _query(self, query: protocol.AnyQuery, kind: type[T]) -> T:
        reply = await self._ask(protocol.Query(secrets.token_hex(8), query))
        assert isinstance(reply, Answer)
        return msgspec.convert(reply.result, kind)

    async def _ask(self, message: object, chunks: list[str] | None = None) -> Accepted | Answer:
        if self._ended:
            raise self._ended
        encoded = msgspec.json.encode(message)
        # The server would close the socket, or answer without an id, and we would wait for ever.
        if len(encoded) > protocol.MESSAGE_BYTES:
            raise Refusal(
                "too_large", f"A message may be {protocol.MESSAGE_BYTES:,} bytes at most."
            )
        frame = encoded.decode()
        sent = protocol.read_message(protocol.decode_frame(frame))
        assert isinstance(sent, protocol.Command | protocol.Query | protocol.Download)
        if sent.id in self._pending:
            raise Refusal("id_reused", "A message with that id is still waiting for its answer.")
        reply = asyncio.get_running_loop().create_future()
        self._pending[sent.id] = _Pending(frame, reply, [] if chunks is None else chunks)
        try:
            if self._socket:
                with suppress(ConnectionClosed):
                    await self._socket.send(frame)
            answer: Accepted | Answer = await reply
            return answer
        finally:
            del self._pending[sent.id]

    async def _connect(self) -> ClientConnection:
        tls = self._tls or (True if self._url.startswith("wss") else None)
        socket = await connect(self._url, ssl=tls, max_size=None, compression=None)
        await socket.send(protocol.encode(self._hello), text=True)
        welcome = _decode(await socket.recv())
        if isinstance(welcome, Refused):
            await socket.close()
            raise Refusal(welcome.code, welcome.message)
        assert isinstance(welcome, Welcome)
        self.seat, self.state, self.online = welcome.seat, welcome.state, welcome.online
        self.seq, self.head = welcome.seq, welcome.head
        if self._hello.since is None:
            self._hello = replace(self._hello, since=welcome.seq)
        self._socket = socket
        return socket

    async def _run(self, socket: ClientConnection) -> None:
        try:
            while True:
                with suppress(ConnectionClosed):
                    async for frame in socket:
                        self._receive(_decode(frame))
                self._socket = None
                socket = await self._reconnect()
        except Exception as error:
            self._end(error)

    async def _reconnect(self) -> ClientConnection:
        wait = _FIRST_WAIT
        while True:
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)
            try:
                socket = await self._connect()
                for frame, _, chunks in list(self._pending.values()):
                    chunks.clear()  # a download starts over
                    await socket.send(frame)
                return socket
            except (OSError, WebSocketException):
                continue
            except Refusal as refusal:
                if refusal.code not in _PASSING:
                    raise

    def _receive(self, message: protocol.ServerMessage) -> None:
        if isinstance(message, Update):
            self._hello = replace(self._hello, since=message.seq)
            if message.seq > self.seq:  # an earlier one is already in the welcome's state
                self.state = updated(self.state, message)
                self.seq, self.head = message.seq, message.head
            for queue in self._listeners:
                queue.put_nowait(message)
        elif isinstance(message, Online):
            self.online = message.seats
        elif isinstance(message, Chunk) and message.id in self._pending:
            self._pending[message.id].chunks.append(message.text)
        elif isinstance(message, Refused) and message.id is None:
            if message.code not in _PASSING:
                raise Refusal(message.code, message.message)
        elif isinstance(message, Accepted | Answer | Refused) and message.id in self._pending:
            reply = self._pending[message.id].reply
            if reply.done():
                return
            if isinstance(message, Refused):
                reply.set_exception(Refusal(message.code, message.message))
            else:
                reply.set_result(message)

    def _end(self, error: Exception) -> None:
        self._ended = self._ended or error
        for _, reply, _ in self._pending.values():
            if not reply.done():
                reply.set_exception(error)
        for queue in self._listeners:
            queue.put_nowait(None)
