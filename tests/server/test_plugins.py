"""Plugins are real packages here, found through their entry points as installed ones are."""

import sys
from importlib import invalidate_caches
from shutil import rmtree

import pytest

from holotable.domain.refusal import Refusal
from holotable.server.plugins import load_plugin
from holotable.server.scripts.runner import demos
from holotable.testing import Spec

COIN = """
from holotable.domain.api import Action, Dice, Form, Pool, Ruleset, Term

class Toss(Action, frozen=True):
    fumble: str = ""

    def check(self, view):
        if self.fumble == "check":
            raise KeyError("a secret")

        def resolve(play):
            play.rolled(play.throw(self.character, "toss", Dice(1, 2)), "Toss")
            play.spend(self.character, "coins", 1, "Tossed")
            if self.fumble == "plan":
                play.spend(self.character, "no such pool", 1, "Tossed")
            if self.fumble == "term":
                play.rolled(play.throw(self.character, "a", Dice(1, 2)), "A", terms=[Term("A", 2)])
            if self.fumble == "why":
                play.spend(self.character, "coins", 1, 7)
            if self.fumble == "object":
                play.spend(self.character, "coins", 1, object())

        return resolve

class Coin(Ruleset):
    id = "coin"
    title = "Coin"
    sheet_type = Form
    commands = (Toss,)

    def pools(self, sheet):
        return {"coins": Pool(3)}
"""
SCRIPT = "table Tossing ruleset=coin\ngm: add_character kira Kira\ngm: toss kira\n"


def forget():
    sys.modules.pop("coin_game", None)
    invalidate_caches()
    load_plugin.cache_clear()


class Site:
    def __init__(self, folder):
        self.folder = folder

    def install(self, source=COIN, package="holotable-coin", ruleset="coin"):
        about = self.folder / f"{package.replace('-', '_')}-1.0.dist-info"
        about.mkdir(parents=True, exist_ok=True)
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (about / "entry_points.txt").write_text(f"[holotable.rulesets]\n{ruleset} = coin_game:Coin")
        (self.folder / "coin_game.py").write_text(source)
        forget()

    def uninstall(self):
        rmtree(self.folder)
        forget()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield Site(tmp_path / "site")
    forget()


@pytest.fixture
def coin_table(site, holotable, db, tmp_path):
    """The hello for a stored table of the plugin, at which one coin of three has been tossed."""
    site.install()
    (tmp_path / "coin.session").write_text(SCRIPT)
    assert holotable("play", tmp_path / "coin.session", "--db", db).code == 0
    link = holotable("table", "token", "Tossing", "--db", db, "--json").json
    return {"type": "hello", "protocol": 1, "table": link["table"], "token": link["gm_token"]}


def listed(holotable):
    return {each["id"]: each for each in holotable("rulesets", "--json").json}


def test_an_installed_plugin_is_listed_with_its_package(site, holotable):
    site.install()
    assert listed(holotable)["coin"] == {
        "id": "coin",
        "title": "Coin",
        "version": "3.1",
        "package": "holotable-coin",
    }
    assert "Coin (rules 3.1, from holotable-coin)" in holotable("rulesets").out


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library' (coin_game.py, line 1)"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("", "no attribute 'Coin'"),
        ("Coin = 7", "not a subclass of Ruleset"),
        (COIN.replace('id = "coin"', 'id = "penny"'), "its id is 'penny'"),
        (COIN.replace('title = "Coin"', ""), "no attribute 'title'"),
        (COIN.replace("fumble: str", "fumble: 'Unknown'"), "'Unknown' is not defined"),
        (COIN + "    starter_packs = ('[pack',)", "not valid TOML"),
    ],
    ids=range(9),
)
def test_a_plugin_that_fails_to_load_says_why_and_spares_the_rest(
    site, holotable, db, source, cause
):
    site.install(source)
    games = listed(holotable)
    assert cause in games["coin"]["error"]
    assert "error" not in games["d100"]
    create = ("table", "create", "T", "--db", db, "--ruleset")
    assert holotable(*create, "coin").refuses("holotable-coin", "failed to load", cause)
    assert holotable(*create, "d100").code == 0


def test_two_packages_cannot_provide_one_game_and_none_can_replace_a_built_in_one(site):
    site.install()
    site.install(package="rival")
    with pytest.raises(Refusal, match="holotable-coin and rival each provide"):
        load_plugin("coin")
    site.install(package="usurper", ruleset="d100")
    assert load_plugin("d100").package == "holotable"


