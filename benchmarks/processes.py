"""Starting servers and the load client, all on loopback, and reading what they use."""

import ctypes
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles
from typing import Any, NamedTuple

HERE = Path(__file__).parent
HOLOTABLE = (sys.executable, "-m", "holotable")


class Server(NamedTuple):
    dialect: str
    pid: int
    url: str


class Timings(NamedTuple):
    seconds: float
    times: list[float]  # of each command, in milliseconds

    @property
    def rate(self) -> float:
        return len(self.times) / self.seconds


def percentile(times: Sequence[float], n: int) -> float:
    return quantiles(times, n=100, method="inclusive")[n - 1]


def megabytes(pid: int) -> float:
    """The most memory that a running process has had resident."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def cpu_seconds(pid: int) -> float:
    """All that a running process has used, in its own code and in the kernel."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen([*map(str, command)], stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(dialect: str, database: object) -> Iterator[Server]:
    own = (*HOLOTABLE, "serve", "--port", 0, "--rate-limit", 0, "--db")
    command = own if dialect == "holotable" else ("node", HERE / f"{dialect}.js")
    with running(*command, database) as process:
        yield Server(dialect, process.pid, _line_from(process).split()[-1])


class Load:
    """The load client, with everyone seated at the given tables."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.pid = process.pid
        self.welcome_bytes = 0

    def begin(self, tables: int, seconds: float, pause: float = 0) -> None:
        """`pause` is the milliseconds that a table waits between commands."""
        self.tell({"tables": tables, "seconds": seconds, "pause": pause})

    def finish(self) -> Timings:
        return Timings(**self.hear())

    def stop(self) -> Timings:
        """Finish before the time is up."""
        self._process.send_signal(signal.SIGUSR2)
        return self.finish()

    def play(self, tables: int, seconds: float) -> Timings:
        self.begin(tables, seconds)
        return self.finish()

    def tell(self, order: dict[str, Any]) -> None:
        print(json.dumps(order), file=self._process.stdin, flush=True)

    def hear(self) -> Any:
        return json.loads(_line_from(self._process))


@contextmanager
def seated(server: Server, tables: list[dict[str, Any]]) -> Iterator[Load]:
    with running("node", HERE / "load.js") as process:
        load = Load(process)
        port = int(server.url.rpartition(":")[2])
        load.tell({"dialect": server.dialect, "port": port, "tables": tables})
        load.welcome_bytes = load.hear()["welcome_bytes"]
        yield load


def _line_from(process: subprocess.Popen[str]) -> str:
    if process.stdout and (line := process.stdout.readline()):
        return line
    raise SystemExit(f"A process of the benchmark has stopped, with status {process.wait()}.")
