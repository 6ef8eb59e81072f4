"""What a server counts for Prometheus. No label holds a table's id, a name or any user's text."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from prometheus_client import Counter, Gauge, Histogram, start_http_server

from holotable.domain.refusal import Refusal

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_LAG_SAMPLE_SECONDS = 0.1

CONNECTIONS = Gauge("holotable_connections", "Open websockets.")
TABLES = Gauge("holotable_loaded_tables", "Tables in memory.")
COMMANDS = Counter("holotable_commands", "Commands that this server has stored.")
REFUSALS = Counter("holotable_refusals", "Refused messages, by code.", ["code"])
LATENCY = Histogram(
    "holotable_message_seconds", "From reading a message to its reply.", ["type"], buckets=_SECONDS
)
LOOP_LAG = Histogram(
    "holotable_event_loop_lag_seconds", "How late a timer fires.", buckets=_SECONDS
)
LAST_BACKUP = Gauge(
    "holotable_last_backup_timestamp_seconds", "When the newest whole scheduled backup was made."
)


@asynccontextmanager
async def serving_metrics(host: str, port: int) -> AsyncIterator[str]:
    """Serve them on a port of their own, which a proxy does not publish. It gives their URL."""
    try:
        server, _ = start_http_server(port, host)
    except (OSError, UnicodeError) as error:
        raise Refusal("cannot_listen", f"Cannot serve metrics on {host}:{port}: {error}.") from None
    sampling = asyncio.create_task(_sample_lag())
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{server.server_port}/metrics"
    finally:
        sampling.cancel()
        await asyncio.to_thread(server.shutdown)
        server.server_close()


async def _sample_lag() -> None:
    while True:
        due = monotonic() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LOOP_LAG.observe(max(0, monotonic() - due))
