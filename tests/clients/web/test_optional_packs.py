"""The ways in which a GM adds the published powers."""

import re

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.live.lobby import Host
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from tests.actors import ACTORS
from tests.browsers import expect
from tests.servers import serving

BLOCK = """Oru Tal
DEXTERITY 3D, STRENGTH 2D
Force Skills: Control 9D, sense 9D, alter 9D
Force Powers: Force push, enhanced coordination, battle meditation
"""
ADD = "Add Published powers"


@pytest.fixture
async def gm(table, browser):
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "Jedi", {})
    return await browser.visitor(seat_link(table.url, repository.id, token))


async def test_the_new_table_form_offers_the_pack_with_its_game(browser, db):
    host = Host("the-token-of-the-host")
    async with serving(db, host=host) as served:
        gm = await browser.visitor(host.link(served.url), width=390)
        await gm.press("New table")
        await gm.dialog.get_by_role("radio", name="D100 Force Use").check()
        await expect(gm.field("Published powers")).to_have_count(0)
        await gm.dialog.get_by_role("radio", name="Star Wars D6").check()
        await gm.field("Published powers").check()
        await gm.fill({"Name": "Friday"})
        await gm.press("Create table")
        await expect(gm.page.locator("holotable-log")).to_contain_text("Published powers")


async def test_a_table_adds_it_from_the_menu(gm):
    await gm.press("Run the table")
    await gm.pick(ADD)
    await gm.submit()
    await expect(gm.page.locator("holotable-log")).to_contain_text("Published powers is loaded")
    await gm.press("Run the table")
    await expect(gm.dialog).not_to_contain_text(ADD)


async def test_a_pasted_jedi_is_offered_it_and_then_has_her_powers(gm):
    await gm.press("Paste a stat block")
    await gm.fill({"Stat block": BLOCK})
    await expect(gm.dialog).to_contain_text("Kept as a note")
    await gm.press(ADD)
    await expect(gm.dialog).not_to_contain_text("Kept as a note")
    await gm.submit()
    await expect(gm.party).to_contain_text("Oru Tal")
    await gm.pick("Battle Meditation")
    await expect(gm.dialog).to_contain_text("Enemies")
    assert await gm.faults() == []


async def test_an_actor_is_offered_it(gm):
    await gm.press("Import from Foundry")
    await gm.field("The actor's file").set_input_files(ACTORS / "od6s-jedi.json")
    await expect(gm.dialog).to_contain_text("Other powers: Weather Sense")
    await gm.press(ADD)
    await expect(gm.dialog).not_to_contain_text("Other powers")
    await expect(gm.dialog).to_contain_text(re.compile("weather.sense", re.IGNORECASE))
