"""A ledger decodes few of the versions in an amended stream, and reads as if it had them all."""

import pytest

from benchmarks.d6_tables import D6Table, roll
from holotable.domain.refusal import Refusal
from holotable.projections.views.ledger import MOVING, ledger
from holotable.server.application.queries import ledger as ledger_query
from holotable.server.application.queries.ledger import LedgerQuery
from holotable.server.storage.open import open_store
from holotable.server.storage.skimmed import deeds_in
from tests.rows import rewrite


@pytest.fixture
def table(db):
    """Kira's wound is entry 12. Of her rolls, 13 to 18, the even ones cost a Character Point."""
    with open_store(str(db)) as store:
        table = D6Table.create(store)
        wounds = table.wound_all()
        table.play("roll", [{**roll(0), "character_points": n % 2} for n in range(6)])
        for kind, entry in [("void", wounds), ("void", 14), ("void", 16), ("restore", 16)]:
            table.amend(kind, entry)
        table.amend("restore", wounds)
        yield table.repository


def test_only_a_deed_that_once_moved_points_is_decoded_in_every_version(table):
    stream = table.store.skim_stream(table.id, "kira", 0, table.table.seq)
    found = [(e.deeds[0].seq, e.revision) for e in deeds_in(stream, range(13, 16), MOVING)]
    assert found == [(13, 23), (14, 14), (14, 19), (14, 20), (15, 23)]


@pytest.mark.parametrize("first_tail", [1, 3, 1_024])
@pytest.mark.parametrize("before", [15, 17, 24])
def test_a_page_is_that_of_the_whole_stream(table, monkeypatch, first_tail, before):
    monkeypatch.setattr(ledger_query, "FIRST_TAIL", first_tail)
    seat = table.table.record.seats["kira"]
    whole = ledger(table.store.stream_records(table.id, "kira"), seat)
    page = LedgerQuery("kira", before=before).answer(table, seat)
    assert [(each.entry, each.change) for each in page.undone] == [(14, -1)]
    assert page.undone == whole.undone
    assert page.lines == [each for each in whole.lines if each.entry < before]


def test_unreadable_events_are_damage_even_in_a_row_with_no_checksum(db, table):
    def spoil(state):
        return b"{" + state.partition(b",")[2].replace(b'"rolled"', b'"rolld"')

    rewrite(db, f"{table.id}/character/kira", 23, spoil)
    with pytest.raises(Refusal) as refused:
        LedgerQuery("kira").answer(table, table.table.record.seats["kira"])
    assert refused.value.code == "damaged"
