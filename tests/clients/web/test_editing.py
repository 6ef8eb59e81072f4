"""The GM edits a D6 sheet while the game goes on."""

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect

SHEET = {
    "skills": {"dodge": "3D", "lightsaber": "5D"},
    "weapons": {"Pistol": {"skill": "blaster", "damage": "4D"}},
    "character_points": 7,
}


@pytest.fixture
async def wire(table):
    """The GM's socket at a D6 table, which takes the place of the usual one."""
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "D6", {})
    table.id, table.tokens = repository.id, {"gm": token}
    wire = await table.sit("gm")
    await wire.do("add_character", character="kira", name="Kira", sheet=SHEET)
    await wire.do("add_character", character="oren-2", name="Oren Tal")
    await wire.do("add_character", character="lurker", name="Lurker", hidden=True)
    return wire


def rows_of(gm, title):
    return gm.dialog.get_by_role("group", name=title, exact=True).locator(".form-row")


async def test_a_raise_bought_while_the_form_is_open_stays(wire, seat):
    gm = await seat("gm")
    await gm.press("Edit")
    await expect(gm.dialog).to_contain_text("use Adjust")
    await expect(gm.field("Character points")).to_have_count(0)
    await wire.do("raise_skill", character="kira", skill="lightsaber")
    await rows_of(gm, "Skills").first.get_by_label("Value").fill("4D")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("Kira's sheet is edited: Dodge (Skills) 3D → 4D.")
    kira = (await wire.query("state"))["characters"]["kira"]
    assert kira["sheet"]["skills"] == {"dodge": "4D", "lightsaber": "5D+1"}
    assert kira["pools"]["character_points"]["value"] == 7 - 5
    assert wire.updates[-1]["command"]["sheet"] == {"skills": {"dodge": "4D"}}


async def test_rows_are_named_once_and_characters_by_their_names(wire, seat):
    gm = await seat("gm")
    await gm.press("Edit", "Add to Weapons")
    second = rows_of(gm, "Weapons").last
    for label, text in {"Name": "Pistol", "Skill": "blaster", "Damage": "5D"}.items():
        await second.get_by_label(label, exact=True).fill(text)
    await gm.press("Save")
    await expect(second).to_contain_text("Weapons already has a row with this name.")
    await rows_of(gm, "Weapons").first.get_by_role("button", name="Remove").click()
    await expect(gm.dialog.get_by_text("already has a row")).to_have_count(0)

    await gm.dialog.locator("summary", has_text="Relationships").click()
    await gm.press("Add to Relationships")
    row = rows_of(gm, "Relationships")
    await expect(row.get_by_label("Name")).not_to_contain_text("Lurker")
    await row.get_by_label("Name").select_option(label="Oren Tal")
    await row.get_by_label("Value").select_option(label="Friends")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text(
        "Pistol Damage (Weapons) 4D → 5D; Oren Tal (Relationships) none → friends."
    )


async def test_a_name_is_repeated_whatever_its_case_and_spacing(wire, seat):
    gm = await seat("gm")
    await gm.press("Edit", "Add to Weapons", "Add to Skills")
    weapon, skill = rows_of(gm, "Weapons").last, rows_of(gm, "Skills").last
    await weapon.get_by_label("Name", exact=True).fill("pistol")
    await expect(weapon).to_contain_text("Weapons already has a row with this name.")
    await weapon.get_by_label("Name", exact=True).fill("Pistol 2")
    await expect(weapon).not_to_contain_text("already has a row")

    await skill.get_by_label("Name", exact=True).fill("First aid")
    await gm.press("Add to Skills")
    await skill.get_by_label("Name", exact=True).fill("first_AID")
    await expect(skill).to_contain_text("Skills already has a row with this name.")
