import io

import pytest

from tests.discord import TOKEN

ADDRESS = f"https://127.0.0.1:9/api/webhooks/1/{TOKEN}"


@pytest.fixture
def webhook(holotable, db, monkeypatch):
    holotable("table", "create", "Friday", "--ruleset", "d100", "--db", db)

    def run(*arguments, typed=ADDRESS):
        monkeypatch.setattr("sys.stdin", io.StringIO(f" {typed}\r\n"))
        ran = holotable("webhook", *arguments, "--db", db)
        assert TOKEN not in ran.out + ran.err
        return ran

    return run


def test_set_list_and_remove(webhook):
    assert webhook("set", "Friday").code == webhook("set", "Friday", "--scene", "main").code == 0
    assert [each["scene"] for each in webhook("list", "--json").json] == [None, "main"]
    assert webhook("remove", "Friday", "--scene", "main").code == 0
    assert webhook("list").out.split()[1:] == ["(whole", "table)", "Up", "to", "date."]
    assert webhook("remove", "Friday", "--scene", "main").refuses("has no webhook")


@pytest.mark.parametrize(
    "typed",
    [
        "",
        TOKEN,
        f"http://example.org/{TOKEN}",
        f"ftp://127.0.0.1/{TOKEN}",
        f"https://127.0.0.1:port/{TOKEN}",
        f"https://127.0.0.1/{TOKEN} and more",
        f"https://127.0.0.1/{TOKEN * 50}",
    ],
)
def test_a_bad_address_is_refused_unquoted(webhook, typed):
    assert webhook("set", "Friday", typed=typed).refuses("starts with https://")
    assert webhook("list").out == "No webhooks.\n"


def test_an_unknown_scene_and_a_bad_page_are_refused(webhook):
    assert webhook("set", "Friday", "--scene", "Hoth").refuses("Hoth")
    assert webhook("set", "Friday", "--url", "example.org").refuses("--url")


def test_no_export_or_backup_holds_the_address(webhook, holotable, db, tmp_path):
    webhook("set", "Friday")
    for number, command in enumerate([["export", "Friday"], ["backup"]]):
        file = tmp_path / str(number)
        assert holotable(*command, "-o", file, "--db", db).code == 0
        assert TOKEN not in file.read_text("utf-8")
