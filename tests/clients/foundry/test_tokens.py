"""The scene has 100 px to a square of 2 m, and its picture starts 300 px in and 200 px down."""

import pytest

from tests.actors import actor
from tests.browsers import expect
from tests.clients.foundry.worlds import until

TAM = "tam-orrel"
MOVES = ("place", "unplace")


@pytest.fixture
def ruleset():
    return "age"


@pytest.fixture
async def gm(world):
    """Tam's token stands on the picture's first square."""
    tab = await world.seat("gm")
    await tab.bring_in("tam", "age-adept")
    await tab.create("Token", "t", {"actorId": "tam", "actorLink": True, "x": 300, "y": 200})
    await stands(world, (1, 1))
    return tab


async def stands(world, point, character=TAM):
    async def position():
        return (await world.character(character))["position"]

    await until(position, point and {"x": point[0], "y": point[1]})


async def token_is_at(tab, x, y, key="t"):
    source = f"standIn.find('Token', '{key}')._source"
    await until(lambda: tab.run(f"[{source}.x, {source}.y]"), [x, y])


async def do(tab, kind, key, doing):
    await tab.run(f"standIn.find('{kind}', '{key}').{doing}")


async def undo(world, entry):
    edits = [{"type": "void", "entry": entry["seq"]}]
    head = (await world.gm.query("preview", edits=edits))["head"]
    await world.gm.do("amend", head=head, reason="A slip", edits=edits)


async def test_a_move_reaches_the_table_once_and_its_undo_moves_the_token_back(world, gm):
    second, alice = await world.seat("gm"), await world.seat("alice")
    await do(alice, "Token", "t", "move([{x: 500, y: 200}, {x: 500, y: 400}, {x: 600, y: 600}])")
    await stands(world, (7, 9))
    assert await world.commands(*MOVES) == ["place"] * 2

    await undo(world, (await world.gm.query("history", limit=1))["entries"][-1])
    await token_is_at(second, 300, 200)
    await world.close(gm)
    await do(second, "Token", "t", "move({x: 300, y: 300})")
    await stands(world, (1, 3))
    assert await world.commands(*MOVES) == ["place"] * 2


async def test_a_move_at_the_table_passes_walls_stops_at_the_edge_and_never_echoes(world, gm):
    await do(gm, "Scene", "scene", "update({walls: [{x: 450}]})")
    await world.gm.do("place", character=TAM, x=10.33, y=1)
    await token_is_at(gm, 767, 200)
    await world.gm.do("place", character=TAM, x=-500, y=500)
    await token_is_at(gm, 0, 2300)
    await gm.run("Hooks.on('preMoveToken', () => false)")
    await world.gm.do("place", character=TAM, x=3, y=3)
    await expect(gm.notices).to_contain_text("Foundry would not move the token")
    await stands(world, (3, 3))
    assert await world.commands(*MOVES) == ["place"] * 4


async def test_positions_follow_the_grid_the_units_and_the_token_s_size(world, gm):
    await do(gm, "Scene", "scene", "update({grid: {distance: 5, units: ' Ft.'}})")
    await stands(world, (0.76, 0.76))
    await do(gm, "Token", "t", "update({width: 4, height: 2})")
    await stands(world, (3.05, 1.52))
    await do(gm, "Scene", "scene", "update({grid: {units: 'parsecs'}})")
    await stands(world, None)
    await expect(gm.notices).to_contain_text("is measured in “parsecs”")


async def test_the_tracker_s_scene_counts_or_else_the_active_one(world, gm):
    await gm.create("Scene", "ship", {})
    aboard = {"actorId": "tam", "actorLink": True, "scene": "ship", "x": 800, "y": 200}
    await gm.create("Token", "aboard", aboard)
    for scene, x in ("ship", 11), ("scene", 1):
        await do(gm, "Scene", scene, "activate()")
        await stands(world, (x, 1))
    await token_is_at(gm, 800, 200, "aboard")
    await do(gm, "Token", "t", "delete()")
    await stands(world, None)
    fight = {"scene": "ship", "round": 0, "combatants": ["tam"]}
    await gm.create("Combat", "fight", fight)
    await gm.tracker("update({ round: 1, turn: 0 })")
    await stands(world, (11, 1))
    await gm.run("game.settings.set('holotable', 'positions', false)")
    await stands(world, None)


async def test_neither_side_gives_away_what_the_other_hides(world, gm):
    await do(gm, "Token", "t", "update({hidden: true})")
    await stands(world, None)

    await world.gm.do("add_character", character="spy", name="Spy", npc=True, hidden=True)
    await expect(gm.cards.last).to_contain_text("Spy")
    await gm.create("Actor", "spy", actor("age-adept"))
    await gm.choose("link", "spy")
    await gm.submit({"Character": ["Spy"]})
    await gm.create("Token", "s", {"actorId": "spy", "actorLink": True, "x": 400, "y": 200})
    await stands(world, (3, 1), "spy")
    await world.gm.do("place", character="spy", x=9, y=1)
    await do(gm, "Token", "t", "update({hidden: false})")
    await stands(world, (1, 1))
    await do(gm, "Token", "t", "move({x: 300, y: 300})")
    await stands(world, (1, 3))
    await token_is_at(gm, 400, 200, "s")
    await world.gm.do("reveal_character", character="spy")
    await token_is_at(gm, 700, 200, "s")
