"""What a player's ledger says of a blind action, from a whole log and from her own export."""

import pytest

from holotable.domain.log.character_streams import stream_records
from holotable.domain.log.transitions import stored_transitions
from holotable.projections.views.ledger import ledger, shown_in
from tests.projections.audit.tables import kira

HIDDEN = "A hidden action"


def from_the_whole_log(table, seat="kira"):
    history = table.log.history
    steps = stored_transitions(table.log, history.as_played(1), history.table.seq)
    stream = [
        stream_record for step in steps if (stream_record := stream_records(step).get("kira"))
    ]
    return ledger(stream, table.seat(seat), shown=shown_in(history))


def from_her_export(table):
    [account] = table.report(seat="kira").accounts
    return account


def reasons(book):
    return [each.why for each in book.lines[1:]], [each.why for each in book.undone]


def reroll(table, entry, face):
    edits = [{"type": "reroll", "entry": entry.seq}]
    table.when("amend", head=table.log.table.head, reason="No", edits=edits, dice={"check": [face]})


@pytest.fixture(params=[from_the_whole_log, from_her_export])
def hers(request):
    return lambda table: reasons(request.param(table))


def test_a_reason_that_reads_like_the_ledgers_own_words_is_undone_like_any_other(hers):
    table, why = kira(), "While the sheet was private"
    drained = table.when("adjust", character="kira", pool="force_points", change=-3, reason=why)
    table.void(drained)
    assert hers(table) == ([], [why])


def test_a_reveal_explains_that_action_and_no_other(hers):
    table = kira()
    first, _ = table.shield(97, visibility="blind"), table.shield(98, visibility="blind")
    assert hers(table) == ([HIDDEN, HIDDEN], [])
    table.when("reveal", entry=first.seq)
    [failed, _], _ = reasons(from_the_whole_log(table, "gm"))
    assert "failed" in failed
    assert hers(table) == ([failed, HIDDEN], [])


def test_what_is_amended_after_its_reveal_stays_explained(hers):
    table = kira()
    blind = table.shield(97, visibility="blind")
    table.when("reveal", entry=blind.seq)
    reroll(table, blind, 5)
    assert hers(table) == reasons(from_the_whole_log(table, "gm"))


def test_what_was_undone_before_the_reveal_stays_hidden(hers):
    table = kira()
    blind = table.shield(97, visibility="blind")
    reroll(table, blind, 5)
    table.when("reveal", entry=blind.seq)
    assert hers(table) == (reasons(from_the_whole_log(table, "gm"))[0], [HIDDEN])
