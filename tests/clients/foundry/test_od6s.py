"""The module against what od6s really does: its data models, wound tables and automation."""

import pytest

from tests.actors import actor
from tests.clients.foundry.worlds import until

SELA = "sela-váyne"
OD6S = "nonex-ist-od6s"


def guard(wounds=0):
    sela = actor("od6s-jedi")
    sela["system"]["wounds"]["value"] = wounds
    return {**sela, "name": "Guard", "type": "npc"}


async def points(world, pool):
    return (await world.character(SELA))["pools"][pool]["value"]


async def adjust(world, **pools):
    for pool, value in pools.items():
        await world.gm.do("adjust", character=SELA, pool=pool, value=value, reason="In play")


async def settle(world, gm):
    """Wait until an edit and a write-back have each gone through, after all that came before."""
    await gm.shows("sela", "system.fatepoints.value", 2)
    await adjust(world, force_points=7)
    await gm.shows("sela", "system.fatepoints.value", 7)
    await gm.edit("sela", {"system.fatepoints.value": 8})
    await until(lambda: points(world, "force_points"), 8)
    await adjust(world, force_points=9)
    await gm.shows("sela", "system.fatepoints.value", 9)


@pytest.mark.parametrize(
    ("model", "pool"), [("typed", "dark_side_points"), ("capped", "character_points")]
)
async def test_a_write_that_does_not_stick_is_no_edit(world, model, pool):
    world.system = {"id": OD6S, "model": model}
    gm = await world.seat("gm")
    await gm.bring_in("sela", "od6s-jedi")
    await adjust(world, **{pool: 25})
    await settle(world, gm)
    assert await points(world, pool) == 25


async def test_dark_side_points_are_followed_to_the_newer_custom_field(world):
    world.system = {"id": OD6S, "model": "customfields"}
    gm = await world.seat("gm")
    await gm.bring_in("sela", "od6s-jedi")
    assert await points(world, "dark_side_points") == 1
    await adjust(world, dark_side_points=3)
    await gm.shows("sela", "system.customfields.cf1", 3)
    await gm.edit("sela", {"system.customfields.cf1": "2"})
    await until(lambda: points(world, "dark_side_points"), 2)


async def test_a_custom_field_that_holds_words_is_left_alone(world):
    gm = await world.seat("gm")
    await gm.bring_in("sela", "od6s-jedi")
    await gm.edit("sela", {"system.custom1.value": "Owes Jorra"})
    await settle(world, gm)
    assert await points(world, "dark_side_points") == 1
    await gm.shows("sela", "system.custom1.value", "Owes Jorra")


async def test_an_npcs_wounds_follow_the_worlds_table(world):
    gm = await world.seat("gm")
    await gm.bring_in("guard", guard())

    async def is_wounded():
        return "wounded" in (await world.character("guard"))["conditions"]

    await world.gm.do("adjust", character="guard", condition="stunned", reason="A near miss")
    await gm.has_effects("guard", ["Stunned"])  # the default table for NPCs has no such level
    await gm.shows("guard", "system.wounds.value", 0)
    await world.gm.do("injure", character="guard", level="mortally_wounded")
    await gm.shows("guard", "system.wounds.value", 4)
    await gm.edit("guard", {"system.wounds.value": 1})
    await until(is_wounded, True)

    await gm.set("npc-deadliness", 3)
    await world.gm.do("injure", character="guard", level="killed")
    await gm.shows("guard", "system.wounds.value", 6)


async def test_an_npc_is_imported_by_the_worlds_table(world):
    gm = await world.seat("gm")
    await gm.set("npc-deadliness", 2)
    await gm.bring_in("guard", guard(wounds=4))
    assert (await world.character("guard"))["conditions"] == ["wounded_twice"]


async def test_a_level_written_by_the_first_release_is_mended_and_kills_nobody(world):
    gm = await world.seat("gm")
    await gm.bring_in("guard", guard(wounds=4))
    await until(
        lambda: gm.run("game.actors.get('guard').getFlag('holotable', 'agreed').numbers[0].stored"),
        4,
    )
    old = {"-=numbers": None, "values": [5, 2, 11, 1]}
    await gm.edit("guard", {"system.wounds.value": 5, "flags.holotable.agreed": old})
    await gm.shows("guard", "system.wounds.value", 4)
    assert "mortally_wounded" in (await world.character("guard"))["conditions"]


async def test_a_write_back_moves_the_icon_and_sets_off_no_roll(world):
    gm = await world.seat("gm")
    other = await world.open("gm")
    await gm.bring_in("sela", {**guard(), "name": "Sela Váyne", "type": "character"})

    async def icons():
        statuses = await gm.run("[...game.actors.get('sela').statuses]")
        return [each for each in statuses if not each.startswith("holotable-")]

    await world.gm.do("injure", character=SELA, level="stunned")
    await until(icons, ["stunned"])
    await gm.shows("sela", "system.stuns", None)
    await world.gm.do("injure", character=SELA, level="incapacitated")
    await until(icons, ["incapacitated"])
    await settle(world, gm)
    await gm.edit("sela", {"flags.od6s.mortally_wounded": 0})
    for condition in (await world.character(SELA))["conditions"]:
        if condition in ("incapacitated", "stunned"):
            healed = {"condition": condition, "present": False, "reason": "Bacta"}
            await world.gm.do("adjust", character=SELA, **healed)
    await until(icons, [])
    await gm.shows("sela", "flags.od6s.mortally_wounded", None)
    assert [await tab.run("od6sRolls") for tab in (gm, other)] == [[], []]

    await world.close(other)
    await gm.edit("sela", {"system.wounds.value": 4})  # the GM's own edit is od6s's business
    assert await gm.run("od6sRolls") == ["Sela Váyne resists being incapacitated"]
