"""A damaged snapshot is made again. A damaged entry is reported, and never skipped."""

import asyncio
import json

import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.domain.log.hash_chain import Damaged, digest
from holotable.domain.refusal import Refusal
from holotable.server.application import archives
from holotable.server.application.table_repository import TableRepository
from holotable.server.live import registry
from holotable.server.storage.backend import SNAPSHOTS
from holotable.server.storage.open import open_store
from holotable.server.storage.secrets import hash_token
from holotable.server.storage.temporary import TemporaryStore
from tests.rows import all_rows, rewrite
from tests.servers import PATIENCE, serving, set_table

LAST = 300


@pytest.fixture(scope="module")
def played():
    """A table with snapshots at 128 and 256. An amendment at 150 has made the first one again."""
    with TemporaryStore() as scratch:
        table, tokens = set_table(scratch)
        repository = TableRepository.load(scratch, table)
        while (seq := repository.table.seq + 1) <= LAST:
            command = {"type": "narrate", "text": f"Line {seq}."}
            if seq == 100:
                command = {"type": "use_power", "character": "kira", "power": "force-lightning"}
            elif seq == 150:
                edits = [{"type": "void", "entry": 100}]
                command = {
                    "type": "amend",
                    "head": repository.table.head,
                    "reason": "No",
                    "edits": edits,
                }
            repository.submit(FIRST_GM, Request(str(seq), command))
        yield scratch, repository, tokens


@pytest.fixture
def repository(played, db):
    with open_store(str(db)) as store:
        played[0].copy_to(store)
    return played[1]


def load(db, table):
    with open_store(str(db)) as store:
        return TableRepository.load(store, table).table


def edit_with_a_fresh_commitment(state):
    sealed = json.loads(state)
    part = sealed["parts"][-1]
    part["body"] = part["body"].replace("Line", "Lime")
    part["commitment"] = digest(part["salt"], part["body"])
    return json.dumps(sealed).encode()


def drop_a_body(state):
    sealed = json.loads(state)
    del sealed["parts"][0]["body"]
    return json.dumps(sealed).encode()


TO_A_SNAPSHOT = {
    "a digit": lambda state: state.replace(b'"value":20', b'"value":29'),
    "cut short": lambda state: state[:500],
    "not text": lambda _: b"\xff\x00",
    "gone": lambda _: None,
}
TO_AN_ENTRY = {
    "a letter": lambda state: state.replace(b"Line", b"Lime"),
    "a letter and its commitment": edit_with_a_fresh_commitment,
    "a part": drop_a_body,
    "cut short": lambda state: state[:200],
    "gone": lambda _: None,
}


@pytest.mark.parametrize("damage", TO_A_SNAPSHOT)
def test_the_latest_snapshot_is_made_again_on_loading(db, repository, damage):
    sound = all_rows(db, SNAPSHOTS)
    rewrite(db, f"{repository.id}/snapshot-3/256", 256, TO_A_SNAPSHOT[damage], SNAPSHOTS)
    assert load(db, repository.id) == repository.table
    assert all_rows(db, SNAPSHOTS) == sound


async def test_an_earlier_snapshot_is_made_again_once_a_query_meets_it(
    db, repository, played, monkeypatch
):
    monkeypatch.setattr(registry, "ROUND_SECONDS", 0.05)
    sound = all_rows(db, SNAPSHOTS)
    for as_of in (128, 150):
        rewrite(db, f"{repository.id}/snapshot-3/128", as_of, TO_A_SNAPSHOT["a digit"], SNAPSHOTS)
    async with serving(db) as served, asyncio.timeout(PATIENCE):
        served.id, served.tokens = repository.id, played[2]
        gm = await served.sit("gm")
        for as_played, points in ((True, 16), (False, 20)):
            state = await gm.query("state", at=140, as_played=as_played)
            assert state["characters"]["kira"]["pools"]["force_points"]["value"] == points
        while all_rows(db, SNAPSHOTS) != sound:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("damage", TO_AN_ENTRY)
def test_a_table_does_not_load_past_a_damaged_entry(db, repository, damage):
    rewrite(db, repository.id, 280, TO_AN_ENTRY[damage])
    with pytest.raises((Damaged, Refusal), match=r"\b280 .*is damaged"):
        load(db, repository.id)


