"""The page asks the server only for what an update has made stale, as benchmarks/pages.py does."""

import pytest

from benchmarks.d6_tables import D6Table, roll
from holotable.server.live.table import LiveTable
from holotable.server.protocol import seat_link
from tests.browsers import expect


@pytest.fixture
def asked(monkeypatch):
    queries, query = [], LiveTable.query

    async def noting(live_table, client, message):
        queries.append(message.query.tag())
        await query(live_table, client, message)

    monkeypatch.setattr(LiveTable, "query", noting)
    return queries


async def test_a_page_asks_for_its_menu_only_after_its_own_characters_roll(table, browser, asked):
    d6 = D6Table.create(table.registry.store)
    kira = await browser.visitor(seat_link(table.url, d6.repository.id, d6.tokens["kira"]))
    await expect(kira.page.locator("holotable-actions")).to_contain_text("Life Detection")
    async with d6.client(table.url) as gm:
        asked.clear()
        await gm.command("narrate", text="Rain falls.")
        await gm.command("roll", **roll(1))
        await gm.command("add_points", character="oren", entry=gm.seq, points=1)
        await gm.command("roll", **roll(0) | {"difficulty": 13}, faces=[3, 3, 3, 3])  # one short
        await expect(kira.page.locator("holotable-prompts")).to_contain_text("Character Point")
    assert sorted(each for each in asked if each != "online") == [
        "actions",
        "history",
        "scenes",
        "waiting",
    ]
