"""An honest export verifies. A changed one does not, even if its hashes are made afresh."""

import json
import re

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.projections.export import Export
from holotable.projections.verification import verify
from holotable.server.plugins import load_plugin
from tests.forgeries import change, forge, public

PUSH, NPC_ROLL, AMENDMENT, ENDED = 13, 11, 21, 22  # entries of the fixture


@pytest.fixture
def log(ford):
    return lambda seat=None: [json.loads(line) for line in ford(seat).read_text().splitlines()]


def verdict(lines, head=None, ids=None):
    text = [json.dumps(each) for each in lines]
    return verify(Export(lambda: text), load_plugin("d100"), head, ids)


@pytest.mark.parametrize("seat", [None, "gm", "alice", "bob"])
def test_every_seat_verifies_the_same_chain(log, seat):
    found = verdict(log(seat), head=log()[PUSH]["hash"])
    assert (found.ok, found.head, found.head_entry) == (True, log()[0]["head"], PUSH)
    assert (found.dice_checked, found.unchecked["entered_dice"]) == (6, 1)
    assert ("hidden_inputs" in found.unchecked) == (seat in ("alice", "bob"))


def test_changing_any_one_face_or_total_fails_at_that_entry(log):
    honest = log("bob")
    tried = 0
    for seq in range(1, len(honest)):
        for index, part in enumerate(honest[seq]["parts"]):
            for number in re.finditer(r'(?<="face":)\d+|(?<="total":)\d+', part.get("body", "")):
                lines = json.loads(json.dumps(honest))
                body = part["body"][: number.start()] + "101" + part["body"][number.end() :]
                lines[seq]["parts"][index]["body"] = body
                assert verdict(lines).failure.entry == seq
                tried += 1
    assert tried > 20


def test_removing_any_one_entry_fails_at_that_entry(log):
    honest = log("bob")
    for seq in range(1, len(honest)):
        assert verdict(honest[:seq] + honest[seq + 1 :]).failure.entry == seq


@pytest.mark.parametrize("label", ["table", "gm", "seat:alice"])
def test_an_open_roll_cannot_be_passed_off_as_hidden(log, label):
    lines = log("bob")
    part = public(lines[PUSH])
    del part["body"], part["salt"]
    part["audience"] = label
    assert verdict(lines).failure.entry == PUSH


def test_a_seats_own_part_cannot_be_withheld_from_her(log):
    lines = log("bob")
    part = next(p for entry in lines[1:] for p in entry["parts"] if p["audience"] == "seat:bob")
    del part["body"], part["salt"]
    assert "withheld" in verdict(lines).failure.cause


@pytest.mark.parametrize(
    ("seat", "seq", "pattern", "new", "cause"),
    [
        ("bob", NPC_ROLL, r'("faces":\[|"face":|"total":)\d+', r"\g<1>1", "the seed gives"),
        ("bob", NPC_ROLL, r'"faces":\[\d+', '"faces":[1', "dice on record"),
        ("bob", 9, r'"target":65', '"target":99', "by the rules"),
        ("bob", 17, r'"amount":2', '"amount":1', "by the rules"),
        (None, PUSH, r'"amount":2', '"amount":1', "by the rules"),
        ("bob", AMENDMENT, r'"amount":2', '"amount":1', "by the rules, entry 9"),
        ("bob", 9, r'"seat":"alice"', '"seat":"bob"', "not your character"),
        ("bob", ENDED, r'"seed":"..', '"seed":"', "not the one that was promised"),
    ],
)
def test_a_forgery_with_fresh_hashes_is_caught_by_the_seed_or_the_rules(
    log, seat, seq, pattern, new, cause
):
    lines = log(seat)
    change(lines[seq], pattern, new)
    failure = verdict(forge(lines)).failure
    assert (failure.entry, failure.line) == (seq, seq + 1)
    assert cause in failure.cause


def rewrite(part, **fields):
    part["body"] = json.dumps({**json.loads(part["body"]), **fields})


def test_an_open_rolls_dice_cannot_be_moved_out_of_the_seeds_reach(log):
    lines = log()
    hidden, shown = lines[PUSH]["parts"]
    rewrite(hidden, dice=json.loads(shown["body"])["dice"])
    rewrite(shown, dice=[])
    assert "dice on record" in verdict(forge(lines)).failure.cause


