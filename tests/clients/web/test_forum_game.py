"""A forum game on the page, which goes on while the GM is away."""

from datetime import UTC, datetime, timedelta

import pytest

from holotable.domain.plugin.presets import presets
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.server.application.environment import SystemEnvironment
from tests.browsers import at_home, expect
from tests.servers import KIRA

HOST_TOKEN = "a-token-for-the-host"
PHONE = {"width": 390}


@pytest.fixture
def wait(monkeypatch):
    """Move the server's clock on, which otherwise stands still."""
    now = [datetime.now(UTC)]
    monkeypatch.setattr(SystemEnvironment, "now", lambda _: f"{now[0]:%Y-%m-%dT%H:%M:%SZ}")
    return lambda **span: now.__setitem__(0, now[0] + timedelta(**span))


@pytest.fixture
async def forum(table, wait):
    """The GM sets the table for a forum, seats dana with Vex, and leaves."""
    gm = await table.sit("gm")
    await gm.do("set_options", options=presets(D100)[1].options)
    await gm.do("add_character", character="vex", name="Vex", sheet=KIRA)
    invited = await gm.do("invite", seat="dana", characters=["vex"])
    table.tokens["dana"] = invited["result"]["token"]
    await gm.socket.close()


def tab(visitor, name):
    return visitor.page.get_by_role("navigation", name="Scenes").get_by_role("button", name=name)


def waiting(visitor):
    return visitor.page.get_by_role("region", name="Waiting for you")


async def post(visitor, text):
    await visitor.box.fill(text)
    await visitor.press("Post")
    await expect(visitor.box).to_have_value("")


async def from_menu(visitor, scene, item):
    await visitor.press(f"More for {scene}")
    await visitor.pick(item)


async def come_back(visitor):
    await visitor.page.reload()
    await expect(visitor.cards.first).to_be_attached()


