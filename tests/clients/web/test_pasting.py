from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from tests.browsers import expect
from tests.conftest import FIXTURES

SQUAD = (FIXTURES / "stat-blocks" / "squad.md").read_text("utf-8")


async def test_pasted_text_becomes_a_squad_in_a_fight(table, browser):
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "Post", {})
    gm = await browser.visitor(seat_link(table.url, repository.id, token))
    await gm.press("Paste a stat block")
    await gm.fill({"Stat block": "Vurk\nDEXTERITY 1D/3D\nKNOWLEDGE 2D/4D"})
    await expect(gm.dialog).to_contain_text("'Vurk' is a species")

    await gm.fill({"Stat block": SQUAD})
    vey = gm.dialog.get_by_role("region", name="Inspector Vey")
    await expect(vey).to_contain_text("Sporting blaster has no figures")
    troopers = gm.dialog.get_by_role("region", name="Customs trooper")
    await troopers.get_by_label("How many").fill("3")
    await gm.fill({"Stat block": f"{SQUAD}* Move: 12"})  # a correction keeps the count
    await expect(troopers).to_contain_text("Move 12")
    assert await gm.faults() == []
    await expect(gm.party).to_contain_text("Nobody is here yet")
    await gm.submit()
    await expect(gm.party).to_contain_text("Customs trooper 3")
    await expect(gm.sheet.get_by_role("heading", level=2)).to_have_text("Inspector Vey")

    await gm.press("Start combat")
    await gm.submit()
    await expect(gm.party).to_contain_text("Round 1")
    await gm.press("Paste a stat block")
    await gm.fill({"Stat block": "<img src=x onerror=alert(1)>Hound & co\nDEX 3D, PER 2D, STR 3D"})
    await gm.submit({"How many": 2})

    wire = await table.connect()
    await wire.ask(table.hello("gm", table=repository.id, token=token))
    state = await wire.query("state")
    [scene] = state["scenes"].values()
    assert scene["combat"]["order"][4:] == ["hound-co-1", "hound-co-2"]
    assert all(each["npc"] for each in state["characters"].values())
