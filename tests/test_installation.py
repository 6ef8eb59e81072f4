"""Installed away from the checkout, from a wheel and from a git URL, the demo runs."""

import asyncio
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.request import urlopen

import pytest

from holotable.clients.python import Client
from tests.foundry_modules import install, missing_files

ROOT = Path(__file__).parent.parent


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The project's files as they are now, committed in a repository of their own."""
    copy = tmp_path_factory.mktemp("source") / "holotable"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "node_modules")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=ignored)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run(
        "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm.", cwd=copy
    )
    return copy


@pytest.fixture(params=["wheel", "git"])
def installed(request, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, repository)
        [source] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    # It borrows this environment's libraries. That runs none of their path hooks, so the
    # checkout stays out of its sight.
    [packages] = (tmp_path / "venv/lib").glob("*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import holotable.domain as d; print(d.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))
    return tmp_path / "venv/bin/holotable"


@pytest.mark.slow
async def test_the_demo_runs(installed, tmp_path):
    demo = await asyncio.create_subprocess_exec(
        installed, "demo", "--port", "0", "--no-browser", cwd=tmp_path, stdout=subprocess.PIPE
    )
    try:
        async with asyncio.timeout(120):
            link = None
            while not link:
                line = (await demo.stdout.readline()).decode()
                assert line, "the demo stopped before it printed a link"
                link = re.search(r"http\S+#table=\S+", line)
            async with Client.from_link(link[0]) as gm:
                await gm.command("narrate", text="It works")
                assert len(gm.state.characters) >= 3
            await asyncio.to_thread(install, link[0].partition("/#")[0], tmp_path)
            assert missing_files(tmp_path / "modules/holotable") == []
            for path in ("", "page/page.js", "page/icon.svg", "styles/base.css"):
                served = await asyncio.to_thread(urlopen, link[0].partition("#")[0] + path)
                assert served.read() == (ROOT / "clients/web" / (path or "index.html")).read_bytes()
    finally:
        demo.terminate()
        await demo.communicate()
    assert demo.returncode == 0

    # The audit's templates and styles are data, which a wheel holds only if it is told to.
    run(installed, "play", ROOT / "fixtures/d100-contest.session", "--db", tmp_path / "db")
    run(installed, "export", "The ambush at the ford", "-o", "log", "--db", "db", cwd=tmp_path)
    assert "<svg" in run(installed, "audit", "log", "--format", "html", cwd=tmp_path)
