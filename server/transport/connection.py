"""A client's socket, at a bounded cost to the server whatever the client does."""

import asyncio
import re
import sys
from collections.abc import Callable
from http import HTTPStatus
from typing import ClassVar, cast

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import InvalidMessage
from websockets.frames import CloseCode
from websockets.http11 import Response
from websockets.protocol import State

from holotable.server.protocol import HELLO_BYTES

UNSENT_BYTES = 4 * 1024 * 1024
# Windows' select() fails when it is given more than 512 sockets, and would stop the server.
MOST_SOCKETS = 500 if sys.platform == "win32" else sys.maxsize
LONG_HELLO = f"A hello may be {HELLO_BYTES:,} bytes at most."
METHODS = ("GET", "HEAD")
_REQUEST_LINE = re.compile(rb"([A-Z]{1,20}) ")


def wrong_method(socket: ServerConnection) -> Response:
    refusal = socket.respond(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.\n")
    refusal.headers["Allow"] = ", ".join(METHODS)
    return refusal


class BoundedSocket(ServerConnection):
    """The library's connection, with the limits that it lacks. They use asyncio's own callbacks."""

    _open: ClassVar[int] = 0

    greeted = False  # whether its first message has been read
    _bytes_before_greeting = 0
    _method: str | None = None  # of its HTTP request, until that is answered
    _closing: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._transport = cast(asyncio.Transport, transport)
        BoundedSocket._open += 1
        if BoundedSocket._open > MOST_SOCKETS:
            self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        BoundedSocket._open -= 1
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.state is State.CONNECTING:
            if self._method is None:
                self._method = line[1].decode() if (line := _REQUEST_LINE.match(data)) else ""
        elif not self.greeted:
            # A stranger must not make us hold a message of the size that a seat may send.
            if self._bytes_before_greeting > 2 * HELLO_BYTES:
                return self.close_soon(CloseCode.MESSAGE_TOO_BIG, LONG_HELLO)
            self._bytes_before_greeting += len(data)
        # The library answers every ping, even from a client that never reads the answers.
        unsent = self._transport.get_write_buffer_size()
        super().data_received(data)
        if self._transport.get_write_buffer_size() > max(unsent, UNSENT_BYTES):
            self._transport.abort()
        return None

    def send_data(self) -> None:
        """The library would hang up in silence on a request that it cannot read, or with a body."""
        if self._method and isinstance(self.protocol.handshake_exc, InvalidMessage):
            refusal = (
                self.respond(HTTPStatus.BAD_REQUEST, "Send well-formed HTTP, with no body.\n")
                if self._method in METHODS
                else wrong_method(self)
            )
            self._method = ""
            self._transport.write(refusal.serialize())
        super().send_data()

    @property
    def is_open(self) -> bool:
        return self.state is State.OPEN and not self._transport.is_closing()

    def send_nowait(self, message: bytes) -> None:
        """`broadcast` would buffer without limit for a client that has stopped reading."""
        if self._transport.get_write_buffer_size() > UNSENT_BYTES:
            self._transport.abort()
        elif self.is_open:
            broadcast([self], message, text=True)

    def close_soon(self, code: CloseCode, reason: str) -> None:
        self._closing = self._closing or asyncio.create_task(self.close(code, reason))


class SocketConnection:
    """A socket as tables and the lobby see it."""

    def __init__(self, socket: BoundedSocket, base_url: Callable[[], str]) -> None:
        self.socket = socket
        self._base_url = base_url

    @property
    def base_url(self) -> str:
        return self._base_url()

    def send(self, message: bytes) -> None:
        self.socket.send_nowait(message)

    async def send_patiently(self, message: bytes) -> None:
        await self.socket.send(message, text=True)

    def hang_up(self, reason: str) -> None:
        self.socket.close_soon(CloseCode.POLICY_VIOLATION, reason)

    def ask_to_resume(self) -> None:
        self.socket.close_soon(CloseCode.INTERNAL_ERROR, "Connect again, with `since`.")
