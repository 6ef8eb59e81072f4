"""Links to entries, and the reading link that lets a forum's readers follow them."""

import re

from tests.browsers import at_home, expect


async def long_log(table):
    """The number of an entry that lies several pages back."""
    wire = await table.sit("gm")
    for number in range(150):
        reply = await wire.do("narrate", text=f"Line {number}")
    return wire, reply["seq"] - 120


async def test_an_entrys_link_opens_the_log_there_however_far_back(seat, table):
    wire, entry = await long_log(table)
    alice = await seat("alice", width=390)
    link = at_home(f"{table.url}/#table={table.id}&entry={entry}")
    await alice.page.goto(link)
    await expect(alice.card(entry)).to_be_in_viewport()
    await expect(alice.card(entry)).to_have_attribute("aria-current", "true")
    assert await alice.faults() == []

    await alice.press(f"Copy entry {entry}")
    await expect(alice.field("Post")).to_have_value(re.compile(re.escape(f"[url]{link}[/url]")))
    await expect(alice.field("Link to this entry")).to_have_value(link)
    await alice.escape()

    head = (await wire.do("narrate", text="Meanwhile"))["head"]
    await wire.do("amend", head=head, reason="No", edits=[{"type": "void", "entry": entry}])
    await expect(alice.card(entry)).to_have_attribute("data-status", "void")
    await alice.press("Show later entries")
    await expect(alice.card(entry + 11)).to_be_in_viewport()
    await alice.press("Back to the latest")
    await expect(alice.cards.filter(has_text="Meanwhile")).to_be_in_viewport()

    await alice.page.goto(link.replace(f"entry={entry}", "entry=9999"))
    await expect(alice.page.get_by_role("alert")).to_contain_text("There is no entry 9999")


async def test_a_reader_follows_a_link_once_the_gm_has_published_and_until_it_is_revoked(
    seat, table, browser
):
    wire, entry = await long_log(table)
    await wire.do("invite", seat="readers")
    gm = await seat("gm")
    await gm.press("Seats", "Reading link")
    await gm.submit()
    reading, link = (
        await gm.field("Link").input_value(),
        f"{table.url}/#table={table.id}&entry={entry}",
    )

    reader = await browser.visitor(link, width=390)
    await expect(reader.page.get_by_text(f"That link is to entry {entry}")).to_be_visible()
    await reader.page.goto(at_home(reading))
    await expect(reader.card(entry)).to_be_in_viewport()
    await expect(reader.button(f"Contest entry {entry}")).to_have_count(0)

    alice = await seat("alice")
    await alice.page.goto(at_home(reading))
    await expect(alice.page).to_have_title(re.compile("readers 2"))
    await alice.page.goto(at_home(link))
    await expect(alice.button(f"Contest entry {entry}")).to_be_visible()

    await wire.do("revoke", seat="readers 2")
    await expect(reader.page.get_by_text("This seat is closed")).to_be_visible()


async def test_an_update_does_not_cancel_a_link_that_is_being_followed(seat):
    alice = await seat("alice")
    await alice.page.locator("holotable-table").evaluate(
        "({ table }) => { location.hash = 'lobby'; table.dispatchEvent(new Event('change')); }"
    )
    await expect(alice.page.locator("holotable-lobby")).to_be_visible()
