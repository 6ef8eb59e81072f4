"""What someone who returns is told: what waits, what is unread, and each scene's transcript."""

import pytest


@pytest.fixture
async def seats(table):
    """Kira is in a private vault, and Oren is invited."""
    gm, alice, bob = [await table.sit(each) for each in ("gm", "alice", "bob")]
    await gm.do("set_options", options={"players_run_scenes": True})
    fields = {"private": True, "characters": ["kira"], "guests": ["oren"]}
    await alice.do("open_scene", scene="vault", name="The vault", **fields)
    return gm, alice, bob


async def waiting(wire):
    return [each["text"] for each in (await wire.query("waiting"))["waiting"]]


async def unread(wire, **marks):
    listed = await wire.query("scenes", **marks)
    return {each["scene"]: each["unread"] for each in listed["scenes"]}


async def transcript(wire, **file):
    await wire.send({"type": "download", "id": "d", "file": {"type": "transcript", **file}})
    text = ""
    while (message := await wire.reply())["type"] == "chunk":
        text += message["text"]
    return text if message["type"] == "answer" else message["code"]


async def test_a_player_is_told_what_waits_until_she_deals_with_it(seats):
    gm, alice, bob = seats
    assert await waiting(bob) == ["Oren is invited to The vault"]
    await bob.do("move_characters", scene="vault", characters=["oren"])
    await alice.do("start_combat", order=["oren", "kira"])
    await alice.do("end_combat")
    await gm.do("request_roll", characters=["oren"], command={"type": "roll"})
    assert await waiting(bob) == [
        "Oren is to roll Force Power",
        "Oren's turn in The vault",
        "Kira would end the fight in The vault",
    ]
    assert await waiting(alice) == []
    await bob.do("roll", character="oren")
    await bob.do("end_combat")
    assert await waiting(bob) == []


async def test_the_gm_sees_a_contest_and_its_sender_the_answer(seats):
    gm, alice, bob = seats
    rolled = await alice.do("roll", character="kira")
    contest = await alice.do("contest", entry=rolled["seq"], reason="Cocked")
    await bob.do("propose_character", character="zed", name="Zed")
    assert await waiting(gm) == [f"alice contests entry {rolled['seq']}", "bob proposes Zed"]
    await gm.do("dismiss", contest=contest["seq"], reason="It lay flat")
    assert await waiting(alice) == [
        f"Your contest of entry {rolled['seq']} was dismissed: It lay flat"
    ]
    assert await waiting(bob) == ["Oren is invited to The vault"]
    await alice.do("narrate", text="Fair enough")
    assert await waiting(alice) == []


async def test_unread_counts_only_others_entries_that_the_seat_may_see(seats):
    gm, alice, bob = seats
    start = (await gm.do("narrate", text="Dawn"))["seq"]
    first = await gm.do("narrate", scene="vault", text="Drip")
    await gm.do("narrate", scene="vault", text="Drop")
    await alice.do("narrate", scene="main", text="Back soon")
    assert await unread(alice, since=start) == {"main": 0, "vault": 2}
    assert await unread(alice, since=start, read={"vault": first["seq"]}) == {"main": 0, "vault": 1}
    assert await unread(bob, since=start) == {"main": 1, "vault": 0}
    assert await unread(gm) == {"main": 0, "vault": 0}


async def test_a_contest_and_an_undo_are_in_the_scene_of_their_entry(seats):
    gm, alice, _ = seats
    rolled = await alice.do("roll", character="kira")
    await alice.do("move_characters", scene="main", characters=["kira"])
    contest = await alice.do("contest", entry=rolled["seq"], reason="Cocked")
    edits = [{"type": "void", "entry": rolled["seq"]}]
    await gm.do("amend", head=contest["head"], reason="So it was", edits=edits)
    cards = (await alice.query("history", after=rolled["seq"] - 1))["entries"]
    assert [card["scene_name"] for card in cards] == ["The vault"] * 4
    assert [update["scene"] for update in alice.updates[-4:]] == ["vault"] * 4


POST = "She *leaps* <b>high</b>.\n\n> **No** [url=x]way[/url]"


async def test_a_closed_scene_exports_as_each_seat_saw_it(seats):
    _, alice, bob = seats
    roll = {"type": "roll", "character": "kira"}
    await alice.ask({"type": "command", "id": "p", "command": roll, "post": POST, "faces": [7]})
    await alice.do("close_scene", scene="vault")
    assert (await bob.query("scenes"))["scenes"][-1]["closed"]

    page = await transcript(alice, scene="vault")
    assert "<p>She <em>leaps</em> &lt;b&gt;high&lt;/b&gt;.</p>" in page
    assert "<blockquote><p><strong>No</strong> [url=x]way[/url]</p></blockquote>" in page
    assert page.index("A scene opens") < page.index("7 against") < page.index("closes")
    bbcode = await transcript(alice, scene="vault", format="bbcode")
    assert (
        "Kira:\nShe [i]leaps[/i] \u2039b\u203ahigh\u2039/b\u203a.\n\n[quote][b]No[/b] \u27e6url"
        in bbcode
    )
    markdown = await transcript(alice, scene="vault", format="markdown")
    assert "> She *leaps* \\<b\\>high" in markdown
    assert "> > **No** \\[url" in markdown
    for outside in (
        await transcript(bob, scene="vault"),
        await transcript(alice, scene="vault", public=True),
    ):
        assert "closes" in outside
        assert "leaps" not in outside
    assert await transcript(alice, scene="nowhere") == "unknown_scene"


async def test_a_post_is_part_of_what_a_repeated_id_must_match(seats):
    _, alice, _ = seats
    message = {"type": "command", "id": "p", "command": {"type": "roll", "character": "kira"}}
    first = await alice.ask({**message, "post": "One"})
    assert (await alice.ask({**message, "post": "One"}))["seq"] == first["seq"]
    assert (await alice.ask({**message, "post": "Two"}))["code"] == "id_reused"
