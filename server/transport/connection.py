"""Writing to clients' sockets, at a bounded cost to the server whatever they do."""

import asyncio
from collections.abc import Callable
from functools import lru_cache

from websockets.asyncio.server import ServerConnection
from websockets.frames import TEXT, CloseCode, Frame
from websockets.protocol import OPEN

UNSENT_BYTES = 4 * 1024 * 1024


class BoundedConnection(ServerConnection):
    def data_received(self, data: bytes) -> None:
        """The library answers every ping, even from a client that never reads the answers."""
        unsent = self.transport.get_write_buffer_size()
        super().data_received(data)
        if self.transport.get_write_buffer_size() > max(unsent, UNSENT_BYTES):
            self.transport.abort()


class Outbox:
    """Writes wait for the loop's next pass. In one sweep they cost less than amid the rules."""

    def __init__(self) -> None:
        self._due: list[SocketConnection] = []

    def add(self, connection: "SocketConnection") -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._sweep)
        self._due.append(connection)

    def _sweep(self) -> None:
        due, self._due = self._due, []
        for connection in due:
            connection.flush()


class SocketConnection:
    def __init__(
        self, socket: ServerConnection, outbox: Outbox, base_url: Callable[[], str]
    ) -> None:
        self._socket = socket
        self._outbox = outbox
        self._base_url = base_url
        self._frames: list[bytes] = []
        self._closing: asyncio.Task[None] | None = None

    @property
    def base_url(self) -> str:
        return self._base_url()

    @property
    def is_open(self) -> bool:
        return self._socket.protocol.state is OPEN and not self._socket.transport.is_closing()

    def send(self, message: bytes) -> None:
        if not self._frames:
            self._outbox.add(self)
        self._frames.append(_framed(message))

    def flush(self) -> None:
        data, self._frames = b"".join(self._frames), []
        transport = self._socket.transport
        # The library would buffer without limit for a client that has stopped reading.
        if transport.get_write_buffer_size() > UNSENT_BYTES:
            transport.abort()
        elif self.is_open:
            transport.write(data)

    async def send_patiently(self, message: bytes) -> None:
        self.flush()
        await self._socket.send(message, text=True)

    async def close(self, code: CloseCode, reason: str) -> None:
        self.flush()
        await self._socket.close(code, reason)

    def hang_up(self, reason: str) -> None:
        self._closing = asyncio.create_task(self.close(CloseCode.POLICY_VIOLATION, reason))


@lru_cache(maxsize=4)
def _framed(message: bytes) -> bytes:
    """With no mask and no compression, a frame is the same for every client that gets it."""
    return Frame(TEXT, message).serialize(mask=False)
