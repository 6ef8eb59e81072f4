"""Putting things on the map and moving them, by mouse, touch and keyboard."""

import pytest

from tests.browsers import expect
from tests.clients.web.maps import Map, position, set_dock, set_out
from tests.clients.web.test_firefight import tab


@pytest.fixture
async def wire(table):
    return await set_dock(table)


async def test_the_map_takes_no_room_until_something_is_on_it(wire, seat):
    gm, alice = await seat("gm"), await seat("alice", width=390)
    tabs = alice.page.get_by_role("navigation").get_by_role("button")
    await expect(Map.of(gm).board).to_have_count(0)

    await gm.press("Run the table")
    await gm.pick("Open the map")
    await expect(Map.of(gm).board).to_be_visible()
    await expect(tabs).to_have_text(["Party", "Character", "Log"])

    await gm.press("Dash")
    await Map.of(gm).click(2, 1)
    await tab(alice, "Map")
    await Map.of(alice).shows("Dash", 2, 1)

    await gm.press("Smaller map")
    await expect(Map.of(gm).board).to_be_hidden()
    await gm.press("Larger map", "Larger map")
    await expect(gm.sheet).to_be_hidden()

    await Map.of(gm).click(2, 1)
    await gm.press("Take off", "Close the map")
    for visitor in (gm, alice):
        await expect(Map.of(visitor).board).to_have_count(0)
        await expect(visitor.sheet).to_be_visible()


async def test_the_gm_places_a_squad_in_one_drag_and_moves_it_together(wire, seat):
    await wire.do("place", character="dash", x=0, y=0)
    gm = await seat("gm")
    board = Map.of(gm)
    await board.tray.get_by_role("button", name="Every Trooper").hover()
    await gm.page.mouse.down()
    await gm.page.mouse.move(*await board.pixel(8, -2), steps=4)
    await gm.page.mouse.up()
    await board.shows("Trooper 1", 8, -2)
    await board.shows("Trooper 4", 10, 0)
    await expect(board.tray.get_by_role("button")).to_have_text(["Kira"])

    await wire.do("injure", character="trooper-4", level="killed", reason="Shot")
    await expect(board.token("Trooper 4")).to_have_accessible_name("Trooper 4, Killed")
    await board.click(10, -2)
    await gm.press("Move squad")
    await board.click(-6, 2)
    await board.shows("Trooper 3", -6, 4)
    await board.shows("Trooper 4", 10, 0)


async def test_a_drag_shows_its_distance_and_moves_only_ones_own(wire, seat):
    await set_out(wire)
    alice, bob = await seat("alice"), await seat("bob")
    board = Map.of(alice)
    await board.hold((0, 0), (3, 4))
    await expect(board.readout).to_have_text("Dash moves 5 m")
    assert await position(wire, "dash") == (0, 0)
    await alice.page.mouse.up()
    await Map.of(bob).shows("Dash", 3, 4)
    await expect(board.readout).to_be_empty()

    await board.drag((12, 0), (9, 1))
    await board.hold((3, 4), (6, 4))
    await alice.page.keyboard.press("Escape")
    await alice.page.mouse.up()
    await alice.say("Still here.")
    assert [await position(wire, each) for each in ("dash", "trooper-1")] == [(3, 4), (12, 0)]


async def test_fingers_drag_pan_and_pinch(wire, seat):
    await set_out(wire)
    alice = await seat("alice", width=390, touch=True)
    await tab(alice, "Map")
    board = Map.of(alice)
    await board.swipe((await board.pixel(0, 0), await board.pixel(4, -3)))
    await board.shows("Dash", 4, -3)

    x, y = await board.pixel(6, 10)
    await board.swipe(((x, y), (x + 30, y - 50)))
    assert await board.pixel(6, 10) == pytest.approx([x + 30, y - 50], abs=1)

    scale = await board.scale()
    await board.swipe(((160, 600), (130, 600)), ((220, 600), (250, 600)))
    assert await board.scale() == pytest.approx(2 * scale, rel=0.01)
    await alice.button("Show everything").tap()
    await board.tap(12, 0)
    await expect(board.tray).to_contain_text("Trooper 1 8.5 m away")
    assert await alice.faults() == []


async def test_the_wheel_zooms_about_the_pointer(wire, seat):
    await set_out(wire)
    board = Map.of(await seat("alice"))
    pixel, scale = await board.pixel(12, 0), await board.scale()
    await board.page.mouse.move(*pixel)
    await board.page.mouse.wheel(0, 300)
    await expect(board.board).to_contain_text("A square is 2 m")
    assert await board.scale() == pytest.approx(scale / 2)
    assert await board.pixel(12, 0) == pytest.approx(pixel, abs=1)


async def test_the_keyboard_places_moves_and_targets(wire, seat):
    await wire.do("place", character="kira", x=0, y=0)
    alice = await seat("alice")
    board, keys = Map.of(alice), alice.page.keyboard
    await expect(board.tray).to_be_visible()
    await board.tray.get_by_role("button", name="Dash").press("Enter")
    for key in ("ArrowLeft", "Enter"):
        await keys.press(key)
    await board.shows("Dash", -2, 1)

    for key in ("n", "Shift+ArrowLeft", "ArrowDown"):
        await keys.press(key)
    await expect(board.readout).to_have_text("Dash moves 5.1 m")
    await keys.press("Enter")
    await board.shows("Dash", -7, 2)

    for key in ("n", "Enter"):
        await keys.press(key)
    await expect(board.tray).to_contain_text("Kira 7.3 m away")


