"""What is particular to PostgreSQL: its URL, its password, and moving to it and back."""

import subprocess
import sys

import pytest
from psycopg.conninfo import conninfo_to_dict

from holotable.server.storage.open import open_store
from tests.postgres import url_with
from tests.rows import all_rows, sql
from tests.servers import serving, set_table


async def test_a_campaign_moves_there_and_back_with_its_heads_and_links(
    holotable, postgres, tmp_path
):
    places = [tmp_path / "first.db", postgres, tmp_path / "last.db"]
    with open_store(str(places[0])) as store:
        table, tokens = set_table(store)
    head = None
    for n, place in enumerate(places):
        if n:
            file = tmp_path / f"backup-{n}"
            assert holotable("backup", "-o", file, "--db", places[n - 1]).code == 0
            assert holotable("restore", file, "--db", place).code == 0
            assert all_rows(place) == all_rows(places[n - 1])
        async with serving(place) as served:
            served.id, served.tokens = table, tokens
            alice = await served.sit("alice")
            assert head in (None, alice.welcome["head"])
            head = (await alice.do("use_power", character="kira", power="force-lightning"))["head"]
            assert await alice.points() == 16 - 4 * n
    holotable("export", table, "-o", tmp_path / "log", "--db", places[-1])
    assert holotable("verify", tmp_path / "log", "--head", head).code == 0


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://me:hush@/db?host={nowhere}",
        "postgresql:///db?host={nowhere}&password=hush",
        "postgresql://me:hush%zz@/db?host={nowhere}",
        "postgresql://me:a@hush@/db?host={nowhere}",
        "postgresql://me:a/hush@/db?host={nowhere}",
        "postgresql://me:hush/a@/db?host={nowhere}",
        "postgresql://me:hush@[/db?host={nowhere}",
        "postgresql://me:hush@/db?host={nowhere}&nonsense=1",
        "postgresql://me:hush@/db?host={nowhere}&connect_timeout=soon",
        "postgresql://me:hush\udcff@/db?host={nowhere}",
        "postgresql:/me:hush@/db",
        "postgresql+psycopg://me:hush@/db",
        "POSTGRESQL://me:hush@/db",
        "mysql://me:hush@/db",
        "host={nowhere} password=hush",
    ],
)
def test_no_bad_location_prints_the_password(holotable, location, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("empty")
    monkeypatch.chdir(folder)
    ran = holotable(
        "table", "create", "T", "--ruleset", "d100", "--db", location.format(nowhere=folder)
    )
    assert ran.code == 2
    assert "hush" not in ran.out + ran.err
    assert not any(folder.iterdir())


@pytest.mark.parametrize("command", [["serve"], ["restore"], ["table", "list"], ["backup", "-o"]])
def test_a_url_in_the_wrong_place_is_not_quoted(holotable, command):
    ran = holotable(*command, "postgresql://me:hush@/db")
    assert ran.refuses("after --db")
    assert "hush" not in ran.err


def test_a_wrong_password_is_named_as_the_cause_but_not_printed(holotable, postgres):
    ran = holotable("table", "list", "--db", url_with(postgres, password="hush"))
    assert ran.refuses("password authentication failed")
    assert "hush" not in ran.err


def test_a_url_may_name_a_schema_and_reading_creates_nothing(holotable, postgres):
    sql(postgres, "CREATE SCHEMA games")
    url = url_with(postgres, options="-c search_path=games")
    table = holotable("table", "create", "T", "--ruleset", "d100", "--db", url, "--json").json
    assert [each["table"] for each in holotable("table", "list", "--db", url, "--json").json] == [
        table["table"]
    ]
    assert holotable("table", "list", "--db", postgres).refuses("no Holotable data")


def test_commits_are_synced_even_where_the_databases_default_is_not_to(postgres):
    name = conninfo_to_dict(postgres)["dbname"]
    sql(postgres, f"ALTER DATABASE {name} SET synchronous_commit = off")
    open_store(postgres).close()
    setting = "current_setting('synchronous_commit')"
    sql(postgres, f"ALTER TABLE holotable_events ADD synced text DEFAULT {setting}")
    with open_store(postgres) as store:
        table, _ = set_table(store)
    synced = "SELECT DISTINCT synced FROM holotable_events WHERE originator_id = ?"
    assert sql(postgres, synced, table) == [("on",)]


def test_without_the_extra_it_says_how_to_get_it(tmp_path):
    program = (
        "import sys; sys.modules['psycopg'] = None; import holotable.server.cli as c; c.main()"
    )
    arguments = ["serve", "--db", f"postgresql:///db?host={tmp_path}"]
    ran = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert ran.returncode == 2
    assert "[postgres]" in ran.stderr
