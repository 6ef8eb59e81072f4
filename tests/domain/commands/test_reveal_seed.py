"""Revealing the seed in mid-session, on tables whose randomness is the system's."""

import hashlib
import json
import shutil

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from tests.conftest import FIXTURES
from tests.forgeries import change, forge
from tests.played import Played, playing
from tests.projections.test_verification import verdict as verdict_on


@pytest.fixture
def played(db):
    with playing(db) as table:
        yield table


def sha256(text):
    return hashlib.sha256(bytes.fromhex(text)).hexdigest()


def refusal(played, **how):
    with pytest.raises(Refusal) as refused:
        played.send("reveal_seed", **how)
    return refused.value.code


def test_each_seed_is_the_hash_of_the_next_from_the_promise_to_the_sessions_end(played):
    chain = [played.repository.history.entry(1).events[-1].seed_hash]
    for _ in range(3):
        played.roll()
        chain.append(played.reveal().seed)
    chain.append(played.send("end_session").events[0].seed)
    assert [sha256(each) for each in chain[1:]] == chain[:-1]
    assert len(set(chain)) == 5


def test_a_reveal_makes_the_dice_so_far_checkable_and_no_later_ones(played):
    played.roll("3d6")
    played.reveal()
    later = played.roll("2d6")
    verdict = played.verdict("bob")
    assert (verdict.ok, verdict.dice_checked) == (True, 3)
    assert verdict.unchecked["unrevealed_dice"] == 2
    assert verdict.unchecked_entries["unrevealed_dice"] == [later]


def test_only_a_seed_that_gave_an_open_die_is_revealed(played):
    played.roll()
    played.reveal()
    played.roll(visibility="gm")
    played.roll("d6", faces=[4])
    assert refusal(played) == "seed_unused"
    played.roll()
    assert refusal(played, by="carol") == "not_allowed"
    played.send("end_session")
    assert refusal(played) == "no_session"


def test_a_reroll_comes_from_the_next_seed_and_a_restored_roll_keeps_its_dice(played):
    first, second = played.roll("9d100"), played.roll("5d100")
    played.amend("void", second)
    played.reveal()
    played.amend("restore", second)
    played.amend("reroll", first)
    assert played.verdict().unchecked == {"unrevealed_dice": 9}
    played.reveal()
    verdict = played.verdict()
    assert (verdict.ok, verdict.dice_checked, verdict.unchecked) == (True, 23, {})


def test_a_reveal_leaves_a_preview_fresh_and_cannot_be_undone(played):
    rolled, head = played.roll(), played.repository.table.head
    reveal = played.send("reveal_seed", by="alice").seq
    played.amend("reroll", rolled, head=head)
    with pytest.raises(Refusal, match="cannot be amended"):
        played.amend("void", reveal)


def test_verification_catches_a_host_who_picks_the_next_seed(played):
    played.roll()
    reveal = played.send("reveal_seed").seq
    lines = [json.loads(line) for line in played.export()]
    change(lines[reveal], r'"seed_hash":"\w+', f'"seed_hash":"{sha256("00")}')
    failure = verdict_on(forge(lines)).failure
    assert (failure.entry, failure.cause) == (reveal, "the next seed is not from the chain")


def test_the_chain_has_an_end(db, monkeypatch):
    monkeypatch.setattr(limits, "SEED_REVEALS", 2)
    with playing(db) as played:
        for _ in range(2):
            played.roll()
            played.reveal()
        played.roll()
        assert refusal(played) == "too_many_reveals"
        played.send("start_session")
        assert played.verdict().unchecked == {}


def test_a_revealed_seed_never_stands_in_for_a_lost_one(played):
    played.roll()
    revealed = played.repository.table_secrets
    played.reveal()
    played.repository.table_secrets = revealed
    with pytest.raises(Refusal, match="seed is missing"):
        played.roll()
    assert refusal(played) == "damaged"


def test_a_session_of_format_1_gets_its_chain_at_the_first_reveal(db):
    folder = FIXTURES / "format-1"
    shutil.copy(folder / "tables.db", db)
    table = json.loads((folder / "expected.json").read_text("utf-8"))["d100"]["table"]
    with open_store(str(db)) as store:
        played = Played(TableRepository.load(store, table))
        played.roll(by="gm")
        first = played.send("reveal_seed")
        played.roll(by="gm")
        second = played.reveal(by="gm")
        verdict = played.verdict()
    assert sha256(second.seed) == first.events[0].seed_hash
    assert second.seed_hash == second.seed
    assert verdict.ok
    assert verdict.unchecked_entries["unchained_seeds"] == [first.seq]
    assert "unrevealed_dice" not in verdict.unchecked


@pytest.mark.parametrize("kind", ["backup", "export"])
def test_a_restored_table_goes_on_revealing(played, holotable, db, tmp_path, kind):
    played.roll("3d6")
    revealed = played.reveal().seed
    played.roll("2d6")
    file, other = tmp_path / "saved", tmp_path / "other.db"
    saving = ["backup"] if kind == "backup" else ["export", "Test"]
    assert holotable(*saving, "-o", file, "--db", db).code == 0
    assert holotable("restore", file, "--db", other).code == 0
    with open_store(str(other)) as store:
        restored = Played(TableRepository.load(store, played.repository.id))
        restored.roll("4d6")
        same_chain = sha256(restored.reveal().seed) == revealed
        verdict = restored.verdict()
    assert verdict.ok
    assert (same_chain, verdict.dice_checked) == ((True, 9) if kind == "backup" else (False, 7))
