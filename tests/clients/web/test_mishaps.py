"""Phones that are turned or put to sleep, and servers that are not the ones that they were."""

import re
import shutil

from holotable.domain.refusal import Refusal
from holotable.server.protocol import seat_link
from holotable.server.storage.open import open_store
from tests.browsers import Visitor, at_home, expect
from tests.servers import ServerProcess, lose_one_commits_answer, set_table


async def test_a_dialog_outlasts_the_pane_that_opened_it(seat, table):
    alice, gm = await seat("alice", width=844), await table.sit("gm")
    await alice.press("Contest entry 2")
    await alice.page.set_viewport_size({"width": 390, "height": 844})
    await expect(alice.cards.last).to_be_hidden()
    await expect(alice.field("Reason")).to_be_visible()
    await gm.do("revoke", seat="alice")
    await expect(alice.page.get_by_text("This seat is closed")).to_be_visible()
    await alice.press("Close")
    await expect(alice.dialog).to_have_count(0)


async def test_a_form_whose_target_has_gone_offers_names(seat, table):
    gm = await table.sit("gm")
    added = await gm.do("add_character", character="tr-1", name="Trooper", npc=True)
    alice = await seat("alice")
    await alice.pick("Force Lightning")
    await alice.fill({"Trooper": True})
    edits = [{"type": "void", "entry": added["seq"]}]
    await gm.do("amend", head=added["head"], reason="Not yet", edits=edits)
    await expect(alice.dialog.locator(".forecast")).to_contain_text(
        re.compile(r"There is no such character\. Choose from: [A-Za-z, ]+\.$")
    )


async def test_a_field_is_in_sight_above_a_phones_keyboard(seat):
    alice = await seat("alice", width=390)
    await alice.pick("Force Lightning")
    await expect(alice.dialog.locator(".chance")).to_be_visible()
    await alice.page.set_viewport_size({"width": 390, "height": 340})
    await alice.field("Manner").click()
    await expect(alice.field("Manner")).to_be_in_viewport(ratio=0.9)
    await alice.submit()


async def test_a_phone_that_wakes_with_a_dead_socket_catches_up_at_once(browser, table):
    gm, alice, sockets, dead = await table.sit("gm"), await browser.visitor(), [], []

    def relay(page_end):
        sockets.append(page_end)
        page_end.connect_to_server().on_message(
            lambda frame: page_end in dead or page_end.send(frame)
        )

    await alice.page.route_web_socket("**/ws", relay)
    await alice.page.clock.install()
    await alice.page.goto(at_home(table.link("alice")))
    await expect(alice.cards.first).to_be_visible()
    await alice.page.clock.pause_at(await alice.page.evaluate("Date.now() / 1000 + 1"))
    dead.extend(sockets)
    await gm.do("narrate", text="Meanwhile")
    await alice.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await alice.page.clock.run_for(3100)
    await expect(alice.page.get_by_text("Connection lost")).to_be_visible()
    await alice.page.clock.resume()
    await expect(alice.cards.last).to_contain_text("Meanwhile")


async def test_a_command_in_doubt_waits_for_a_database_that_works(seat, table, monkeypatch):
    alice, live_table = await seat("alice"), await table.registry.live_table(table.id)
    lose_one_commits_answer(table, monkeypatch)
    command, tries = type(live_table).command, []

    async def fail_the_second_try(*given):
        tries.append(given)
        if len(tries) == 2:
            raise Refusal("storage_failed", "The database is still away.")
        await command(*given)

    monkeypatch.setattr(type(live_table), "command", fail_the_second_try)
    await alice.pick("Force Lightning")
    await alice.submit()
    await expect(alice.pool("Force points")).to_have_text("16")
    assert len(tries) == 3


async def test_an_undo_under_many_long_posts_loses_none_of_them(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    posts = [await gm.do("narrate", text="語" * 4000) for _ in range(40)]
    edits = [{"type": "void", "entry": posts[0]["seq"]}]
    amended = await gm.do("amend", head=posts[-1]["head"], reason="No", edits=edits)
    await expect(alice.card(posts[0]["seq"])).to_contain_text("Undone")
    await expect(alice.cards).to_have_count(amended["seq"])


async def test_a_seat_outlasts_another_database_and_a_return_to_a_backup(browser, tmp_path):
    campaign, backup = tmp_path / "campaign", tmp_path / "backup"
    campaign.mkdir()
    with open_store(str(campaign / "tables.db")) as store:
        table, tokens = set_table(store)
    shutil.copytree(campaign, backup)
    server = ServerProcess(campaign / "tables.db")

    def move_to(db):
        server.stop_cleanly()
        server.db = db
        server.start()

    try:
        url = server.start()
        alice = await browser.visitor(seat_link(url, table, tokens["alice"]))
        await alice.say("Lost in the crash")
        move_to(tmp_path / "empty.db")
        await expect(alice.page.get_by_text("This table is not open here")).to_be_visible()
        move_to(campaign / "tables.db")
        await alice.page.reload()
        await expect(alice.cards.last).to_contain_text("Lost in the crash")

        # She is away while the backup is played past the last entry that she saw.
        await alice.page.context.set_offline(True)
        move_to(backup / "tables.db")
        bob = await browser.visitor(seat_link(url, table, tokens["bob"]))
        await bob.say("Once more")
        await bob.say("From the top")
        await alice.page.context.set_offline(False)
        await expect(alice.cards.locator(".said")).to_have_text(["Once more", "From the top"])
    finally:
        server.kill()


async def test_the_ids_of_every_tab_and_visit_check_her_export(seat, table, holotable, tmp_path):
    alice = await seat("alice")
    second = Visitor(await alice.page.context.new_page())
    await second.page.goto(alice.page.url)
    await alice.say("1d6")
    await second.say("2d6")
    await alice.page.reload()
    await alice.say("3d6")
    await second.press("Record")
    await second.download(tmp_path, "Download export", "Download ids")
    check = "verify", tmp_path / "test.jsonl", "--ids", tmp_path / "test-alice-ids.txt"
    assert holotable(*check, "--json").json["ids_checked"] == 3

    await (await table.sit("alice")).do("roll_dice", dice="4d6")
    await second.download(tmp_path, "Download export", "Download ids")
    assert holotable(*check).code == 1


async def test_a_borrowed_browser_can_forget_a_seat(seat, table):
    alice = await seat("alice")
    await alice.page.get_by_role("link", name="All tables").click()
    await alice.press("Forget Test as alice", "Forget")
    await expect(alice.button("Test as alice")).to_be_hidden()
    assert table.tokens["alice"] not in await alice.page.evaluate("JSON.stringify(localStorage)")
