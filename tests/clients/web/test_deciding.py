"""Settling a dispute on a phone."""

import re

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect
from tests.domain.rulesets.age.tables import KIRA, THUG
from tests.domain.rulesets.d6.tables import FOE


async def switch_game(table, game, kira, thug, **more):
    """Seat the GM and alice at a table of another game, with Kira and an NPC."""
    options = {"entered_dice": True}
    repository, token = TableRepository.create(
        table.registry.store, load_plugin(game), "Test", options
    )
    table.id, table.tokens = repository.id, {"gm": token}
    gm = await table.sit("gm")
    await gm.do("add_character", character="kira", name="Kira", sheet=kira)
    await gm.do("add_character", character="thug", name="Thug", sheet=thug, npc=True, **more)
    invited = await gm.do("invite", seat="alice", characters=["kira"])
    table.tokens["alice"] = invited["result"]["token"]
    return gm


async def shield(table, face):
    alice = await table.sit("alice")
    return (await alice.do("use_power", character="kira", power="shield", faces=[face]))["seq"]


async def deflected_hit(table):
    """The numbers of a hit on Kira, and of the Deflect that stopped it."""
    gm = await switch_game(table, "age", KIRA, THUG)
    await gm.do("start_combat", order=["thug", "kira"])
    hit = (await gm.do("attack", character="thug", target="kira", faces=[6, 5, 4, 4, 5]))["seq"]
    await (await table.sit("alice")).do("interrupt", character="kira", entry=hit, faces=[6, 5, 4])
    return hit, hit + 1


async def test_a_remedy_is_proposed_reviewed_shown_and_committed(table, phone):
    entry = await shield(table, 70)
    gm, alice = await phone("gm"), await phone("alice")
    await alice.press(f"Contest entry {entry}")
    await alice.fill({"Correct": True, "Reason": "The nexus"})
    await alice.press("Contest")
    await expect(alice.dialog.get_by_role("alert")).to_contain_text("Change the field")
    await alice.fill({"Modifier": 10})
    assert await alice.faults() == []
    await alice.submit()
    await expect(gm.cards.last).to_contain_text("(proposed: modifier 10): The nexus")

    await gm.press("Review")
    await expect(gm.field("Modifier")).to_have_value("10")
    await expect(gm.dialog.locator("[data-field]").first).to_have_attribute(
        "data-field", "modifier"
    )
    await expect(gm.dialog.locator(".comparison")).to_contain_text("7 held")
    await gm.press("Show the table")
    await alice.press("See it")
    await expect(alice.dialog.locator(".comparison")).to_contain_text("7 held")
    assert await alice.faults() + await gm.faults() == []
    await gm.submit()
    await expect(alice.dialog).to_be_hidden()
    await expect(alice.card(entry).locator(".roll").first).to_contain_text("Success")
    await expect(alice.cards.last).to_contain_text(re.compile("modifier 10.*upheld"))
    await expect(alice.button("See it")).to_be_hidden()


@pytest.mark.parametrize(
    ("game", "power", "asked", "of_the_gm"),
    [
        ("d100", "shield", ["manner"], []),
        ("d100", "force-lightning", ["targets", "area", "manner"], []),
        ("age", "force-push", ["targets", "manner"], ["modifier", "free"]),
    ],
)
async def test_a_correction_puts_first_the_power_and_what_it_asks_for(
    table, phone, game, power, asked, of_the_gm
):
    if game == "age":
        await switch_game(table, game, KIRA, THUG)
    wire = await table.sit("alice")
    entry = (await wire.do("use_power", character="kira", power=power))["seq"]
    for name, verb, rest in [("alice", "Contest", ["modifier"]), ("gm", "Undo", of_the_gm)]:
        visitor = await phone(name)
        await visitor.press(f"{verb} entry {entry}")
        await visitor.fill({"Correct": True})
        shown = visitor.dialog.locator("[data-field]:visible")
        await expect(shown.first).to_be_visible()
        fields = await shown.evaluate_all("all => all.map((each) => each.dataset.field)")
        assert fields == ["power", *asked, *rest]


async def test_the_gm_can_withdraw_a_shown_preview_or_commit_it_later(table, phone):
    entry, wire = await shield(table, 31), await table.sit("gm")
    edits = [{"type": "void", "entry": entry}]
    await wire.do("show_preview", edits=edits)
    gm = await phone("gm")
    await gm.press("Withdraw")
    await expect(gm.button("See it")).to_be_hidden()
    await wire.do("show_preview", edits=edits)
    await gm.press("See it")
    await gm.submit({"Reason": "Agreed"})
    await expect(gm.card(entry)).to_have_attribute("data-status", "void")


async def test_undo_last_takes_one_press_and_goes_further_back_with_each(table, phone):
    first = await shield(table, 31)
    await (await table.sit("alice")).do("drop", character="kira", power="shield")
    gm = await phone("gm")
    for entry in (first + 1, first):
        await gm.press("Undo last")
        await expect(gm.card(entry)).to_have_attribute("data-status", "void")


