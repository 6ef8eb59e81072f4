"""export, backup, restore, replay and verify."""

import json
import os

import pytest

from holotable.clients.python import Client
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from holotable.server.storage.secrets import hash_token
from tests.conftest import FIXTURES
from tests.platforms import needs_posix

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
}


def kira(state):
    return state["characters"]["kira"]["pools"]["force_points"]["value"]


def test_a_replay_of_the_export_is_the_state_that_was_played(holotable, ford):
    played = holotable("play", FIXTURES / "d100-contest.session", "--json").json
    assert holotable("replay", ford(), "--json").json == played


def test_a_replay_reads_as_played_and_as_amended(holotable, ford):
    replay = ["replay", ford("alice"), "--json", "--at"]
    assert kira(holotable(*replay, 9, "--as-played").json) == 13
    assert kira(holotable(*replay, 9).json) == 18
    assert holotable(*replay, 99).refuses("1 to 22")


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_export_as_people_save_it_reads_like_a_clean_one(holotable, ford, tmp_path, form):
    clean, saved = ford(), tmp_path / "saved.jsonl"
    saved.write_bytes(SAVED_AS[form](clean.read_text()))
    for command in ("replay", "verify"):
        assert holotable(command, saved, "--json").json == holotable(command, clean, "--json").json
    assert holotable("restore", saved, "--db", tmp_path / "new.db").code == 0


def test_verify_exits_1_and_names_the_entry(holotable, ford):
    path = ford("bob")
    assert "Not checked" in holotable("verify", path).out
    assert holotable("verify", path, "--head", "0" * 64).code == 1
    head = holotable("verify", path, "--json").json["head"]
    assert holotable("verify", path, "--head", head[:16].upper()).code == 0
    assert holotable("verify", path, "--head", head[:8]).refuses("first 16")
    path.with_name("ids").write_text("".join(f" step-{number} \r\n" for number in range(30)))
    assert holotable("verify", path, "--ids", path.with_name("ids"), "--json").json["ids_checked"]
    path.write_text(path.read_text().replace("Into the river", "Into the sea"))
    failed = holotable("verify", path)
    assert (failed.code, "FAILED at entry 13 (line 14)" in failed.out) == (1, True)


@pytest.mark.parametrize(
    ("damage", "causes"),
    [
        (lambda lines: [*lines[:5], lines[5][:40], *lines[6:]], ["Line 6", "not valid JSON"]),
        (lambda lines: [*lines[:5], '{"seq": 5}', *lines[6:]], ["line 6", "`hash`"]),
        (lambda lines: [*lines[:5], *lines[6:]], ["Line 6", "Entry 5", "missing"]),
        (lambda lines: lines[:-1], ["Entry 22", "missing"]),
        (lambda lines: lines[1:], ["Line 1", "header"]),
        (lambda lines: [lines[0].replace('"format":', '"format":9'), *lines[1:]], ["format 9"]),
        (lambda lines: [lines[0].replace("d100", "other"), *lines[1:]], ["the header names"]),
        (lambda lines: [], ["empty"]),
    ],
)
def test_a_damaged_export_is_refused_and_leaves_nothing(holotable, ford, tmp_path, damage, causes):
    path = ford()
    path.write_text("\n".join(damage(path.read_text().splitlines())))
    assert holotable("replay", path).refuses(*causes)
    assert holotable("restore", path, "--db", tmp_path / "new.db").refuses(*causes)
    assert not (tmp_path / "new.db").exists()


async def test_a_backup_taken_while_serving_restores_links_seeds_and_ids(
    table, holotable, db, tmp_path
):
    async with Client(table.url, table.id, table.tokens["alice"]) as alice:
        last = await alice.command("roll", character="kira", command_id="once")
        assert holotable("backup", "-o", tmp_path / "all", "--db", db).code == 0
    restored = holotable("restore", tmp_path / "all", "--db", tmp_path / "new.db", "--json").json
    assert [each["table"] for each in restored["tables"]] == [table.id]

    with open_store(str(tmp_path / "new.db")) as store:
        repository, original = (
            TableRepository.load(store, table.id),
            table.registry.live_tables[table.id].repository,
        )
        assert (repository.table, repository.table_secrets) == (
            original.table,
            original.table_secrets,
        )
        assert repository.seat_for(hash_token(table.tokens["bob"])).name == "bob"
        key = repository.history.entry(last.seq).stamp.key
        assert store.receipt(table.id, "alice", key).seq == last.seq