@pytest.mark.parametrize("damage", TO_AN_ENTRY)
def test_no_export_is_made_of_a_damaged_entry(db, repository, damage, holotable, tmp_path):
    rewrite(db, repository.id, 50, TO_AN_ENTRY[damage])
    file = tmp_path / "out"
    assert holotable("export", repository.id, "-o", file, "--db", db).refuses(" 50 ", "damaged")
    assert not file.exists()


def another_table(holotable, db):
    return holotable("table", "create", "Other", "--ruleset", "d100", "--db", db, "--json").json[
        "table"
    ]


@pytest.mark.parametrize(
    ("damage", "seq"), [*((each, 50) for each in TO_AN_ENTRY), ("cut short", LAST)]
)
def test_a_backup_saves_all_that_is_sound(db, repository, damage, seq, holotable, tmp_path):
    other, new = another_table(holotable, db), tmp_path / "new.db"
    rewrite(db, repository.id, seq, TO_AN_ENTRY[damage])
    ran = holotable("backup", "-o", tmp_path / "all", "--db", db)
    assert ran.code == 1
    for words in (repository.id, f" {seq} ", f"up to entry {seq - 1} of 300", "1 of 2 tables"):
        assert words in ran.err
    assert not (tmp_path / "all").exists()
    assert holotable("restore", tmp_path / "all.partial", "--db", new).code == 0
    assert load(new, other) == load(db, other)
    assert load(new, repository.id) == repository.history.as_played(seq - 1)


def test_damaged_secrets_cost_a_backup_no_entry(db, repository, played, holotable, tmp_path):
    rewrite(db, f"{repository.id}/secrets", 1, lambda state: state[:20])
    ran, new = holotable("backup", "-o", tmp_path / "all", "--db", db), tmp_path / "new.db"
    assert (ran.code, "reissue its links" in ran.err) == (1, True)
    assert holotable("restore", tmp_path / "all.partial", "--db", new).code == 0
    assert load(new, repository.id) == repository.table
    assert holotable("table", "token", repository.id, "--db", new).code == 0
    with open_store(str(new)) as store:
        restored = TableRepository.load(store, repository.id)
        assert restored.seat_for(hash_token(played[2]["alice"])).name == "alice"
        for command in ({"type": "start_session"}, {"type": "roll", "character": "kira"}):
            restored.submit(FIRST_GM, Request(command["type"], command))
    assert restored.table.game.session == 2


def test_a_replaced_token_stays_dead_when_its_successor_is_lost(
    db, repository, played, holotable, tmp_path
):
    with open_store(str(db)) as store:
        archives.reissue(TableRepository.load(store, repository.id), "alice")
    rewrite(db, f"{repository.id}/secrets", LAST + 1, lambda state: state[:20])
    holotable("backup", "-o", tmp_path / "all", "--db", db)
    holotable("restore", tmp_path / "all.partial", "--db", tmp_path / "new.db")
    with open_store(str(tmp_path / "new.db")) as store:
        restored = TableRepository.load(store, repository.id)
    seats = [restored.seat_for(hash_token(played[2][name])) for name in ("alice", "bob")]
    assert [seat and seat.name for seat in seats] == [None, "bob"]


def test_a_damaged_row_in_the_list_of_tables_costs_only_that_table(
    db, repository, holotable, tmp_path
):
    other = another_table(holotable, db)
    rewrite(db, "tables", 1, lambda state: state.replace(b"Test", b"Tost"))
    ran = holotable("backup", "-o", tmp_path / "all", "--db", db)
    assert (ran.code, "row 1 of the stream tables" in ran.err) == (1, True)
    restored = holotable("restore", tmp_path / "all.partial", "--db", tmp_path / "new.db", "--json")
    assert [each["table"] for each in restored.json["tables"]] == [other]
    assert holotable("export", repository.id, "-o", tmp_path / "one", "--db", db).code == 0


def test_a_backup_leaves_out_a_table_with_nothing_sound(db, repository, holotable, tmp_path):
    other = another_table(holotable, db)
    rewrite(db, repository.id, 1, lambda state: state[:20])
    assert "None of it" in holotable("backup", "-o", tmp_path / "all", "--db", db).err
    restored = holotable("restore", tmp_path / "all.partial", "--db", tmp_path / "new.db", "--json")
    assert [each["table"] for each in restored.json["tables"]] == [other]