@pytest.mark.parametrize("fumble", ["check", "plan"])
async def test_a_command_that_throws_is_refused_and_changes_nothing(coin_table, table, fumble):
    wire, bystander = await table.connect(), await table.sit("gm")
    welcome = await wire.ask(coin_table)
    refused = await wire.command("toss", character="kira", fumble=fumble)
    assert (refused["code"], "KeyError" in refused["message"]) == ("server_error", True)
    assert "secret" not in refused["message"]
    assert await wire.query("state") == welcome["state"]
    assert (await wire.do("toss", character="kira"))["seq"] == welcome["seq"] + 1
    await bystander.do("roll", character="kira")


def test_a_script_names_the_line_on_which_a_plugin_throws(site, holotable, tmp_path, db):
    site.install()
    (tmp_path / "s").write_text(SCRIPT + "gm: toss kira fumble=check")
    ran = holotable("play", tmp_path / "s", "--db", db)
    assert ran.refuses("Line 4", "KeyError", "coin_game.py, line 9")
    assert not db.exists()


def test_a_demo_that_does_not_play_is_left_out(site, caplog):
    site.install(COIN + f"    demo = {SCRIPT + 'gm: toss kira fumble=plan'!r}")
    games = [each.repository.table.game.ruleset for each in demos()]
    assert ("d100" in games, "coin" in games) == (True, False)
    assert "The demo of coin is left out" in caplog.text


async def test_a_table_whose_plugin_is_missing_says_what_to_install(coin_table, site, table):
    site.uninstall()
    refused = await (await table.connect()).ask(coin_table)
    assert refused["code"] == "unknown_ruleset"
    assert "Install the package 'holotable-coin'" in refused["message"]
    await (await table.sit("gm")).do("roll", character="kira")

    site.install()
    welcome = await (await table.connect()).ask(coin_table)
    assert welcome["state"]["characters"]["kira"]["pools"]["coins"]["value"] == 2


def test_it_can_still_be_exported_read_and_backed_up(coin_table, site, holotable, db, tmp_path):
    site.uninstall()
    log, backup = tmp_path / "log.jsonl", tmp_path / "backup"
    assert holotable("export", "Tossing", "-o", log, "--db", db).code == 0
    state = holotable("replay", log, "--json").json
    assert state["characters"]["kira"]["pools"]["coins"]["value"] == 2
    assert "Toss" in holotable("audit", log).out
    assert holotable("verify", log, "--json").json["rules_checked"] == 0
    assert holotable("backup", "-o", backup, "--db", db).code == 0
    assert holotable("restore", backup, "--db", tmp_path / "other.db").code == 0
    assert holotable("restore", log, "--db", tmp_path / "third.db").refuses("holotable-coin")


async def test_the_example_plugin_has_the_server_undo_audit_and_verification(
    holotable, db, table, tmp_path
):
    made = holotable("table", "create", "Run", "--ruleset", "scoundrels", "--db", db, "--json").json
    wire = await table.connect()
    await wire.ask({**table.hello(made["gm_token"]), "table": made["table"]})
    await wire.do("add_character", character="dash", name="Dash")
    rolled = await wire.do("roll", character="dash", approach="piloting", trick="punch-it")
    edits = [{"type": "void", "entry": rolled["seq"]}]
    await wire.do("amend", head=rolled["head"], reason="Wrong ship", edits=edits)
    assert (await wire.query("state"))["characters"]["dash"]["pools"]["nerve"]["value"] == 6
    await wire.do("end_session")

    assert holotable("export", "Run", "-o", tmp_path / "log", "--db", db).code == 0
    assert "Wrong ship" in holotable("audit", tmp_path / "log").out
    verdict = holotable("verify", tmp_path / "log", "--json").json
    assert (verdict["dice_checked"], verdict["rules_checked"]) == (3, 4)


@pytest.mark.parametrize(
    ("fumble", "line", "said"),
    [
        ("term", 17, "Rolled event: field `terms[0].value`: expected text, got a whole number."),
        ("why", 19, "event: field `why`: expected text, got a whole number."),
        ("object", 21, "event: it holds a value that JSON cannot"),
    ],
)
async def test_an_event_with_a_wrong_value_is_named_as_the_plugins_mistake(
    coin_table, holotable, table, tmp_path, caplog, fumble, line, said
):
    (tmp_path / "bad.session").write_text(f"{SCRIPT}gm: toss kira fumble={fumble}\n")
    played = holotable("play", tmp_path / "bad.session")
    assert played.refuses("The ruleset coin made a faulty", said, f"(coin_game.py, line {line})")

    spec = Spec(load_plugin("coin").ruleset).given("kira")
    with pytest.raises(TypeError) as raised:
        spec.when("toss", character="kira", fumble=fumble)
    assert said in str(raised.value)

    wire = await table.connect()
    seq = (await wire.ask(coin_table))["seq"]
    assert (await wire.command("toss", character="kira", fumble=fumble))["code"] == "server_error"
    assert said in caplog.text
    assert f'coin_game.py", line {line}' in caplog.text
    assert (await wire.do("toss", character="kira"))["seq"] == seq + 1
