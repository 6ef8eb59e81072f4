"""The sockets that a server listens on."""

import asyncio
import errno
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from websockets.asyncio.server import ServerConnection, serve

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted
from holotable.server.addresses import is_local, network_address, network_addresses
from holotable.server.live.lobby import Host, Lobby
from holotable.server.live.registry import TableRegistry
from holotable.server.protocol import MESSAGE_BYTES
from holotable.server.storage.secrets import new_token
from holotable.server.transport.config import (
    DEFAULT_HOST,
    EVERY_ADDRESS,
    ListenConfig,
    authority_of,
)
from holotable.server.transport.connection import BoundedSocket, SocketConnection
from holotable.server.transport.routes import Routes
from holotable.server.transport.websocket import handle_connection

# At lower levels the library logs whole frames, and a hello holds a token.
_socket_logger = logging.getLogger("holotable.sockets")
_socket_logger.setLevel(logging.CRITICAL)


class _Listener:
    """The sockets that a server listens on, and the address that links to it should have."""

    def __init__(
        self, registry: TableRegistry, config: ListenConfig, host: Host, servers: AsyncExitStack
    ) -> None:
        self.config = config
        self._registry = registry
        self._servers = servers
        self._routes = Routes(registry.store, config)
        self._lobby = Lobby(registry.store, host, self._open_to_network)
        self._hosts: set[str] = set()  # those listened on
        self._on_network: str | None = None  # the address in links
        self._chosen = config.network_address is not None  # by the host, and so never passed over
        self._opening = asyncio.Lock()
        if config.host == EVERY_ADDRESS and not config.public_url:
            self._on_network = config.network_address or network_address()

    async def listen(self, host: str) -> None:
        try:
            server = await serve(
                self._handle_connection,
                host,
                self.config.port,
                ssl=self.config.tls,
                process_request=self._routes.respond,
                create_connection=BoundedSocket,
                max_size=MESSAGE_BYTES,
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
        self._hosts.add(host)
        self.config = self.config._replace(port=server.sockets[0].getsockname()[1])

    def link_url(self, authority: str) -> str:
        """A link to localhost is of no use on a phone, so give one that is, if there is one."""
        if self._on_network and (self._chosen or is_local(f"//{authority}")):
            authority = f"{self._on_network}:{self.config.port}"
        return self.config.url(authority)

    async def _open_to_network(self, chosen: str | None) -> None:
        if chosen and chosen not in (each.address for each in network_addresses()):
            raise Refusal("no_network", f"This computer has no private address {quoted(chosen)}.")
        async with self._opening:
            address = chosen or self._on_network or self.config.network_address or network_address()
            if not address:
                raise Refusal("no_network", "This computer is not on a home or office network.")
            if self._hosts.isdisjoint({address, EVERY_ADDRESS}):
                await self.listen(address)
            self._on_network = address
            self._chosen |= chosen is not None

    async def _handle_connection(self, socket: ServerConnection) -> None:
        assert isinstance(socket, BoundedSocket)
        assert socket.request, "the handshake is over"
        base_url = partial(self.link_url, authority_of(socket.request))
        await handle_connection(self._registry, self._lobby, SocketConnection(socket, base_url))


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
