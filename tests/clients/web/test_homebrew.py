"""A GM writes powers on her phone, with no TOML."""

import tomllib

import pytest

from holotable.domain.commands.workshop import Draft
from holotable.domain.validation.decode import to_json_data
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from holotable.testing import Spec
from tests.browsers import expect
from tests.domain.commands.test_homebrew import shop_of

LIST = """Power\tSchool\tPrice\tAuthor
Hold\tStasis\t3\tVex
Stillness\tStasis\tlots\tVex
Quiet\tStasis\t\tVex
"""

# Each power of the table, put into the form and read out of it again.
UNTOUCHED = """async ([form, powers]) => {
  const script = document.querySelector("script[type=module]").src;
  const { powerFields } = await import(new URL("../forms/shapes.js", script));
  return powers.map((fields) => powerFields(form, fields).read().fields);
}"""


@pytest.fixture
def powers_of(table, browser):
    async def open_powers(game, packs=()):
        store = table.registry.store
        repository, token = TableRepository.create(store, load_plugin(game), "Jedi", {}, packs)
        gm = await browser.visitor(seat_link(table.url, repository.id, token), width=390)
        await gm.press("Run the table")
        await gm.pick("Powers")
        await expect(gm.button("New power")).to_be_visible()
        return gm

    return open_powers


async def downloaded(gm, folder):
    await gm.download(folder, "Download the pack")
    return tomllib.loads((folder / "jedi-homebrew.toml").read_text("utf-8"))


def preview(gm):
    return gm.dialog.get_by_label("Preview")


async def test_a_new_d6_power_shows_its_problems_then_its_card_and_odds(powers_of, tmp_path):
    gm = await powers_of("d6")
    await gm.press("New power")
    await gm.fill({"Name": "Sure Footing"})
    await expect(preview(gm)).to_contain_text("must roll at least one")
    await gm.press("Control roll")
    await gm.fill({"Difficulty": ["Moderate"], "Add to On a success": ["Bonus or penalty"]})
    await gm.fill({"Bonus": "lots", "Add to Skills": ["Dodge"]})
    await expect(gm.button("1 problem")).to_be_visible()
    await expect(gm.dialog.get_by_role("group", name="Bonus or penalty")).to_contain_text("lots")
    await gm.fill({"Bonus": "+1D", "More for Power": ["How long it lasts"], "Minutes": 10})
    await gm.press("Card and odds")
    await expect(preview(gm)).to_contain_text("10 minutes")
    await expect(preview(gm).get_by_role("listitem").last).to_have_text("10D>99%")
    await gm.submit()
    await expect(gm.dialog.get_by_role("button", name="Sure Footing")).to_contain_text("Yours")
    assert (await downloaded(gm, tmp_path))["powers"]["sure-footing"] == {
        "name": "Sure Footing",
        "control": {"difficulty": "moderate"},
        "effects": [{"type": "modify", "bonus": "+1D", "skills": ["dodge"]}],
        "lasts": {"minutes": 10},
    }


async def test_an_age_power_is_copied_and_given_a_stunt(powers_of, tmp_path):
    gm = await powers_of("age")
    await gm.pick("Deflect")
    await gm.press("Copy")
    await gm.fill({"Name": "Turn Aside", "Target number": 11, "Group": ["A new one…"]})
    await gm.fill({"New group": "Warding"})
    await gm.button("Remove Stunt").first.click()
    await gm.press("Add to Stunts")
    stunt = gm.dialog.get_by_role("group", name="Stunt", exact=True).last
    await stunt.get_by_label("Name").fill("Trip")
    await stunt.get_by_label("Cost").fill("2")
    await stunt.get_by_label("More for Stunt").select_option(label="Conditions")
    await stunt.get_by_label("Add to Conditions").fill("Prone")
    await expect(preview(gm)).to_contain_text("Warding is a new group")
    await gm.submit()
    pack = await downloaded(gm, tmp_path)
    assert pack["groups"] == {"warding": {"name": "Warding"}}
    stunts = pack["powers"]["turn-aside"]["stunts"]
    assert list(stunts) == ["redirect", "reflect", "trip"]
    assert stunts["trip"] == {"name": "Trip", "cost": 2, "conditions": ["prone"]}


async def test_a_power_is_changed_removed_and_put_back(powers_of):
    gm = await powers_of("d100")
    grip = gm.dialog.get_by_role("button", name="Grip")
    await grip.click()
    await gm.press("Change")
    await gm.submit({"Casting cost": 4})
    await expect(grip).to_contain_text("Changed")
    await gm.press("Remove several")
    await gm.fill({"Push": True})
    await expect(gm.dialog).to_contain_text("refers to it first: Pull")
    await gm.press("Every Telekinesis power")
    await expect(gm.dialog).to_contain_text("Nobody loses a power")
    await gm.submit()
    await expect(grip).to_contain_text("Removed")
    await grip.click()
    await gm.press("Put it back")
    await expect(grip).to_have_text("Grip")


async def test_a_list_is_pasted_and_its_columns_and_rows_put_right(powers_of, tmp_path):
    gm = await powers_of("d100", ["blank"])
    await gm.press("Paste a list")
    await gm.fill({"List": LIST})
    await expect(gm.dialog).to_contain_text("Columns left out: Price, Author.")
    await gm.fill({"Price": ["Casting cost"]})
    await expect(gm.dialog).to_contain_text("1 power to save, 2 rows with problems.")
    await gm.press("Correct row 3")
    await expect(gm.dialog).to_contain_text("Cannot read 'lots'")
    await gm.submit({"Casting cost": 9})
    await gm.press("Save powers")
    await expect(gm.dialog).to_contain_text("Correct the rows with problems, or leave them out.")
    await gm.submit({"Leave out the rows with problems": True})
    await expect(gm.dialog.get_by_role("button", name="Hold")).to_be_visible()
    powers = (await downloaded(gm, tmp_path))["powers"]
    assert {key: each["casting"] for key, each in powers.items()} == {"stillness": 9, "hold": 3}


@pytest.mark.parametrize(("game", "packs"), [("d6", ["published"]), ("age", []), ("d100", [])])
async def test_the_form_gives_back_every_built_in_power_as_it_was(powers_of, game, packs):
    gm, spec = await powers_of(game), Spec(load_plugin(game).ruleset, packs=packs)
    shop = shop_of(spec)
    powers = await gm.page.evaluate(
        UNTOUCHED, to_json_data([shop.shapes(), [*shop.powers.values()]])
    )
    tried = shop.try_out([Draft(*each) for each in zip(powers, shop.powers, strict=True)])
    assert {each.id: each.fields for each in tried} == shop.powers


async def test_a_change_that_no_card_shows_reaches_the_list_all_the_same(powers_of):
    gm = await powers_of("d6")
    await gm.pick("Resist Stun")
    await gm.press("Change")
    await gm.fill({"More for Power": ["Cost to learn with no teacher"]})
    await gm.submit({"Cost to learn with no teacher": 7})
    await expect(gm.dialog.get_by_role("button", name="Resist Stun")).to_contain_text("Changed")
