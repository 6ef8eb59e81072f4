import pytest

from tests.actors import actor
from tests.browsers import expect
from tests.clients.foundry.worlds import until

SELA = "sela-váyne"


async def test_the_two_sheets_follow_each_other_through_play_edits_and_undo(world):
    gm = await world.seat("gm")
    second, alice = await world.open("gm", beside=gm), await world.open("alice")
    await second.connected()
    await gm.bring_in("sela", "od6s-jedi")
    assert (await world.character(SELA))["conditions"] == ["wounded"]

    hurt = await world.gm.do("injure", character=SELA, level="wounded")
    await alice.shows("sela", "system.wounds.value", 3)
    edits = [{"type": "void", "entry": hurt["seq"]}]
    await world.gm.do("amend", head=hurt["head"], reason="A miss", edits=edits)
    await alice.shows("sela", "system.wounds.value", 2)

    await second.edit("sela", {"system.wounds.value": "0", "system.fatepoints.value": 4})
    await until(lambda: world.commands("adjust"), ["adjust"] * 3)  # one was her imported wound
    sela = await world.character(SELA)
    assert (sela["conditions"], sela["pools"]["force_points"]["value"]) == ([], 4)

    await alice.edit("sela", {"system.characterpoints.value": 99})
    await expect(gm.notices).to_contain_text("alice edited")
    await alice.shows("sela", "system.characterpoints.value", 11)
    await gm.edit("sela", {"system.wounds.value": 9})
    await expect(gm.notices).to_contain_text("can be 0 to 6")
    await alice.shows("sela", "system.wounds.value", 0)
    assert await world.commands("adjust") == ["adjust"] * 3


async def test_an_edit_made_with_no_connection_arrives_later(world):
    gm = await world.seat("gm")
    await gm.bring_in("sela", "od6s-jedi")
    unseated = await world.open("gm")
    await world.close(gm)
    await unseated.edit("sela", {"system.characterpoints.value": 3})
    await world.gm.do("adjust", character=SELA, pool="force_points", value=5, reason="A reward")
    back = await world.open("gm", beside=gm)
    await back.shows("sela", "system.fatepoints.value", 5)
    assert (await world.character(SELA))["pools"]["character_points"]["value"] == 3


async def test_importing_again_shows_the_differences_first(world):
    gm = await world.seat("gm", generation=14)
    await gm.bring_in("sela", "od6s-jedi")
    await gm.edit("sela", {"system.attributes.tec.base": 9, "img": "A" * 3_000_000})
    await gm.choose("import", "sela")
    await expect(gm.dialog.get_by_role("row", name="Technical")).to_contain_text("1D+23D")
    assert (await world.character(SELA))["sheet"]["attributes"]["technical"] == "1D+2"
    await gm.submit()
    assert (await world.character(SELA))["sheet"]["attributes"]["technical"] == "3D"


async def test_powers_are_used_and_dropped_and_show_on_the_token(world):
    sheet = {"skills": {"control": "4D"}, "force_sensitive": True, "powers": ["control-pain"]}
    await world.gm.do("add_character", character="kira", name="Kira", sheet=sheet)
    gm = await world.seat("gm")
    await gm.create("Actor", "kira", actor("od6s-jedi"))
    await gm.choose("link", "kira")
    await gm.submit({"Character": ["Kira"]})
    await gm.shows("kira", "system.wounds.value", 0)

    await gm.chat("/holo use Control Pain")
    await expect(gm.notices).to_contain_text("Select a token")
    await gm.run("canvas.tokens.controlled.push({ actor: game.actors.get('kira') })")
    await gm.edit("kira", {"system.wounds.value": 2})
    await until(lambda: world.commands("adjust"), ["adjust"])
    await gm.has_effects("kira", ["wounded"])
    await gm.run("game.modules.get('holotable').api.use('Control Pain', { modifier: '+40' })")
    await gm.has_effects("kira", ["wounded", "Control Pain"])
    await expect(gm.cards.last).to_contain_text("Control Pain")
    await gm.chat("/holo drop control pain")
    await gm.has_effects("kira", ["wounded"])
    await gm.chat("/holo juggle")
    await expect(gm.notices).to_contain_text("/holo use POWER")


async def test_each_unlinked_token_is_a_character_of_its_own(world):
    gm = await world.seat("gm")
    guard = actor("od6s-old-npc")
    await gm.bring_in("guard", "od6s-jedi")
    for number in (1, 2):
        token = {"name": f"{guard['name']} {number}", "actorId": "guard", "hidden": number == 2}
        await gm.create("Token", f"t{number}", token)
    await gm.create("Combat", "fight", {"round": 0, "combatants": ["token:t1", "token:t2"]})
    await gm.tracker("update({ round: 1, turn: 0 })")
    await until(lambda: world.commands("start_combat"), ["start_combat"])
    assert (await world.character("dock-guard-2"))["hidden"]

    await world.gm.do("injure", character="dock-guard-1", level="killed")
    await world.gm.do("injure", character=SELA, level="wounded")
    await gm.shows("token:t1", "system.wounds.value", 6)
    await gm.shows("guard", "system.wounds.value", 3)
    await gm.shows("token:t2", "system.wounds.value", 2)
    assert (await world.character("dock-guard-2"))["conditions"] == ["wounded"]


@pytest.mark.parametrize("ruleset", ["age"])
async def test_a_token_is_imported_from_the_tools_then_targeted_and_hurt(world):
    gm = await world.seat("gm")
    await gm.bring_in("tam", "age-adept")
    await gm.create("Token", "twin", {"name": "Evil Twin", "actorId": "tam"})
    await gm.run(
        """() => {
            const controls = { tokens: { tools: {} } };
            Hooks.call("getSceneControlButtons", controls);
            canvas.tokens.controlled = [game.scenes.get("scene").tokens.get("twin")];
            controls.tokens.tools["holotable-import"].onChange();
        }"""
    )
    await gm.submit({"NPC": True})
    assert (await world.character("evil-twin"))["npc"]

    await gm.run("game.user.targets.add(canvas.tokens.controlled.pop())")
    await gm.chat('/holo use Force Push character=tam-orrel modifier=-50 manner="With both hands"')
    await expect(gm.messages).to_contain_text(["Force Push on Evil Twin"])
    await expect(gm.messages).to_contain_text(["With both hands"])
    await world.gm.do("adjust", character="evil-twin", pool="health", value=0, reason="A fall")
    await gm.shows("token:twin", "system.health.value", 0)
    await gm.has_effects("token:twin", ["Defeated"])
    await gm.shows("tam", "system.health.value", 27)
    await gm.run("game.settings.set('holotable', 'npcEffects', false)")
    await gm.has_effects("token:twin", [])
