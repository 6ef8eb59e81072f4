"""The websocket shell: one conversation, from its hello to its close."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache, partial

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import TEXT, CloseCode, Frame
from websockets.protocol import OPEN

from holotable.domain.chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.server import protocol
from holotable.server.downloads import send_file
from holotable.server.house import House
from holotable.server.lobby import Lobby
from holotable.server.room import Guest, Room

HELLO_SECONDS = 10.0
UNSENT_BYTES = 4 * 1024 * 1024

logger = logging.getLogger("holotable")


class BoundedConnection(ServerConnection):
    def data_received(self, data: bytes) -> None:
        """The library answers every ping, even from a client that never reads the answers."""
        unsent = self.transport.get_write_buffer_size()
        super().data_received(data)
        if self.transport.get_write_buffer_size() > max(unsent, UNSENT_BYTES):
            self.transport.abort()


class SocketLine:
    def __init__(self, socket: ServerConnection, base_url: Callable[[], str]) -> None:
        self._base_url = base_url
        self._socket = socket
        self._closing: asyncio.Task[None] | None = None

    @property
    def base_url(self) -> str:
        return self._base_url()

    @property
    def is_open(self) -> bool:
        return self._socket.protocol.state is OPEN and not self._socket.transport.is_closing()

    def send(self, *messages: bytes) -> None:
        transport = self._socket.transport
        # The library would buffer without limit for a client that has stopped reading.
        if transport.get_write_buffer_size() > UNSENT_BYTES:
            transport.abort()
        elif self.is_open:
            transport.write(b"".join(map(_framed, messages)))

    async def send_patiently(self, message: bytes) -> None:
        await self._socket.send(message, text=True)

    def hang_up(self, reason: str) -> None:
        self._closing = asyncio.create_task(self._socket.close(CloseCode.POLICY_VIOLATION, reason))

    def refuse(self, message_id: str | None, error: Exception) -> Refusal:
        refusal = _as_refusal(error)
        self.send(protocol.encode(protocol.Refused(message_id, refusal.code, refusal.message)))
        return refusal


@lru_cache(maxsize=4)
def _framed(message: bytes) -> bytes:
    """With no mask and no compression, a frame is the same for every client that gets it."""
    return Frame(TEXT, message).serialize(mask=False)


async def converse(
    house: House, lobby: Lobby, socket: ServerConnection, base_url: Callable[[], str]
) -> None:
    line = SocketLine(socket, base_url)
    with suppress(ConnectionClosed):
        try:
            hello = await _hello(socket)
            if isinstance(hello, protocol.HostHello):
                return await _attend_host(lobby, hello, socket, line)
            room = await house.room(hello.table)
            # Raised before the welcome goes out, since a large command may follow it at once.
            socket.protocol.max_message_size = protocol.MESSAGE_BYTES
            guest = await room.admit(line, hello)
        except ConnectionClosed:
            raise
        except Exception as error:
            await socket.close(CloseCode.POLICY_VIOLATION, line.refuse(None, error).code)
            return None
        try:
            await room.catch_up(guest, hello.since or 0)
            async for frame in socket:
                await _handle(line, frame, partial(_dispatch, room, guest))
        except (Refusal, Damaged) as error:
            await socket.close(CloseCode.INTERNAL_ERROR, line.refuse(None, error).code)
        finally:
            room.leave(guest)


async def _attend_host(
    lobby: Lobby, hello: protocol.HostHello, socket: ServerConnection, line: SocketLine
) -> None:
    lobby.admit(hello.token)
    socket.protocol.max_message_size = protocol.MESSAGE_BYTES
    await lobby.show(line)
    async for frame in socket:
        await _handle(line, frame, partial(lobby.attend, line))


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
    line: SocketLine,
    frame: str | bytes,
    dispatch: Callable[[protocol.ClientMessage], Awaitable[None]],
) -> None:
    message_id = None
    try:
        data = protocol.decode_frame(frame)
        message_id = protocol.id_in(data)
        # Once a client has gone, nobody would hear the answers to what it left queued.
        if line.is_open or data.get("type") == "command":
            await dispatch(protocol.read_message(data))
    except ConnectionClosed:
        raise
    except Exception as error:
        line.refuse(message_id, error)
        await asyncio.sleep(0)  # a flood of bad frames must not keep the loop to itself


def _dispatch(room: Room, guest: Guest, message: protocol.ClientMessage) -> Awaitable[None]:
    if isinstance(message, protocol.Command):
        return room.command(guest, message)
    if isinstance(message, protocol.Query):
        return room.query(guest, message)
    if isinstance(message, protocol.Download):
        return send_file(room, guest, message)
    if isinstance(message, protocol.HostRequest):
        raise Refusal("not_allowed", f"Only the host can send {message.tag()}.")
    raise Refusal("bad_frame", "This socket has already said hello.")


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
