"""Weapons and armour are taken up and put down, and an edit changes only what it says."""

import pytest

from holotable.server.plugins import load_plugin
from holotable.testing import Spec

GUN, KNIFE = {"skill": "blaster", "damage": "6D"}, {"skill": "melee-combat", "damage": "STR+1D"}
VEST = {"name": "Vest", "physical": "+2D", "penalty": "-1D"}
ARMED = {
    "d6": {"weapons": {"Gun": GUN, "Knife": KNIFE}, "armour": VEST},
    "age": {"weapons": {"Gun": {"ranged": True}, "Knife": {"damage": "1d6 + STR"}}, "armour": 4},
}


def table_of(game, **sheet):
    return Spec(load_plugin(game).ruleset).given("ana", **sheet).given("foe", npc=True)


def attacks(table):
    labels = (each["label"] for each in table.actions("ana"))
    return [each.removeprefix("Attack: ") for each in labels if each.startswith("Attack: ")]


def edit(table, **sheet):
    table.when("edit_character", character="ana", sheet=sheet)


@pytest.mark.parametrize("game", ARMED)
def test_a_weapon_that_is_put_down_cannot_be_used_until_it_is_taken_up(game):
    table = table_of(game, **ARMED[game])
    table.when("put_down", by="ana", character="ana", weapon="gun")
    assert "Gun" not in attacks(table)
    shot = {"by": "ana", "character": "ana", "target": "foe", "weapon": "Gun"}
    assert table.refused("attack", **shot).code == "put_down"
    assert table.refused("put_down", character="ana", weapon="Gun").code == "no_change"
    [offered] = [each for each in table.actions("ana") if each["label"] == "Take up Gun"]
    table.when(offered["command"], by="ana")
    assert table.when("attack", **shot).of("rolled")


@pytest.mark.parametrize(
    ("game", "stat", "worn", "bare"), [("d6", "Dexterity", "1D", "2D"), ("age", "Armour", "4", "0")]
)
def test_armour_counts_only_while_it_is_worn(game, stat, worn, bare):
    table = table_of(game, **ARMED[game])
    table.when("put_down", by="ana", character="ana", armour=True)
    assert table.stats("ana")[stat]["value"] == bare
    table.when("take_up", by="ana", character="ana", armour=True)
    assert table.stats("ana")[stat]["value"] == worn


def test_d6_armour_that_is_off_stops_nothing():
    table = table_of("d6", **ARMED["d6"])
    table.when("put_down", character="ana", armour=True)
    assert "Vest" not in repr(table.when("hazard", character="ana", damage="1D").events)


def test_a_packs_weapon_can_be_put_down_and_no_other_takes_its_place():
    table = table_of("d6", skills={"blaster": "4D"})
    table.when("put_down", character="ana", weapon="blaster-pistol")
    assert attacks(table) == ["Unarmed"]
    table.when("take_up", character="ana", weapon="blaster-pistol")
    assert attacks(table) == ["Blaster pistol", "Unarmed"]


def test_adding_a_knife_leaves_the_blaster_in_hand():
    table = table_of("d6", skills={"blaster": "4D"})
    edit(table, weapons={"Knife": KNIFE})
    assert attacks(table) == ["Blaster pistol", "Knife", "Unarmed"]


@pytest.mark.parametrize("name", ["Gun", "Blaster pistol"])
@pytest.mark.parametrize("chosen", [True, False])
def test_a_renamed_weapon_stays_in_hand(name, chosen):
    table = table_of("d6", weapons={name: GUN, "Knife": KNIFE}, weapon=name if chosen else None)
    edit(table, weapons={"Knife": KNIFE, "Old Faithful": GUN})
    assert attacks(table) == ["Old Faithful", "Knife", "Unarmed"]


def test_removing_the_weapon_in_hand_conjures_no_other():
    table = table_of("d6", skills={"blaster": "4D"}, weapons={"Gun": GUN}, weapon="Gun")
    edit(table, weapons={})
    assert attacks(table) == ["Unarmed"]


@pytest.mark.parametrize("game", ARMED)
def test_a_renamed_weapon_keeps_its_place_and_stays_down(game):
    table = table_of(game, **ARMED[game])
    table.when("put_down", character="ana", weapon="Gun")
    gun, knife = table["ana"]["sheet"]["weapons"].values()
    edit(table, weapons={"Knife": knife, "Old Faithful": gun})
    sheet = table["ana"]["sheet"]
    assert ([*sheet["weapons"]], sheet["put_down"]) == (["Old Faithful", "Knife"], ["Old Faithful"])


@pytest.mark.parametrize(
    ("game", "sheet", "command", "forgetting"),
    [
        (
            "d6",
            {"skills": {"sense": "12D"}, "powers": ["life-detection"], "force_sensitive": True},
            {"type": "use_power", "power": "life-detection"},
            {"powers": []},
        ),
        ("age", {"talent": "master"}, {"type": "conceal"}, {"talent": "none"}),
        (
            "d100",
            {"force_power": 200, "disciplines": ["shielding"]},
            {"type": "use_power", "power": "shield"},
            {"disciplines": []},
        ),
    ],
)
def test_a_power_that_is_removed_comes_down(game, sheet, command, forgetting):
    table = table_of(game, **sheet)
    table.when(command, character="ana")
    edit(table, species="Human")
    assert table.effects("ana")
    edit(table, **forgetting)
    assert table.effects("ana") == []
