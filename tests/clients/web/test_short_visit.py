"""The browser test of `make test`. The others are slow."""

import pytest

from tests.browsers import expect


@pytest.mark.quick
async def test_a_power_is_used_and_undone(browser, table):
    alice = await browser.visitor(table.link("alice"), width=390)
    gm = await browser.visitor(table.link("gm"))

    await alice.pick("Shield")
    await alice.enter_dice("31")
    await alice.submit()
    await gm.select("Kira")
    await expect(gm.sheet).to_contain_text("13 / 20 7 held")

    entry = await gm.entry_with("Shield")
    await gm.press(f"Undo entry {entry}")
    await expect(gm.dialog.locator(".change").first).to_be_visible()
    await gm.submit({"Reason": "Too soon"})
    await expect(alice.card(entry)).to_have_attribute("data-status", "void")

    await gm.say("3d6+2")
    await alice.page.reload()
    await expect(alice.cards.last.locator(".die")).to_have_count(3)
    await expect(alice.pool("Force points")).to_have_text("20")
