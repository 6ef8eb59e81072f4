"""A player makes a D6 character, and looks after it."""

import re

import pytest

from holotable.clients.python import Client
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect

DESERTER = load_plugin("d6").ruleset.templates[2].sheet
COUNT_EFFORT = """() => {
  window.effort = { clicks: 0, fields: new Set() };
  addEventListener("click", () => effort.clicks++, true);
  addEventListener("input", (event) => effort.fields.add(event.composedPath()[0]), true);
}"""


@pytest.fixture
async def wire(table):
    """The GM's socket at a D6 table, where alice has a seat and no character."""
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "D6", {})
    table.id, table.tokens = repository.id, {"gm": token}
    wire = await table.sit("gm")
    await wire.do("add_character", character="oren", name="Oren")
    table.tokens["alice"] = (await wire.do("invite", seat="alice"))["result"]["token"]
    return wire


@pytest.fixture
async def alice(wire, seat):
    await wire.do("add_character", character="vey", name="Vey", sheet=DESERTER, pronouns="she")
    await wire.do("assign", seat="alice", characters=["vey"])
    return await seat("alice")


async def stored(wire, character):
    return (await wire.query("state"))["characters"][character]


async def effort_of(visitor):
    return await visitor.page.evaluate("[effort.clicks, effort.fields.size]")


def row(visitor, title, place):
    return (
        visitor.dialog.get_by_role("group", name=title, exact=True)
        .locator(":scope > .rows > *")
        .nth(place)
    )


async def test_from_a_link_to_an_approved_character_and_a_first_roll(wire, seat):
    gm, alice = await seat("gm"), await seat("alice", width=390)
    for each in (gm, alice):
        await each.page.evaluate(COUNT_EFFORT)
    await alice.page.get_by_role("button", name="Freighter captain").click()
    await expect(alice.dialog.get_by_label("Budget")).to_contain_text("Skill dice 7D of 7D")
    await alice.submit({"Name": "Juno Marr"})
    await expect(alice.page.get_by_text("Juno Marr is with the GM")).to_be_visible()

    await gm.press("Review Juno Marr")
    await expect(gm.dialog).to_contain_text("Space transports 5D+2")
    await expect(gm.dialog).to_contain_text("Credits800")
    assert await gm.faults() == []
    await gm.submit()

    await expect(alice.sheet).to_contain_text("Human · they/them · Played by you")
    await alice.pick("Blaster")
    await alice.submit()
    await expect(alice.cards.last).to_contain_text("Juno Marr")
    await expect(alice.cards.last.locator(".die").nth(3)).to_be_visible()
    assert (await effort_of(alice), await effort_of(gm)) == ([4, 1], [2, 0])


async def test_a_character_that_is_sent_back_is_mended_from_where_it_was(wire, seat):
    gm, alice = await seat("gm"), await seat("alice", width=390)
    await alice.press("Start from nothing")
    await alice.fill({"Name": "Oren", "Pronouns": ["he/him"], "Strength": "9D"})
    await expect(alice.dialog.get_by_label("Budget")).to_contain_text("19D of 18D Over")
    assert await alice.faults() == []
    await alice.submit()
    await gm.press("Review Oren")
    await gm.fill({"Reason": "Too strong"})
    await gm.press("Send back")

    await expect(alice.page.get_by_text("Too strong").first).to_be_attached()
    await alice.press("Change Oren")
    await expect(alice.dialog).to_contain_text("The GM says: Too strong")
    await expect(alice.field("Strength")).to_have_value("9D")
    await alice.submit({"Strength": "5D"})
    await gm.press("Review Oren")
    await alice.press("Change Oren")
    await alice.submit({"Strength": "4D"})
    await expect(gm.cards.filter(has_text="alice proposes")).to_have_count(3)
    await gm.press("Approve")
    await expect(gm.dialog).to_contain_text("since you opened it")
    await gm.escape()
    await gm.press("Review Oren")
    await gm.submit()
    [made] = (await wire.query("state"))["seats"]["alice"]["characters"]
    oren = await stored(wire, made)
    assert (oren["pronouns"], oren["sheet"]["attributes"]["strength"]) == ("he", "4D")


async def test_every_problem_is_beside_its_field_and_an_unknown_power_is_kept(wire, seat):
    gm = await seat("gm")
    await gm.press("Add character")
    await gm.fill({"Name": "Vex", "Template": ["Deserter"], "Dexterity": "quick"})
    await gm.fill({"Physical": "thick", "Add to Powers": "Concentrate, Star Song"})
    await row(gm, "Skills", 0).get_by_label("Name").fill("Contrl")
    await row(gm, "Weapons", 1).get_by_label("Damage").fill("sharp")
    await gm.dialog.locator("[type=submit]").click()
    await expect(gm.dialog).to_contain_text("3 problems are marked")
    await expect(gm.field("Dexterity").locator("..")).to_contain_text("'quick'")
    await expect(gm.field("Physical").locator("..")).to_contain_text("'thick' is not a bonus")
    await expect(row(gm, "Weapons", 1)).to_contain_text("'sharp'")
    await expect(row(gm, "Skills", 0)).to_contain_text("Did you mean Control?")
    await expect(gm.dialog.get_by_role("group", name="Powers")).to_contain_text("kept as a note")

    await row(gm, "Weapons", 1).get_by_label("Damage").fill("STR+2D")
    await gm.submit({"Dexterity": "3d", "Physical": "+2", "Penalty": "-1D"})
    sheet = (await stored(wire, "vex"))["sheet"]
    assert (sheet["powers"], sheet["notes"]) == (["concentration"], "Other powers: Star Song")
    assert (sheet["armour"]["penalty"], sheet["weapons"]["Knife"]["damage"]) == ("1D", "2D")

    await gm.press("Edit")
    await gm.field("Include").uncheck()
    await gm.submit()
    assert (await stored(wire, "vex"))["sheet"]["armour"] is None


