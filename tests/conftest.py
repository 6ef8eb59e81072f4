import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from holotable.domain.rulesets.d100 import D100
from holotable.server.cli import main
from holotable.testing import Spec
from tests.browsers import CHROMIUM, NO_BROWSER, launch_chromium, visiting
from tests.postgres import ABSENT, SERVER, new_database
from tests.servers import KIRA, ServerProcess, serving

FIXTURES = Path(__file__).parent.parent / "fixtures"


def pytest_itemcollected(item):
    """A test that drives a browser is slow, unless it is marked as one of the few quick ones."""
    if "playwright" in item.fixturenames and not item.get_closest_marker("quick"):
        item.add_marker(pytest.mark.slow)


def pytest_terminal_summary(terminalreporter):
    for found, advice in ((SERVER, ABSENT), (CHROMIUM, NO_BROWSER)):
        if not found and terminalreporter.stats.get("skipped"):
            terminalreporter.write_line(advice, yellow=True)


@pytest.fixture
def spec():
    """Kira and Oren, each played from a seat of the same name, and an NPC called Vex."""
    table = Spec(D100, entered_dice=True).given("kira", **KIRA).given("oren", **KIRA)
    return table.given("vex", npc=True, **KIRA)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refuses(self, *words):
        return self.code == 2 and not self.out and all(word in self.err for word in words)


@pytest.fixture
def holotable(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(each) for each in arguments])
        return Ran(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def db(tmp_path):
    return tmp_path / "tables.db"


@pytest.fixture
def postgres():
    """The URL of a new PostgreSQL database."""
    with new_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def either_db(request, tmp_path):
    """A suite that runs on both databases makes this its `db`."""
    on_sqlite = request.param == "sqlite"
    return tmp_path / "tables.db" if on_sqlite else request.getfixturevalue("postgres")


@pytest.fixture(scope="session")
async def playwright():
    async with async_playwright() as started:
        yield started


@pytest.fixture(scope="session")
async def chromium(playwright):
    """One for each worker, started by the first test that needs it."""
    return await launch_chromium(playwright)


@pytest.fixture
async def browser(chromium):
    async with visiting(chromium) as opened:
        yield opened


@pytest.fixture
def ford(holotable, db, tmp_path):
    """The contested session of the fixtures, stored, with a way to export it."""
    assert holotable("play", FIXTURES / "d100-contest.session", "--db", db).code == 0

    def export(seat=None):
        path = tmp_path / f"{seat or 'whole'}.jsonl"
        view = ["--seat", seat] if seat else []
        assert (
            holotable("export", "The ambush at the ford", "-o", path, "--db", db, *view).code == 0
        )
        return path

    return export


@pytest.fixture
async def table(db):
    """A server in this process, seating gm, alice (Kira), bob (Oren) and carol (watching)."""
    async with serving(db) as served:
        yield served


@pytest.fixture
def server_process(db):
    """`holotable serve` in a process of its own, not yet started."""
    process = ServerProcess(db)
    yield process
    process.kill()
