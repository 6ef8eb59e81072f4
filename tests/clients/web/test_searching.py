"""Finding entries on the page: by words, by filters, by number, from a sheet and from a ledger."""

from tests.browsers import expect


async def evening(table):
    """Kira's two checks and Oren's one, a secret, and enough talk to put them out of sight."""
    gm = await table.sit("gm")
    made = [
        await gm.do("use_power", character="kira", power="force-lightning", faces=[10]),
        await gm.do("roll", character="kira", faces=[99]),
        await gm.do("roll", character="oren", faces=[1]),
        await gm.do("narrate", text="The butler did it", visibility="gm"),
    ]
    for number in range(45):
        await gm.do("narrate", text=f"Rain falls, {number}")
    return gm, [each["seq"] for each in made]


async def shows(visitor, *entries):
    await expect(visitor.cards.locator(".stamp")).to_contain_text([f"#{n}" for n in entries])
    await expect(visitor.cards).to_have_count(len(entries))


async def choose(visitor, title, option):
    await visitor.page.get_by_role("search").get_by_label(title).select_option(label=option)


async def test_a_player_finds_a_roll_and_contests_it_there(seat, table):
    gm, (pushed, failed, orens, _) = await evening(table)
    alice = await seat("alice", width=390)
    box = alice.page.get_by_label("Search the log")
    await alice.press("History of Kira", "Filters")
    await choose(alice, "Outcome", "Failure")
    await shows(alice, failed)
    assert await alice.faults() == []

    await alice.press(f"Contest entry {failed}")
    await alice.submit({"Reason": "I had a bonus"})
    await expect(alice.card(failed)).to_contain_text("Contested")
    await choose(alice, "Outcome", "Success")
    await shows(alice, pushed)
    await choose(alice, "Character", "Any")
    await shows(alice, orens, pushed)
    await choose(alice, "Power", "Force Lightning")
    await shows(alice, pushed)

    await alice.press(f"Show entry {pushed} in the log")
    await expect(alice.card(failed)).to_be_attached()
    await alice.press("Back to the matches")
    await shows(alice, pushed)
    await alice.press("Clear the search", "Filters")
    await choose(alice, "Contests", "Contested")
    await shows(alice, failed)
    await choose(alice, "Sent by", "bob")
    await shows(alice)

    await alice.press("Clear the search")
    await box.fill("butler")
    await expect(alice.page.get_by_text("Nothing matches.")).to_be_visible()
    await box.fill("RAIN")
    await expect(alice.cards).to_have_count(20)
    await alice.press("Show earlier matches")
    await expect(alice.cards).to_have_count(40)
    latest = await gm.do("narrate", text="The rain stops")
    await expect(alice.cards.first).to_have_attribute("data-key", str(latest["seq"]))
    await alice.say("At last")
    await expect(alice.cards.last).to_contain_text("At last")
    await expect(box).to_have_value("")


async def test_a_number_or_a_ledgers_line_leads_to_its_entry(seat, table):
    _, (pushed, failed, *_) = await evening(table)
    alice = await seat("alice", width=390)
    await alice.sheet.locator("button.pool").first.click()
    await alice.button(f"Show entry {pushed}").first.click()
    await expect(alice.card(pushed)).to_be_in_viewport()

    box = alice.page.get_by_label("Search the log")
    await box.fill("#9,999")
    await box.press("Enter")
    await expect(alice.page.get_by_role("alert")).to_contain_text("There is no entry 9999")
    await box.fill(f"#{failed}")
    await box.press("Enter")
    await expect(alice.card(failed)).to_have_attribute("aria-current", "true")


async def test_a_replay_is_searched_as_far_as_it_has_got(seat, table):
    wire, (pushed, failed, orens, _) = await evening(table)
    head = (await wire.do("narrate", text="Wait"))["head"]
    await wire.do("amend", head=head, reason="No", edits=[{"type": "void", "entry": pushed}])
    gm = await seat("gm")
    await gm.press("Filters")
    await choose(gm, "Changes", "Undone or changed")
    await expect(gm.button(f"Restore entry {pushed}")).to_be_visible()

    await gm.press("Clear the search", "Replay")
    box = gm.page.get_by_label("Search the log")
    await expect(gm.page.get_by_role("slider")).to_be_visible()
    await box.fill("rolls")
    await shows(gm, orens, failed, pushed)
    await gm.press(f"Show entry {failed} in the log")
    await expect(gm.page.get_by_role("slider")).to_have_value(str(failed))
    await box.fill("rolls")
    await shows(gm, failed, pushed)
    await gm.page.get_by_text("As played", exact=True).click()
    await expect(gm.card(pushed)).to_have_attribute("data-status", "stands")
