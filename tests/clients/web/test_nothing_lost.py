"""What a person has typed is kept, and an edit changes only what was edited."""

from tests.browsers import Visitor, at_home, expect


async def test_a_long_paste_is_kept_whole_until_it_fits(seat, table):
    alice, gm = await seat("alice", width=390), await table.sit("gm")
    await alice.page.get_by_role("navigation").get_by_role("button", name="Log").click()
    await alice.box.focus()
    await alice.page.keyboard.insert_text("x" * 20_507)
    await alice.box.press("Enter")
    await expect(alice.page.get_by_text("507 characters over the limit of 20,000")).to_be_visible()
    await expect(alice.box).to_have_value("x" * 20_507)
    await alice.say("\U0001f600" * 20_000)
    await expect(alice.page.get_by_text("over the limit")).to_have_count(0)

    await alice.press("Contest entry 2")
    await expect(alice.field("Reason")).to_be_focused()
    await alice.page.keyboard.insert_text("y" * 4001)
    await expect(alice.dialog.get_by_text("1 character over the limit")).to_be_visible()
    await expect(alice.field("Reason")).to_have_value("y" * 4001)
    await alice.submit({"Reason": "Shorter"})
    await gm.query("state")
    assert [each["command"]["type"] for each in gm.updates] == ["narrate", "contest"]


async def test_a_draft_outlasts_a_reload_and_stays_secret(seat):
    alice = await seat("alice")
    await alice.box.fill("I pocket the crystal")
    await alice.page.get_by_label("Who sees it").select_option(label="Me and the GM")
    await alice.page.get_by_label("Speak as").select_option(value="")
    await alice.page.reload()
    await expect(alice.box).to_have_value("I pocket the crystal")
    await expect(alice.page.get_by_label("Who sees it")).to_have_value("gm")
    await expect(alice.page.get_by_label("Speak as")).to_have_value("")
    await alice.box.press("Enter")
    await expect(alice.cards.last).to_contain_text("Secret")
    await expect(alice.box).to_have_value("")
    await alice.page.reload()
    await expect(alice.cards.last).to_contain_text("I pocket the crystal")
    await expect(alice.box).to_have_value("")


async def test_a_draft_outlasts_its_tab(seat, table):
    alice = await seat("alice")
    await alice.box.fill("An hour's writing")
    again = Visitor(await alice.page.context.new_page())
    await alice.page.close()
    await again.page.goto(at_home(table.link("alice")))
    await expect(again.box).to_have_value("An hour's writing")


async def test_a_half_filled_form_is_discarded_only_on_purpose(seat):
    gm = await seat("gm")
    await gm.press("Add character")
    await gm.escape()  # nothing has been entered
    await gm.press("Add character")
    await gm.fill({"Name": "Vex"})
    for _ in range(3):
        await gm.page.keyboard.press("Escape")
    await gm.press("Keep editing", "Close", "Keep editing")
    async with gm.page.expect_event("dialog") as asked:
        await gm.page.evaluate("setTimeout(() => location.reload())")
    await (await asked.value).dismiss()
    await expect(gm.field("Name")).to_have_value("Vex")
    await gm.press("Close", "Discard")
    await expect(gm.dialog).to_have_count(0)


async def test_saving_an_untouched_sheet_stores_nothing(seat, table):
    gm, wire = await seat("gm"), await table.sit("gm")
    await gm.press("Edit")
    await gm.submit()
    await wire.query("state")
    assert wire.updates == []


async def test_the_gm_is_told_when_both_changed_the_same_thing(seat, table):
    gm, other = await seat("gm"), await table.sit("gm")
    await gm.press("Edit")
    await gm.fill({"Bonus": 7})
    await other.do("edit_character", character="kira", name="Kira Sol", sheet={"bonus": 9})
    await expect(gm.cards.last).to_contain_text("Bonus 5 → 9")
    await gm.press("Save")
    await expect(gm.dialog).to_contain_text("Kira Sol's bonus has become 9. Save again")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("Kira Sol's sheet is edited: Bonus 9 → 7.")


async def test_correcting_an_edit_leaves_the_rest_of_the_sheet(seat, table):
    gm, wire = await seat("gm"), await table.sit("gm")
    edit = await wire.do("edit_character", character="kira", sheet={"bonus": 9})
    await gm.press(f"Undo entry {edit['seq']}")
    await gm.fill({"Correct": True, "Bonus": 8, "Reason": "A slip"})
    await expect(gm.dialog.locator(".outlook")).to_contain_text("Kira")
    await gm.submit()
    await expect(gm.card(edit["seq"]).locator(".story").first).to_have_text(
        "Kira's sheet is edited: Bonus 5 → 8."
    )


async def test_passing_time_is_corrected_from_a_scene_to_a_character(seat, table):
    gm, wire = await seat("gm"), await table.sit("gm")
    passed = await wire.do("pass_time", minutes=60, scene="main")
    await gm.press(f"Undo entry {passed['seq']}")
    await gm.fill({"Correct": True, "Reason": "Only she rested"})
    await gm.dialog.get_by_text("Other fields").click()
    await gm.fill({"Kira": True})
    await expect(gm.dialog.locator(".outlook")).to_contain_text("not both")
    await gm.field("Scene").select_option(value="")
    await expect(gm.dialog.locator(".outlook")).to_contain_text("Oren")
    await gm.submit()
    characters = (await wire.query("state"))["characters"]
    assert (characters["kira"]["clock"], characters["oren"]["clock"]) == (3600, 0)
