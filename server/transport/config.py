"""Where a server listens, what its links say, and whose pages it lets in."""

import re
import ssl
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from websockets.http11 import Request

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted

DEFAULT_HOST = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
DEFAULT_PORT = 8765
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"

_ORIGIN = re.compile(r"([^/]*//[^/?#]*).*", re.DOTALL)
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


class ListenConfig(NamedTuple):
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    tls: ssl.SSLContext | None = None
    origins: tuple[str, ...] = ()  # if any are given, other sites' pages are kept out
    public_url: str | None = None  # for links, when a proxy stands in front
    network_address: str | None = None  # for links on a local network, if the host has chosen it

    @property
    def public_path(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")

    def url(self, authority: str) -> str:
        return self.public_url or self._direct_url(authority)

    def lets_in(self, request: Request) -> bool:
        """Programs send no origin, and the server's own page is welcome at either address."""
        authority = authority_of(request)
        allowed = {*map(_origin, (*self.origins, self.url(authority), self._direct_url(authority)))}
        return not self.origins or allowed >= {*map(_origin, request.headers.get_all("Origin"))}

    def _direct_url(self, authority: str) -> str:
        return f"{'https' if self.tls else 'http'}://{authority}"


def checked_url(url: str, flag: str) -> str:
    """An address that links can be made from."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not {*"?# <>"} & {*url}:
            return url
    raise Refusal(
        "bad_field", f"{flag} is an address such as https://example.org/table, not {quoted(url)}."
    )


def authority_of(request: Request) -> str:
    return next(iter(request.headers.get_all("Host")), f"{DEFAULT_HOST}:{DEFAULT_PORT}")


def _origin(url: str) -> str:
    """As a browser writes it: in lower case, with no path and no default port."""
    return _DEFAULT_PORT.sub(r"\1\2", _ORIGIN.sub(r"\1", url.lower()))
