"""What the forms for contesting and correcting an entry are called, offer and mark."""

import pytest

from tests.browsers import expect
from tests.clients.web.test_deciding import shield, switch_game
from tests.domain.rulesets.age.tables import KIRA, THUG

ARMED = {
    "skills": {"blaster": "5D", "control": "3D", "sense": "3D"},
    "force_sensitive": True,
    "powers": ["concentration", "life-detection"],
    "weapons": {
        "DL-44": {"skill": "blaster", "damage": "5D"},
        "Old knife": {"skill": "melee-combat", "damage": "4D"},
    },
}
TOUGH = {"attributes": {"strength": "20D"}}
POINTS = ["Character points", "Force point"]


async def attack(table, **fields):
    """The number of Kira's attack at a D6 table."""
    await switch_game(table, "d6", ARMED, TOUGH)
    alice = await table.sit("alice")
    return (await alice.do("attack", character="kira", target="thug", **fields))["seq"]


async def propose(table, entry, **remedy):
    await (await table.sit("alice")).do("contest", entry=entry, reason="Not so", remedy=remedy)


async def correcting(visitor, verb, entry):
    await visitor.press(f"{verb} entry {entry}")
    await visitor.fill({"Correct": True})
    return visitor


def labels(visitor):
    return visitor.dialog.locator("[data-field]:visible > :is(label, legend)")


def title(visitor):
    return visitor.dialog.get_by_role("heading", level=2)


@pytest.mark.parametrize(
    ("remedy", "verb"),
    [
        ({"type": "void"}, "Undo"),
        ({"type": "reroll"}, "Reroll"),
        ({"type": "overrule", "success": True}, "Overrule"),
        ({"type": "replace", "changes": {"modifier": 10}}, "Correct"),
    ],
)
async def test_a_review_is_titled_by_its_remedy(table, phone, remedy, verb):
    entry = await shield(table, 70)
    await propose(table, entry, **remedy)
    gm = await phone("gm")
    await gm.press("Review")
    await expect(title(gm)).to_have_text(f"{verb} entry {entry}")


async def test_the_title_follows_what_the_gm_chooses(table, phone):
    entry, gm = await shield(table, 70), await phone("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Reroll": True})
    await expect(title(gm)).to_have_text(f"Reroll entry {entry}")
    await gm.dialog.get_by_text("Change another entry").click()
    await gm.fill({"Entry number": entry - 1})
    await gm.press("Include")
    await expect(title(gm)).to_have_text("Change 2 entries")
    await gm.press(f"Take out entry {entry - 1}")
    await gm.fill({"Undo": True, "Reason": "Too soon"})
    await expect(gm.dialog).to_contain_text(f"Entry {entry} Undone")
    await gm.submit()
    await gm.press(f"Restore entry {entry}")
    await expect(title(gm)).to_have_text(f"Restore entry {entry}")


async def test_a_review_marks_each_proposed_field_with_what_it_was(table, phone):
    entry = await attack(table, weapon="DL-44", cover="three_quarters", range="long")
    changes = {"target": "kira", "weapon": "unarmed", "stun": True, "cover": None, "modifier": "1D"}
    await propose(table, entry, type="replace", changes=changes)
    gm = await phone("gm")
    await gm.press("Review")
    was = {
        "Target": "Thug",
        "Weapon": "DL-44",
        "Stun": "not ticked",
        "Cover": "Three quarters",
        "Modifier": "blank",
    }
    await expect(gm.dialog.locator(".proposed")).to_have_count(len(was))
    for name, words in was.items():
        field = gm.dialog.locator(".proposed", has=gm.page.get_by_label(name, exact=True))
        await expect(field.locator(".was")).to_have_text(f"Proposed Was: {words}")
    assert await gm.faults() == []


async def test_a_proposed_list_of_targets_says_who_they_were(table, phone):
    alice = await table.sit("alice")
    used = await alice.do("use_power", character="kira", power="force-lightning", targets=["oren"])
    changes = {"power": "shield", "targets": []}
    await propose(table, used["seq"], type="replace", changes=changes)
    gm = await phone("gm")
    await gm.press("Review")
    await expect(gm.dialog.locator(".was")).to_contain_text(["Was: Force Lightning", "Was: Oren"])