async def test_a_restored_export_plays_on_along_the_same_chain(table, holotable, db, tmp_path):
    head = (await (await table.sit("gm")).do("roll", character="kira"))["head"]
    path, new = tmp_path / "log", tmp_path / "new.db"
    holotable("export", table.id, "-o", path, "--db", db)
    table_secrets = table.registry.live_tables[table.id].repository.table_secrets
    secrets = [
        table_secrets.seeds.open.hex(),
        *table_secrets.tokens.values(),
        *table.tokens.values(),
    ]
    assert not any(each in path.read_text() for each in secrets)

    made = holotable("restore", path, "--db", new, "--json").json
    assert set(made) == {"table", "gm_token", "url"}
    with open_store(str(new)) as store:
        repository = TableRepository.load(store, table.id)
    assert (repository.table.game.session, repository.table_secrets.seeds.session) == (2, 2)
    assert repository.seat_for(hash_token(made["gm_token"])).is_gm
    assert repository.seat_for(hash_token(table.tokens["gm"])) is None
    holotable("export", table.id, "-o", path, "--db", new)
    verdict = holotable("verify", path, "--head", head, "--json").json
    assert verdict["unchecked"] == {"unrevealed_dice": 1}


def test_restoring_never_overwrites_and_is_all_or_nothing(holotable, ford, db, tmp_path):
    assert holotable("restore", ford(), "--db", db).refuses("already in this database")
    other = tmp_path / "other.db"
    holotable("restore", ford(), "--db", other)
    holotable("table", "create", "Second", "--ruleset", "d100", "--db", db)
    holotable("backup", "-o", tmp_path / "all", "--db", db)
    assert holotable("restore", tmp_path / "all", "--db", other).refuses("already")
    assert len(holotable("table", "list", "--db", other, "--json").json) == 1


def test_a_backup_that_is_cut_short_is_refused(holotable, ford, db, tmp_path):
    path = tmp_path / "all"
    holotable("backup", "-o", path, "--db", db)
    assert holotable("verify", path).refuses("This is a backup")
    path.write_text("\n".join(path.read_text().splitlines()[:-2]))
    assert holotable("restore", path, "--db", tmp_path / "new.db").refuses("cut short")


def test_a_players_export_cannot_be_restored(holotable, ford, tmp_path):
    assert json.loads(ford("bob").read_text().splitlines()[0])["seat"]["name"] == "bob"
    assert holotable("restore", ford("bob"), "--db", tmp_path / "new.db").refuses("one seat's view")


def test_export_names_what_is_wrong(holotable, ford, db, tmp_path):
    export = ["export", "The ambush at the ford", "--db", db]
    assert holotable(*export, "-o", tmp_path / "x", "--seat", "alise").refuses("'alice'")
    assert holotable(*export, "-o", tmp_path / "no" / "x").refuses("Cannot write")
    holotable("backup", "-o", tmp_path / "all", "--db", db)
    assert holotable(*export, "-o", tmp_path / "all").refuses("backup, and will not be overwritten")
    assert holotable(*export, "-o", db).refuses("will not be overwritten")
    assert holotable("export", "The ambush", "-o", tmp_path / "x", "--db", db).refuses("no table")
    assert holotable("backup", "-o", tmp_path / "x", "--db", tmp_path / "y").refuses("no database")


def test_a_table_is_found_whatever_the_case_of_its_name(holotable, ford, db, tmp_path):
    assert holotable("export", "the AMBUSH at the ford", "-o", tmp_path / "x", "--db", db).code == 0


@needs_posix
def test_an_output_that_is_no_regular_file_is_left_alone(holotable, ford, db, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert holotable("backup", "-o", pipe, "--db", db).refuses("a pipe")
    assert holotable("audit", ford(), "-o", pipe).refuses("a pipe")
    assert holotable("verify", pipe).refuses("a pipe")
    assert holotable("backup", "-o", tmp_path, "--db", db).refuses("a folder")
    assert pipe.is_fifo()


@needs_posix
def test_a_backup_goes_where_a_link_points(holotable, ford, db, tmp_path):
    (link := tmp_path / "link").symlink_to(elsewhere := tmp_path / "elsewhere")
    assert holotable("backup", "-o", link, "--db", db).code == 0
    assert link.is_symlink()
    assert '"backup"' in elsewhere.read_text()


@pytest.mark.parametrize("command", ["verify", "audit", "replay", "restore"])
def test_the_wrong_kind_of_file_is_named(holotable, ford, db, command):
    assert holotable(command, db).refuses("is a database", "holotable export")
    assert holotable(command, FIXTURES / "d6-duel.session").refuses("not the header")