async def test_three_players_play_two_threads_to_their_end(forum, seat, table, wait, tmp_path):
    alice, bob, dana = await seat("alice", **PHONE), await seat("bob"), await seat("dana", **PHONE)

    # One open thread, and one private.
    await alice.press("Open a scene")
    await alice.submit({"Name": "The landing pad"})
    await post(alice, "Rain, *again*.\n\n> Come alone, <b>Oren</b>.")
    await dana.press("Open a scene")
    await dana.fill({"Name": "The archive", "Private": True, "Oren": True})
    await dana.submit()
    await post(dana, "The holocron is a forgery.")
    await expect(tab(bob, "The landing pad")).to_be_visible()
    await tab(bob, "The landing pad").click()
    await expect(bob.cards.locator("em")).to_have_text("again")
    await expect(bob.cards.locator("blockquote")).to_have_text("Come alone, <b>Oren</b>.")
    await bob.press("Join")
    await bob.submit()

    # A duel. Kira's post and her power are one card.
    await alice.press("Start a fight")
    await alice.submit()
    await alice.box.fill("She raises a hand, and the rain **stops**.")
    await alice.press("With an action")
    await alice.dialog.get_by_role("button", name="Force Lightning").click()
    await expect(alice.field("Oren")).to_be_visible()
    await expect(alice.field("Vex")).to_be_hidden()
    await alice.dialog.get_by_text("In other scenes").click()
    await alice.field("Vex").check()
    await expect(alice.dialog).to_contain_text("out of Kira's reach")
    await alice.field("Vex").uncheck()
    await alice.enter_dice("10")
    await alice.submit()
    await expect(alice.box).to_have_value("")
    struck = await bob.entry_with("the rain stops")
    for text in ("Force Lightning", "Success", "The landing pad"):
        await expect(bob.card(struck)).to_contain_text(text, ignore_case=True)
    await expect(bob.button("End my turn")).to_have_count(0)
    await alice.press("End my turn")
    await expect(bob.button("End my turn")).to_be_visible()
    await expect(alice.button("Skip the turn")).to_have_count(0)

    # Bob stays away, and after two days his turn can be skipped.
    await bob.page.goto("about:blank")
    wait(hours=49)
    await come_back(alice)
    await expect(alice.page.get_by_text("Oren's turn, late since")).to_be_visible()
    await alice.press("Skip the turn")
    await expect(alice.cards.last).to_contain_text("Oren's turn has waited too long")
    await alice.press("Offer to end it", "End my turn")
    await post(dana, "Still nobody comes.")

    await bob.page.goto(at_home(table.link("bob")))
    await expect(tab(bob, "The landing pad")).to_have_attribute("aria-pressed", "true")
    await tab(bob, "All").click()
    await expect(waiting(bob).get_by_role("listitem")).to_have_text(
        [
            "Oren's turn in The landing pad",
            "Kira would end the fight in The landing pad",
            "Oren is invited to The archive",
        ]
    )
    assert await bob.faults() == []
    await bob.press("Oren's turn in The landing pad", "Agree to end it")
    await expect(alice.cards.last).to_contain_text("Combat ends")

    # He goes on to the private thread, and reads it from then on.
    await bob.press("Oren is invited to The archive", "Join")
    await bob.submit()
    await tab(dana, "Main scene").click()
    await post(bob, "I brought the real one.")
    await expect(tab(dana, "The archive")).to_contain_text("1 unread")
    await tab(dana, "The archive").click()
    await expect(dana.cards.last).to_contain_text("the real one")
    await expect(tab(dana, "The archive")).not_to_contain_text("unread")
    await expect(bob.cards.filter(has_text="forgery")).to_have_count(0)
    await tab(alice, "The archive").click()
    await expect(alice.page.get_by_text("Only those in this scene")).to_be_visible()
    await expect(alice.cards.last).to_contain_text("Oren")
    await expect(alice.cards.filter(has_text="the real one")).to_have_count(0)

    # Both threads close, and stay readable.
    await from_menu(bob, "The archive", "Leave the scene")
    await bob.submit()
    for last, scene in ((dana, "The archive"), (alice, "The landing pad")):
        await tab(last, scene).click()
        await from_menu(last, scene, "Close the scene")
        await last.submit()
        await expect(last.page.get_by_text("This scene has closed.")).to_be_visible()
    await from_menu(dana, "The archive", "Transcript")
    await dana.download(tmp_path, "Download transcript")
    assert "the real one" in (tmp_path / "test-the-archive.html").read_text("utf-8")

    # Kira rests for as long as has really passed since the fight.
    wait(hours=2)
    await come_back(alice)
    await alice.press("Character")
    rest = alice.page.get_by_role("region", name="Resting")
    await expect(rest).to_contain_text("2 hours to claim")
    await expect(rest.get_by_role("button", name="Moderate")).to_contain_text("1 an hour+2 force")
    await expect(alice.button("Rest")).to_have_count(0)  # an hour of it would forfeit the other
    before = int(await alice.pool("Force points").inner_text())
    assert await alice.faults() == []
    await rest.get_by_role("button", name="Moderate").click()
    await alice.submit()
    await expect(alice.pool("Force points")).to_have_text(str(before + 2))
    await expect(alice.page.locator("holotable-rest")).to_contain_text("Nothing to claim yet")
    await bob.press("List the scenes")
    await bob.pick("The landing pad")
    await bob.press(f"Contest entry {struck}")
    await bob.submit({"Reason": "She had no hand free"})

    # Only now does the GM come back, and undo the roll.
    assert "gm" not in (await (await table.sit("carol")).query("online"))["seats"]
    gm = await seat("gm")
    await expect(gm.page.get_by_text("She had no hand free").first).to_be_visible()
    await gm.press("List the scenes")
    await gm.pick("The landing pad")
    await gm.press(f"Undo entry {struck}")
    await gm.submit({"Reason": "No hand free"})
    await expect(bob.card(struck)).to_contain_text("Undone")
    await expect(waiting(bob)).to_contain_text(f"Your contest of entry {struck} was upheld")
    await expect(alice.pool("Force points")).to_have_text("20")


