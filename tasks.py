"""Run or test Holotable from a clone, with nothing but Python.

    python tasks.py run     opens a demo table of each game in your browser
    python tasks.py serve   serves your own tables, and keeps them
    python tasks.py test    runs the tests

Each installs into .venv first. Further arguments go to `holotable demo`, `holotable serve` or
pytest. On Windows, type `py` for `python`.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
INSTALLED = VENV / "installed"
PLUGIN = ROOT / "examples/scoundrels"
OLDEST_PYTHON = (3, 11)

TASKS = {
    "run": ["holotable", "demo"],
    "serve": ["holotable", "serve", "--browser"],
    "test": ["pytest", "--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal", "-mnot slow"],
}


def install() -> None:
    """The same steps as the Makefile's, so that the two can share .venv."""
    changed = max((each / "pyproject.toml").stat().st_mtime for each in (ROOT, PLUGIN))
    if INSTALLED.exists() and INSTALLED.stat().st_mtime >= changed:
        return
    print(f"Installing into {VENV}. This takes a minute or two, once.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for step in (
        [sys.executable, "-m", "venv", VENV],
        [*pip, "--editable", ".[dev]"],
        [*pip, "--no-deps", "--editable", PLUGIN],
    ):
        if subprocess.run(step, cwd=ROOT).returncode:
            sys.exit("Holotable could not be installed. The messages above say why.")
    INSTALLED.touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Holotable needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in TASKS:
        sys.exit(__doc__)
    task, *rest = arguments
    install()
    if task == "test":
        os.chdir(ROOT)
        os.environ["PYTHONUTF8"] = "1"  # the tests read their own files as UTF-8
    with subprocess.Popen([PYTHON, "-m", *TASKS[task], *rest]) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the task, which stops cleanly
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
