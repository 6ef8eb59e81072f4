"""A GM's NPCs: the library, copies and reinforcements."""

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from tests.browsers import expect


@pytest.fixture
def new_table(table, browser):
    """The GM of an empty D6 table, in a browser and on the wire."""

    async def create(name, **window):
        repository, token = TableRepository.create(
            table.registry.store, load_plugin("d6"), name, {}
        )
        wire = await table.connect()
        await wire.ask(table.hello("gm", table=repository.id, token=token))
        return await browser.visitor(seat_link(table.url, repository.id, token), **window), wire

    return create


async def cast(wire):
    return {each["name"]: each for each in (await wire.query("state"))["characters"].values()}


async def test_a_squad_is_npcs_with_no_points_and_reinforcements_go_on_numbering(new_table):
    gm, wire = await new_table("Friday")
    await gm.press("Add character")
    await gm.submit({"Name": "Kira"})
    await gm.press("Add character")
    await gm.fill({"Name": "Trooper", "Copies": 2})
    await expect(gm.field("NPC")).to_be_checked()
    await gm.submit()
    await gm.press("Add character")
    await gm.submit({"Name": "Trooper", "Copies": 2})
    await gm.select("Trooper 1")
    await gm.press("More for Trooper 1")
    await gm.pick("Duplicate")
    await gm.submit()
    await gm.select("Kira")
    await gm.press("More for Kira")
    await gm.pick("Duplicate")
    await gm.submit()
    await gm.press("More for Kira 2")
    await gm.pick("Make an NPC")
    await gm.submit()

    found = {
        name: (each["npc"], each["pools"]["character_points"]["value"])
        for name, each in (await cast(wire)).items()
    }
    troopers = {f"Trooper {n}": (True, 0) for n in range(1, 6)}
    assert found == {"Kira": (False, 5), "Kira 2": (True, 5), **troopers}


async def test_a_library_is_filled_used_and_taken_to_another_table(new_table, tmp_path):
    gm, wire = await new_table("Friday")
    await gm.press("NPC library", "New NPC")
    await gm.submit({"Name": "Vex", "Summary": "Sells <b>maps</b>."})
    await gm.press("Edit Vex")
    await gm.submit({"Name": "Old Vex", "Pronouns": ["he/him"]})
    await gm.press("New NPC")
    await gm.fill({"Name": "old  vex"})
    await gm.press("Save")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("has 'Old Vex' already")
    await gm.submit({"Name": "Spare"})
    await gm.press("Remove Spare")
    await gm.submit()
    await expect(gm.button("Remove Spare")).to_have_count(0)
    assert await gm.faults() == []
    assert await cast(wire) == {}
    await gm.download(tmp_path, "Export")

    gm, wire = await new_table("Sunday")
    await gm.press("NPC library", "Import")
    await gm.field("The library's file").set_input_files(tmp_path / "friday-npcs.json")
    await expect(gm.dialog).to_contain_text("It has 1 NPC")
    await gm.submit()
    await gm.press("Bring in Old Vex")
    await gm.submit()
    await gm.press("Start combat")
    await gm.submit()
    await gm.press("NPC library", "Bring in Old Vex")
    await gm.submit({"How many": 2})
    state = await wire.query("state")
    fighters = [state["characters"][key] for key in state["scenes"]["main"]["combat"]["order"]]
    assert [(each["name"], each["npc"], each["pronouns"]) for each in fighters] == [
        (name, True, "he") for name in ("Old Vex", "Old Vex 2", "Old Vex 3")
    ]


async def test_pasted_and_stock_npcs_wait_in_the_library_until_they_are_brought_in(new_table):
    gm, wire = await new_table("Friday", width=390)
    await gm.press("Party", "NPC library", "Paste")
    await gm.fill({"Stat block": "Hound\nDEX 3D, PER 2D, STR 3D"})
    await expect(gm.field("Keep")).to_be_checked()
    await gm.submit()
    await expect(gm.button("Edit Hound")).to_be_visible()
    assert await cast(wire) == {}
    await gm.fill({"Find an NPC": "TROOP"})
    await expect(gm.dialog.get_by_role("listitem")).to_have_count(1)
    assert await gm.faults() == []
    await gm.press("Bring in Armoured trooper")
    await gm.submit({"How many": 2, "Hidden": True})
    stock = {each["name"]: each["sheet"] for each in (await wire.query("library"))["stock"]}
    assert {name: (each["hidden"], each["sheet"]) for name, each in (await cast(wire)).items()} == {
        f"Armoured trooper {n}": (True, stock["Armoured trooper"]) for n in (1, 2)
    }
