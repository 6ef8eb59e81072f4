"""Choosing targets and spots on the map."""

import re

import pytest

from tests.browsers import expect
from tests.clients.web.maps import Map, position, set_dock, set_out
from tests.clients.web.test_firefight import tab


@pytest.fixture
async def wire(table):
    gm = await set_dock(table)
    await set_out(gm)
    return gm


async def test_a_tapped_token_is_shot_at_its_range(wire, seat):
    alice = await seat("alice", width=390, touch=True)
    await tab(alice, "Map")
    board, form = Map.of(alice), Map(alice.dialog)
    await board.tap(14, 0)
    offers = board.tray.locator(".offers button")
    # A blaster pistol's ranges are 10, 30 and 120 m.
    await expect(offers.first).to_have_text("Attack: Blaster pistol Medium")
    await expect(offers.filter(has_text="Unarmed")).to_contain_text("Out of reach")

    await offers.first.tap()
    await expect(alice.dialog).to_contain_text("14 m, medium range")
    await form.tap(0, 6)
    await expect(alice.dialog).to_contain_text("6 m, short range")
    assert await alice.faults() == []
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("Kira")
    await expect(alice.cards.last).to_be_visible()


async def test_a_form_that_starts_with_a_target_out_of_reach_says_so_at_once(wire, seat):
    alice = await seat("alice")
    board = Map.of(alice)
    await board.click(14, 0)
    await board.tray.get_by_role("button", name="Attack: Unarmed").click()
    await expect(alice.dialog.locator(".forecast")).to_contain_text("Move closer first")


async def test_an_action_shows_its_reach_and_starts_with_the_target(wire, seat):
    alice = await seat("alice")
    board = Map.of(alice)
    rings = board.board.locator(".reach circle")
    await alice.button("Attack: Blaster pistol").hover()
    await expect(rings.last).to_have_attribute("r", "120")
    await alice.button("Attack: Unarmed").hover()
    await expect(rings).to_have_count(1)
    await expect(board.board.locator("[data-far]")).to_have_count(5)

    await board.click(12, 2)
    await expect(board.tray).to_contain_text("Trooper 3")
    await expect(rings).to_have_count(0)
    await alice.pick("Attack: Blaster pistol")
    await expect(alice.field("Target").locator(":checked")).to_have_text("Trooper 3")
    await expect(alice.dialog.locator("figcaption")).to_contain_text("Medium 30 m")


async def test_a_grenade_is_thrown_at_a_spot_or_at_someone_but_never_both(wire, seat):
    alice = await seat("alice")
    form = Map(alice.dialog)
    blast, odds = form.board.locator(".area"), alice.dialog.locator(".forecast")
    await alice.pick("Throw: Frag grenade")
    await form.click(6, 0)
    await expect(odds).to_contain_text("6 m, short range")
    await alice.fill({"Target": ["Trooper 1"]})
    await expect(odds).to_contain_text("12 m, medium range")
    await expect(blast).to_have_css("translate", "12px")
    await form.click(13, 5)
    await expect(odds).to_contain_text("13.9 m, medium range")
    await expect(blast).to_have_css("translate", "13px 5px")
    await alice.submit()
    entry = await alice.entry_with(re.compile("Throw"))
    (card,) = (await wire.query("history", before=entry + 1, limit=1))["entries"]
    assert (card["command"]["at"], card["command"].get("target")) == ({"x": 13, "y": 5}, None)


async def test_telekinesis_carries_its_target_to_the_spot_that_is_tapped(wire, seat):
    await wire.do("set_options", options={"entered_dice": True})
    bob = await seat("bob")
    form = Map(bob.dialog)
    await bob.pick("Telekinesis")
    await form.click(0, 0)
    await form.click(6, 2)
    await bob.press("Clear the spot")
    await expect(form.board.locator(".ghost")).to_have_count(0)
    await form.click(4, 3)
    await expect(form.board.locator(".length.move")).to_have_text("5 m")
    await bob.enter_dice("5 5 5 5 5 5 5 5")
    await bob.submit({"Mass": ["Up to 100 kg"]})
    assert await position(wire, "dash") == (4, 3)


async def test_a_distance_is_written_over_whoever_stands_half_way(wire, seat):
    await wire.do("place", character="kira", x=6, y=0)
    board = Map.of(await seat("alice"))
    await board.click(12, 0)
    await expect(board.surface.locator(".token, text:text-is('12 m')").last).to_have_text("12 m")