async def test_what_cannot_be_taken_back_offers_no_undo_or_contest(table, phone):
    entry, wire = await shield(table, 31), await table.sit("gm")
    live = await phone("gm")
    switch = await wire.do("set_options", options={"private_sheets": True})
    edits = [{"type": "reroll", "entry": entry}]
    reroll = await wire.do("amend", head=switch["head"], reason="Cocked", edits=edits)
    other = await wire.do("set_options", options={"entered_dice": False})
    for visitor, verb in [(live, "Undo"), (await phone("alice"), "Contest")]:
        await expect(visitor.button(f"{verb} entry {other['seq']}")).to_be_attached()
        for final in (switch["seq"], reroll["seq"]):
            await expect(visitor.button(f"Check entry {final}")).to_be_attached()
            await expect(visitor.button(f"{verb} entry {final}")).not_to_be_attached()


async def test_a_replay_opens_at_its_position_wherever_the_log_was_scrolled(table, phone):
    wire = await table.sit("gm")
    said = [(await wire.do("narrate", text=f"Rain, {n}"))["seq"] for n in range(15)]
    alice = await phone("alice")
    await alice.card(said[0]).scroll_into_view_if_needed()
    await alice.press("Replay")
    await expect(alice.page.get_by_role("slider")).to_have_value(str(said[-1]))
    await expect(alice.card(said[-1])).to_be_in_viewport()


async def test_a_dispute_is_settled_during_a_replay(table, phone):
    entry = await shield(table, 31)
    gm, alice = await phone("gm"), await phone("alice")
    for each in (gm, alice):
        await each.press("Replay")
        await expect(each.button("Back to live")).to_be_visible()
        await expect(each.button(f"Copy entry {entry}")).to_be_visible()
    await alice.press(f"Contest entry {entry}")
    await alice.submit({"Undo": True, "Reason": "Not my turn"})
    await gm.press("Review")
    await expect(gm.dialog).to_contain_text(f"Entry {entry} Undone")
    await gm.submit()
    await expect(alice.card(entry)).to_have_attribute("data-status", "void")
    await expect(alice.button("Back to live")).to_be_visible()


async def test_a_replay_plays_by_itself(phone):
    alice = await phone("alice")
    await alice.page.clock.install()
    await alice.press("Replay", "Play")
    await expect(alice.cards).to_have_count(1)
    await alice.page.clock.run_for(60_000)
    await expect(alice.cards).to_have_count(6)
    await expect(alice.button("Play")).to_be_visible()


async def test_as_played_has_an_addition_from_the_moment_that_it_was_made(table, phone):
    hit, _ = await deflected_hit(table)
    alice = await phone("alice")
    await alice.press("Replay")
    await alice.page.get_by_label("As played").check()
    await expect(alice.card(hit)).to_contain_text("Kira added Deflect")
    await alice.press("Previous entry")
    await expect(alice.card(hit)).not_to_contain_text("Deflect")
    await expect(alice.card(hit)).to_contain_text("→ 21")
    await alice.press("Next entry")
    await alice.page.get_by_label("Search the log").fill("blaster")
    await expect(alice.cards).to_have_count(1)
    await expect(alice.card(hit)).to_contain_text("Kira's Deflect stops the hit")


async def test_an_addition_is_contested_and_undone_where_it_is_shown(table, phone):
    hit, deflect = await deflected_hit(table)
    gm, alice = await phone("gm"), await phone("alice")
    await alice.card(hit).get_by_role("button", name="Contest Kira's Deflect").click()
    await alice.submit({"Reason": "I had no saber"})
    await expect(gm.button("Review")).to_be_visible()
    assert await gm.faults() == []
    await gm.card(hit).get_by_role("button", name="Undo Kira's Deflect").click()
    await expect(gm.dialog.locator(".comparison td")).to_contain_text(["30", "21"])
    await gm.submit()
    await expect(alice.card(deflect)).to_have_attribute("data-status", "void")
    await expect(alice.card(hit)).to_have_attribute("data-status", "stands")
    await expect(alice.cards.last).to_contain_text("upheld")


