"""The websocket shell: one conversation, from its hello to its close."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.server import protocol
from holotable.server.live.downloads import send_file
from holotable.server.live.lobby import Lobby
from holotable.server.live.registry import TableRegistry
from holotable.server.live.table import Client, LiveTable
from holotable.server.transport.connection import SocketConnection

HELLO_SECONDS = 10.0

logger = logging.getLogger("holotable")


async def handle_connection(
    registry: TableRegistry, lobby: Lobby, socket: ServerConnection, connection: SocketConnection
) -> None:
    with suppress(ConnectionClosed):
        try:
            hello = await _hello(socket)
            if isinstance(hello, protocol.HostHello):
                return await _attend_host(lobby, hello, socket, connection)
            live_table = await registry.live_table(hello.table)
            # Raised before the welcome goes out, since a large command may follow it at once.
            socket.protocol.max_message_size = protocol.MESSAGE_BYTES
            client = await live_table.admit(connection, hello)
        except ConnectionClosed:
            raise
        except Exception as error:
            await connection.close(
                CloseCode.POLICY_VIOLATION, _refuse(connection, None, error).code
            )
            return None
        try:
            await live_table.catch_up(client, hello.since or 0)
            async for frame in socket:
                await _handle(connection, frame, partial(_dispatch, live_table, client))
        except (Refusal, Damaged) as error:
            await connection.close(CloseCode.INTERNAL_ERROR, _refuse(connection, None, error).code)
        finally:
            live_table.leave(client)


async def _attend_host(
    lobby: Lobby, hello: protocol.HostHello, socket: ServerConnection, connection: SocketConnection
) -> None:
    lobby.admit(hello.token)
    socket.protocol.max_message_size = protocol.MESSAGE_BYTES
    await lobby.show(connection)
    async for frame in socket:
        await _handle(connection, frame, partial(lobby.attend, connection))


async def _hello(socket: ServerConnection) -> protocol.Hello | protocol.HostHello:
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            frame = await socket.recv()
    except TimeoutError:
        raise Refusal("no_hello", f"No hello came within {HELLO_SECONDS:g} seconds.") from None
    message = protocol.read_message(protocol.decode_frame(frame))
    if not isinstance(message, protocol.Hello | protocol.HostHello):
        raise Refusal("no_hello", "The first message must be a hello.")
    return message


async def _handle(
    connection: SocketConnection,
    frame: str | bytes,
    dispatch: Callable[[protocol.ClientMessage], Awaitable[None]],
) -> None:
    message_id = None
    try:
        data = protocol.decode_frame(frame)
        message_id = protocol.id_in(data)
        # Once a client has gone, nobody would hear the answers to what it left queued.
        if connection.is_open or data.get("type") == "command":
            await dispatch(protocol.read_message(data))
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
