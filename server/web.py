"""Listening: the websocket at /ws, and plain HTTP for everything else."""

import errno
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from holotable.domain.refusal import Refusal
from holotable.server.house import House
from holotable.server.protocol import HELLO_BYTES
from holotable.server.sockets import converse

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"

# At lower levels the library logs whole frames, and a hello holds a token.
_socket_logger = logging.getLogger("holotable.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class Door(NamedTuple):
    """Where and how a server listens."""

    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    tls: ssl.SSLContext | None = None
    origins: tuple[str, ...] = ()  # if any are given, other sites' pages are kept out
    public_url: str | None = None  # for links, when a proxy stands in front

    def url(self, authority: str) -> str:
        return self.public_url or f"{'https' if self.tls else 'http'}://{authority}"

    def lets_in(self, request: Request) -> bool:
        """Programs send no origin, and the server's own page is always welcome."""
        allowed = {each.rstrip("/").lower() for each in self.origins}
        own = self.url(_authority(request)).rstrip("/").lower()
        origins = (each.lower() for each in request.headers.get_all("Origin"))
        return not allowed or all(each in allowed or each == own for each in origins)


@asynccontextmanager
async def listening(house: House, door: Door) -> AsyncIterator[str]:
    """Serve until the block ends. It is given the server's address."""

    def route(socket: ServerConnection, request: Request) -> Response | None:
        path = urlsplit(request.path).path
        if path == "/ws":
            if door.lets_in(request):
                return None
            return socket.respond(HTTPStatus.FORBIDDEN, "This origin is not allowed.\n")
        if path == "/healthz":
            return socket.respond(HTTPStatus.OK, "ok\n")
        return socket.respond(HTTPStatus.NOT_FOUND, "Not found. The websocket is at /ws.\n")

    async def handle(socket: ServerConnection) -> None:
        assert socket.request, "the handshake is over"
        await converse(house, socket, door.url(_authority(socket.request)))

    try:
        server = await serve(
            handle,
            door.host,
            door.port,
            ssl=door.tls,
            process_request=route,
            max_size=HELLO_BYTES,
            compression=None,  # it costs much time and memory, and messages are small
            close_timeout=2,
            server_header=None,
            logger=_socket_logger,
        )
    except (OSError, UnicodeError) as error:
        in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "the port is in use. Choose another with --port" if in_use else error
        raise Refusal(
            "cannot_listen", f"Cannot listen on {door.host}:{door.port}: {cause}."
        ) from None
    async with server:
        host = f"[{door.host}]" if ":" in door.host else door.host
        yield door.url(f"{host}:{server.sockets[0].getsockname()[1]}")


def _authority(request: Request) -> str:
    return next(iter(request.headers.get_all("Host")), f"{DEFAULT_HOST}:{DEFAULT_PORT}")
