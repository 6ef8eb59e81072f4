"""What a player does."""

import json
import re

from tests.browsers import at_home, expect
from tests.servers import lose_one_commits_answer

MARKUP = '<img src=x onerror="alert(1)">[b]**x**'


async def raise_shield(wire):
    accepted = await wire.do("use_power", character="kira", power="shield", faces=[31])
    return accepted["seq"]


async def test_the_token_leaves_the_address_bar_and_the_browser_stays_signed_in(seat, table):
    alice = await seat("alice")
    assert await alice.page.evaluate("[isSecureContext, 'randomUUID' in crypto]") == [False, False]
    await expect(alice.page).to_have_url(re.compile(f"#table={table.id}&seat=alice$"))
    await alice.page.reload()
    await expect(alice.sheet).to_contain_text("Played by you")
    await alice.page.get_by_role("link", name="All tables").click()
    await expect(alice.button("New table")).to_be_hidden()
    await alice.press("Test as alice")
    await expect(alice.sheet).to_contain_text("Played by you")


async def test_a_power_takes_two_clicks_and_a_double_click_spends_once(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    await alice.pick("Force Lightning")
    await alice.button("Use Force Lightning").dblclick()
    await expect(alice.pool("Force points")).to_have_text("16")
    await alice.box.fill("3d6+2")
    await alice.button("Roll").dblclick()
    await expect(alice.cards.last.locator(".die")).to_have_count(3)
    await alice.say("Done")
    history = await gm.query("history", after=gm.welcome["seq"])
    sent = [card["command"]["type"] for card in history["entries"]]
    assert sent == ["use_power", "roll_dice", "narrate"]


async def test_held_points_dropping_and_the_ledger(seat, table):
    await raise_shield(await table.sit("alice"))
    alice = await seat("alice")
    await expect(alice.sheet).to_contain_text("13 / 20 7 held")
    await alice.press("Drop Shield")
    await expect(alice.pool("Force points")).to_have_text("18")
    await alice.pool("Force points").click()
    await expect(alice.dialog.locator("tbody b")).to_have_text(["18", "20", "13", "20"])
    await alice.escape()
    await alice.press("Sheet")
    await alice.sheet.get_by_role("button", name="Force Power 65").click()
    await expect(alice.dialog.locator("td")).to_have_text(["60", "+5", "65"])


async def test_a_search_finds_a_power_that_cannot_be_used_and_says_why(seat):
    alice = await seat("alice")
    await alice.page.get_by_label("Search powers").fill("push")
    actions = alice.page.locator("holotable-actions")
    await expect(actions.get_by_role("listitem")).to_contain_text([re.compile("Push.*Telekinesis")])
    await expect(actions.locator(".power")).to_have_count(0)
    await alice.press("Push")
    await expect(alice.dialog.locator(".forecast")).to_contain_text("Telekinesis")


async def test_a_refusal_appears_beside_its_cause_and_keeps_what_was_typed(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    await alice.pick("Shield")
    await alice.fill({"Manner": "A dome"})
    await alice.enter_dice("101")
    await alice.press("Use Shield")
    await expect(alice.dialog.get_by_role("alert")).to_contain_text("cannot show 101")
    await gm.do("adjust", character="kira", pool="force_points", value=19, reason="Tired")
    await expect(alice.pool("Force points")).to_have_text("19")
    await expect(alice.field("Manner")).to_have_value("A dome")
    await alice.press("Close", "Discard")

    await alice.box.fill("999d6")
    await alice.box.press("Enter")
    await expect(alice.page.locator("holotable-composer .question")).to_contain_text("200")
    await expect(alice.box).to_have_value("999d6")


async def test_a_command_in_doubt_is_not_offered_again_but_settled(seat, table, monkeypatch):
    alice = await seat("alice")
    lose_one_commits_answer(table, monkeypatch)
    await alice.pick("Force Lightning")
    await alice.button("Use Force Lightning").click()
    await expect(alice.button("Use Force Lightning")).to_be_hidden()
    await expect(alice.pool("Force points")).to_have_text("16")


async def test_a_command_whose_answer_is_lost_takes_effect_once_and_the_rest_is_caught_up(
    browser, table
):
    gm, alice, cut = await table.sit("gm"), await browser.visitor(), []

    def relay(page_end):
        server_end = page_end.connect_to_server()

        async def from_server(frame):
            if json.loads(frame)["type"] == "update" and not cut:
                cut.append(page_end)
                await gm.do("narrate", text="Meanwhile")
                await page_end.close()
            elif page_end not in cut:
                page_end.send(frame)

        server_end.on_message(from_server)

    await alice.page.route_web_socket("**/ws", relay)
    await alice.page.goto(at_home(table.link("alice")))
    await alice.pick("Force Lightning")
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("Meanwhile")
    await expect(alice.cards).to_have_count(gm.welcome["seq"] + 2)
    assert await gm.points() == 16


async def test_older_history_loads_in_pages(seat, table):
    gm = await table.sit("gm")
    for number in range(90):
        last = (await gm.do("narrate", text=f"Line {number}"))["seq"]
    alice = await seat("alice")
    await expect(alice.cards).to_have_count(40)
    await alice.press("Show earlier entries")
    await expect(alice.cards).to_have_count(80)
    await alice.press("Show earlier entries")
    await expect(alice.cards).to_have_count(last)
    await expect(alice.button("Show earlier entries")).to_be_hidden()


async def test_a_returning_player_sees_what_changed_for_her_character(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    address = alice.page.url
    await alice.page.goto("about:blank")
    for character in ("kira", "oren"):
        await gm.do("adjust", character=character, pool="force_points", change=-6, reason="Drained")
    await alice.page.goto(address)
    news = alice.page.locator(".news")
    await expect(news).to_contain_text("2 new entries")
    await expect(news.locator("th, td")).to_have_text(
        ["Kira", "Before", "After", "Force points", "20", "14"]
    )
    await alice.press("Got it")
    await expect(news).to_be_hidden()


async def test_users_text_stays_text_on_the_page_and_in_a_forum_post(seat, table):
    gm = await table.sit("gm")
    await gm.do("edit_character", character="kira", name=MARKUP)
    alice = await seat("alice")
    await alice.say(MARKUP)
    # Bold is one of the three marks that a post may use.
    await expect(alice.cards.last.locator(".said")).to_have_text(MARKUP.replace("**", ""))
    await expect(alice.sheet.get_by_role("heading", level=2)).to_have_text(MARKUP)
    await expect(alice.page.locator("img[src=x]")).to_have_count(0)
    await alice.cards.last.get_by_role("button", name="Copy").click()
    await expect(alice.field("Post")).to_have_value(re.compile(r"^\[quote\].*⟦b⟧", re.DOTALL))
    await alice.field("Markdown").check()
    await expect(alice.field("Post")).to_have_value(re.compile(r"\\<img.*\\\*\\\*x"))
    await alice.press("Copy")
    await alice.escape()
    await alice.box.press("ControlOrMeta+v")
    await expect(alice.box).to_have_value(re.compile(r"^> \*\*Test, entry"))


async def test_her_export_verifies_and_her_report_keeps_the_gms_secrets(
    seat, table, holotable, tmp_path
):
    gm = await table.sit("gm")
    await raise_shield(gm)
    await gm.do("narrate", text="The senator is the traitor", visibility="gm")
    alice = await seat("alice")
    await alice.press("Record")
    await alice.download(tmp_path, "Download export", "Download report")
    assert holotable("verify", tmp_path / "test.jsonl").code == 0
    for name in ("test.jsonl", "test-audit.html"):
        saved = (tmp_path / name).read_text("utf-8")
        assert "Shield" in saved
        assert "traitor" not in saved


async def test_a_power_can_be_used_by_keyboard_alone(seat):
    alice = await seat("alice")
    keyboard = alice.page.keyboard
    await alice.page.get_by_label("Search powers").focus()
    await keyboard.type("force lightning")
    await expect(alice.page.locator("holotable-actions .power")).to_have_count(1)
    await keyboard.press("Tab")
    await keyboard.press("Enter")
    await expect(alice.button("Use Force Lightning")).to_be_focused()
    await keyboard.press("Enter")
    await expect(alice.pool("Force points")).to_have_text("16")
    await expect(alice.page.locator("holotable-actions .power")).to_be_focused()


async def test_a_spectator_is_offered_nothing_to_send(seat):
    carol = await seat("carol")
    await expect(carol.sheet).to_contain_text("Kira")
    for control in (
        carol.box,
        carol.page.get_by_label("Search powers"),
        carol.page.get_by_text("Contest"),
    ):
        await expect(control).to_be_hidden()


async def test_a_new_entry_draws_only_its_own_card_and_a_new_name_reaches_them_all(seat, table):
    gm = await table.sit("gm")
    shield = await raise_shield(gm)
    alice = await seat("alice")
    await alice.page.evaluate(
        """() => {
            const create = document.createElement.bind(document);
            window.drawn = 0;
            document.createElement = (tag) => ((drawn += tag === "article"), create(tag));
        }"""
    )
    await gm.do("narrate", text="Meanwhile")
    await expect(alice.cards.last).to_contain_text("Meanwhile")
    assert await alice.page.evaluate("drawn") == 1
    await gm.do("edit_character", character="kira", name="Darth Kira")
    await expect(alice.card(shield).locator(".who")).to_have_text("Darth Kira")
