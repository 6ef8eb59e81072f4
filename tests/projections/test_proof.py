"""One entry's proof, from the server and from an export."""

import json
import re

import pytest

from holotable.domain.validation.decode import to_json_data
from holotable.projections.proof import evidence
from holotable.server.application.queries.proof import ProofQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.storage.open import open_store
from tests.played import Played, playing


@pytest.fixture
def played(db):
    with playing(db) as table:
        yield table


@pytest.fixture
def verified(played, holotable, tmp_path):
    def run(*flags, seat=None, change=str):
        file = tmp_path / "log.jsonl"
        file.write_text(change("".join(played.export(seat))), "utf-8")
        return holotable("verify", file, *flags)

    return run


def checked(played, entry, seat="alice", **fields):
    return ProofQuery(entry, **fields).answer(played.repository, played.seat(seat))


def statuses(played, entry, seat="alice"):
    return [(each.topic, each.status) for each in checked(played, entry, seat).answer.findings]


def shield(played, **how):
    return played.send("use_power", by="alice", character="kira", power="shield", **how).seq


def test_a_roll_is_told_and_its_dice_wait_for_the_seed(played):
    entry = shield(played)
    [face] = next(played.repository.history.entry(entry).throws()).faces
    used, rolled = checked(played, entry).answer.story
    assert used == "Kira used Shield."
    assert re.match(
        rf"Kira rolled .*: {face}, for a total of {face} against 65\. That is a", rolled
    )
    assert statuses(played, entry) == [("dice", "waiting"), ("chain", "holds"), ("rules", "holds")]
    played.reveal()
    assert statuses(played, entry) == [("dice", "holds"), ("chain", "holds"), ("rules", "holds")]


def test_a_reroll_is_checked_against_its_own_seed_from_either_card(played):
    entry = played.roll()
    played.reveal()
    amendment = played.amend("reroll", entry)
    assert statuses(played, entry)[:2] == [("dice", "holds"), ("dice", "waiting")]
    played.reveal()
    assert {status for _, status in statuses(played, entry)} == {"holds"}
    assert statuses(played, amendment) == [
        ("dice", "holds"),
        ("chain", "holds"),
        ("rules", "holds"),
    ]
    assert checked(played, amendment).answer.story[0].startswith(f"Entry {entry}: Rolled 3d6")


def test_a_reroll_from_a_later_sessions_seed_says_that_a_host_could_have_picked_it(played):
    entry = played.roll()
    played.send("start_session")
    played.amend("reroll", entry)
    played.reveal()
    [doubt] = [e for e in checked(played, entry).answer.findings if e.status != "holds"]
    assert "could have picked it" in doubt.text


def test_a_proof_holds_nothing_that_its_seat_may_not_see(played):
    entry = played.roll(label="Whisper", visibility="gm")
    played.send("add_character", character="spy", name="Spy", sheet={}, hidden=True)
    lurking = played.send("roll_dice", dice="d6", character="spy").seq
    played.amend("reroll", entry)

    def sent(*arguments, **fields):
        return json.dumps(to_json_data(checked(played, *arguments, **fields))).lower()

    assert "whisper" in sent(entry, "alice")
    assert "whisper" not in sent(entry, "bob") + sent(entry, "gm", public=True)
    assert "spy" in sent(lurking, "gm")
    assert "spy" not in sent(lurking, "alice")
    assert played.repository.table_secrets.seeds.open.hex() not in sent(entry, "gm")


def test_a_long_log_is_followed_only_so_far_and_the_answer_says_so(played, monkeypatch):
    monkeypatch.setattr(evidence, "CHAIN_REACH", 3)
    entry = played.roll()
    for _ in range(10):
        played.roll()
    played.reveal()
    found = checked(played, entry)
    stretches = [(each.after + 1, each.last) for each in found.proof.chain]
    assert stretches == [(1, 1), (entry, entry + 3), (entry + 11, entry + 11)]
    assert statuses(played, entry)[:3] == [
        ("dice", "holds"),
        ("chain", "holds"),
        ("chain", "unchecked"),
    ]


@pytest.mark.parametrize("seat", ["gm", "alice", "bob"])
def test_verify_gives_the_servers_answer_for_every_entry(played, verified, seat):
    first, second = shield(played), played.roll("d6", faces=[3])
    played.roll(visibility="gm")
    played.amend("void", second)
    played.reveal()
    played.amend("reroll", first)
    for entry in (1, *range(first, played.repository.table.seq + 1)):
        offline = verified("--entry", entry, "--json", seat=seat).json["entry"]
        online = to_json_data(checked(played, entry, seat).answer)
        # The server has the whole game. A player's export may lack what an amendment rests on.
        if seat != "gm" and "rests on something hidden" in offline["findings"][-1]["text"]:
            del offline["findings"][-1], online["findings"][-1]
        assert offline == online


def test_verify_explains_an_entry_and_lists_the_unchecked(played, verified):
    first = played.roll()
    played.roll()
    played.roll("d6", faces=[3])
    last = played.roll()
    out = verified("--entry", first, "--unchecked").out
    assert f"Entries: {first}-{first + 1}, {last}\n" in out
    assert f"Not yet: 3 dice were rolled in entry {first}" in out
    assert verified("--entry", 99).refuses("no entry 99")


def test_an_entry_of_a_log_that_fails_is_not_vouched_for(played, verified):
    entry = played.roll(label="Honest")
    ran = verified("--entry", entry, "--json", change=lambda log: log.replace("Honest", "Forged"))
    assert (ran.code, json.loads(ran.out)["entry"]) == (1, None)


def test_the_server_finds_that_the_rules_give_another_result(played, monkeypatch):
    entry = played.roll("3d6+2")
    command = played.repository.plugin.commands["roll_dice"]
    monkeypatch.setattr(command, "check", lambda self, view: lambda play: None)
    for_gm, for_alice = (checked(played, entry, s).answer.findings[-1] for s in ("gm", "alice"))
    assert (for_alice.status, for_alice.text) == ("fails", "The rules do not give this result.")
    assert '"rolled" event' in for_gm.text


def test_a_total_that_its_dice_do_not_explain_says_so_to_whoever_lacks_its_terms(db):
    with open_store(str(db)) as store:
        played = Played(TableRepository.create(store, load_plugin("age"), "Test", {})[0])
        sheet = {"abilities": {"strength": 3}}
        played.send("add_character", character="thug", name="Thug", sheet=sheet, npc=True)
        played.send("invite", seat="alice")
        entry = played.send("roll", character="thug", ability="strength").seq
        [hers], [gms] = (checked(played, entry, seat).answer.story for seat in ("alice", "gm"))
    assert hers.endswith("Its modifiers are not listed here.")
    assert "The roll comes from" in gms
