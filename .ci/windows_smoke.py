"""What a game master does with an installed Holotable, as checks to run on Windows.

.ci/windows runs it under Wine. It writes only into the current folder, which should be empty.
"""

import asyncio
import json
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from holotable.clients.python import Client
from holotable.server.cli.files import write_whole

FIXTURES = Path(__file__).parent.parent / "fixtures"
HOLOTABLE = (sys.executable, "-m", "holotable")
NAME = "Zoë and Łukasz, 星"
PATIENCE = 120  # seconds


def holotable(*arguments: object) -> str:
    command = [*HOLOTABLE, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


@contextmanager
def serving(*arguments: str) -> Iterator[str]:
    command, log = [*HOLOTABLE, *arguments, "--port", "0"], Path("server.log")
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            yield server.stdout.readline().decode().split()[-1]
            assert server.poll() is None, "the server has stopped"
        except Exception:
            print(log.read_text("utf-8"), file=sys.stderr)
            raise
        finally:
            server.kill()


def get(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        return response.read()


def piped_output_is_unicode() -> None:
    assert "→" in holotable("play", FIXTURES / "d100-channeling.session", "--db", "tables.db")
    holotable("table", "create", "--ruleset", "d6", NAME, "--db", "tables.db")
    assert NAME in holotable("table", "list", "--db", "tables.db")


def files_go_out_and_come_back() -> None:
    for _ in range(2):  # the second time, over the first
        holotable("export", NAME, "-o", "log.jsonl", "--db", "tables.db")
    holotable("verify", "log.jsonl")
    holotable("audit", "log.jsonl", "-o", "audit.html")
    assert NAME in Path("audit.html").read_text("utf-8")
    holotable("backup", "-o", "all.backup", "--db", "tables.db")
    assert NAME in holotable("restore", "all.backup", "--db", "restored.db")


def a_failed_write_leaves_the_old_file_alone() -> None:
    def failing() -> Iterator[bytes]:
        yield b"new"
        raise EOFError

    Path("writes").mkdir()
    file = Path("writes/kept.txt")
    file.write_bytes(b"old")
    try:
        write_whole(file, failing())
    except EOFError:
        assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], b"old")
    else:
        raise AssertionError("the failure was not reported")


def a_server_outlives_resets_and_crowds() -> None:
    table = json.loads(
        holotable("table", "create", "--ruleset", "d6", "Live", "--db", "live.db", "--json")
    )

    async def play(url: str) -> None:
        async with asyncio.timeout(PATIENCE), Client(url, table["table"], table["gm_token"]) as gm:
            await gm.command("narrate", text=NAME)
            assert NAME in (await gm.history()).entries[-1].lines[0]

    with serving("serve", "--db", "live.db", "--backup-dir", "backups") as url:
        address = "127.0.0.1", urlsplit(url).port
        for _ in range(50):
            with socket.create_connection(address) as hasty:
                hasty.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("HH", 1, 0))
        with ExitStack() as crowd:
            for _ in range(560):  # more than select() takes
                crowd.enter_context(socket.create_connection(address))
            time.sleep(1)
        time.sleep(1)
        assert get(f"{url}/readyz") == b"ok\n"
        asyncio.run(play(url))
        [backup] = Path("backups").iterdir()
    assert "Live" in holotable("restore", backup, "--db", "scheduled.db")


def the_demo_serves_its_page() -> None:
    with serving("demo", "--no-browser") as url:
        assert b"<title>Holotable" in get(url)
        assert b"customElements" in get(f"{url}/holotable.js")


if __name__ == "__main__":
    assert sys.platform == "win32", "this is not Windows' Python"
    for check in (
        piped_output_is_unicode,
        files_go_out_and_come_back,
        a_failed_write_leaves_the_old_file_alone,
        a_server_outlives_resets_and_crowds,
        the_demo_serves_its_page,
    ):
        check()
        print(f"Windows: {check.__name__.replace('_', ' ')}", flush=True)
