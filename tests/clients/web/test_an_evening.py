"""A GM and two players play each game with nothing but the page."""

from typing import NamedTuple

import pytest

from tests.browsers import expect

HOST_TOKEN = "a-token-for-the-host"


class Game(NamedTuple):
    title: str
    sheet: dict
    action: str
    odds: str
    faces: str
    result: str  # on the sheet after the action
    skills: dict = {}


GAMES = {
    # d100 at or under 60.
    "d100": Game(
        "D100 Force Use", {"Force power": 60, "Shielding": True}, "Shield", "60%", "31", "7 held"
    ),
    # 3D against 10. 135 of 216 rolls make it with plain dice; the wild die's explosions add some.
    "d6": Game(
        "Star Wars D6",
        {"Force sensitive": True, "Add to Powers": "Resist Stun"},
        "Resist Stun",
        "3D against 10",
        "4 4 4",
        "Resist Stun until dropped",
        {"Control": "3D"},
    ),
    "age": Game(
        "AGE Force Powers",
        {"Force": 3, "Talent": ["Journeyman"], "Alter": True},
        "Force Push",
        "against 13",
        "6 5 4",
        "Force Push spent",
    ),
    # One die, on which 4 to 6 succeed; anything but a 6 draws Heat.
    "scoundrels": Game("Scoundrels", {}, "Grit", "50%", "4", "Heat 1"),
}


async def add_character(gm, game, name):
    await gm.press("Add character")
    await gm.fill({"Name": name, **game.sheet})
    for skill, dice in game.skills.items():
        await gm.press("Add to Skills")
        row = gm.dialog.get_by_role("group", name="Skills", exact=True)
        await row.get_by_label("Name").last.fill(skill)
        await row.get_by_label("Value").last.fill(dice)
    await gm.submit()
    await expect(gm.sheet).to_contain_text(name)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_an_evening(game, browser, server_process):
    url = server_process.start("--host-token", HOST_TOKEN)
    gm = await browser.visitor(f"{url}/#host={HOST_TOKEN}")
    await gm.press("New table")
    await gm.dialog.get_by_role("radio", name=game.title).check()
    await gm.dialog.get_by_text("Options and packs").click()
    await gm.submit({"Name": "Friday", "Entered dice": True})
    await add_character(gm, game, "Kira")
    await add_character(gm, game, "Oren")
    alice = await browser.visitor(await gm.invite("alice", "Kira"))
    bob = await browser.visitor(await gm.invite("bob", "Oren"))
    everyone = gm, alice, bob

    await alice.pick(game.action)
    await expect(alice.dialog.locator(".odds")).to_contain_text(game.odds)
    await alice.enter_dice(game.faces)
    await alice.submit()
    entry = await bob.entry_with("Entered dice")
    await expect(bob.card(entry).locator(".die")).to_have_count(len(game.faces.split()))
    await expect(bob.card(entry)).to_contain_text("Success")
    for each in everyone:
        await each.select("Kira")
        await expect(each.sheet).to_contain_text(game.result)

    await bob.press(f"Contest entry {entry}")
    await bob.submit({"Reason": "She was asleep"})
    await gm.press("Review")
    await expect(gm.dialog.locator(".comparison")).to_contain_text("Kira")
    await expect(alice.sheet).to_contain_text(game.result)
    await gm.submit()
    for each in everyone:
        await expect(each.card(entry).locator("del")).to_contain_text(game.action)
        await expect(each.card(entry)).to_contain_text("She was asleep")
        await expect(each.sheet).not_to_contain_text(game.result)

    await bob.press("Replay")
    await bob.page.get_by_role("slider").fill(str(entry))
    await bob.page.get_by_label("As played").check()
    await expect(bob.sheet).to_contain_text(game.result)
    await expect(bob.box).to_be_hidden()
    await bob.page.get_by_label("As amended").check()
    await expect(bob.sheet).not_to_contain_text(game.result)
    await bob.press("Back to live")

    server_process.kill()
    lost = [each.page.get_by_text("Connection lost") for each in everyone]
    for warning in lost:
        await expect(warning).to_be_visible()
    server_process.start()
    for warning in lost:
        await expect(warning).to_be_hidden()
    await alice.say("Still here")
    for each in everyone:
        await expect(each.cards.last).to_contain_text("Still here")
        await expect(each.cards).to_have_count(entry + 3)
