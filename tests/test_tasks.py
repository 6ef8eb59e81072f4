"""tasks.py, which stands in for make. Installing is left out, since it needs a package index."""

import subprocess
import sys

import pytest

import tasks


@pytest.fixture
def run():
    def in_this_environment(*arguments):
        program = (
            "import sys, tasks; tasks.PYTHON = sys.executable; tasks.install = lambda: None; "
            "sys.exit(tasks.main(sys.argv[1:]))"
        )
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, cwd=tasks.ROOT, capture_output=True, encoding="utf-8")

    return in_this_environment


def test_arguments_and_the_exit_code_pass_through(run):
    ran = run("run", "--network-address", "wifi")
    assert (ran.returncode, "--network-address is an address" in ran.stderr) == (2, True)


def test_it_runs_tests(run):
    ran = run("test", "--numprocesses=0", f"{__file__}::test_an_unknown_task_gets_the_list")
    assert (ran.returncode, "1 passed" in ran.stdout) == (0, True)


def test_an_unknown_task_gets_the_list():
    with pytest.raises(SystemExit, match=r"tasks\.py run"):
        tasks.main(["start"])