async def test_a_weapon_is_corrected_by_choice_and_brings_its_own_fields(table, phone):
    entry = await attack(table, weapon="Old knife")
    alice = await correcting(await phone("alice"), "Contest", entry)
    offered = alice.field("Weapon").locator("option")
    await expect(offered).to_have_text(["—", "DL-44", "Old knife", "Unarmed"])
    rest = [*POINTS, "Difficulty", "Modifier"]
    await expect(labels(alice)).to_have_text(["Weapon", "Target", "Sight", *rest])
    await expect(alice.dialog.get_by_text("Other fields")).to_have_count(0)

    await alice.fill({"Modifier": "1D"})
    await alice.field("Weapon").focus()
    await alice.fill({"Weapon": ["DL-44"]})
    await expect(labels(alice)).to_contain_text(["Weapon", "Range", "Cover", "Stun"])
    await expect(alice.field("Weapon")).to_be_focused()
    await alice.submit({"Range": ["Long"], "Reason": "I shot him"})
    [contest] = (await (await table.sit("gm")).query("state"))["contests"]
    assert contest["remedy"]["changes"] == {"weapon": "DL-44", "range": "long", "modifier": "1D"}


async def test_a_weapon_that_is_changed_back_is_no_correction(table, phone):
    entry = await attack(table, weapon="Old knife")
    alice = await correcting(await phone("alice"), "Contest", entry)
    await alice.fill({"Weapon": ["DL-44"]})
    await expect(alice.field("Range")).to_be_visible()
    await alice.fill({"Weapon": ["Old knife"], "Reason": "Hm"})
    await expect(alice.field("Range")).to_be_hidden()
    await alice.press("Contest")
    await expect(alice.dialog.get_by_role("alert")).to_contain_text("Change the field")


async def test_what_the_new_weapon_does_not_take_is_cleared_and_comes_back_with_the_old(
    table, phone
):
    entry = await attack(table, weapon="DL-44", cover="half", range="long")
    alice = await correcting(await phone("alice"), "Contest", entry)
    await alice.fill({"Weapon": ["Old knife"]})
    await expect(alice.field("Cover")).to_have_count(0)
    await alice.fill({"Weapon": ["DL-44"]})
    await expect(alice.field("Cover").locator(":checked")).to_have_text("Half")
    await alice.fill({"Weapon": ["Old knife"]})
    await expect(alice.field("Cover")).to_have_count(0)
    await alice.submit({"Reason": "I stabbed him"})
    [contest] = (await (await table.sit("gm")).query("state"))["contests"]
    assert contest["remedy"]["changes"] == {"weapon": "Old knife", "range": None, "cover": None}


async def test_a_power_that_takes_no_target_is_not_left_with_the_old_ones(table, phone):
    await switch_game(table, "d6", ARMED, TOUGH)
    aimed = {"character": "kira", "power": "life-detection", "targets": ["thug"]}
    used = await (await table.sit("alice")).do("use_power", **aimed)
    gm = await correcting(await phone("gm"), "Undo", used["seq"])
    await expect(labels(gm).first).to_have_text("Power")
    await gm.fill({"Power": ["Concentration"], "Reason": "She misspoke"})
    await expect(gm.dialog.locator("ins").first).to_contain_text("Kira uses Concentration.")


async def corrected_attack(table):
    entry = await attack(table, weapon="DL-44")
    gm = await table.sit("gm")
    command = {"type": "attack", "character": "kira", "target": "thug", "weapon": "Old knife"}
    edits = [{"type": "replace", "entry": entry, "command": command}]
    await gm.do(
        "amend", head=(await gm.query("preview", edits=edits))["head"], reason="So", edits=edits
    )
    return entry


async def test_a_player_corrects_an_entry_as_it_now_stands(table, phone):
    entry = await corrected_attack(table)
    alice = await correcting(await phone("alice"), "Contest", entry)
    await expect(alice.field("Weapon").locator(":checked")).to_have_text("Old knife")
    await alice.submit({"Weapon": ["DL-44"], "Reason": "I did shoot"})
    [contest] = (await (await table.sit("gm")).query("state"))["contests"]
    assert contest["remedy"]["changes"] == {"weapon": "DL-44"}


async def test_an_undone_card_says_that_it_shows_its_first_version(table, phone):
    entry = await corrected_attack(table)
    gm = await phone("gm")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Reason": "Too soon"})
    await expect(gm.dialog).to_contain_text(f"Entry {entry} Undone")
    await gm.submit()
    card = gm.page.locator(f"article[data-key='{entry}'][data-status=void]")
    await expect(card.locator("p.note:has(+ del)")).to_have_text("As first played")


async def test_the_gm_has_her_rulings_and_can_ask_for_every_field(table, phone):
    entry = await attack(table, weapon="Old knife")
    gm = await correcting(await phone("gm"), "Undo", entry)
    await gm.dialog.get_by_text("Other fields").click()
    await expect(labels(gm)).to_have_text(
        ["Weapon", "Target", "Sight", *POINTS, "Difficulty", "Modifier"]
    )
    await gm.fill({"Modifier": "1D"})
    await gm.press("Show every field")
    await gm.fill({"Actions": 2, "Reason": "She also ran"})
    await expect(gm.dialog).to_contain_text("Goes differently")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("actions 2")
    await expect(gm.cards.last).to_contain_text("modifier 1D")


