"""What the page offers to keep secret, and what it shows of others' secrets."""

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect

STILL_SEEN = "Everyone will still see"


def picker(visitor):
    return visitor.dialog.get_by_label("Who sees it")


@pytest.fixture
def play(table):
    """Move to a table of another game, at which alice plays Kira."""

    async def move(game, **sheet):
        store = table.registry.store
        repository, token = TableRepository.create(
            store, load_plugin(game), "Secrets", {"entered_dice": True}
        )
        table.id, table.tokens = repository.id, {"gm": token}
        gm = await table.sit("gm")
        await gm.do("add_character", character="kira", name="Kira", sheet=sheet)
        invited = await gm.do("invite", seat="alice", characters=["kira"])
        table.tokens["alice"] = invited["result"]["token"]
        return await table.sit("alice")

    return move


async def test_the_dialog_says_what_the_table_will_see_until_sheets_are_private(seat):
    gm, alice, bob = await seat("gm"), await seat("alice"), await seat("bob")
    await alice.pick("Shield")
    await expect(alice.dialog).not_to_contain_text(STILL_SEEN)
    await picker(alice).select_option("gm")
    await expect(alice.dialog).to_contain_text(STILL_SEEN)
    await alice.page.reload()

    await gm.press("Run the table")
    await gm.pick("Set options")
    await gm.submit({"Private sheets": True})
    await bob.select("Kira")
    await expect(bob.sheet).to_contain_text("This sheet is private.")
    await alice.pick("Shield")
    await picker(alice).select_option("gm")
    await expect(alice.dialog).not_to_contain_text(STILL_SEEN)
    await alice.enter_dice("31")
    await alice.submit()
    await alice.press("Drop Shield")
    await expect(alice.cards.last).to_contain_text("drops Shield")
    await bob.say("Anything?")
    assert "Shield" not in await bob.page.locator("holotable-log .cards").inner_text()


async def test_a_hidden_combatant_has_no_card_and_leaves_no_gap(seat, table):
    gm = await table.sit("gm")
    await gm.do("add_character", character="lurker", name="Lurker", hidden=True)
    start = await gm.do("start_combat", order=["kira", "lurker", "oren"])
    alice = await seat("alice")
    await gm.do("next_turn")
    await gm.do("roll_dice", character="lurker", dice="d6")
    await gm.do("narrate", text="A draught.")
    for _ in ("live", "reloaded"):
        await expect(alice.cards.last).to_contain_text("A draught.")
        await expect(alice.cards.nth(-2)).to_have_attribute("data-key", str(start["seq"]))
        await expect(alice.party.locator(".member", has_text="Acting")).to_contain_text("Kira")
        await alice.page.reload()
    await gm.do("next_turn")
    await expect(alice.party.locator(".member", has_text="Acting")).to_contain_text("Oren")


async def test_the_gm_is_offered_only_what_can_be_kept(seat, table):
    whisper = await (await table.sit("alice")).do("narrate", text="Psst", visibility="gm")
    gm = await seat("gm")
    await gm.select("Kira")
    await gm.press("More for Kira")
    await gm.pick("Retire character")
    await expect(gm.button("Retire character")).to_be_visible()
    await expect(picker(gm)).to_have_count(0)
    await gm.escape()
    await gm.press("Adjust")
    await expect(picker(gm)).to_have_value("table")
    await gm.dialog.locator("summary", has_text="Because").click()
    await gm.fill({"Because": whisper["seq"], "Reason": "Guilt"})
    await expect(picker(gm)).to_have_value("gm")


async def test_added_points_say_who_sees_them_and_offer_no_choice(seat, play):
    wire = await play("d6")
    await wire.do("roll", character="kira", skill="dexterity", visibility="gm")
    alice = await seat("alice")
    await alice.answer("Add Character Points to Dexterity")
    await expect(alice.dialog.locator("footer")).to_contain_text("Me and the GM")
    await expect(picker(alice)).to_have_count(0)
    await alice.submit()
    await expect(alice.pool("Character points")).to_have_text("4")


async def test_stunts_start_as_secret_as_their_roll(seat, play):
    wire = await play("age", abilities={"force": 3}, talent="novice", trained=["alter"])
    await wire.do(
        "use_power", character="kira", power="force-push", faces=[6, 6, 4], visibility="gm"
    )
    alice = await seat("alice")
    await alice.page.locator("holotable-prompts").get_by_role("button").first.click()
    await expect(picker(alice)).to_have_value("gm")
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("Secret")


async def test_the_dialog_warns_that_a_spent_power_is_named(seat, table, play):
    await play("age", abilities={"force": 3}, talent="novice", trained=["alter"])
    alice = await seat("alice")
    await alice.pick("Force Push")
    await picker(alice).select_option("gm")
    await expect(alice.dialog).to_contain_text("the name of a power that stays up or is spent")
    await alice.enter_dice("6 5 4")
    await alice.submit()
    gm = await table.sit("gm")
    seen = await gm.query("history", public=True)
    assert "Kira's Force Push is spent." in seen["entries"][-1]["lines"]


async def test_points_added_to_a_secret_roll_are_marked_until_it_is_revealed(play, seat, table):
    wire = await play("d6")
    alice, gm = await seat("alice"), await seat("gm")
    roll = (await wire.do("roll", character="kira", skill="sneak", visibility="gm"))["seq"]
    added = (await wire.do("add_points", character="kira", entry=roll, points=1))["seq"]
    for visitor in (alice, gm):
        await expect(visitor.card(added).locator(".tag.secret")).to_have_text("Secret")
    await expect(gm.button(f"Reveal entry {added}")).to_have_count(0)
    await (await table.sit("gm")).do("reveal", entry=roll)
    await expect(alice.card(added).locator(".tag.secret")).to_have_count(0)