async def test_a_draft_comes_back_to_its_private_scene(forum, seat, table):
    gm = await table.sit("gm")
    await gm.do("open_scene", scene="vault", name="The vault", private=True, characters=["kira"])
    page = await seat("gm")
    await tab(page, "The vault").click()
    await page.box.fill("The code is")
    await page.box.press("Enter")
    await page.box.press("7")
    await come_back(page)
    await expect(tab(page, "The vault")).to_have_attribute("aria-pressed", "true")
    await tab(page, "Main scene").click()
    await page.press("Post")
    await expect(page.page.get_by_text("You began this in The vault")).to_be_visible()
    await tab(page, "The vault").click()
    await page.box.press("Control+Enter")
    await expect(page.cards.last).to_contain_text("The code is 7")
    assert "The code" not in str(await (await table.sit("bob")).query("history"))


# It notes each notification that the browser has accepted.
IN_THE_BACKGROUND = """
document.hasFocus = () => false;
window.shown = [];
const show = ServiceWorkerRegistration.prototype.showNotification;
ServiceWorkerRegistration.prototype.showNotification = async function (title, options) {
    await show.call(this, title, options);
    shown.push([title, options.body]);
};
"""


async def test_a_page_in_the_background_raises_a_notification(forum, browser, table):
    alice = await browser.visitor(**PHONE)
    await alice.page.context.grant_permissions(["notifications"])
    await alice.page.add_init_script(IN_THE_BACKGROUND)
    await alice.page.goto(table.link("alice").replace("127.0.0.1", "localhost"))  # a secure place
    await alice.press("Notify me")
    await expect(alice.button("Notify me")).to_have_attribute("aria-pressed", "true")
    await (await table.sit("gm")).do("start_combat", order=["kira", "oren"])
    await alice.page.wait_for_function("() => shown.length")
    assert await alice.page.evaluate("shown") == [["Test", "Kira's turn in Main scene"]]


async def test_the_preset_sets_a_d6_table_where_a_player_rests(browser, server_process):
    url = server_process.start("--host-token", HOST_TOKEN)
    gm = await browser.visitor(f"{url}/#host={HOST_TOKEN}", **PHONE)
    await gm.press("New table")
    await gm.dialog.get_by_role("radio", name="Forum game").check()
    await gm.dialog.get_by_role("radio", name=D6.title).check()
    await gm.dialog.get_by_text("Options and packs").click()
    await expect(gm.field("Turn wait hours")).to_have_value("48")
    await gm.field("Rest by real time").uncheck()
    await gm.submit({"Name": "By post"})
    await gm.press("Add the first character")
    await gm.submit({"Name": "Kira"})
    alice = await browser.visitor(await gm.invite("alice", "Kira"), **PHONE)
    await expect(alice.button("Open a scene")).to_be_visible()
    await alice.press("Character", "Take a rest")
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("1 hour")


async def test_a_thread_opens_at_its_first_unread_post(forum, seat, table):
    bob = await table.sit("bob")
    await bob.do("open_scene", scene="pad", name="The pad", characters=["oren"])
    alice = await seat("alice", **PHONE)
    await alice.press("Character")
    posts = [(await bob.do("narrate", text=f"Post {n}", scene="pad"))["seq"] for n in range(35)]
    await alice.page.get_by_role("button", name="Log 35 unread").click()
    await tab(alice, "The pad").click()
    await expect(alice.card(posts[0])).to_be_in_viewport()
    await expect(alice.page.locator(".divider + article")).to_contain_text("Post 0")
    await tab(alice, "Main scene").click()
    await tab(alice, "The pad").click()
    await expect(alice.card(posts[-1])).to_be_in_viewport()
    await expect(alice.page.locator(".divider")).to_have_count(0)