def test_a_players_die_cannot_be_called_physical_where_that_is_not_allowed(log):
    lines = log("alice")
    change(lines[1], '"entered_dice":true', '"entered_dice":false')
    failure = verdict(forge(lines)).failure
    assert (failure.entry, "physical dice" in failure.cause) == (9, True)


def test_a_players_open_command_cannot_be_hidden_from_the_rules(log):
    lines = log("bob")
    rewrite(public(lines[PUSH]), intent=None)
    assert "open command is hidden" in verdict(forge(lines)).failure.cause


def test_an_entry_that_claims_other_rules_is_pointed_out(log):
    lines = log()
    change(lines[PUSH], r'"rules":"[\d.]+"', '"rules":"0.9"')
    found = verdict(forge(lines))
    [run] = found.other_rules
    assert (found.ok, found.rolled_back) == (True, [PUSH])
    assert (run.rules, run.first, run.last) == ("0.9", PUSH, PUSH)


def test_with_her_ids_a_player_sees_that_the_host_chose_none_of_them(log):
    ids = [f"step-{number}" for number in range(99)]
    assert verdict(log("bob"), ids=ids).ids_checked == 3
    ids.remove(f"step-{PUSH}")
    assert verdict(log("bob"), ids=ids).failure.entry == PUSH


def test_only_a_kept_head_shows_a_log_cut_short_or_rewritten_whole(log):
    head = log()[0]["head"]
    rewritten = log()
    change(rewritten[20], "fog", "mist")
    for lines in (forge(log()[:-3]), forge(rewritten)):
        assert verdict(lines).ok
        assert "cut short or rewritten" in verdict(lines, head).failure.cause


def test_the_dice_of_an_open_session_are_unchecked_and_not_failed(log):
    found = verdict(forge(log()[:-1]))
    assert (found.ok, found.dice_checked, found.unchecked["unrevealed_dice"]) == (True, 0, 6)


def test_raising_the_version_leaves_every_entry_checked(log, monkeypatch):
    lines = log()
    monkeypatch.setattr(D100, "version", D100.version + 1)
    found = verdict(lines)
    assert (found.ok, found.rules_checked, found.differing) == (True, ENDED - 1, [])


def test_an_old_entry_with_a_forged_total_is_named_first(log, holotable, tmp_path, monkeypatch):
    lines = log()
    change(lines[PUSH], r'"total":\d+', '"total":99')
    forged = tmp_path / "forged.jsonl"
    forged.write_text("\n".join(map(json.dumps, forge(lines[:AMENDMENT]))))
    monkeypatch.setattr(D100, "version", D100.version + 1)
    ran = holotable("verify", forged)
    first, second, *_ = ran.out.splitlines()
    assert (ran.code, "Verified" in ran.out) == (0, False)
    assert "decide 1 entry differently" in first
    assert f"Entry {PUSH}," in second
    assert "total is 99" in second
    assert holotable("verify", forged, "--json").json["differing"] == [PUSH]


def test_a_newer_entry_is_checked_if_it_agrees_and_otherwise_unchecked(log, monkeypatch):
    lines = log()[:AMENDMENT]
    change(lines[PUSH], r'"amount":2', '"amount":1')
    monkeypatch.setattr(D100, "version", D100.version - 1)
    found = verdict(forge(lines))
    assert (found.ok, found.differing, found.unchecked["other_rules"]) == (True, [], 1)
    assert found.rules_checked == AMENDMENT - 3


def test_other_words_are_noted_and_are_no_failure(log):
    lines = log()[:AMENDMENT]
    change(lines[PUSH], r'"source":"Force Power"', '"source":"Strength in the Force"')
    found = verdict(forge(lines))
    assert (found.ok, found.reworded, found.rules_checked) == (True, 1, AMENDMENT - 2)


def test_an_entry_cannot_escape_the_rules_by_naming_no_version(log):
    lines = log()
    change(lines[PUSH], r'"rules":"[\d.]+"', '"rules":"latest"')
    assert verdict(forge(lines)).failure.entry == PUSH


def test_the_header_cannot_lie(log):
    for field, value in [("name", "Another"), ("seat", {"name": "eve", "role": "gm"})]:
        lines = log()
        lines[0][field] = value
        assert not verdict(lines).ok
