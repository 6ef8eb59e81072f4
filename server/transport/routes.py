"""Plain HTTP: the page, the Foundry module, health checks, and the way to the websocket."""

import asyncio
import logging
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from holotable.domain.refusal import Refusal
from holotable.server.storage.rows import FORMAT_STREAM
from holotable.server.storage.store import Store
from holotable.server.transport.config import ListenConfig, authority_of
from holotable.server.transport.connection import METHODS, wrong_method
from holotable.server.transport.foundry_module import MANIFEST_PATH, ZIP_PATH, manifest, module_zip
from holotable.server.transport.static import page_file, page_files

READY_SECONDS = 3.0

_MODULE_FILES = {
    MANIFEST_PATH: (manifest, "application/json"),
    ZIP_PATH: (module_zip, "application/zip"),
}

logger = logging.getLogger("holotable")


class Routes:
    def __init__(self, store: Store, config: ListenConfig) -> None:
        self._store = store
        self._config = config
        self._probe: asyncio.Task[bool] | None = None

    async def respond(self, socket: ServerConnection, request: Request) -> Response | None:
        """The response to a request, or None to go on to the websocket handshake."""
        if request.method not in METHODS:
            return wrong_method(socket)
        response = await self._get(socket, request)
        if response and request.method == "HEAD":
            response.body = b""
        return response

    async def _get(self, socket: ServerConnection, request: Request) -> Response | None:
        path, prefix = request.path.partition("?")[0], self._config.public_path
        if prefix and path == prefix:  # the page finds its files only from a folder's address
            moved = socket.respond(HTTPStatus.PERMANENT_REDIRECT, f"The page is at {prefix}/.\n")
            moved.headers["Location"] = f"{prefix}/"
            return moved
        # A proxy may pass the public path on, or take it off.
        if prefix and path.startswith(f"{prefix}/") and not _is_file(path):
            path = path.removeprefix(prefix)
        if path == "/ws":
            return self._check_handshake(socket, request)
        if path == "/healthz":
            return socket.respond(HTTPStatus.OK, "ok\n")
        if path == "/readyz":
            if await self._database_answers():
                return socket.respond(HTTPStatus.OK, "ok\n")
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The database does not answer.\n")
        if path in _MODULE_FILES:
            make, media_type = _MODULE_FILES[path]
            return _attachment(make(self._config.url(authority_of(request))), media_type)
        return page_file(path, request) or socket.respond(
            HTTPStatus.NOT_FOUND, "Not found. The page is at /, and the websocket at /ws.\n"
        )

    def _check_handshake(self, socket: ServerConnection, request: Request) -> Response | None:
        if request.method != "GET":
            refusal = socket.respond(HTTPStatus.METHOD_NOT_ALLOWED, "A websocket opens with GET.\n")
            refusal.headers["Allow"] = "GET"
            return refusal
        if not self._config.lets_in(request):
            return socket.respond(HTTPStatus.FORBIDDEN, "This origin is not allowed.\n")
        return None

    async def _database_answers(self) -> bool:
        """Requests share one probe, so that a database that hangs holds one thread at most."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(asyncio.to_thread(self._try_database))
        probe = self._probe
        await asyncio.wait([probe], timeout=READY_SECONDS)
        return probe.done() and probe.result()

    def _try_database(self) -> bool:
        try:
            self._store.last_seq(FORMAT_STREAM)
        except Refusal as refusal:
            logger.warning("%s", refusal)
            return False
        return True


def _is_file(path: str) -> bool:
    return path in _MODULE_FILES or path.removeprefix("/") in page_files()


def _attachment(body: bytes, media_type: str) -> Response:
    headers = {
        "Content-Type": media_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, Headers(headers), body)
