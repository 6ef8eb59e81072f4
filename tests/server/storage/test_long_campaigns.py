"""Work on a long table reads only as much of the database as it needs."""

import random

import pytest

from benchmarks.campaigns import Campaign
from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.projections.views.ledger import ledger
from holotable.server.application.queries import ledger as ledger_query
from holotable.server.application.queries.ledger import LedgerQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.open import open_store
from holotable.server.storage.rows import RowMapper
from holotable.server.storage.temporary import TemporaryStore
from tests.servers import serving, set_table


def void(repository, back):
    edits = [{"type": "void", "entry": repository.table.seq - back}]
    return {"type": "amend", "head": repository.table.head, "reason": "No", "edits": edits}


@pytest.fixture(scope="module")
def repository():
    chance = random.Random(3)
    with TemporaryStore() as store:
        repository = TableRepository.load(store, set_table(store)[0])
        while (seq := repository.table.seq) < 1_000:
            value = {"pool": "force_points", "value": chance.randint(0, 20), "reason": "Why not"}
            command = {"type": "adjust", "character": chance.choice(["kira", "oren"]), **value}
            if seq % 25 == 0 and seq > 50:
                command = void(repository, chance.randint(0, 40))
            repository.submit(FIRST_GM, Request(str(seq), command))
        yield repository


@pytest.fixture
def rows_read(monkeypatch):
    read, decode = [], RowMapper.to_domain_event

    def counting(mapper, row):
        read.append(row.topic)
        return decode(mapper, row)

    monkeypatch.setattr(RowMapper, "to_domain_event", counting)
    return read


def test_loading_reads_from_the_latest_snapshot(repository, rows_read):
    assert TableRepository.load(repository.store, repository.id).table == repository.table
    assert rows_read.count("entry") < 300


@pytest.mark.slow
async def test_joining_at_100_000_events_sends_the_state_and_one_page(db, rows_read):
    with open_store(str(db)) as store:
        campaign = Campaign.create(store)
        campaign.play_until(100_000)
    async with serving(db) as served:
        served.id = campaign.repository.id
        rows_read.clear()
        alice = await served.sit(campaign.tokens[0])
        page = await alice.query("history")
    assert [each["type"] for each in alice.received] == ["welcome", "answer"]
    assert (len(page["entries"]), page["more"]) == (50, True)
    assert rows_read.count("entry") < 500


def test_an_amendment_reads_its_span_once(repository, rows_read):
    request = Request("undo", void(repository, 490))
    repository.propose(FIRST_GM, request, repository.plugin.parse(request.command))
    assert 490 < rows_read.count("entry") < 490 + 200


def test_a_ledgers_pages_add_up_to_the_whole_without_each_reading_it(
    repository, rows_read, monkeypatch
):
    monkeypatch.setattr(ledger_query, "FIRST_TAIL", 16)
    whole = ledger(repository.store.stream_records(repository.id, "kira"), FIRST_GM)
    rows_read.clear()
    page = LedgerQuery("kira", limit=20).answer(repository, FIRST_GM)
    assert rows_read.count("character") < 100
    lines, undone = page.lines, page.undone
    while page.more:
        page = LedgerQuery("kira", before=lines[0].entry, limit=20).answer(repository, FIRST_GM)
        lines, undone = page.lines + lines, page.undone + undone
    assert whole.undone
    assert (lines, undone) == (whole.lines, whole.undone)
