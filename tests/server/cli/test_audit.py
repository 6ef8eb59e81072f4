from pathlib import Path

import pytest

from holotable.server.cli import main

SCRIPT = Path(__file__).parents[3] / "fixtures" / "d100-contest.session"


def run(*arguments):
    with pytest.raises(SystemExit) as exit:
        main([str(each) for each in arguments])
    return exit.value.code


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    run("play", SCRIPT, "--db", folder / "t.db")
    run("export", "The ambush at the ford", "-o", folder / "log.jsonl", "--db", folder / "t.db")
    return folder / "log.jsonl"


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        ([], "The ambush at the ford\n====="),
        (["--format", "Markdown", "--session", "1"], "# The ambush"),
        (["--format", "bbcode"], "[b][u]The ambush"),
        (["--format", "html"], "<!doctype html>"),
        (["--format", "csv"], "section,session,entry"),
    ],
)
def test_each_format_is_printed(log, capsys, flags, start):
    assert run("audit", log, *flags) == 0
    printed = capsys.readouterr().out
    assert printed.startswith(start)
    assert "Bob is right about the fog" in printed


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("r.HTML", b"<!doctype"),
        ("r.htm", b"<!doctype"),
        ("r.csv", b"\xef\xbb\xbfsection"),
        ("r", b"The ambush"),
    ],
)
def test_a_files_suffix_chooses_its_format(log, tmp_path, name, start):
    assert run("audit", log, "-o", tmp_path / name) == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_export_resaved_on_windows_gives_the_same_report(log, tmp_path, capsys):
    resaved = tmp_path / "log.jsonl"
    resaved.write_bytes(log.read_text("utf-8").replace("\n", "\r\n\r\n").encode("utf-16"))
    run("audit", log)
    clean = capsys.readouterr().out
    run("audit", resaved)
    assert capsys.readouterr().out == clean


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--format", "htlm"], "Did you mean 'html'?"),
        (["--session", "2"], "There is no session 2: the log has only session 1."),
        (["-o", "log.jsonl"], "is a Holotable export, and will not be overwritten"),
        (["-o", "t.db"], "is a Holotable database"),
    ],
)
def test_bad_flags_are_refused(log, capsys, monkeypatch, flags, cause):
    monkeypatch.chdir(log.parent)
    assert run("audit", log, *flags) == 2
    assert cause in capsys.readouterr().err


def test_an_edited_log_gets_no_report(log, tmp_path, capsys):
    edited = tmp_path / "log.jsonl"
    edited.write_bytes(log.read_bytes().replace(b"Into the river", b"Into the ditch"))
    assert run("audit", edited, "-o", tmp_path / "r.html") == 2
    assert "Line 14: Entry 13 is damaged" in capsys.readouterr().err
    assert not (tmp_path / "r.html").exists()
