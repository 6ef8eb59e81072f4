"""Large amendments and packs are stored so that they are quick to read, and read just the same."""

import pytest

from benchmarks.d6_tables import D6Table, roll
from holotable.domain.log.memory import MemoryLog
from holotable.domain.log.transitions import stored_transitions
from holotable.projections.views.history import cards
from holotable.projections.views.updates import update_for
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.abridged import LARGE
from holotable.server.storage.backend import SNAPSHOTS
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import RowMapper
from tests.rows import all_rows, sql


@pytest.fixture
def amended(db):
    """A table in which a void and a restore each revised many rolls, some of them secret."""
    with open_store(str(db)) as store:
        table = D6Table.create(store)
        table.gm("add_character", character="spy", name="Spy", hidden=True)
        wounds = table.wound_all()
        rolls = [roll(n) for n in range(LARGE + 20)]
        rolls[::25] = [{**each, "character": "spy"} for each in rolls[::25]]
        table.play("roll", rolls)
        for kind in ("void", "restore"):
            table.amend(kind, wounds)
            table.play("roll", rolls[:3])
        yield table.repository


def assert_reads_as_the_whole_log(repository):
    whole, last = repository.history, repository.table.seq
    for seat in (repository.table.record.seats[name] for name in ("gm", "kira")):
        for span in ((10, 30), (120, 135), (last - 12, last)):
            assert [*cards(repository.abridged_history, *span, seat)] == [
                *cards(whole, *span, seat)
            ]
        stored = stored_transitions(whole.log, whole.as_played(last - 10), last)
        resumed = repository.transitions(last - 10, last)
        assert [update_for(e, seat) for e in resumed] == [update_for(e, seat) for e in stored]


def test_opening_and_resuming_read_no_large_amendment(amended, monkeypatch):
    read, decode = [], RowMapper.to_domain_event

    def noting(mapper, row):
        read.append((row.originator_id, row.originator_version))
        return decode(mapper, row)

    monkeypatch.setattr(RowMapper, "to_domain_event", noting)
    loaded = TableRepository.load(amended.store, amended.id)
    last = loaded.table.seq
    assert len([*loaded.transitions(last - 10, last)]) == 10
    assert loaded.table == amended.table
    assert (amended.id, last) in read
    assert not {(amended.id, each.seq) for each in loaded.table.record.amendments} & {*read}


@pytest.mark.parametrize("span", [(0, 20), (63, 64), (64, 129), (140, 160)])
def test_pieces_give_the_events_and_dice_of_the_whole_entries_as_of_any_amendment(amended, span):
    whole = MemoryLog()
    for entry in amended.log.entries(0, amended.table.seq):
        whole.append(entry)
    for reach in amended.table.record.amendments:
        expected = [*whole.history.span(*span, reach.seq)]
        assert [*amended.history.span(*span, reach.seq)] == expected


@pytest.mark.parametrize("lost", ["nothing", "%/block/1", "%/revised", "%/packs/%", "%"])
def test_whatever_pieces_are_lost_the_log_reads_the_same(db, amended, lost):
    expected = [*cards(amended.history, 0, amended.table.seq, amended.table.record.seats["gm"])]
    sql(db, f"DELETE FROM {SNAPSHOTS} WHERE originator_id LIKE ?", lost)
    loaded = TableRepository.load(amended.store, amended.id)
    assert loaded.table == amended.table
    gm = loaded.table.record.seats["gm"]
    assert [*cards(loaded.abridged_history, 0, loaded.table.seq, gm)] == expected
    assert_reads_as_the_whole_log(loaded)


def test_the_packs_are_stored_once_however_many_snapshots_there_are(db, amended):
    rows = all_rows(db, SNAPSHOTS)
    assert sum(stream.endswith("/128") for stream, _ in rows) == 3
    assert sum(b"[powers.life-detection]" in bytes(each) for each in rows.values()) == 1