def test_a_damaged_table_comes_back_whole_from_the_backup_before(
    db, repository, holotable, tmp_path
):
    file, new = tmp_path / "all", tmp_path / "new.db"
    holotable("backup", "-o", file, "--db", db)
    other = another_table(holotable, db)
    rewrite(db, repository.id, 50, TO_AN_ENTRY["a letter"])
    holotable("backup", "-o", file, "--db", db)
    assert holotable("restore", f"{file}.partial", "--db", new, "--skip", "Othre").refuses(
        "'Other'"
    )
    assert holotable("restore", f"{file}.partial", "--db", new, "--skip", repository.id).code == 0
    assert holotable("restore", file, "--db", new, "--only", repository.id).code == 0
    assert (load(new, repository.id), load(new, other)) == (repository.table, load(db, other))


async def test_a_damaged_table_harms_no_other(db, repository, played):
    rewrite(db, repository.id, 280, TO_AN_ENTRY["a letter"])
    async with serving(db) as served:
        hello = served.hello(played[2]["gm"], table=repository.id)
        refusal = await (await served.connect()).ask(hello)
        assert (refusal["code"], refusal["message"][:9]) == ("damaged", "Entry 280")
        await (await served.sit("gm")).do("narrate", text="All is well here.")


async def test_damage_behind_a_snapshot_is_reported_to_whatever_reads_it(db, repository, played):
    rewrite(db, repository.id, 200, TO_AN_ENTRY["a letter"])
    async with serving(db) as served:
        served.id, served.tokens = repository.id, played[2]
        gm = await served.sit("gm")
        assert (await gm.query("history", after=190))["code"] == "damaged"
        undo = {"head": repository.table.head, "edits": [{"type": "void", "entry": 190}]}
        assert (await gm.command("amend", reason="No", **undo))["code"] == "damaged"
        assert (await (await served.sit("alice", since=190)).reply())["code"] == "damaged"


async def test_a_lost_last_entry_is_noticed_by_its_other_rows(db, table):
    alice = await table.sit("alice")
    cast = {"character": "kira", "power": "force-lightning"}
    rewrite(db, table.id, (await alice.do("use_power", **cast))["seq"], TO_AN_ENTRY["gone"])
    async with serving(db) as restarted:
        restarted.id, restarted.tokens = table.id, table.tokens
        alice = await restarted.sit("alice")
        assert (await alice.command("use_power", **cast))["code"] == "damaged"


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.replace(b'"amount":4', b'"amount":1'),
        lambda state: state.replace(b"Lightning", b"Lightening"),
        lambda state: state.replace(b'"crc":"', b'"crc":"x'),
        lambda _: None,
    ],
    ids=["a digit", "a word", "its checksum", "gone"],
)
async def test_a_ledger_is_not_read_from_a_damaged_stream(db, table, damage):
    alice = await table.sit("alice")
    cast = {"character": "kira", "power": "force-lightning"}
    first, second = [(await alice.do("use_power", **cast))["seq"] for _ in range(2)]
    rewrite(db, f"{table.id}/character/kira", first, damage)
    for page in ({}, {"before": second}):
        assert (await alice.query("ledger", character="kira", **page))["code"] == "damaged"
    assert (await alice.query("ledger", character="oren"))["lines"][0]["value"] == 20


def test_no_die_is_drawn_from_a_damaged_seed(db, repository):
    def another_seed(state):
        seed = json.loads(state)["seeds"]["open"]
        return state.replace(seed.encode(), (seed[1:-1] + seed[0] + "=").encode())

    rewrite(db, f"{repository.id}/secrets", 1, another_seed)
    with pytest.raises(Refusal, match="secrets is damaged"):
        load(db, repository.id)


async def test_a_lost_seed_is_never_replaced_by_one_that_was_revealed(db, table):
    started = await (await table.sit("gm")).do("start_session")
    rewrite(db, f"{table.id}/secrets", started["seq"], TO_AN_ENTRY["gone"])
    async with serving(db) as restarted:
        restarted.id, restarted.tokens = table.id, table.tokens
        gm = await restarted.sit("gm")
        assert (await gm.command("roll_dice", dice="d6"))["code"] == "damaged"
        ended, _ = (await gm.do("start_session"))["events"]
        assert (ended["session"], ended["seed"]) == (2, None)
        await gm.do("roll_dice", dice="d6")
