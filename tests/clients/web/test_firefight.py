"""A D6 firefight against a squad, with the GM at a desk and a player on a phone."""

import re

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect
from tests.clients.web.test_waking import SHOW

DASH = {"skills": {"blaster": "5D", "grenade": "4D"}, "defence": "when_it_helps"}
TOUGH = {"attributes": {"strength": "20D"}}  # so that the grenade fells none of them
TROOPERS = ["trooper-1", "trooper-2", "trooper-3"]
CUT_OFF = """(list) => {
    const shown = list.offsetWidth;
    list.style.cssText = "width: max-content; max-width: none";
    const whole = list.offsetWidth;
    list.style.cssText = "";
    return whole - shown;
}"""


@pytest.fixture
async def wire(table):
    """The GM's own connection to a D6 table: four heroes and three hidden troopers."""
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "Dock", {})
    table.id, table.tokens = repository.id, {"gm": token}
    gm = await table.sit("gm")
    await gm.do("add_character", character="dash", name="Dash", sheet=DASH)
    for name in ("Kira", "Bex", "Jun"):
        await gm.do("add_character", character=name.lower(), name=name, sheet=TOUGH)
    await gm.do("add_character", character="trooper", name="Trooper", copies=3, hidden=True)
    for seat, characters in {"alice": ["dash"], "bob": ["kira"]}.items():
        invited = await gm.do("invite", seat=seat, characters=characters)
        table.tokens[seat] = invited["result"]["token"]
    return gm


def member(visitor, name):
    return visitor.party.locator(".member", has_text=name)


async def tab(visitor, name):
    await visitor.page.get_by_role("navigation").get_by_role("button", name=name).click()


async def test_four_against_a_squad(wire, seat):
    await wire.do("start_combat", order=["dash", *TROOPERS, "kira", "bex", "jun"])
    gm = await seat("gm")
    alice, bob = await seat("alice", width=390), await seat("bob", width=390)

    await gm.press("Ask for a roll")
    await gm.submit({"Skill": "Perception", "Difficulty": 2})
    await tab(alice, "Log")
    await alice.press("Roll for Dash")
    await expect(gm.button("Roll for Dash")).to_be_hidden()
    await gm.press("Roll for them all")
    await expect(alice.cards.last).to_contain_text(re.compile("Results.*Dash.*Kira.*Bex.*Jun"))
    await bob.page.evaluate(SHOW, True)

    await gm.press("Several at once", "Every Trooper", "Reveal")
    await expect(gm.dialog).to_contain_text("cannot be undone")
    await expect(member(alice, "Trooper")).to_have_count(0)
    await gm.submit()
    await expect(member(alice, "Trooper")).to_have_count(3)

    await tab(alice, "Character")
    await alice.press("Delay")
    await alice.submit({"After": ["Trooper 3"]})
    await expect(member(gm, "Dash")).to_contain_text("Delaying")
    await gm.press("Squad is done")
    await expect(member(alice, "Dash")).to_contain_text("Acting")

    await gm.press("Several at once")
    await gm.fill({"Trooper 1": True, "Trooper 2": True})
    await gm.dialog.get_by_role("button", name="Injure").click()
    await gm.submit({"Level": ["Wounded"]})
    await wire.do("injure", character="trooper-1", level="killed")
    await expect(alice.party.locator("[data-out]")).to_contain_text("Trooper 1")
    await expect(member(alice, "Trooper 2")).to_contain_text("Wounded")

    await tab(alice, "Character")
    await alice.pick("Attack: Blaster pistol")
    targets = [
        "Choose…",
        "Kira",
        "Bex",
        "Jun",
        "Trooper 2 (wounded)",
        "Trooper 3",
        "Trooper 1 (killed)",
    ]
    await expect(alice.field("Target").locator("option")).to_have_text(targets)
    await alice.submit({"Target": ["Trooper 2 (wounded)"], "Cover": ["Half"]})
    await expect(gm.cards.last).to_contain_text("Half cover")

    await tab(alice, "Character")
    await alice.pick("Throw: Frag grenade")
    await alice.fill({"Trooper 3": ["0 to 2 m (5D)"], "Kira": ["6 to 10 m (2D)"]})
    await expect(alice.dialog.locator(".forecast")).to_contain_text("%")
    assert await alice.faults() == []
    await alice.submit()
    await expect(gm.cards.last).to_contain_text("Dash throws: Frag grenade")
    [card] = (await wire.query("history", limit=1))["entries"]
    assert card["command"]["zones"] == {"kira": 4, "trooper-3": 1}

    await gm.press("Next turn")
    await bob.page.evaluate(SHOW, False)
    await expect(bob.page.locator(".news")).to_contain_text("new entries")
    assert await bob.faults() == []
    await expect(bob.page).to_have_title(re.compile("Your turn"))
    await expect(bob.page.locator(".divider + article")).to_contain_text("Trooper")

    await gm.press("New initiative")
    await gm.submit()
    await expect(alice.cards.last).to_contain_text("Initiative")
    await expect(member(gm, "Kira")).to_contain_text("Acting")
    assert await gm.faults() == []


