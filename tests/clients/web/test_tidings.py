"""A phone shows what its player is told, on whichever tab it is."""

import pytest

from tests.browsers import expect
from tests.clients.web.maps import Map, set_dock
from tests.clients.web.test_firefight import tab

SENSED = "Kira senses an unseen being to the east"


@pytest.fixture
async def wire(table):
    """Kira has Life Detection up. A spy, who is too hurt to hide from it, is far off."""
    gm = await set_dock(table)
    await gm.do("open_scene", scene="dock", characters=["kira", "dash"])
    await gm.do("add_character", character="spy", name="Spy", hidden=True, scene="dock")
    await gm.do("injure", character="spy", level="incapacitated", reason="Shot")
    for character, x in ("kira", 0), ("dash", -30), ("spy", 40):
        await gm.do("place", character=character, x=x, y=0)
    await gm.do("use_power", character="kira", power="life-detection", difficulty=1)
    return gm


def tidings(visitor):
    return visitor.page.locator(".tidings")


async def test_what_she_senses_shows_above_the_map_until_she_has_read_it(wire, seat):
    bob, alice, gm = await seat("bob", width=390), await seat("alice", width=390), await seat("gm")
    for player in bob, alice:
        await tab(player, "Map")
    crept = await wire.do("place", character="spy", x=5, y=0)
    await expect(tidings(bob)).to_contain_text(SENSED)
    await expect(Map.of(bob).board).to_be_visible()
    assert await bob.faults() == []
    await expect(gm.card(crept["seq"]).locator(".tag.secret")).to_have_text("Secret")

    await wire.do("whisper", to="dash", text="*Footsteps.*\n\n<b>Near</b>")
    await expect(tidings(alice)).to_have_text("Whispered to Dash: Footsteps. <b>Near</b>")
    await expect(tidings(alice).locator("em")).to_have_text("Footsteps.")
    await expect(tidings(alice)).not_to_contain_text(SENSED)
    await alice.press("Put away")
    await expect(tidings(alice)).to_have_count(0)

    await tidings(bob).get_by_text(SENSED).click()
    await expect(bob.card(crept["seq"])).to_be_visible()
    await tab(bob, "Map")
    await expect(Map.of(bob).board).to_be_visible()
    await expect(tidings(bob)).to_have_count(0)


async def test_an_undo_takes_the_words_back_and_a_wide_screen_needs_none(wire, seat):
    phone, wide = await seat("bob", width=390), await seat("bob")
    crept = await wire.do("place", character="spy", x=5, y=0)
    await expect(tidings(phone)).to_contain_text(SENSED)
    await expect(wide.card(crept["seq"])).to_contain_text(SENSED)
    await expect(tidings(wide)).to_have_count(0)

    head = (await wire.query("history", limit=1))["entries"][-1]["head"]
    edits = [{"type": "void", "entry": crept["seq"]}]
    await wire.do("amend", head=head, reason="Not yet", edits=edits)
    await expect(tidings(phone)).to_have_count(0)


@pytest.mark.parametrize("ending", ["next_round", "end_combat"])
async def test_a_move_that_was_too_far_is_news_until_the_round_ends(wire, seat, ending):
    await wire.do("start_combat", order=["dash", "kira"])
    alice = await seat("alice", width=390)
    await wire.do("whisper", to="dash", text="Footsteps.")
    await wire.do("place", character="dash", x=-60, y=0)
    await expect(tidings(alice)).to_contain_text("beyond")
    await wire.do(ending)
    await expect(tidings(alice)).not_to_contain_text("beyond")
    await expect(tidings(alice)).to_contain_text("Footsteps.")


async def test_a_shown_preview_is_news_until_it_is_withdrawn(wire, seat):
    alice = await seat("alice", width=390)
    rolled = await wire.do("roll_dice", dice="2d6")
    await wire.do("show_preview", edits=[{"type": "void", "entry": rolled["seq"]}])
    await expect(tidings(alice)).to_contain_text("The GM shows a preview")
    await wire.do("withdraw_preview")
    await expect(tidings(alice)).to_have_count(0)
