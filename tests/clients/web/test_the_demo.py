"""The demo's lobby and tables, which between them hold every kind of card and form."""

import re

import pytest

from holotable.server.scripts.runner import demos
from tests.browsers import expect, take_seat

D6 = "Ambush on Taris"
NO_FORM = re.compile("^(Open the map|Powers)$")


async def test_every_games_menus_open_their_forms(browser, host_link):
    host = await browser.visitor(host_link)
    for played in demos():
        gm = await take_seat(host, played.repository.table.game.name, "GM")
        for menu in (gm.button("Run the table"), gm.sheet.get_by_role("button", name="More for")):
            await menu.click()
            # Clicked from within the page, since there are a hundred of them.
            tiles = gm.dialog.locator(".tile", has_not=gm.page.get_by_text(NO_FORM))
            titles = await tiles.locator("strong").all_inner_texts()
            opened = await tiles.evaluate_all(
                """tiles => {
                    const root = tiles[0].getRootNode();
                    return tiles.map((tile) => {
                        tile.click();
                        const form = root.querySelector("dialog[open]");
                        form.close();
                        return form.querySelector("[type=submit]") !== null;
                    });
                }"""
            )
            assert titles
            assert dict(zip(titles, opened, strict=True)) == dict.fromkeys(titles, True)
        await gm.page.close()


async def test_a_prompt_and_a_games_own_gm_command(browser, host_link):
    host = await browser.visitor(host_link)
    oren, gm = await take_seat(host, D6, "Oren"), await take_seat(host, D6, "GM")
    entry = await oren.entry_with("A cargo crate")
    await expect(oren.card(entry).locator(".die[data-kind=wild]")).to_have_count(1)
    await expect(oren.card(entry)).to_contain_text("Failure")
    await oren.answer("Add Character Points to Alter")
    await oren.submit()
    # He was one short, so any face will do.
    await expect(oren.cards.last).to_contain_text("Success")
    await expect(oren.pool("Character points")).to_have_text("9")

    await gm.select("Master Oren Tal")
    await gm.press("More for Master Oren Tal")
    await gm.dialog.get_by_role("button", name="Injure").click()
    await gm.submit({"Level": ["Wounded"]})
    await expect(oren.sheet.get_by_role("list")).to_contain_text("Wounded")


@pytest.mark.parametrize(("width", "theme"), [(1440, "dark"), (1440, "light"), (390, "dark")])
async def test_axe_finds_nothing_serious_and_nothing_overflows(browser, host_link, width, theme):
    host = await browser.visitor(host_link, width, theme)
    await expect(host.button("New table")).to_be_visible()
    faults = await host.faults()
    gm = await take_seat(host, D6, "GM")

    async def look(*buttons, until=None):
        await gm.press(*buttons)
        if until:
            await expect(gm.page.locator(until).first).to_be_visible()
        faults.extend(await gm.faults())
        if await gm.dialog.count():
            await gm.escape()

    await look()
    await gm.pick("Enhance Attribute")
    await look(until=".forecast > *")
    await gm.pool("Character points").click()
    await look(until=".ledger")
    for name in ("Edit", "Seats", "Record", "Run the table"):
        await look(name)
    if width < 760:
        await look("Party")
        await gm.page.get_by_role("navigation").get_by_role("button", name="Log").click()
    entry = await gm.entry_with("Lightsaber Combat")
    await look(f"Undo entry {entry}", until=".change")
    await gm.press(f"Undo entry {entry}")
    await expect(gm.dialog.locator(".change").first).to_be_visible()
    await gm.submit({"Reason": "A test"})
    await look(until="[data-status=void]")
    await look("Replay", until=".timeline")
    assert faults == []
