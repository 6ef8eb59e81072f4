"""holotable serve and demo."""

import asyncio
import signal
import ssl
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from holotable.domain.refusal import Refusal
from holotable.server.cli.console import Database, say
from holotable.server.house import RATE_LIMIT, House, tune_python
from holotable.server.scripts.playing import demos
from holotable.server.storage.databases import open_store
from holotable.server.storage.store import Store
from holotable.server.vault import seat_link
from holotable.server.web import DEFAULT_HOST, DEFAULT_PORT, Door, listening

Port = Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")]
Host = Annotated[str, typer.Option(help="Use 0.0.0.0 to let other machines in.")]


def serve(
    db: Database = None,
    host: Host = DEFAULT_HOST,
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
) -> None:
    """Serve every table in a database."""
    door = Door(host, port, _tls(tls_cert, tls_key), tuple(allow_origin or ()), public_url)
    with open_store(db) as store:
        asyncio.run(_run(store, door, rate_limit, lambda url: say([f"Serving at {url}"])))


def demo(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open the lobby in a browser.")] = True,
) -> None:
    """Serve a ready-made table of each game. Nothing is kept when it stops."""
    tables = list(demos())

    def links(url: str) -> Iterator[str]:
        yield f"Serving the demo at {url}"
        for played in tables:
            game = played.keeper.table.game
            yield f"\n{game.name} ({game.ruleset})"
            for seat, token in played.tokens.items():
                yield f"  {seat:<16}{seat_link(url, played.keeper.id, token)}"

    with TemporaryDirectory() as folder, open_store(f"{folder}/demo.db") as store:
        for played in tables:
            played.store.copy_to(store)
        asyncio.run(_run(store, Door(host, port), RATE_LIMIT, lambda url: say(links(url))))


async def _run(store: Store, door: Door, rate_limit: int, ready: Callable[[str], None]) -> None:
    tune_python()
    stop = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    async with House(store, rate_limit) as house, listening(house, door) as url:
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