async def test_a_newcomer_posts_as_the_character_that_she_is_given(forum, seat, table):
    gm = await table.sit("gm")
    table.tokens["erin"] = (await gm.do("invite", seat="erin"))["result"]["token"]
    erin, proposer = await seat("erin"), await table.sit("erin")
    await proposer.do("propose_character", character="tam", name="Tam", sheet=KIRA)
    await gm.do("approve_character", character="tam")
    await expect(erin.page.get_by_label("Speak as")).to_have_value("tam")
    await erin.box.fill("Tam looks round.")
    await expect(erin.button("With an action")).to_be_visible()


async def test_a_player_is_left_with_only_what_concerns_her(forum, seat, table):
    dana, bob = await table.sit("dana"), await table.sit("bob")
    cast = {"characters": ["vex"], "guests": ["kira", "oren"]}
    opened = await dana.do("open_scene", scene="vault", name="The vault", private=True, **cast)
    await bob.do("contest", entry=opened["seq"], reason="It was locked")
    alice = await seat("alice", **PHONE)
    await expect(alice.card(opened["seq"])).to_contain_text("Contested")
    await expect(alice.page.get_by_text("With the GM")).to_have_count(0)
    await expect(waiting(alice)).to_contain_text("Kira is invited to The vault")
    await alice.press("Put away")
    await expect(waiting(alice)).to_have_count(0)
    await tab(alice, "The vault").click()
    await alice.press("Join")
    await alice.submit()
    await expect(tab(alice, "The vault")).to_be_in_viewport(ratio=0.9)
    await alice.press("More for The vault")
    await expect(alice.dialog).to_contain_text("Leave the scene")
    await expect(alice.dialog).not_to_contain_text("Close the scene")


async def test_the_gms_forms_start_in_the_thread_on_show(forum, seat, table):
    await (await table.sit("bob")).do(
        "open_scene", scene="pad", name="The pad", characters=["oren"]
    )
    gm = await seat("gm")
    await tab(gm, "The pad").click()
    await gm.press("Add character")
    await gm.submit({"Name": "Trooper", "NPC": True})
    await expect(gm.page.get_by_role("region", name="The pad").last).to_contain_text("Trooper")
    await gm.press("Run the table")
    await gm.pick("Ask for a roll")
    await gm.submit()
    await expect(gm.page.get_by_role("button", name="Roll for")).to_have_count(1)
    await expect(gm.button("Roll for Oren")).to_be_visible()
    await gm.press("Run the table")
    await gm.pick("Start combat")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("Combat starts in The pad")


async def test_a_post_can_be_sent_above_a_phones_keyboard(forum, seat, table):
    gm = await table.sit("gm")
    await gm.do("open_scene", scene="pad", name="The pad", characters=["kira", "oren"])
    await gm.do("start_combat", order=["kira", "oren"])
    await gm.do("request_roll", characters=["kira"], command={"type": "roll"})
    alice = await seat("alice", **PHONE)
    await expect(alice.button("Roll for Kira")).to_be_visible()
    await alice.box.fill("A line.\n\n" * 5)
    await alice.page.set_viewport_size({"width": 390, "height": 480})
    post, panes = [await alice.button(each).bounding_box() for each in ("Post", "Party")]
    assert post["y"] + post["height"] <= panes["y"]


async def test_checking_a_roll_leaves_her_in_her_thread(forum, seat, table):
    wire = await table.sit("alice")
    await wire.do("open_scene", scene="pad", name="The pad", characters=["kira"])
    rolled = await wire.do("roll", character="kira")
    alice = await seat("alice")
    await alice.press(f"Check entry {rolled['seq']}", "Reveal the seed and check")
    await expect(alice.dialog).to_contain_text("This checks out.")
    await alice.escape()
    await expect(tab(alice, "The pad")).to_have_attribute("aria-pressed", "true")