async def test_a_power_is_corrected_among_her_own(table, phone):
    await switch_game(table, "d6", ARMED, TOUGH)
    used = await (await table.sit("alice")).do("use_power", character="kira", power="concentration")
    alice = await correcting(await phone("alice"), "Contest", used["seq"])
    offered = alice.field("Power").locator("option")
    await expect(offered).to_have_text(["Concentration", "Life Detection"])
    await expect(alice.field("Keep up")).to_have_count(0)
    await alice.fill({"Power": ["Life Detection"]})
    await expect(alice.field("Keep up")).to_be_visible()


async def test_the_other_ways_to_use_a_power_are_among_the_other_fields(table, phone):
    await switch_game(table, "age", KIRA, THUG)
    used = await (await table.sit("alice")).do("use_power", character="kira", power="force-push")
    alice = await correcting(await phone("alice"), "Contest", used["seq"])
    await alice.dialog.get_by_text("Other fields").click()
    await expect(alice.field("Object")).to_be_visible()
    await expect(alice.field("Weapon")).to_have_count(0)


async def test_anothers_weapon_is_shown_by_name(table, phone):
    entry = await attack(table, weapon="blaster-pistol")
    invited = await (await table.sit("gm")).do("invite", seat="bob")
    table.tokens["bob"] = invited["result"]["token"]
    bob = await correcting(await phone("bob"), "Contest", entry)
    await expect(bob.field("Weapon")).to_have_value("Blaster pistol")


async def test_a_target_who_has_since_retired_is_shown_by_name(table, phone):
    entry = await attack(table)
    await (await table.sit("gm")).do("retire_character", character="thug")
    gm = await correcting(await phone("gm"), "Undo", entry)
    await expect(gm.field("Target").locator(":checked")).to_have_text("Thug")


async def test_a_stunt_is_corrected_by_name_after_its_points_are_spent(table, phone):
    gm = await switch_game(table, "age", KIRA, THUG)
    push = {"character": "kira", "power": "force-push", "targets": ["thug"]}
    await gm.do("use_power", **push, faces=[6, 6, 4])
    entry = (await gm.do("buy_stunts", character="kira", stunts={"shove": 4}))["seq"]
    alice = await correcting(await phone("alice"), "Contest", entry)
    await expect(alice.field("Name")).to_have_value("Shove")
    await alice.fill({"Name": "Hard Landing", "Reason": "I tapped the wrong one"})
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("proposed: stunts (hard landing 4)")
    [contest] = (await gm.query("state"))["contests"]
    assert contest["remedy"]["changes"] == {"stunts": {"hard-landing": 4}}


@pytest.mark.parametrize("typed", ["Old knife", "old KNIFE"])
async def test_a_review_clears_what_a_proposed_weapon_does_not_take(table, phone, typed):
    entry = await attack(table, weapon="DL-44", cover="half", range="long")
    await propose(table, entry, type="replace", changes={"weapon": typed})
    gm = await phone("gm")
    await gm.press("Review")
    await expect(gm.dialog).to_contain_text("Goes differently")
    await expect(gm.field("Weapon")).to_be_in_viewport()
    await gm.submit()
    await expect(gm.cards.last).to_contain_text(
        f"Corrects entry {entry}: weapon Old knife; range none; cover none."
    )


async def test_a_review_leaves_open_a_contest_with_another_remedy(table, phone):
    entry = await shield(table, 70)
    await propose(table, entry, type="replace", changes={"modifier": 10})
    wire = await table.sit("gm")
    bob = await table.sit("bob")
    await bob.do("contest", entry=entry, reason="Cocked", remedy={"type": "reroll"})
    gm = await phone("gm")
    await gm.button("Review").first.click()
    await expect(gm.dialog).to_contain_text("bob proposes something else, and that stays open.")
    await expect(gm.dialog).to_contain_text("Goes differently")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("is upheld")
    assert [each["seat"] for each in (await wire.query("state"))["contests"]] == ["bob"]


async def test_undoing_a_correction_says_that_a_later_one_carries_it_on(table, phone):
    entry, wire = await attack(table, weapon="DL-44"), await table.sit("gm")
    command = {"type": "attack", "character": "kira", "target": "thug", "weapon": "DL-44"}
    for changes in ({"cover": "half"}, {"cover": "half", "range": "long"}):
        edits = [{"type": "replace", "entry": entry, "command": command | changes}]
        head = (await wire.query("history"))["entries"][-1]["head"]
        await wire.do("amend", head=head, reason="Misheard", edits=edits)
    gm = await phone("gm")
    await gm.press(f"Undo entry {entry + 1}")
    await expect(gm.dialog).to_contain_text(f"Entry {entry + 2} corrected entry {entry} again")