async def test_a_token_shows_turn_wounds_and_effects_and_a_hidden_one_is_the_gms(wire, seat):
    await set_out(wire)
    await wire.do("add_character", character="spy", name="Spy", hidden=True)
    await wire.do("place", character="spy", x=5, y=5)
    await wire.do("add_effect", character="kira", name="Inspired", reason="A speech")
    await wire.do("injure", character="dash", level="incapacitated", reason="Shot")
    await wire.do("start_combat", order=["kira", "trooper-1"])
    gm, bob = await seat("gm"), await seat("bob", theme="light")
    board = Map.of(bob)
    await expect(board.token("Kira")).to_have_accessible_name("Kira, acting, Inspired")
    await expect(board.token("Dash").locator(".caption")).to_contain_text("Incapacitated")
    await expect(board.token("Dash").locator(".caption")).to_be_visible()
    await expect(board.token("Trooper 1").locator(".caption")).to_be_hidden()
    await expect(Map.of(gm).token("Spy")).to_have_accessible_name("Spy, hidden")
    await expect(board.tokens).to_have_count(6)
    await wire.do("next_turn")
    await expect(board.token("acting")).to_have_accessible_name("Trooper 1, acting")
    await wire.do("reveal_character", character="spy")
    await board.shows("Spy", 5, 5)
    assert await gm.faults() == await bob.faults() == []


async def test_the_gm_draws_moves_changes_and_erases_scenery(wire, seat):
    await set_out(wire)
    gm, alice = await seat("gm"), await seat("alice")
    board, pieces = Map.of(gm), Map.of(alice).board.locator(".piece")
    await expect(alice.button("Box")).to_have_count(0)
    await gm.press("Box")
    await board.drag((4, -1), (8, 1))
    await gm.submit({"Label": "<b>Crates</b>"})
    await expect(pieces).to_have_accessible_name("<b>Crates</b>, 4 m by 2 m")
    await gm.press("Circle")
    await board.drag((6, 4), (8, 4))
    await gm.submit()
    await expect(pieces.last).to_have_accessible_name("Circle, 4 m across")

    await board.click(6, 0)
    await expect(board.tray).to_contain_text("Crates")
    await board.drag((5, 0), (7, -1))
    await expect(pieces.first).to_have_css("translate", "8px -1px")
    await gm.press("Change")
    await gm.submit({"Label": "Barrels", "Height": 3})
    await expect(pieces.first).to_have_accessible_name("Barrels, 4 m by 3 m")
    await gm.press("Erase")
    await expect(pieces).to_have_count(1)
    await expect(pieces).to_have_accessible_name("Circle, 4 m across")


async def test_a_refused_move_says_why_and_leaves_the_token(wire, seat):
    await set_out(wire)
    board = Map.of(await seat("alice"))
    await board.hold((0, 0), (3, 0))
    await wire.do("assign", seat="alice", characters=["kira"])
    await board.page.mouse.up()
    await expect(board.page.get_by_role("alert")).to_contain_text("Dash")
    await board.shows("Dash", 0, 0)


async def test_a_replay_moves_the_tokens_and_draws_each_shot(wire, seat):
    await set_out(wire)
    await wire.do("place", character="dash", x=6, y=8)
    await wire.do("attack", character="dash", target="trooper-1")
    alice = await seat("alice", width=390)
    await tab(alice, "Map")
    board = Map.of(alice)
    await alice.press("Replay")
    await expect(board.board.locator(".length.aim")).to_have_text("10 m")
    await alice.press("Previous entry")
    await expect(board.board.locator(".length.move")).to_have_text("10 m")
    await expect(board.tray).to_contain_text("Dash moves 10 m")
    await alice.press("Previous entry")
    await board.shows("Dash", 0, 0)
    await board.drag((0, 0), (3, 0))
    await alice.press("Back to live")
    await board.shows("Dash", 6, 8)


async def test_the_lines_under_a_replay_do_not_run_together(wire, seat):
    await set_out(wire)
    move = await wire.do("place", character="dash", x=6, y=8)
    gm = await seat("gm")
    await gm.card(move["seq"]).get_by_role("button", name="Undo").click()
    await Map(gm.dialog).shows("Dash", 0, 0)
    await gm.submit({"Reason": "Too far"})
    await gm.press("Replay")
    await expect(Map.of(gm).tray).to_contain_text("Too far. Voids")


async def test_the_preview_of_an_undo_shows_who_would_stand_where(wire, seat):
    await set_out(wire)
    move = await wire.do("place", character="dash", x=3, y=4)
    gm = await seat("gm")
    await gm.card(move["seq"]).get_by_role("button", name="Undo").click()
    forecast = Map(gm.dialog)
    await forecast.shows("Dash", 0, 0)
    await expect(forecast.board.locator(".ghost")).to_have_css("translate", "3px 4px")
    await Map.of(gm).shows("Dash", 3, 4)
    await gm.submit({"Reason": "The door was shut."})
    await Map.of(gm).shows("Dash", 0, 0)
