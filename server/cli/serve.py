"""holotable serve and demo."""

import asyncio
import os
import signal
import ssl
import sys
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.server.addresses import is_local
from holotable.server.cli.console import Database, say
from holotable.server.live.lobby import Host
from holotable.server.live.registry import RATE_LIMIT, TableRegistry, tune_python
from holotable.server.protocol import seat_link
from holotable.server.scripts.runner import demos
from holotable.server.storage.open import open_store
from holotable.server.storage.secrets import new_token
from holotable.server.storage.store import Store
from holotable.server.transport.listener import DEFAULT_HOST, DEFAULT_PORT, ListenConfig, listening

Port = Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")]
Address = Annotated[str, typer.Option(help="Use 0.0.0.0 to let other machines in.")]

_SHORTEST_HOST_TOKEN = 16


def serve(
    db: Database = None,
    host: Address = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    rate_limit: Annotated[
        int, typer.Option(min=0, max=10**6, help="Commands a second from one seat; 0 for no limit.")
    ] = RATE_LIMIT,
    tls_cert: Annotated[Path | None, typer.Option(help="A PEM certificate chain.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its key, if in another file.")] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="Keep out pages from all other sites. Repeatable.")
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(help="The address to put in links, behind a proxy.")
    ] = None,
    host_token: Annotated[
        str | None,
        typer.Option(
            envvar="HOLOTABLE_HOST_TOKEN",
            help="The token of the host link.",
            show_default="a new one at each start",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the lobby in a browser.")] = False,
) -> None:
    """Serve every table in a database."""
    config = ListenConfig(
        host, port, _tls(tls_cert, tls_key), tuple(allow_origin or ()), public_url
    )
    if host_token is not None and not _SHORTEST_HOST_TOKEN <= len(host_token) <= limits.NAME:
        raise Refusal(
            "bad_token", f"A host token has {_SHORTEST_HOST_TOKEN} to {limits.NAME} characters."
        )
    hosting = Host(host_token or new_token())

    def ready(url: str) -> None:
        say([f"Serving at {url}"])
        # A token that the host chose is one that she knows, and a server's output is often kept.
        if not host_token:
            say(_way_in(hosting, url))
        if browser:
            _open_browser(hosting.link(url))

    with open_store(db) as store:
        asyncio.run(_run(store, config, hosting, rate_limit, ready))


def demo(
    host: Address = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open the lobby in a browser.")] = True,
) -> None:
    """Serve a ready-made table of each game. Nothing is kept when it stops."""
    tables = list(demos())
    hosting = Host(new_token(), {played.repository.id: played.tokens for played in tables})

    def links(url: str) -> Iterator[str]:
        yield f"Serving the demo at {url}"
        for played in tables:
            game = played.repository.table.game
            yield f"\n{game.name} ({game.ruleset})"
            for seat, token in played.tokens.items():
                yield f"  {seat:<16}{seat_link(url, played.repository.id, token)}"
        yield ""
        yield from _way_in(hosting, url)

    def ready(url: str) -> None:
        say(links(url))
        if browser:
            _open_browser(hosting.link(url))

    with TemporaryDirectory() as folder, open_store(f"{folder}/demo.db") as store:
        for played in tables:
            played.store.copy_to(store)
        asyncio.run(_run(store, ListenConfig(host, port), hosting, RATE_LIMIT, ready))


def _way_in(hosting: Host, url: str) -> Iterator[str]:
    yield f"Host link  {hosting.link(url)}"
    yield "It creates and opens every table, so keep it to yourself."
    if is_local(url):
        yield "Only this computer can join, until you choose Open to this network there."


def _open_browser(link: str) -> None:
    # With no desktop, the browser that Python finds is one that would take over this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        Thread(target=webbrowser.open, args=[link], daemon=True).start()


async def _run(
    store: Store, config: ListenConfig, hosting: Host, rate_limit: int, ready: Callable[[str], None]
) -> None:
    tune_python()
    stop = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    async with (
        TableRegistry(store, rate_limit) as registry,
        listening(registry, config, hosting) as url,
    ):
        ready(url)
        await stop.wait()


def _tls(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if certificate is None:
        if key is not None:
            raise Refusal("bad_tls", "--tls-key needs --tls-cert.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise Refusal("bad_tls", f"Cannot load {certificate} and its key: {error}.") from None
    return context
