"""Listening: the websocket at /ws, and plain HTTP for everything else."""

import asyncio
import errno
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from holotable.domain.refusal import Refusal
from holotable.server.addresses import is_local, network_address
from holotable.server.live.lobby import Host, Lobby
from holotable.server.live.registry import TableRegistry
from holotable.server.protocol import HELLO_BYTES
from holotable.server.storage.secrets import new_token
from holotable.server.transport.connection import BoundedConnection, Outbox, SocketConnection
from holotable.server.transport.foundry_module import MANIFEST_PATH, ZIP_PATH, manifest, module_zip
from holotable.server.transport.static import page_file
from holotable.server.transport.websocket import handle_connection

DEFAULT_HOST = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
DEFAULT_PORT = 8765
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"

# At lower levels the library logs whole frames, and a hello holds a token.
_socket_logger = logging.getLogger("holotable.sockets")
_socket_logger.setLevel(logging.CRITICAL)

_MODULE_FILES = {
    MANIFEST_PATH: (manifest, "application/json"),
    ZIP_PATH: (module_zip, "application/zip"),
}


class ListenConfig(NamedTuple):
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


class _Listener:
    """The sockets that a server listens on, and the address that links to it should have."""

    def __init__(
        self, registry: TableRegistry, config: ListenConfig, host: Host, servers: AsyncExitStack
    ) -> None:
        self.config = config
        self._registry = registry
        self._servers = servers
        self._lobby = Lobby(registry.store, host, self._open_to_network)
        self._on_network = network_address() if config.host == EVERY_ADDRESS else None
        self._opening = asyncio.Lock()
        self._outbox = Outbox()

    async def listen(self, host: str) -> None:
        try:
            server = await serve(
                self._handle_connection,
                host,
                self.config.port,
                ssl=self.config.tls,
                process_request=self._route,
                create_connection=BoundedConnection,
                max_size=HELLO_BYTES,
                max_queue=2,  # messages read ahead, of up to 1 MiB each
                compression=None,  # it costs much time and memory, and messages are small
                close_timeout=2,
                server_header=None,
                logger=_socket_logger,
            )
        except (OSError, UnicodeError) as error:
            in_use = getattr(error, "errno", None) == errno.EADDRINUSE
            cause = "the port is in use. Choose another with --port" if in_use else error
            raise Refusal(
                "cannot_listen", f"Cannot listen on {host}:{self.config.port}: {cause}."
            ) from None
        await self._servers.enter_async_context(server)
        self.config = self.config._replace(port=server.sockets[0].getsockname()[1])

    def link_url(self, authority: str) -> str:
        """A link to localhost is of no use on a phone, so give one that is, if there is one."""
        if self._on_network and is_local(f"//{authority}"):
            authority = f"{self._on_network}:{self.config.port}"
        return self.config.url(authority)

    async def _open_to_network(self) -> None:
        async with self._opening:
            if self._on_network:
                return
            if not (address := network_address()):
                raise Refusal("no_network", "This computer is not on a home or office network.")
            await self.listen(address)
            self._on_network = address

    def _route(self, socket: ServerConnection, request: Request) -> Response | None:
        path = request.path.partition("?")[0]
        if path == "/ws":
            if self.config.lets_in(request):
                return None
            return socket.respond(HTTPStatus.FORBIDDEN, "This origin is not allowed.\n")
        if path == "/healthz":
            return socket.respond(HTTPStatus.OK, "ok\n")
        if path in _MODULE_FILES:
            make, media_type = _MODULE_FILES[path]
            return _attachment(make(self.config.url(_authority(request))), media_type)
        return page_file(path, request) or socket.respond(
            HTTPStatus.NOT_FOUND, "Not found. The page is at /, and the websocket at /ws.\n"
        )

    async def _handle_connection(self, socket: ServerConnection) -> None:
        assert socket.request, "the handshake is over"
        base_url = partial(self.link_url, _authority(socket.request))
        await handle_connection(
            self._registry, self._lobby, socket, SocketConnection(socket, self._outbox, base_url)
        )


@asynccontextmanager
async def listening(
    registry: TableRegistry, config: ListenConfig, host: Host | None = None
) -> AsyncIterator[str]:
    """Serve until the block ends. It is given the server's address."""
    async with AsyncExitStack() as servers:
        listener = _Listener(registry, config, host or Host(new_token()), servers)
        await listener.listen(config.host)
        name = DEFAULT_HOST if config.host == EVERY_ADDRESS else config.host
        yield listener.link_url(f"{f'[{name}]' if ':' in name else name}:{listener.config.port}")


def _attachment(body: bytes, media_type: str) -> Response:
    headers = {
        "Content-Type": media_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, Headers(headers), body)


def _authority(request: Request) -> str:
    return next(iter(request.headers.get_all("Host")), f"{DEFAULT_HOST}:{DEFAULT_PORT}")