async def test_words_change_at_once_and_numbers_wait_for_the_gm(wire, seat, alice):
    await alice.press("Edit")
    await row(alice, "Skills", 1).get_by_label("Value").fill("5D")
    await alice.submit({"Description": "Grey at the temples."})
    sheet = (await stored(wire, "vey"))["sheet"]
    assert (sheet["description"], sheet["skills"]["dodge"]) == ("Grey at the temples.", "4D+2")

    await alice.press("Change Vey")
    await expect(row(alice, "Skills", 1).get_by_label("Value")).to_have_value("5D")
    await alice.submit({"Move": 11})
    await wire.do("raise_skill", character="vey", skill="tactics")
    gm = await seat("gm")
    await gm.press("Review Vey")
    await expect(gm.dialog.locator(".line")).to_have_text(
        ["Dodge (Skills) 4D+2 → 5D", "Move 10 → 11"]
    )
    await gm.submit()
    sheet = (await stored(wire, "vey"))["sheet"]
    assert (sheet["skills"]["dodge"], sheet["skills"]["tactics"], sheet["move"]) == ("5D", "4D", 11)


async def test_gear_notes_credits_and_armour_are_the_players_own(wire, alice):
    await alice.press("Sheet", "Gear and notes")
    await alice.submit({"Add to Gear": "Rope", "Private notes": "I gave the order."})
    await expect(alice.sheet).to_contain_text("Two medpacs · Rope")
    await expect(alice.sheet).to_contain_text("I gave the order.")
    await alice.press("Pay")
    await alice.submit({"Amount": 120, "To": ["Oren"], "Reason": "Passage"})
    await alice.pool("Credits").click()
    await expect(alice.dialog.locator("tbody tr").first).to_contain_text("To Oren: Passage")
    await alice.escape()
    await alice.press("Take off Blast vest")
    await expect(alice.button("Put on Blast vest")).to_be_visible()
    await expect(alice.cards.last).to_contain_text("takes off Blast vest")
    assert (await stored(wire, "oren"))["pools"]["credits"]["value"] == 120


async def test_skills_stand_under_their_attributes_and_the_sheet_prints_on_a_page(alice):
    dexterity = alice.sheet.get_by_role("list", name="Dexterity").get_by_role("listitem")
    lines = ["Dexterity 3D+2", "Blaster 5D+2", "Dodge 4D+2", "Melee combat 4D+2"]
    await alice.press("Sheet")
    await expect(dexterity).to_have_text(lines)
    assert await alice.faults() == []
    await alice.press("Roll Dodge")
    await alice.submit()

    await alice.press("Actions")
    await alice.page.set_viewport_size({"width": 390, "height": 800})
    await alice.page.emulate_media(media="print")
    await expect(dexterity.last).to_be_visible()
    await expect(alice.button("Edit")).to_be_hidden()
    await expect(alice.cards.last).to_be_hidden()
    assert len(re.findall(rb"/Type /Page\b", await alice.page.pdf(format="A4"))) == 1


async def test_a_templates_skills_follow_their_attribute_until_they_are_typed(wire, seat):
    alice = await seat("alice", width=390)
    await alice.page.get_by_role("button", name="Wandering adept").click()
    dexterity = alice.dialog.get_by_label("Dexterity", exact=True)
    lightsaber, dodge = (row(alice, "Skills", place).get_by_label("Value") for place in (3, 4))
    await dexterity.fill("4D")  # from 3D, with Lightsaber 5D and Dodge 4D
    await expect(lightsaber).to_have_value("6D")
    await expect(row(alice, "Skills", 4)).to_contain_text("Was 4D. Follows Dexterity.")
    await expect(alice.dialog.get_by_label("Budget")).to_contain_text("Skill dice 7D of 7D")
    assert await alice.faults() == []
    remover = await row(alice, "Skills", 4).get_by_role("button", name="Remove").bounding_box()
    assert abs(remover["y"] - (await dodge.bounding_box())["y"]) < 8  # it is not the note's

    await dodge.fill("4D+2")
    await alice.fill({"Name": "Ila"})
    await dexterity.fill("3D+1")
    await alice.submit()  # sooner than the form would have asked
    [proposal] = (await wire.query("state"))["proposals"]
    skills = proposal["sheet"]["skills"]
    assert (skills["lightsaber"], skills["dodge"], skills["sneak"]) == ("5D+1", "4D+2", "4D")


async def test_the_gm_reviews_the_figures_that_would_be_kept(table, wire, seat):
    sheet = {"attributes": {"Dex": "3d+2"}, "skills": {"blaster": "+1D"}}
    async with Client.from_link(table.link("alice")) as alice:
        await alice.command("propose_character", character="ila", name="Ila", sheet=sheet)
    gm = await seat("gm")
    await gm.press("Review Ila")
    await expect(gm.dialog).to_contain_text("Dexterity 3D+2")
    await expect(gm.dialog).to_contain_text("Blaster 4D+2")


async def test_the_gm_reviews_a_figure_that_was_left_as_it_came(table, seat):
    async with Client.from_link(table.link("alice")) as alice:
        await alice.command("propose_character", character="tor", name="Tor")
    gm = await seat("gm")
    await gm.press("Review Tor")
    await expect(gm.dialog.get_by_role("term")).to_have_text(["Force power", "Force points"])
    await expect(gm.dialog.get_by_role("definition")).to_have_text(["50", "20"])
