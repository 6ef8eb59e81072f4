import json

from tests.browsers import expect
from tests.clients.foundry.worlds import until

JEDI = {"skills": {"sense": "5D", "control": "5D"}, "force_sensitive": True}


async def kira(world, **fields):
    sheet = {**JEDI, "powers": ["farseeing", "life-detection"]}
    await world.gm.do("add_character", character="kira", name="Kira", sheet=sheet, **fields)


async def test_a_roll_is_one_card_that_can_be_contested_and_undone(world):
    await kira(world)
    gm = await world.seat("gm")
    second, alice = await world.open("gm", beside=gm), await world.seat("alice", generation=14)
    await second.connected()
    fields = {"character": "kira", "skill": "sense", "difficulty": 15, "modifier": "+2"}
    await world.gm.do("roll", **fields, faces=[1, 2, 3, 4, 6, 5])
    for tab in (gm, second, alice):
        await expect(tab.messages).to_have_count(1)
    [roll] = await alice.run("game.messages.contents[0]._source.rolls")
    assert (roll["formula"], roll["total"], roll["evaluated"]) == ("4d6 + 2d6 + 2", 23, True)
    faces = [[each["result"] for each in term["results"]] for term in roll["terms"][:3:2]]
    assert faces == [[1, 2, 3, 4], [6, 5]]

    await expect(alice.messages.get_by_role("button", name="Undo")).to_have_count(0)
    await alice.messages.get_by_role("button", name="Contest").click()
    await alice.submit({"Reason": "Cocked die"})
    await gm.messages.get_by_role("button", name="Undo").click()
    await expect(gm.dialog).to_contain_text("What would change")
    await gm.submit({"Reason": "So it was"})
    await expect(alice.messages).to_contain_text(["Undone"])
    assert "undone" in await alice.run("game.messages.contents[0].content")


async def test_cards_go_on_when_the_scribe_leaves_and_are_made_up_when_she_returns(world):
    await kira(world)
    gm = await world.seat("gm")
    alice = await world.seat("alice")
    first = await world.gm.do("roll", character="kira", skill="sense")
    await expect(alice.messages).to_have_count(1)
    await world.close(gm)
    await world.gm.do("roll", character="kira", skill="control")
    await expect(alice.messages).to_have_count(2)
    await world.close(alice)

    await world.gm.do("roll", character="kira", skill="dodge")
    head = (await world.gm.do("narrate", text="Meanwhile"))["head"]
    edits = [{"type": "void", "entry": first["seq"]}]
    await world.gm.do("amend", head=head, reason="No", edits=edits)
    back = await world.open("gm", beside=gm)
    await expect(back.messages).to_contain_text(["Undone", "Control", "Dodge"])
    await expect(back.messages).to_have_count(3)


async def test_nothing_hidden_and_no_token_reaches_the_world(world):
    await kira(world)
    sheet = {"skills": {"blaster": "7D+1"}}
    await world.gm.do("add_character", character="vex", name="Vex", npc=True, sheet=sheet)
    await world.gm.do("add_character", character="spy", name="Spymaster", hidden=True)
    await world.gm.do("assign", seat="alice", characters=["kira"])
    gm = await world.open("gm")
    await gm.chat("/holo")
    await gm.submit({"Invite link": world.link("gm"), "Server address": world.link("gm")})
    alice = await world.seat("alice", generation=14)

    await alice.run("game.settings.set('core', 'messageMode', 'blind')")
    await alice.chat("/holo use Farseeing")
    await until(lambda: world.commands("use_power"), ["use_power"])
    blind = (await world.gm.query("history", limit=1))["entries"][0]
    await world.gm.do("roll", character="spy", skill="dodge")
    await world.gm.do("roll", character="kira", skill="sneak", visibility="gm")
    await world.gm.do("roll", character="vex", skill="blaster")
    await alice.chat(f"Here is mine: {world.link('alice')}")
    await expect(alice.notices).to_contain_text("it was not posted")
    await expect(alice.messages).to_contain_text(["Vex"])
    await expect(alice.messages).to_have_count(1)
    everything = json.dumps(world.history)
    for secret in ("Farseeing", "Spymaster", "Sneak", "7D+1", *world.served.tokens.values()):
        assert secret not in everything
    assert world.served.tokens["alice"] in await alice.run("JSON.stringify(localStorage)")

    await world.gm.do("reveal", entry=blind["seq"])
    await expect(alice.messages.last).to_contain_text("Farseeing")
    await world.gm.do("revoke", seat="alice")
    await expect(alice.notices).to_contain_text("revoked")


async def test_a_name_stays_text(world):
    name = '<img src=x onerror="alert(1)"> [[/r 1d6]] @Macro[x]'
    await world.gm.do("add_character", character="x", name=name)
    gm = await world.seat("gm")
    await world.gm.do("roll", character="x", skill="dodge")
    await expect(gm.messages).to_contain_text([name])
    content = await gm.run("game.messages.contents[0].content")
    assert not any(markup in content for markup in ("<img", "[[", "@Macro"))
    await expect(gm.page.locator("img")).to_have_count(0)


async def test_a_reroll_is_thrown_once_for_everyone(world):
    await kira(world)
    tabs = await world.seat("gm"), await world.seat("alice")
    for tab in tabs:
        await tab.run(
            """window.thrown = [];
            game.dice3d = { showForRoll: (roll, _, toAll) => thrown.push([roll.total, toAll]) };"""
        )
    rolled = await world.gm.do("roll", character="kira", skill="sense", difficulty=15)
    await expect(tabs[1].messages).to_have_count(1)
    head, entry = rolled["head"], rolled["seq"]
    for edit, mark in (({"type": "reroll"}, "Rerolled"), ({"type": "void"}, "Undone")):
        edits = [{**edit, "entry": entry}]
        head = (await world.gm.do("amend", head=head, reason="Cocked", edits=edits))["head"]
        await expect(tabs[1].messages).to_contain_text([mark])
        if mark == "Rerolled":
            total = int(await tabs[1].messages.locator(".total").first.inner_text())
    assert [await tab.run("thrown") for tab in tabs] == [[[total, True]], []]


async def test_the_host_link_is_not_posted(world):
    gm = await world.open("gm")
    await gm.chat(f"Join at {world.served.url}/#host={'x' * 32}")
    await expect(gm.notices).to_contain_text("it was not posted")
    assert world.history == []


async def test_the_chat_stays_at_a_new_card_unless_the_reader_has_scrolled_back(world):
    await kira(world)
    gm = await world.seat("gm")
    await gm.page.set_viewport_size({"width": 1440, "height": 300})
    chat = gm.page.locator("#chat")

    async def roll():
        shown = await gm.messages.locator("article:visible").count()
        await world.gm.do("roll", character="kira", skill="sense")
        await expect(gm.messages.locator("article:visible")).to_have_count(shown + 1)

    for _ in range(3):
        await roll()
    assert await chat.evaluate("log => log.scrollHeight - log.scrollTop - log.clientHeight") < 2
    assert await chat.evaluate("log => log.scrollTop") > 0
    await chat.evaluate("log => { log.scrollTop = 0 }")
    await roll()
    assert await chat.evaluate("log => log.scrollTop") == 0
