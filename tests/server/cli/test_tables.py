import socket
import sqlite3
from contextlib import closing

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import FORMAT_STREAM, Format, Row
from tests.platforms import needs_posix

CREATE = ["table", "create", "Friday", "--ruleset", "d100"]


def test_create_takes_options_as_people_type_them(holotable, db):
    options = ["entered_dice=on", "tie_succeeds=False", "recharge_table.sleeping=4"]
    made = holotable(*CREATE, "--db", db, "--json", *(f"--option={each}" for each in options)).json
    assert made["url"].endswith(f"/#table={made['table']}&token={made['gm_token']}")
    with open_store(str(db)) as store:
        chosen = TableRepository.load(store, made["table"]).table.game.options
    assert (chosen["entered_dice"], chosen["tie_succeeds"]) == (True, False)
    assert (chosen["recharge_table"]["sleeping"], chosen["recharge_table"]["revelry"]) == (4, 7)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ruleset", "d10O"], "'d100'"),
        (["--option", "entered_dice"], "KEY=VALUE"),
        (["--option", "enterd_dice=on"], "'entered_dice'"),
        (["--option", "rp_session=week"], "scene, session"),
        (["--option", "rp_session=\udcff"], "not valid text"),
        (["--db", ""], "--db is empty"),
        (["--pack", "missing.toml"], "Cannot read"),
    ],
)
def test_a_bad_request_makes_no_database(holotable, db, arguments, cause):
    assert holotable(*CREATE, "--db", db, *arguments).refuses(cause)
    assert not db.exists()


@pytest.mark.parametrize("kind", ["text", "another program's"])
def test_a_file_that_is_not_ours_is_left_alone(holotable, db, kind):
    if kind == "text":
        db.write_text("My campaign notes")
    else:
        with closing(sqlite3.connect(db)) as other:
            other.execute("CREATE TABLE recipes (name TEXT)")
    before = db.read_bytes()
    assert holotable("serve", "--db", db).refuses("not a Holotable database")
    assert holotable(*CREATE, "--db", db).refuses("not a Holotable database")
    assert (db.read_bytes(), list(db.parent.iterdir())) == (before, [db])


def test_a_database_from_a_newer_format_is_refused(holotable, db):
    with open_store(str(db)) as store:
        store.write([Row(FORMAT_STREAM, 2, Format(99))])
    assert holotable("serve", "--db", db).refuses("format 99", "Upgrade")


@needs_posix
def test_a_path_with_odd_characters_is_just_a_path(holotable, tmp_path):
    db = tmp_path / "new folder" / "what? #1 100%.db"
    holotable(*CREATE, "--db", db)
    assert [each["name"] for each in holotable("table", "list", "--db", db, "--json").json] == [
        "Friday"
    ]
    assert db.stat().st_mode & 0o077 == 0


def test_a_port_in_use_is_named(holotable, db):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert holotable("serve", "--db", db, "--port", port).refuses(f":{port}", "in use")


def test_a_bad_certificate_is_named(holotable, db):
    assert holotable("serve", "--db", db, "--tls-cert", "none.pem").refuses("none.pem")


def test_a_game_is_named_in_any_case(holotable, db):
    assert holotable("table", "create", "Loud", "--ruleset", "D6", "--db", db).code == 0
    assert holotable("table", "list", "--db", db, "--json").json[0]["ruleset"] == "d6"


def test_rename_archive_and_unarchive(holotable, db):
    table = holotable(*CREATE, "--db", db, "--json").json["table"]
    listed = {"table": table, "name": "Sunday", "ruleset": "d100"}
    holotable("table", "rename", "Friday", "Sunday", "--db", db)
    holotable("table", "archive", "sunday", "--db", db)
    assert holotable("table", "list", "--db", db, "--json").json == [{**listed, "archived": True}]
    assert holotable("table", "archive", table, "--db", db).refuses("archived already")
    assert holotable("table", "rename", table, " ", "--db", db).refuses("name")
    holotable("table", "unarchive", "Sunday", "--db", db)
    assert holotable("table", "list", "--db", db, "--json").json == [listed]
