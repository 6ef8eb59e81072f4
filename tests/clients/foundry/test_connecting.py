import socket

from tests.browsers import expect


async def test_a_player_needs_the_gms_table(world):
    alice = await world.open("alice")
    await alice.chat("/holo")
    await alice.fill({"Invite link": world.link("alice")})
    await alice.press("Connect")
    await expect(alice.dialog).to_contain_text("The GM must connect first")
    await world.seat("gm")
    await alice.fill({"Invite link": "my link"})
    await alice.press("Connect")
    await expect(alice.dialog).to_contain_text("An invite link ends in")
    await alice.submit({"Invite link": world.link("alice")})
    await expect(alice.cards.last).to_contain_text("alice is invited")


async def test_foundry_carries_on_when_the_server_cannot_be_reached(world):
    gm = await world.open("gm")
    await gm.chat("/holo")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"ws://table.test:{deaf.getsockname()[1]}"
        await gm.submit({"Invite link": world.link("gm"), "Server address": address})
        await expect(gm.notices).to_contain_text(f"Cannot reach {address}/ws. Check that")
        await expect(gm.notices).to_contain_text("--allow-origin")
        await gm.create("Combat", "fight", {"round": 1, "turn": 0, "combatants": []})
        await gm.tracker("update({ round: 2 })")
        await gm.chat("Hello")
        await expect(gm.messages).to_have_text(["Hello"])
        await expect(gm.notices.get_by_role("listitem")).to_have_count(1)


async def test_an_https_page_is_told_that_it_needs_wss(world):
    gm = await world.open("gm", https=True)
    await gm.chat("/holo")
    await gm.submit({"Invite link": world.link("gm")})
    await expect(gm.notices).to_contain_text("served over https, so the browser needs wss://")
    assert all("Mixed Content" in error for error in world.browser.errors)
    world.browser.errors.clear()
