"""Asking for rolls, whispering and typing dice, on the page."""

import re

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
