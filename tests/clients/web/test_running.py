"""What a GM does."""

import re

from tests.browsers import expect

PACK = """
[pack]
name = "House"
ruleset = "d100"

[powers.shield]
name = "Égide"
"""


async def test_scenes_turns_rests_and_sessions(seat):
    gm, alice = await seat("gm"), await seat("alice")
    await gm.press("Start combat")
    await gm.submit({"Oren": True, "Kira": True})
    acting = alice.party.locator("[data-acting]")
    await expect(acting).to_contain_text("Oren")
    await gm.button("Next turn").dblclick()
    await expect(acting).to_contain_text("Kira")
    await gm.press("End combat", "Adjust")
    await gm.submit({"Change": -10, "Reason": "Drained"})
    await expect(alice.pool("Force points")).to_have_text("10")
    await expect(alice.cards.filter(has_text="Round 2")).to_have_count(0)

    await gm.press("Pass time")
    await gm.submit({"Minutes": 60, "Activity": ["Meditation"]})
    await expect(alice.pool("Force points")).to_have_text("15")

    await gm.press("Run the table")
    await gm.pick("Open scene")
    await gm.submit({"Name": "The cave", "Oren": True})
    await expect(alice.party.locator("section", has_text="The cave")).to_contain_text("Oren")

    await gm.press("Run the table")
    await gm.pick("End session")
    await gm.submit()
    await gm.press("Start the next session")
    await expect(alice.page.locator(".title")).to_contain_text("Session 2")
    await alice.press("Replay")
    await expect(alice.page.locator(".place")).to_have_text("#14 of 14")
    await alice.page.get_by_label("Session").select_option("1")
    await expect(alice.page.locator(".place")).to_have_text("#13 of 13")


async def test_a_hidden_npc_and_a_secret_roll_stay_unseen_until_revealed(seat):
    gm, alice = await seat("gm"), await seat("alice")
    await gm.press("Add character")
    await gm.submit({"Name": "Vex", "Hidden": True})
    await gm.page.get_by_label("Who sees it").select_option("gm")
    await gm.say("2d6")
    entry = await gm.entry_with("2d6")
    await expect(alice.card(entry)).to_contain_text("out of sight")
    await expect(alice.party).not_to_contain_text("Vex")
    for name in (f"Reveal entry {entry}", "Reveal Vex"):
        await gm.press(name)
        await expect(gm.dialog).to_contain_text("cannot be undone")
        await gm.submit()
    await expect(alice.card(entry + 1).locator(".die")).to_have_count(2)
    await expect(gm.button(f"Reveal entry {entry}")).to_be_hidden()
    await alice.select("Vex")
    await expect(alice.sheet).to_contain_text("sheet is the GM's")


async def test_editing_a_sheet_keeps_what_changed_while_the_form_was_open(seat, table):
    gm, other = await seat("gm"), await table.sit("gm")
    await gm.press("Edit")
    await other.do("edit_character", character="kira", sheet={"bonus": 9})
    await gm.submit({"Force power": 70, "Dodge": 45})
    sheet = (await other.query("state"))["characters"]["kira"]["sheet"]
    assert (sheet["force_power"], sheet["bonus"], sheet["defences"]) == (70, 9, {"dodge": 45})


async def test_options_and_a_pack_as_notepad_saves_it(seat):
    gm, alice = await seat("gm"), await seat("alice")
    await gm.press("Run the table")
    await gm.pick("Load pack")
    saved = PACK.replace("\n", "\r\n").encode("utf-16")
    await gm.dialog.locator("[type=file]").set_input_files(
        {"name": "house.toml", "mimeType": "text/plain", "buffer": saved}
    )
    await gm.submit()
    await gm.press("Run the table")
    await gm.pick("Set options")
    await gm.field("Entered dice").uncheck()
    await gm.submit()
    await expect(alice.cards.last).to_contain_text("Entered dice is off")
    await alice.pick("Égide")
    await expect(alice.dialog).not_to_contain_text("Physical dice")


async def test_a_later_action_lapses_and_comes_back(seat, table):
    alice = await table.sit("alice")
    entry = (await alice.do("use_power", character="kira", power="shield", faces=[31]))["seq"]
    await alice.do("drop", character="kira", power="shield")
    gm = await seat("gm")
    await gm.press(f"Undo entry {entry}")
    await expect(gm.dialog).to_contain_text(f"Entry {entry + 1} Lapses")
    await expect(gm.dialog.locator(".comparison td")).to_have_text(["18", "20"])
    await gm.submit({"Reason": "Wrong turn"})
    await expect(gm.card(entry + 1)).to_contain_text(
        re.compile("Lapsed.*drops Shield.*not keeping up")
    )
    await gm.press(f"Restore entry {entry}")
    await expect(gm.dialog.locator(".comparison td")).to_have_text(["20", "18"])
    await gm.submit({"Reason": "Right after all"})
    await expect(gm.card(entry + 1)).to_have_attribute("data-status", "stands")


