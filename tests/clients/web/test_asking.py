"""Asking for rolls, whispering and typing dice, on the page."""

import re

import pytest

from tests.browsers import expect


async def test_what_is_nearly_a_roll_is_queried_and_not_posted(seat):
    alice = await seat("alice", width=390)
    await alice.press("Log")
    await alice.box.fill("4d6kh3 Strength")
    await expect(alice.button("Roll")).to_be_visible()
    await alice.say("4d6kh3 Strength")
    await expect(alice.cards.last).to_contain_text(re.compile(r"Strength.*Dropped \d"))
    await alice.say("4dF")
    await expect(alice.cards.last.locator(".face")).to_have_text([re.compile("^[\u22120+]$")] * 4)

    await alice.box.fill("1d20 5")
    await alice.box.press("Enter")
    await expect(alice.page.get_by_text("only a space between them")).to_be_visible()
    await expect(alice.button("Roll it")).to_have_count(0)
    await expect(alice.box).to_have_value("1d20 5")
    assert await alice.faults() == []
    for choice, shown in ("Post as words", ".said"), ("Roll it", ".roll-title"):
        await alice.box.fill("2d6 goblins come over the hill")
        await alice.box.press("Enter")
        await alice.press(choice)
        await expect(alice.cards.last.locator(shown)).to_contain_text("goblins come over")
        await expect(alice.box).to_have_value("")


async def test_a_whisper_is_still_one_after_a_reload(seat):
    alice, bob, carol = await seat("alice", width=390), await seat("bob"), await seat("carol")
    await alice.press("Log")
    await alice.page.get_by_label("Who sees it").select_option(label="To Oren")
    await alice.box.fill("Run on three")
    await alice.page.reload()
    await alice.press("Log", "Whisper")
    await expect(bob.cards.last).to_contain_text(re.compile("Kira.*Whisper to Oren.*Run on three"))
    await expect(carol.cards.last).to_contain_text("out of sight")


async def test_a_whispers_listener_can_copy_it(seat, table):
    bob, alice = await seat("bob"), await table.sit("alice")
    said = await alice.do("whisper", character="kira", to="oren", text="Run on three")
    await bob.press(f"Copy entry {said['seq']}")
    await expect(bob.field("Post")).not_to_have_value(re.compile("Run on three"))
    await bob.fill({"Include secrets": True})
    await expect(bob.field("Post")).to_have_value(re.compile("Run on three"))


async def test_a_whisper_has_the_markup_of_a_post_and_no_html(seat, table):
    bob, alice = await seat("bob"), await table.sit("alice")
    await alice.do("whisper", character="kira", to="oren", text="*Run* <b>now</b>\n\n> **Go**")
    for reader in (bob, await seat("gm")):
        said = reader.cards.last.locator(".said")
        await expect(said.locator("em")).to_have_text("Run")
        await expect(said.locator("blockquote strong")).to_have_text("Go")
        await expect(said).to_contain_text("Run <b>now</b>")


@pytest.mark.parametrize(
    ("table_name", "player", "roll", "label"),
    [
        ("Ambush on Taris", "Kira", {"Skill": "Sneak", "Difficulty": 13}, "Sneak"),
        ("Docking Bay", "Sera", {"Ability": ["Perception"], "Difficulty": 13}, "Perception"),
        ("Dantooine", "Kira", {"Skill": ["Force Power"], "Modifier": -13}, "Force Power"),
    ],
)
async def test_one_answers_and_the_gm_rolls_for_the_absent(
    demo_seat, table_name, player, roll, label
):
    gm, phone = await demo_seat(table_name, "GM"), await demo_seat(table_name, player, width=390)
    await gm.press("End combat", "Ask for a roll")
    await gm.submit({**roll, "Hide difficulty": True})
    await phone.page.get_by_role("navigation").get_by_role("button", name="Party").click()
    await phone.press("The GM asks for a roll")
    await expect(phone.button("The GM asks for a roll")).to_be_hidden()
    asked = phone.page.locator(".prompt", has_text=f"{label}, hidden")
    await expect(asked).to_contain_text("The GM asks")
    await expect(asked).not_to_contain_text("13")
    assert await phone.faults() == []
    await asked.get_by_role("button", name="Roll for").click()
    await expect(asked).to_have_count(0)

    waiting = gm.page.locator(".prompt", has_text=f"{label}, hidden")
    await expect(waiting).to_contain_text(re.compile(rf"{player} \w+\d+(Success|Failure).*waiting"))
    # With several still to roll, the last button is the one for them all.
    await waiting.get_by_role("button", name="Roll for").last.click()
    await expect(phone.cards.last).to_contain_text(re.compile(rf"Results: {label}.*{player}"))
    await expect(waiting).to_have_count(0)


async def test_any_skill_at_any_difficulty_and_cards_headed_by_who_acted(demo_seat):
    dash = await demo_seat("Ambush on Taris", "Dash")
    volley = dash.cards.filter(has_text="Sith Trooper 2 attacks")
    await expect(volley.locator(".who")).to_have_text("Sith Trooper 1")
    gm = await demo_seat("Ambush on Taris", "GM")
    await gm.press("End combat")

    await dash.page.get_by_label("Search powers and actions").fill("sneak")
    await dash.press("Another skill: Sneak")
    await dash.submit({"Difficulty": 13})
    await expect(dash.cards.last).to_contain_text(re.compile("Sneak.*13"))
    await dash.page.get_by_label("Search powers and actions").fill("sneak")
    await dash.press("Another skill: Sneak")
    await dash.submit({"Against": ["Darth Maliss"], "Against skill": "Search"})
    await expect(dash.cards.last).to_contain_text("Darth Maliss · Search")
    await dash.say("4D+2")
    await expect(dash.cards.last.locator(".die[data-kind=wild]").first).to_be_visible()

    await gm.select("Dash Rennick")
    await gm.press("More for Dash Rennick")
    await gm.dialog.get_by_role("button", name="Injure").click()
    await gm.submit({"Level": ["Stunned"]})
    await expect(dash.cards.last.locator(".who")).to_have_text("GM")
    await expect(dash.sheet.locator(".mark", has_text="Stunned")).to_have_count(1)


async def test_time_is_given_in_days_hours_and_minutes(seat):
    gm = await seat("gm")
    await gm.press("Pass time")
    await gm.submit({"Days": 2, "Hours": 3})
    await expect(gm.cards.last).to_contain_text(
        re.compile("Time passes for Kira.*: 2 days 3 hours")
    )
