import pytest

from holotable.domain.refusal import Refusal
from holotable.server.application.queries.undo import LastActionQuery, ShownPreviewQuery
from tests.played import playing
from tests.servers import KIRA


@pytest.fixture
def played(db):
    with playing(db) as table:
        yield table


def bolt(spec, **fields):
    fields = {"by": "kira", "character": "kira", "targets": ["oren"], **fields}
    return spec.when("use_power", power="force-lightning", dice={"check": [90]}, **fields)


def shield(played, by="alice", character="kira", **how):
    return played.send("use_power", by=by, character=character, power="shield", faces=[31], **how)


def show(played, *entries, edit="void", **fields):
    edits = [{"type": edit, "entry": each.seq, **fields} for each in entries]
    return played.send("show_preview", edits=edits)


def shown(played, seat):
    return ShownPreviewQuery().answer(played.repository, played.seat(seat))


@pytest.mark.parametrize(
    "remedy",
    [
        {"type": "void"},
        {"type": "reroll", "roll": "check", "character": "kira"},
        {"type": "overrule", "success": True},
        {"type": "replace", "changes": {"targets": ["vex"], "modifier": 10}},
    ],
)
def test_a_contest_keeps_its_remedy(spec, remedy):
    spec.when("contest", by="oren", entry=bolt(spec).seq, reason="So", remedy=remedy)
    assert [each["remedy"] for each in spec.state()["contests"]] == [remedy]


@pytest.mark.parametrize(
    ("remedy", "code"),
    [
        ({"type": "restore"}, "bad_remedy"),
        ({"type": "reroll", "roll": "dodge"}, "unknown_roll"),
        ({"type": "void", "success": True}, "bad_field"),
        ({"type": "replace"}, "bad_field"),
        ({"type": "replace", "changes": {"type": "use_power"}}, "bad_remedy"),
        ({"type": "replace", "changes": {"character": "oren"}}, "bad_remedy"),
        ({"type": "replace", "changes": {"modifier": "lots"}}, "bad_field"),
        ({"type": "replace", "changes": {"targets": ["nobody"]}}, "unknown_character"),
    ],
)
def test_a_remedy_that_makes_no_sense_is_refused(spec, remedy, code):
    entry = bolt(spec).seq
    assert spec.refused("contest", by="oren", entry=entry, reason="So", remedy=remedy).code == code


def test_a_remedy_is_no_way_to_find_out_a_secret(spec):
    def answer(entry, **remedy):
        return spec.refused("contest", by="oren", entry=entry, reason="So", remedy=remedy).message

    open_bolt, blind = bolt(spec).seq, bolt(spec, visibility="blind").seq
    before = answer(open_bolt, type="replace", changes={"targets": ["spy"]})
    spec.given("spy", hidden=True, **KIRA)
    assert answer(open_bolt, type="replace", changes={"targets": ["spy"]}) == before
    assert answer(blind, type="reroll", roll="check") == answer(blind, type="reroll", roll="other")


def test_each_seat_sees_its_own_share_of_a_shown_preview(played):
    played.send("add_character", character="vex", name="Vex", sheet=KIRA, npc=True)
    raised = shield(played, by="gm", character="vex")
    played.send("drop", character="vex", power="shield", visibility="blind")
    show(played, raised)
    gms, alices = shown(played, "gm"), shown(played, "alice")
    assert [each.entry for each in gms.preview.entries] == [raised.seq, raised.seq + 1]
    assert "Vex: Force Points 18 → 20." in gms.preview.lines
    assert alices.lines == [f"Voids entry {raised.seq}."]
    assert alices.preview.lines == [f"Entry {raised.seq} (Vex uses Shield) is voided."]
    assert (alices.preview.characters, alices.edits) == ({}, ())
    played.amend("void", raised.seq, head=gms.preview.head)
    assert shown(played, "alice").entry is None


def test_a_preview_of_a_private_entry_goes_only_to_those_who_saw_it(played):
    show(played, shield(played, visibility="gm"))
    assert [bool(shown(played, each).entry) for each in ("alice", "bob")] == [True, False]
    with pytest.raises(Refusal, match="secret"):
        show(played, shield(played, by="bob", character="oren", visibility="blind"))


def test_a_preview_stays_on_show_through_talk_until_it_is_withdrawn(played):
    entry = show(played, shield(played)).seq
    played.send("narrate", by="bob", text="Fair enough")
    assert shown(played, "carol").entry == entry
    played.send("withdraw_preview")
    assert shown(played, "carol").entry is None
    with pytest.raises(Refusal, match="No preview"):
        played.send("withdraw_preview")
    assert played.verdict().ok
    assert played.verdict("alice").ok


def test_undo_last_walks_back_over_talk_and_its_own_amendments(played):
    def last(seat="gm"):
        return LastActionQuery().answer(played.repository, played.seat(seat)).entry

    played.send("end_session")
    played.send("start_session")
    first, second = shield(played), shield(played, by="bob", character="oren")
    played.send("narrate", by="bob", text="Oops")
    with pytest.raises(Refusal, match="Only the GM"):
        last("alice")
    for expected in (second, first):
        assert last() == expected.seq
        played.amend("void", expected.seq)
    with pytest.raises(Refusal, match="Nothing in this session"):
        last()


@pytest.mark.parametrize(
    ("other", "named", "stays_open"),
    [
        ({"type": "reroll"}, True, True),
        ({"type": "reroll"}, False, False),
        ({"type": "void"}, True, False),
        (None, True, False),
    ],
)
def test_following_one_remedy_leaves_another_open(played, other, named, stays_open):
    entry = played.roll()
    hers = played.send("contest", by="alice", entry=entry, reason="No", remedy={"type": "void"})
    his = played.send("contest", by="bob", entry=entry, reason="Cocked", remedy=other)
    edits, upholds = [{"type": "void", "entry": entry}], [hers.seq] * named
    played.send("amend", head=his.hash, reason="Agreed", edits=edits, upholds=upholds)
    assert [each.id for each in played.repository.table.record.contests] == [his.seq] * stays_open
    assert played.verdict("bob").failure is None