async def test_prompts_give_their_odds_and_a_hidden_hit_is_answered(wire, seat):
    await wire.do("start_combat", order=["kira", *TROOPERS])
    bob = await seat("bob", width=390)
    await tab(bob, "Log")
    prompts = bob.page.locator("holotable-prompts")
    await wire.do("roll", character="kira", skill="blaster", difficulty=9, faces=[3, 2])
    await expect(prompts.get_by_role("button")).to_have_text(
        "Add Character Points to Blaster: 5 so far, needs 9 "
        "5 + 1D against 9 · 50% · Cost: Character Points 1"
    )

    attack, damage = [6, 6, 6, 6, 6, 5], [6] * 30 + [5]
    await wire.do("attack", character="trooper-1", target="kira", faces=attack + damage)
    await expect(prompts.locator("summary")).to_have_text("Kira · Earlier")
    await expect(prompts.get_by_text("to Blaster")).to_be_hidden()
    await expect(bob.page).not_to_have_title(re.compile("Your turn"))
    assert await bob.faults() == []
    await bob.answer("Add Character Points to Strength against the unseen attack")
    await bob.submit()
    await expect(bob.pool("Character points")).to_have_text("4")
    await expect(bob.page.locator("holotable-log")).not_to_contain_text("Trooper")


async def test_a_new_character_dodges_when_it_helps_and_nobody_teaches_herself(wire, seat):
    gm = await seat("gm")
    await gm.press("Add character")
    await gm.submit({"Name": "Oren"})
    assert (await wire.query("state"))["characters"]["oren"]["sheet"]["defence"] == "when_it_helps"
    await gm.select("Dash")
    await gm.pick("Raise a skill")
    await expect(gm.field("Teacher")).to_contain_text("Kira")
    await expect(gm.field("Teacher")).not_to_contain_text("Dash")


async def test_a_parried_bolt_is_sent_at_one_of_a_squad_from_a_phone(wire, seat):
    skills = {"lightsaber": "7D", "control": "7D", "sense": "7D"}
    jedi = {"skills": skills, "powers": ["lightsaber-combat"], "defence": "parry"}
    await wire.do("edit_character", character="kira", sheet=jedi | {"force_sensitive": True})
    await wire.do("add_character", character="guard", name="Imperial naval guard", npc=True)
    await wire.do("use_power", character="kira", power="lightsaber-combat", faces=[5] * 14)
    await wire.do("start_combat", order=["guard", "kira"])
    await wire.do("attack", character="guard", target="kira", weapon="blaster-pistol", faces=[2, 2])
    bob = await seat("bob", width=390, touch=True)
    await tab(bob, "Log")
    await bob.answer("Redirect Imperial naval guard's bolt")
    # Two skills kept up, the parry and this make four actions, so 7D of Control loses 3D.
    await expect(bob.dialog.locator(".forecast")).to_contain_text(re.compile("4D.*Actions 1"))
    await expect(bob.dialog.locator(".forecast")).to_contain_text(re.compile(r"hits \d+% of"))
    assert await bob.field("Target").evaluate(CUT_OFF) < 1
    assert await bob.faults() == []
    await bob.submit()
    await expect(bob.cards.filter(has_text="turns the bolt on Imperial")).to_have_count(1)


async def test_a_difficulty_is_corrected_to_any_number(wire, seat):
    shot = {"skill": "blaster", "difficulty": "difficult", "faces": [4, 4, 3, 3, 3]}
    entry = (await wire.do("roll", character="dash", **shot))["seq"]
    gm = await seat("gm")
    await expect(gm.card(entry)).to_contain_text("17 vs 20")
    await gm.press(f"Undo entry {entry}")
    await gm.fill({"Correct": True, "Difficulty": 17, "Reason": "He was closer"})
    await expect(gm.dialog).to_contain_text("Goes differently")
    await gm.submit()
    await expect(gm.card(entry)).to_contain_text(re.compile(r"17 vs 17\s*Success"))


async def test_one_who_falls_after_being_asked_does_not_hold_up_the_rest(wire, seat):
    asked = {"characters": ["dash", "kira", "bex"], "command": {"type": "roll", "skill": "search"}}
    await wire.do("request_roll", **asked)
    await wire.do("injure", character="dash", level="incapacitated")
    gm = await seat("gm")
    await gm.press("Roll for them all")
    await expect(gm.page.locator("holotable-prompts")).to_contain_text("Dash is unconscious")
    [request] = (await wire.query("state"))["requests"]
    assert request["waiting"] == ["dash"]


async def test_an_action_from_the_gms_menu_shows_its_odds_too(wire, seat):
    gm = await seat("gm")
    await gm.select("Kira")
    await gm.press("More for Kira")
    await gm.dialog.get_by_role("button", name=re.compile("^Roll")).click()
    await gm.fill({"Skill": "Strength", "Difficulty": 9})
    await expect(gm.dialog.locator(".forecast")).to_contain_text(re.compile("100%.*20D against 9"))


@pytest.mark.parametrize("by_post", [True, False])
async def test_targets_in_other_scenes_are_listed_apart(wire, seat, by_post):
    await wire.do("set_options", options={"players_run_scenes": by_post})
    await wire.do("open_scene", scene="roof", name="The roof", characters=["kira"])
    alice = await seat("alice")
    await alice.pick("Attack: Blaster pistol")
    target = alice.field("Target")
    await expect(target.locator("> option")).to_have_text(["Choose…", "Bex", "Jun"])
    await expect(target.locator("optgroup[label='In other scenes'] option")).to_have_text(["Kira"])
    await alice.submit({"Target": ["Jun"]})
    await expect(alice.cards.last).to_contain_text("Jun")
