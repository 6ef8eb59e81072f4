"""The host's lobby over the years, and seats whose people or characters have left."""

import pytest

from holotable.server.live.lobby import Host
from tests.browsers import expect
from tests.servers import serving

HOST = Host("the-token-of-the-host")


@pytest.fixture
async def table(db):
    async with serving(db, host=HOST) as served:
        yield served


async def test_a_table_is_renamed_archived_and_brought_back(table, browser, seat):
    host, alice = await browser.visitor(HOST.link(table.url), width=390), await seat("alice")
    card = host.page.get_by_role("article")
    await expect(card).to_contain_text("Kira")
    await expect(card).to_contain_text("Last played")
    await card.get_by_role("button", name="More for").click()
    await host.pick("Rename")
    await host.submit({"Name": "Sunday <b>"})
    await expect(alice.page.get_by_role("heading", level=1)).to_have_text("Sunday <b>")

    await host.press("More for Sunday <b>")
    await host.pick("Archive")
    await host.submit()
    await expect(alice.page.get_by_text("This table is archived")).to_be_visible()
    await host.page.get_by_text("1 archived table").click()
    assert await host.faults() == []
    await host.press("Bring back Sunday <b>")
    await alice.say("We are back.")

    await host.press("Open as GM", "Run the table")
    await host.pick("Archive")
    await host.submit()
    await host.press("Bring it back")
    await expect(host.button("Run the table")).to_be_visible()


async def test_open_as_gm_works_at_once_and_signs_nobody_out(table, browser):
    first, second = [await browser.visitor(HOST.link(table.url)) for _ in range(2)]
    for each in (first, second):
        await each.press("Open as GM")
        await each.say("Here.")
    await first.say("Still here.")

    await (await table.sit("gm")).do("reissue", seat="host")  # the token that was kept is now dead
    await second.page.goto(second.page.url.split("#")[0])
    await second.press("Open as GM")
    await second.say("And again.")


async def test_a_backup_moves_to_another_server(table, browser, tmp_path):
    wire = await table.sit("gm")
    for _ in range(30):
        await wire.do("narrate", text="🎲" * 4000)
    host = await browser.visitor(HOST.link(table.url))
    await host.download(tmp_path, "Download backup")
    [backup] = tmp_path.glob("holotable-backup-*.jsonl")
    assert backup.stat().st_size > 750 * 1024  # so that it goes back in several pieces
    (tmp_path / "empty").touch()

    async def restore(file):
        await host.field("A backup, or a GM's export").set_input_files(file)
        await host.dialog.locator("[type=submit]").click()

    async with serving(str(tmp_path / "other.db"), host=HOST) as other:
        host = await browser.visitor(HOST.link(other.url))
        await host.press("Restore")
        await restore(tmp_path / "empty")
        await expect(host.dialog.get_by_role("alert")).to_contain_text("empty")
        await restore(backup)
        await expect(host.dialog).to_contain_text("1 table restored")
        await host.escape()
        await expect(host.page.get_by_role("article")).to_have_count(2)
        await host.press("Restore")
        await restore(backup)
        await expect(host.dialog).to_contain_text("is here already")


async def test_a_revoked_seat_comes_back_and_a_retired_character_is_no_obstacle(
    table, browser, seat
):
    wire, gm = await table.sit("gm"), await seat("gm")
    await wire.do("retire_character", character="kira")
    await wire.do("add_character", character="ash", name="Ash")
    await gm.press("Seats", "Revoke alice")
    await gm.submit()
    row = gm.dialog.get_by_role("listitem").filter(has_text="alice")
    await expect(row).to_contain_text("Revoked · Player · Kira (retired)")
    await gm.press("New link for alice")
    await gm.submit()
    alice = await browser.visitor(await gm.field("Link").input_value())
    await gm.escape()
    await gm.press("Characters for alice")
    await gm.submit({"Ash": True})
    await expect(alice.party.get_by_role("button", name="Ash")).to_contain_text("You")
