import pytest

from tests.actors import actor
from tests.browsers import expect
from tests.clients.foundry.worlds import until

TAM, TOUGH = "tam-orrel", "cantina-tough"
TICKS = ("next_turn", "next_round")


@pytest.fixture
def ruleset():
    return "age"


@pytest.fixture
async def gm(world):
    """A tracker in its first round: Tam, a bystander who is no character, and a tough."""
    tab = await world.seat("gm")
    await tab.bring_in("tam", "age-adept")
    await tab.create("Actor", "bystander", actor("age-adept"))
    await tab.create("Actor", "tough", actor("age-old-npc") | {"system": {"health": {"set": 9}}})
    await tab.choose("import", "tough")
    await tab.submit()
    await tab.create("Combat", "fight", {"round": 0, "combatants": ["tam", "bystander", "tough"]})
    await tab.tracker("update({ round: 1, turn: 0 })")
    await stands_at(world, 1, TAM)
    await tab.page.wait_for_function("game.combats.get('fight').getFlag('holotable', 'following')")
    return tab


async def stands_at(world, number, turn, order=(TAM, TOUGH)):
    async def combat():
        return (await world.gm.query("state"))["scenes"]["main"]["combat"]

    await until(combat, number and {"order": list(order), "round": number, "turn": turn})


async def link_latecomer(world, gm):
    await world.gm.do("add_character", character="late", name="Late")
    await expect(gm.cards.last).to_contain_text("Late joins")
    await gm.choose("link", "bystander")
    await gm.submit({"Character": ["Late"]})


async def test_the_table_waits_while_the_tracker_is_on_someone_defeated(world, gm):
    await link_latecomer(world, gm)
    await world.gm.do("adjust", character="late", pool="health", value=0, reason="Shot")
    await expect(gm.cards.last).to_contain_text("Shot")
    await gm.tracker("step(1)")
    await stands_at(world, 1, TAM, (TAM, "late", TOUGH))
    await gm.tracker("step(1)")
    await stands_at(world, 1, TOUGH, (TAM, "late", TOUGH))


async def test_two_gm_tabs_make_one_tick_one_recharge_roll_and_one_card(world, gm):
    second = await world.seat("gm")
    await world.gm.do("use_power", character=TAM, power="force-push", targets=[TOUGH])
    await expect(second.messages).to_have_count(1)
    await gm.tracker("step(1)")
    await second.tracker("step(1)")
    await stands_at(world, 1, TOUGH)
    await second.tracker("step(1)")
    await stands_at(world, 2, TAM)
    await expect(gm.messages.last).to_contain_text("echarge")

    await gm.tracker("delete()")
    await stands_at(world, None, None)
    assert await world.commands(*TICKS, "end_combat") == ["next_turn", "next_round", "end_combat"]
    await expect(second.messages).to_have_count(2)


async def test_stepping_back_offers_an_undo_and_never_ticks_forward(world, gm):
    second = await world.seat("gm")
    await gm.tracker("step(2)")
    await stands_at(world, 1, TOUGH)
    await gm.tracker("step(1)")
    await stands_at(world, 2, TAM)

    await second.tracker("step(-1)")
    await expect(second.dialog).to_contain_text("Undo 1 turn change?")
    await expect(gm.dialog).to_have_count(0)
    await second.escape()
    await second.tracker("step(1)")  # the table is there already
    await second.tracker("step(-3)")
    await expect(second.dialog).to_contain_text("Undo 2 turn changes?")
    assert await world.commands(*TICKS) == ["next_turn", "next_round"]
    await second.submit()
    await stands_at(world, 1, TAM)
    assert await world.commands(*TICKS) == []

    await gm.tracker("step(2)")
    await stands_at(world, 1, TOUGH)


async def test_the_order_follows_the_tracker(world, gm):
    await link_latecomer(world, gm)
    await stands_at(world, 1, TAM, [TAM, "late", TOUGH])
    await gm.tracker("update({ combatants: ['tam', 'tough', 'bystander'] })")
    await stands_at(world, 1, TAM, [TAM, TOUGH, "late"])
    await gm.tracker("update({ combatants: ['tough', 'bystander'] })")
    await stands_at(world, 1, TOUGH, [TOUGH, "late"])
    assert await world.commands(*TICKS) == []


async def test_a_second_tracker_gets_a_scene_of_its_own(world, gm):
    await gm.tracker("update({ combatants: ['tam', 'tough'] })")
    await link_latecomer(world, gm)
    await gm.create("Combat", "other", {"round": 0, "combatants": ["bystander"]})
    await gm.run("game.combats.get('other').update({ round: 4, turn: 0 })")
    await until(lambda: world.commands("start_combat"), ["start_combat"] * 2)
    await gm.run("game.combats.get('other').step(1)")
    await until(lambda: world.commands(*TICKS), ["next_round"])
    await stands_at(world, 1, TAM)
