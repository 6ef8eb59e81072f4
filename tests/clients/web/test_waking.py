"""A phone at the table: it sleeps, it is turned on its side, and Back is its way out."""

import asyncio
import re

from tests.browsers import expect

SHOW = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


async def drain(gm, character="kira"):
    change = {"pool": "force_points", "change": -2, "reason": "Drained"}
    return await gm.do("adjust", character=character, **change)


async def test_a_phone_that_wakes_is_told_what_it_missed_until_that_is_old(seat, table):
    gm, alice = await table.sit("gm"), await seat("alice", width=390)
    news, divider = alice.page.locator(".news"), alice.page.locator(".divider")
    await drain(gm)
    await expect(alice.pool("Force points")).to_have_text("18")
    await expect(news).to_have_count(0)

    await alice.page.evaluate(SHOW, True)
    first = await drain(gm)
    await drain(gm)
    await expect(alice.pool("Force points")).to_have_text("14")
    await alice.page.evaluate(SHOW, False)
    await expect(news).to_be_visible()
    await expect(news).to_contain_text("2 new entries")
    await expect(news.locator("td")).to_have_text(["18", "14"])
    await expect(divider.locator("+ article")).to_have_attribute("data-key", str(first["seq"]))

    await drain(gm, "oren")
    await expect(alice.card(first["seq"] + 2)).to_be_visible()
    await expect(news).to_contain_text("2 new entries")
    await drain(gm)
    await expect(news).to_have_count(0)
    await expect(divider).to_have_count(0)


async def test_a_connection_that_died_in_its_sleep_is_summed_up_too(browser, table):
    gm, alice = await table.sit("gm"), await browser.visitor(width=390)
    asleep, noticed = False, asyncio.Event()

    async def relay(socket):
        """The first socket goes dead, and the next opens once the test has seen the warning."""
        if asleep:
            await noticed.wait()
            socket.connect_to_server()
        else:
            socket.connect_to_server().on_message(lambda text: asleep or socket.send(text))

    await alice.page.route_web_socket(re.compile("/ws$"), relay)
    await alice.page.goto(table.link("alice").replace("127.0.0.1", "localhost"))
    await expect(alice.pool("Force points")).to_have_text("20")
    await alice.page.evaluate(SHOW, True)
    asleep = True
    await drain(gm)
    await alice.page.evaluate(SHOW, False)
    await expect(alice.page.get_by_text("Connection lost.")).to_be_visible()
    noticed.set()
    await expect(alice.page.locator(".news td")).to_have_text(["20", "18"])
    await alice.say("Ouch")
    await expect(alice.page.locator(".news")).to_have_count(0)


async def test_entries_that_reach_a_frozen_page_only_once_it_wakes_are_summed_up(browser, table):
    gm, alice = await table.sit("gm"), await browser.visitor(width=390)
    backlog, pages, frozen = [], [], False

    def relay(socket):
        pages.append(socket)
        server = socket.connect_to_server()
        server.on_message(lambda text: backlog.append(text) if frozen else socket.send(text))

    await alice.page.route_web_socket(re.compile("/ws$"), relay)
    await alice.page.goto(table.link("alice").replace("127.0.0.1", "localhost"))
    await expect(alice.pool("Force points")).to_have_text("20")
    await alice.page.evaluate(SHOW, True)
    frozen = True
    await drain(gm)
    await drain(gm)
    await alice.page.evaluate(SHOW, False)
    frozen = False
    for text in backlog:
        pages[-1].send(text)
    await expect(alice.page.locator(".news td")).to_have_text(["20", "16"])


async def test_your_turn_shows_on_every_tab_and_in_the_title(seat, table):
    gm, alice = await table.sit("gm"), await seat("alice", width=390)
    banner = alice.page.locator(".warning.turn")
    await gm.do("start_combat", order=["kira", "oren"])
    for tab in ("Party", "Character", "Log"):
        await alice.press(tab)
        await expect(banner).to_have_text("Your turn Kira")
        await expect(banner).to_be_in_viewport()
    await expect(alice.page).to_have_title("Your turn · Test · alice")
    await gm.do("next_turn")
    await expect(banner).to_have_count(0)
    await expect(alice.page).to_have_title("Test · alice")


async def test_an_open_ledger_keeps_up_with_play_and_with_undo(seat, table):
    gm, alice = await table.sit("gm"), await seat("alice")
    await alice.pool("Force points").click()
    await expect(alice.dialog).to_contain_text("Why Kira has 20.")
    drained = await drain(gm)
    await expect(alice.dialog).to_contain_text("Why Kira has 18.")
    edits = [{"type": "void", "entry": drained["seq"]}]
    await gm.do("amend", head=drained["head"], reason="A slip", edits=edits)
    await expect(alice.dialog).to_contain_text("Why Kira has 20.")
    await expect(alice.dialog.locator("del").first).to_have_text("Drained")


async def test_back_closes_a_dialog_and_leaves_only_when_none_is_open(seat):
    alice = await seat("alice", width=390)
    address, dialogs = alice.page.url, alice.page.locator("dialog[open]")
    await alice.pick("Shield")
    await alice.page.go_back()
    await expect(dialogs).to_have_count(0)

    await alice.pick("Shield")
    await alice.fill({"Manner": "A dome"})
    await alice.page.go_back()
    await alice.press("Discard")
    await expect(dialogs).to_have_count(0)
    assert alice.page.url == address
    await alice.page.evaluate("history.back()")
    await expect(alice.page).to_have_url("about:blank")


async def test_on_its_side_a_phone_gives_the_cards_most_of_its_height(seat):
    alice = await seat("alice", width=390)
    for width, height in ((844, 390), (667, 375)):
        await alice.page.set_viewport_size({"width": width, "height": height})
        await alice.press("Log")
        await alice.say("Down!")
        cards = await alice.page.get_by_role("region", name="Cards").bounding_box()
        assert cards["height"] > 0.7 * height
        assert await alice.faults() == []