async def test_correcting_overruling_and_rerolling(seat, table):
    alice = await table.sit("alice")
    entry = (await alice.do("use_power", character="kira", power="shield", faces=[70]))["seq"]
    gm = await seat("gm")
    roll = gm.card(entry).locator(".roll").first

    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Correct": True})
    await gm.dialog.get_by_text("Other fields").click()
    await gm.fill({"Modifier": 10, "Reason": "The nexus"})
    await expect(gm.dialog.locator(".comparison")).to_contain_text("7 held")
    await gm.submit()
    await expect(roll).to_contain_text(re.compile("70.*75.*Success"))

    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Overrule": True, "Reason": "Not here"})
    await expect(gm.dialog).to_contain_text("overruled")
    await gm.submit()
    await expect(roll).to_contain_text(re.compile("Overruled.*Failure"))

    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Reroll": True, "Reason": "Cocked die"})
    await expect(gm.dialog).to_contain_text(re.compile("If the new roll succeeds.*If it fails"))
    await gm.submit()
    await expect(roll).to_contain_text("Rerolled")


async def test_a_stale_preview_is_shown_afresh_before_anything_is_committed(seat, table):
    alice = await table.sit("alice")
    entry = (await alice.do("use_power", character="kira", power="shield", faces=[31]))["seq"]
    other = (await alice.do("narrate", text="Hah"))["seq"]
    gm = await seat("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.dialog.get_by_text("Change another entry").click()
    await gm.fill({"Entry number": other, "Reason": "Wrong turn"})
    await gm.press("Include")
    await expect(gm.dialog).to_contain_text(f"Entry {other} Undone")
    await alice.do("drop", character="kira", power="shield")
    await gm.press("Commit")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("moved on")
    await expect(gm.dialog).to_contain_text("Lapses")
    assert await alice.points() == 18
    await gm.submit()
    await expect(gm.cards.locator("del")).to_have_count(3)


async def test_a_contest_can_be_dismissed(seat, table):
    await (await table.sit("bob")).do("contest", entry=2, reason="Too strong")
    gm = await seat("gm")
    await gm.press("Dismiss")
    await gm.submit({"Reason": "It stands"})
    await expect(gm.cards.last).to_contain_text("dismissed: It stands")
    await expect(gm.button("Review")).to_be_hidden()


async def test_a_revoked_player_is_told_and_her_browser_forgets_the_token(seat, table):
    gm, alice = await seat("gm"), await seat("alice")
    await gm.press("Seats", "Revoke alice")
    await gm.submit()
    await expect(alice.page.get_by_text("This seat is closed")).to_be_visible()
    assert table.tokens["alice"] not in await alice.page.evaluate("JSON.stringify(localStorage)")


async def test_a_turn_order_shows_as_it_is_picked_and_a_long_one_keeps_its_controls(seat, table):
    wire, gm = await table.sit("gm"), await seat("gm")
    await wire.do("add_character", character="droid", name="Droid", npc=True, copies=40)
    await gm.select("Droid 40")
    await expect(gm.button("Start combat")).to_be_in_viewport()
    await gm.press("Start combat")
    for name in ("Droid 3", "Oren", "Kira", "Droid 3"):
        await gm.field(name).click()
    picked = gm.dialog.locator(".chip:has(:checked)")
    places = await picked.evaluate_all(
        "all => all.map((chip) => chip.dataset.place + chip.innerText)"
    )
    assert places == ["2Kira", "1Oren"]
    await gm.submit()
    await expect(gm.party.locator(".order b")).to_have_text(["Oren", "Kira"])


async def test_a_replay_offers_no_change_of_seats(seat):
    gm = await seat("gm")
    await gm.press("Replay")
    await expect(gm.button("Back to live")).to_be_visible()
    await gm.press("Seats")
    await expect(gm.dialog.get_by_role("button")).to_have_count(1)


async def test_on_a_phone_the_preview_comes_before_the_reason(seat, table):
    used = await (await table.sit("gm")).do("use_power", character="kira", power="force-lightning")
    gm = await seat("gm", width=390)
    await gm.page.get_by_role("navigation").get_by_role("button", name="Log").click()
    await gm.press(f"Undo entry {used['seq']}")
    await expect(gm.dialog.locator(".comparison")).to_be_in_viewport()
    preview = await gm.dialog.locator(".outlook").bounding_box()
    assert preview["y"] + preview["height"] < (await gm.field("Reason").bounding_box())["y"]
