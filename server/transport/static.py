"""The browser table's files. They are read once, so no request ever names a path on disk."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_MEDIA_TYPES = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_AUTHORITY = re.compile(r"[A-Za-z0-9.-]+(:[0-9]+)?")


class PageFile(NamedTuple):
    body: bytes
    media_type: str
    etag: str


@cache
def page_files() -> dict[str, PageFile]:
    """Each file, by its path within the page's folder."""
    return dict(_files_in(files("holotable.clients").joinpath("web"), ""))


def page_file(path: str, request: Request) -> Response | None:
    file = page_files().get("index.html" if path == "/" else path.removeprefix("/"))
    if file is None:
        return None
    headers = Headers(
        {
            "Content-Type": file.media_type,
            "Content-Length": str(len(file.body)),
            "Connection": "close",
            "ETag": file.etag,
            "Cache-Control": "no-cache",  # so that an upgrade is seen at the next load
            "Content-Security-Policy": _policy(request),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Access-Control-Allow-Origin": "*",  # other pages may import the elements
        }
    )
    if file.etag in request.headers.get_all("If-None-Match"):
        return Response(HTTPStatus.NOT_MODIFIED, HTTPStatus.NOT_MODIFIED.phrase, headers)
    return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, headers, file.body)


def _policy(request: Request) -> str:
    # Not every browser takes 'self' to include the server's own websocket.
    hosts = [each for each in request.headers.get_all("Host") if _AUTHORITY.fullmatch(each)]
    return _POLICY.format(sockets=f" ws://{hosts[0]} wss://{hosts[0]}" if hosts else "")


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, PageFile]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _files_in(each, f"{prefix}{each.name}/")
        elif media_type := _MEDIA_TYPES.get(each.name.rpartition(".")[2]):
            body = each.read_bytes()
            etag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
            yield prefix + each.name, PageFile(body, media_type, etag)
