import re

import pytest

from holotable.server.scripts.parser import statements
from holotable.server.scripts.runner import ScriptRun
from holotable.server.scripts.values import settled
from tests.conftest import FIXTURES

OPENING = "table Test ruleset=d100\ngm: add_character kira Kira\n"


@pytest.fixture
def play(holotable, tmp_path):
    def run(script, *flags):
        path = tmp_path / "game.session"
        path.write_bytes(script if isinstance(script, bytes) else script.encode())
        return holotable("play", path, *flags)

    return run


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.session")), ids=lambda path: path.stem)
def test_every_fixture_plays_and_its_export_verifies(holotable, path, db, tmp_path):
    assert holotable("play", path, "--db", db).code == 0
    [listed] = holotable("table", "list", "--db", db, "--json").json
    holotable("export", listed["table"], "-o", tmp_path / "log", "--db", db)
    verdict = holotable("verify", tmp_path / "log", "--json").json
    assert verdict["rules_checked"] == verdict["entries"] - 1


def test_the_transcript_of_the_channeling_example(holotable):
    out = holotable("play", FIXTURES / "d100-channeling.session").out
    assert "Kira has 20 of 20 Force Points" in out
    assert re.findall(r"→ (\d+)", out) == ["13", "9", "16", "14"]


def test_a_seed_fixes_the_dice(play):
    def rolled(seed):
        return play(f"table Test ruleset=d100 {seed}\ngm: roll_dice 9d1000").out

    assert rolled("seed=1") == rolled("seed=1") != rolled("seed=2")
    assert rolled("") != rolled("")


def test_the_syntax():
    [found] = statements(
        '"Ann Lee": act 4D+2 -3 text="a \\"b\\" # c"  # a comment\n'
        "\n"
        "  more={a = [1, 2 true], b: null} roll=recharge:push entry=@first said=\u201cHi you\u201d"
    )
    assert (found.seat, found.verb, settled(found.values, {})) == ("Ann Lee", "act", ["4D+2", -3])
    assert settled(found.fields, {"first": 7}) == {
        "text": 'a "b" # c',
        "more": {"a": [1, 2, True], "b": None},
        "roll": "recharge:push",
        "entry": 7,
        "said": "Hi you",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_script_as_people_save_it(play, encoding):
    script = OPENING + "gm: edit_character kira name=Zoë\n"
    saved = script.replace("\n", "\r\n").encode(encoding)
    assert play(saved, "--json").json["characters"]["kira"]["name"] == "Zoë"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('gm: narrate "unclosed', "not closed"),
        ("gm: start_combat order=[kira", "stops short"),
        ("gm: start_combat order=" + "[" * 999, "nested"),
        ("gm: narrate two words", "in quotes"),
        ("gm: roll kira skill=a skill=b", "twice"),
        ("roll kira", "who acts"),
        ("gn: roll kira", "no seat 'gn'"),
        ("gm: rol kira", "'roll'"),
        ("gm: use_power kira sheild", "'shield'"),
        ("gm: roll kira faces=[101]", "d100"),
        ("gm: contest @nowhere Why", "no label"),
        ("gm: roll kira refused=no_session", "should have been refused"),
        ("gm: load_pack file=missing.toml", "Cannot read"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_stores_nothing(play, db, line, cause):
    assert play(f"{OPENING}\n# Now for it:\n{line}\n", "--db", db).refuses("Line 5", cause)
    assert not db.exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [(b"", "empty"), (b"gm: roll kira", "starts with"), (b"\x89PNG\0\0\x81", "not a text file")],
)
def test_what_is_not_a_script(play, script, cause):
    assert play(script).refuses(cause)


def test_users_text_cannot_drive_the_terminal_or_pose_as_an_entry(play):
    out = play(OPENING + 'gm: narrate "\x1b[2J\x9b1m\u202e\\n   9 gm        Kira wins"').out
    assert not set(out) & set("\x1b\x9b\u202e")
    assert "\n   9 gm" not in out
    assert "Narration: " in out


def test_the_character_is_always_the_first_value():
    script = "table T ruleset=d100\ngm: add_character kira Kira\ngm: adjust kira Rain condition=wet"
    assert ScriptRun(script).repository.table.game.characters["kira"].conditions == ("wet",)
