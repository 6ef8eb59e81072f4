"""The flags of `holotable serve` that a host sets, and what the command line writes to a pipe."""

import asyncio
import io
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from prometheus_client.parser import text_string_to_metric_families

from holotable.clients.python import Client
from holotable.domain.refusal import Refusal
from holotable.server.cli import main
from holotable.server.storage.open import open_store
from tests.conftest import FIXTURES
from tests.servers import PATIENCE, set_table


def scrape(url):
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        families = text_string_to_metric_families(response.read().decode())
    samples = (sample for family in families for sample in family.samples)
    return {(each.name, *each.labels.values()): each.value for each in samples}


@pytest.mark.slow
async def test_metrics_backups_and_a_quota_from_the_command_line(db, server_process, tmp_path):
    with open_store(str(db)) as store:
        table, tokens = set_table(store)
    url = server_process.start(
        *("--host-token", "t" * 16, "--metrics-port", "0", "--table-quota", "1"),
        *("--backup-dir", str(tmp_path / "backups"), "--rate-limit", "0"),
    )
    address = server_process.process.stdout.readline().split()[-1]
    async with Client(url, table, tokens["gm"]) as gm, asyncio.timeout(PATIENCE):
        start = gm.seq
        with pytest.raises(Refusal, match="the 1 MB"):  # noqa: PT012 (it fills the table)
            for _ in range(100):
                await gm.command("narrate", text="星" * 4_000)
        stored, metrics = gm.seq - start, {}
        while not metrics.get(("holotable_last_backup_timestamp_seconds",)):
            metrics = await asyncio.to_thread(scrape, address)
    assert metrics["holotable_connections",] == metrics["holotable_loaded_tables",] == 1
    assert metrics["holotable_commands_total",] == stored
    assert metrics["holotable_refusals_total", "quota_exceeded"] == 1
    assert metrics["holotable_message_seconds_count", "command"] == stored + 1
    assert metrics["holotable_event_loop_lag_seconds_count",] > 0
    assert table not in str(metrics)
    assert len([*(tmp_path / "backups").iterdir()]) == 1
    server_process.stop_cleanly()


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--public-url", "table.example.org"], "https://"),
        (["--public-url", "https://example.org/#table"], "--public-url"),
        (["--public-url", "https://["], "--public-url"),
        (["--network-address", "wifi"], "192.168"),
        (["--metrics-host", "127.0.0.1"], "--metrics-port"),
        (["--backup-keep", "3"], "--backup-dir"),
        (["--backup-dir", __file__], "Cannot keep backups"),
    ],
)
def test_a_flag_that_cannot_work_is_refused(holotable, db, flags, named):
    assert holotable("serve", "--db", db, "--port", 0, *flags).refuses(named)


@pytest.mark.parametrize(("chosen", "arrow"), [("", "→".encode()), ("cp1252", rb"\u2192")])
def test_a_pipe_gets_utf8_unless_an_encoding_was_chosen(monkeypatch, chosen, arrow):
    pipe = io.BytesIO()
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252"))  # as Windows opens one
    with pytest.raises(SystemExit):
        main(["play", str(FIXTURES / "d100-channeling.session")])
    assert arrow in pipe.getvalue()