async def test_a_preview_marks_new_dice_and_folds_turns_behind_a_lapse(table, phone):
    wire = await table.sit("gm")
    await wire.do("start_combat", order=["kira", "oren"])
    entry = await shield(table, 31)
    for _ in range(33):
        await wire.do("next_turn")
    dropped = (await wire.do("drop", character="kira", power="shield"))["seq"]
    gm = await phone("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.dialog.get_by_text("Change another entry").click()
    await gm.fill({"Entry number": entry + 1})
    await gm.press("Include")
    changes = gm.dialog.locator(".change")
    await expect(changes).to_contain_text(["Undone", "Undone", f"Entry {dropped} Lapses"])
    await gm.dialog.get_by_text("Routine changes to 32 turns").click()
    await expect(changes).to_have_count(13)
    await gm.dialog.get_by_text("22 more entries").click()
    await expect(changes).to_have_count(23)

    await gm.press(f"Take out entry {entry + 1}")
    await expect(gm.dialog).not_to_contain_text(f"Entry {entry + 1} Undone")
    await gm.fill({"Reroll": True})
    await expect(gm.dialog).to_contain_text(f"Entry {dropped} May lapse Depends on new dice")


async def test_the_rolls_of_a_volley_are_told_apart(table, phone):
    # No first shot can fell her, which would leave her no second dodge.
    kira = {"attributes": {"strength": "20D", "dexterity": "3D"}, "defence": "dodge"}
    wire = await switch_game(table, "d6", kira, FOE, copies=2)
    squad = {"character": "thug-1", "others": ["thug-2"], "target": "kira"}
    entry = (await wire.do("attack", **squad))["seq"]
    gm = await phone("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Reroll": True})
    names = await gm.field("Roll").locator("option").all_text_contents()
    assert len(set(names)) == len(names)
    assert any(name.startswith("Kira: Dodge 2 of 2 (rolled") for name in names)


async def test_a_revealed_roll_that_is_undone_is_struck_through(table, phone):
    wire = await table.sit("gm")
    entry = (await wire.do("roll_dice", dice="2d6", visibility="blind"))["seq"]
    reveal = await wire.do("reveal", entry=entry)
    alice = await phone("alice")
    await wire.do(
        "amend", head=reveal["head"], reason="So", edits=[{"type": "void", "entry": entry}]
    )
    await expect(alice.card(reveal["seq"]).locator("del .roll")).to_be_visible()


async def test_a_player_reads_why_an_npcs_attack_was_corrected(table, phone):
    wire = await switch_game(table, "d6", FOE, FOE)
    entry = (await wire.do("attack", character="thug", target="kira"))["seq"]
    gm, alice = await phone("gm"), await phone("alice")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Correct": True})
    await gm.dialog.get_by_text("Other fields").click()
    await gm.fill({"Range": ["Long"], "Reason": "He was far off"})
    await expect(gm.dialog).to_contain_text("Goes differently")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text(f"Corrects entry {entry}: range long.")
    await expect(alice.cards.last).to_contain_text(f"He was far offCorrects entry {entry}.")


async def test_a_preview_says_which_entries_come_under_todays_rules(table, phone, monkeypatch):
    entry = await shield(table, 70)
    monkeypatch.setattr(D100, "version", D100.version + 1)
    gm = await phone("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Overrule": True})
    await expect(gm.dialog).to_contain_text("played under another version of the rules")


@pytest.mark.parametrize(("skill", "name"), [("blaster", "Blaster"), ("sneak", "Sneak")])
async def test_a_skill_is_corrected_by_name(table, phone, skill, name):
    await switch_game(table, "d6", FOE, FOE)
    entry = (await (await table.sit("alice")).do("roll", character="kira", skill=skill))["seq"]
    gm, alice = await phone("gm"), await phone("alice")
    await alice.press(f"Contest entry {entry}")
    await alice.fill({"Correct": True})
    first = alice.dialog.locator("[data-field]").first.locator("select")
    await expect(first.locator(":checked")).to_have_text(name)
    await first.select_option(label="Space transports")
    await alice.submit({"Reason": "I was flying"})

    await gm.press("Review")
    proposed = gm.dialog.locator("[data-field]").first
    await expect(proposed.locator(":checked")).to_have_text("Space transports")
    await gm.submit()
    await expect(alice.card(entry).locator(".roll").first).to_contain_text("Space transports")


async def test_a_long_review_opens_at_its_top(table, phone):
    await switch_game(table, "d6", FOE, FOE)
    wire = await table.sit("alice")
    shot = await wire.do("attack", character="kira", target="thug", cover="half")
    remedy = {"type": "replace", "changes": {"cover": "quarter"}}
    await wire.do("contest", entry=shot["seq"], reason="Less cover", remedy=remedy)
    gm = await phone("gm")
    await gm.press("Review")
    await expect(gm.field("Reason")).to_be_focused()
    await expect(gm.dialog.get_by_role("article").first).to_be_in_viewport()


async def test_a_preview_speaks_of_middling_faces_only_if_it_shows_what_comes_of_them(table, phone):
    plain = (await (await table.sit("gm")).do("roll_dice", dice="2d6"))["seq"]
    power, gm = await shield(table, 99), await phone("gm")
    await gm.press(f"Undo entry {plain}")
    await gm.fill({"Reroll": True})
    await expect(gm.dialog).to_contain_text("New dice for")
    await expect(gm.dialog.locator(".change del")).to_have_count(1)
    await expect(gm.dialog).not_to_contain_text("middling")

    gm = await phone("gm")
    await gm.press(f"Undo entry {power}")
    await gm.fill({"Reroll": True})
    await expect(gm.dialog).to_contain_text("Perhaps: ")
    await expect(gm.dialog.get_by_text("middling")).to_have_count(1)
