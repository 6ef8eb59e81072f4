"""holotable serve and demo."""

import asyncio
import os
import signal
import ssl
import sys
import webbrowser
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from ipaddress import IPv4Address
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated, NamedTuple

import typer

from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted
from holotable.server.addresses import is_local
from holotable.server.cli.console import Database, say
from holotable.server.cli.scheduled_backups import BackupSchedule, backing_up
from holotable.server.interpreter import tuned_for_serving
from holotable.server.live.lobby import Host
from holotable.server.live.metrics import serving_metrics
from holotable.server.live.quota import MEGABYTE
from holotable.server.live.registry import RATE_LIMIT, TableRegistry
from holotable.server.protocol import seat_link
from holotable.server.scripts.runner import demos
from holotable.server.storage.open import open_store
from holotable.server.storage.secrets import new_token
from holotable.server.storage.store import Store
from holotable.server.transport.config import DEFAULT_HOST, DEFAULT_PORT, ListenConfig, checked_url
from holotable.server.transport.listener import listening
from holotable.server.transport.webhook_sender import sending_webhooks

Port = Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")]
Address = Annotated[str, typer.Option(help="Use 0.0.0.0 to let other machines in.")]
NetworkAddress = Annotated[
    str | None,
    typer.Option(
        help="This computer's address in links for your own network.",
        show_default="that of the default route",
    ),
]

_SHORTEST_HOST_TOKEN = 16
_BACKUP_HOURS, _BACKUPS_KEPT = 24, 7
_THREADS = 32  # asyncio's default on two cores is six, which two busy tables could take


class _Service(NamedTuple):
    """How a server runs, apart from where it listens."""

    rate_limit: int = RATE_LIMIT
    quota: int | None = None  # bytes
    metrics_at: tuple[str, int] | None = None


def serve(
    db: Database = None,
    host: Address = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    rate_limit: Annotated[
        int,
        typer.Option(
            min=0, max=10**6, help="Commands a second from one seat; 0 lifts every rate limit."
        ),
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
    network_address: NetworkAddress = None,
    table_quota: Annotated[
        int | None, typer.Option(min=1, metavar="MB", help="The size at which a table is full.")
    ] = None,
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65_535, help="Serve Prometheus metrics on this port.")
    ] = None,
    metrics_host: Annotated[
        str | None, typer.Option(help="Where the metrics listen.", show_default=DEFAULT_HOST)
    ] = None,
    backup_dir: Annotated[
        Path | None, typer.Option(help="Keep scheduled backups in this folder.")
    ] = None,
    backup_every: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=24 * 366,
            metavar="HOURS",
            help="The time between backups.",
            show_default=str(_BACKUP_HOURS),
        ),
    ] = None,
    backup_keep: Annotated[
        int | None,
        typer.Option(min=1, help="How many backups to keep.", show_default=str(_BACKUPS_KEPT)),
    ] = None,
) -> None:
    """Serve every table in a database."""
    config = ListenConfig(
        host,
        port,
        _tls(tls_cert, tls_key),
        tuple(allow_origin or ()),
        checked_url(public_url, "--public-url") if public_url else None,
        _ipv4(network_address),
    )
    if metrics_host is not None and metrics_port is None:
        raise Refusal("bad_field", "--metrics-host needs --metrics-port.")
    metrics_at = None if metrics_port is None else (metrics_host or DEFAULT_HOST, metrics_port)
    service = _Service(rate_limit, table_quota and table_quota * MEGABYTE, metrics_at)
    schedule = _schedule(backup_dir, backup_every, backup_keep)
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

    with open_store(db) as store, backing_up(store, schedule) if schedule else nullcontext():
        _run(store, config, hosting, service, ready)


def demo(
    host: Address = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open the lobby in a browser.")] = True,
    network_address: NetworkAddress = None,
) -> None:
    """Serve a ready-made table of each game. Nothing is kept when it stops."""
    config = ListenConfig(host, port, network_address=_ipv4(network_address))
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
        _run(store, config, hosting, _Service(), ready)


def _way_in(hosting: Host, url: str) -> Iterator[str]:
    yield f"Host link  {hosting.link(url)}"
    yield "It creates and opens every table, so keep it to yourself."
    if is_local(url):
        yield "Only this computer can join, until you choose Open to this network there."


def _open_browser(link: str) -> None:
    # With no desktop, the browser that Python finds is one that would take over this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _run(
    store: Store,
    config: ListenConfig,
    hosting: Host,
    service: _Service,
    ready: Callable[[str], None],
) -> None:
    async def serve_until_stopped() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        for each in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
                loop.add_signal_handler(each, stop.set)
        async with (
            tuned_for_serving(),
            serving_metrics(*service.metrics_at)
            if service.metrics_at
            else nullcontext() as metrics,
            TableRegistry(store, service.rate_limit, service.quota) as registry,
            listening(registry, config, hosting) as url,
            sending_webhooks(registry),
        ):
            ready(url)
            say([f"Metrics at {metrics}"] if metrics else [])
            await stop.wait()

    # Windows' default loop stops listening for good if a client resets while it is being accepted.
    with (
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
        suppress(KeyboardInterrupt),
    ):
        runner.run(serve_until_stopped())


def _schedule(folder: Path | None, hours: int | None, keep: int | None) -> BackupSchedule | None:
    if folder:
        return BackupSchedule(folder, 3_600 * (hours or _BACKUP_HOURS), keep or _BACKUPS_KEPT)
    if hours or keep:
        raise Refusal("bad_field", "--backup-every and --backup-keep need --backup-dir.")
    return None


def _ipv4(address: str | None) -> str | None:
    try:
        return address and str(IPv4Address(address))
    except ValueError:
        raise Refusal(
            "bad_field",
            f"--network-address is an address such as 192.168.1.20, not {quoted(address or '')}.",
        ) from None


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
