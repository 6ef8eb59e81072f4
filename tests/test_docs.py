"""The examples in the docs do what the docs say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from holotable.domain.commands.registry import CORE_COMMANDS
from holotable.server import protocol
from holotable.server.plugins import load_plugin
from holotable.server.scripts.runner import ScriptRun
from holotable.testing import Spec

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    broken = [
        (path.name, anchor)
        for path, anchor in targets
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_first_session(holotable, server_process, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    setting_up, afterwards = blocks("docs/first-session.md", "sh")

    def run(line, *flags):
        words = shlex.split(line)[1:]
        uses_database = words[0] in ("table", "export", "backup")
        return holotable(*words, *(["--db", db] if uses_database else []), *flags)

    link = run(setting_up.splitlines()[0], "--url", server_process.start(), "--json").json["url"]
    [program] = blocks("docs/first-session.md", "python")
    played = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", program, link], capture_output=True, timeout=120
    )
    assert [played.stdout.decode()] == blocks("docs/first-session.md", "text"), played.stderr
    assert [run(line).code for line in afterwards.splitlines()] == [0] * 5


def test_the_script_example():
    [script] = blocks("docs/scripts.md", "session")
    played = ScriptRun(script)
    assert played.repository.history.played(played.labels["raised"]).standing.attempt(
        "kira", "check"
    )


def test_the_readme_shows_real_output(holotable, monkeypatch):
    monkeypatch.chdir(ROOT)
    [shown] = blocks("README.md", "console")
    command, *lines = shown.splitlines()
    printed = holotable(*shlex.split(command)[2:]).out.splitlines()
    assert [line for line in lines if line.strip() != "…" and line not in printed] == []


def test_the_protocol_page_has_every_command_with_its_fields_and_every_query():
    rows = (ROOT / "docs/protocol.md").read_text("utf-8").splitlines()
    for kind in (*CORE_COMMANDS, *protocol.RESULTS):
        found = [
            row for row in rows if row.startswith("|") and f"`{kind.tag()}`" in row.split("|")[1]
        ]
        assert any(all(field in row for field in kind.__struct_fields__) for row in found), kind


def test_the_d100_page_has_the_starter_packs_costs():
    plugin = load_plugin("d100")
    spec = Spec(plugin.ruleset)
    rows = (ROOT / "docs/d100.md").read_text("utf-8").splitlines()
    for key, power in plugin.view(
        spec.log.table.game, spec.seat("gm")
    ).rules.content.powers.items():
        [row] = [row for row in rows if row.startswith("|") and f"`{key}`" in row.split("|")[1]]
        cells = [cell.strip(" `") for cell in row.split("|")[2:7]]
        expected = [power.discipline, power.casting, power.channeling, power.tier, power.side]
        assert cells == [str(each or "") for each in expected]
