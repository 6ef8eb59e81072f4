"""The websocket shell: one conversation, from its hello to its close."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.server import protocol
from holotable.server.live import metrics
from holotable.server.live.backups import Upload
from holotable.server.live.client import Client
from holotable.server.live.downloads import send_file
from holotable.server.live.lobby import Lobby
from holotable.server.live.registry import TableRegistry
from holotable.server.live.table import LiveTable
from holotable.server.transport.connection import LONG_HELLO, BoundedSocket, SocketConnection

HELLO_SECONDS = 10.0

logger = logging.getLogger("holotable")


async def handle_connection(
    registry: TableRegistry, lobby: Lobby, connection: SocketConnection
) -> None:
    with suppress(ConnectionClosed), metrics.CONNECTIONS.track_inprogress():
        async with _closing_on_error(connection, CloseCode.POLICY_VIOLATION):
            match await _hello(connection.socket):
                case protocol.HostHello(token=token):
                    lobby.admit(token)
                    await lobby.show(connection)
                    with Upload() as upload:
                        await _converse(connection, partial(lobby.attend, connection, upload))
                case protocol.Hello() as hello:
                    await _attend_seat(await registry.live_table(hello.table), connection, hello)


async def _attend_seat(
    live_table: LiveTable, connection: SocketConnection, hello: protocol.Hello
) -> None:
    client = await live_table.admit(connection, hello)
    async with _closing_on_error(connection, CloseCode.INTERNAL_ERROR):
        try:
            await live_table.catch_up(client, hello.since or 0)
            await _converse(connection, partial(_dispatch, live_table, client))
        finally:
            live_table.leave(client)


@asynccontextmanager
async def _closing_on_error(connection: SocketConnection, code: CloseCode) -> AsyncIterator[None]:
    try:
        yield
    except ConnectionClosed:
        raise
    except Exception as error:
        await connection.socket.close(code, _refuse(connection, None, error).code)


async def _hello(socket: BoundedSocket) -> protocol.Hello | protocol.HostHello | None:
    """The first message, or None if it was so long that the socket has been closed."""
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            frame = await socket.recv()
    except TimeoutError:
        raise Refusal("no_hello", f"No hello came within {HELLO_SECONDS:g} seconds.") from None
    socket.greeted = True
    if len(frame.encode() if isinstance(frame, str) else frame) > protocol.HELLO_BYTES:
        await socket.close(CloseCode.MESSAGE_TOO_BIG, LONG_HELLO)
        return None
    message = protocol.read_message(protocol.decode_frame(frame))
    if not isinstance(message, protocol.Hello | protocol.HostHello):
        raise Refusal("no_hello", "The first message must be a hello.")
    return message


async def _converse(
    connection: SocketConnection, dispatch: Callable[[protocol.ClientMessage], Awaitable[None]]
) -> None:
    """Answer each message in turn, until the client goes."""
    async for frame in connection.socket:
        message_id = None
        try:
            data = protocol.decode_frame(frame)
            message_id = protocol.id_in(data)
            # Once a client has gone, nobody would hear the answers to what it left queued.
            if connection.socket.is_open or data.get("type") == "command":
                message = protocol.read_message(data)
                with metrics.LATENCY.labels(message.tag()).time():
                    await dispatch(message)
        except ConnectionClosed:
            raise
        except Exception as error:
            _refuse(connection, message_id, error)
            await asyncio.sleep(0)  # a flood of bad frames must not keep the loop to itself


def _dispatch(
    live_table: LiveTable, client: Client, message: protocol.ClientMessage
) -> Awaitable[None]:
    if isinstance(message, protocol.Command):
        return live_table.command(client, message)
    if isinstance(message, protocol.Query):
        return live_table.query(client, message)
    if isinstance(message, protocol.Download):
        return send_file(live_table, client, message)
    if isinstance(message, protocol.HostRequest):
        raise Refusal("not_allowed", f"Only the host can send {message.tag()}.")
    raise Refusal("bad_frame", "This socket has already said hello.")


def _refuse(connection: SocketConnection, message_id: str | None, error: Exception) -> Refusal:
    refusal = _as_refusal(error)
    metrics.REFUSALS.labels(refusal.code).inc()
    connection.send(protocol.encode(protocol.Refused(message_id, refusal.code, refusal.message)))
    return refusal


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, Damaged):
        logger.error("%s", error)
        return Refusal("damaged", str(error))
    # The details go to the host alone: they might quote something that this seat may not see.
    logger.error("A message could not be handled", exc_info=error)
    return Refusal(
        "server_error",
        f"The server or the game's rules failed on that ({type(error).__name__}), and nothing was "
        "changed. The host's log has the details.",
    )
