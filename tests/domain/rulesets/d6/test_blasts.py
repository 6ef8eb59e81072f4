"""Grenades, and what the GM does to several characters at once."""

import pytest

from tests.domain.rulesets.d6.tables import Table, told

HIT, MISS = {"attack": (3, 12)}, {"attack": (3, 6)}


def throw(table, zones, rolls, **fields):
    return table.do("blast", "dash", rolls, weapon="frag-grenade", zones=zones, **fields)


def test_each_zone_has_one_roll_of_its_own_damage():
    table = Table().given("rat", npc=True, defence="none")
    rolls = {"damage": (5, 20), "damage#2": (3, 12)}
    rolls |= {"vex_strength": (3, 15), "rat_strength": (2, 4), "kira_strength": (3, 12)}
    thrown = throw(table, {"vex": 1, "kira": 3, "rat": 1}, HIT | rolls, by="dash")
    assert thrown.roll("attack")["target"] == 10
    assert [table.conditions(who) for who in ("vex", "rat", "kira")] == [
        {"wounded"},
        {"killed"},
        set(),
    ]


@pytest.mark.parametrize(
    ("distance", "scatter", "zones"),
    [("short", [1], [1, 3]), ("short", [3], [2, 4]), ("medium", [3, 3], [4, None])],
)
def test_a_miss_lands_wide(distance, scatter, zones):
    thrown = throw(Table(), {"vex": 1, "kira": 3}, MISS | {"scatter": scatter}, range=distance)
    assert told(thrown, "zone") == zones


@pytest.mark.parametrize(("start", "dodge", "zone"), [(1, 12, 1), (1, 13, 2), (4, 13, None)])
def test_a_dodge_that_beats_the_throw_gets_her_one_zone_out(start, dodge, zone):
    table = Table(vex={"defence": "dodge"})
    assert told(throw(table, {"vex": start}, HIT | {"defence": (3, dodge)}), "zone") == [zone]


def test_character_points_can_go_on_a_zones_damage():
    table = Table()
    thrown = throw(table, {"vex": 4}, HIT | {"damage": (2, 6), "strength": (3, 6)})
    table.do("add_points", "dash", {"damage": [4]}, entry=thrown.seq, roll="damage", points=1)
    assert table.conditions("vex") == {"wounded"}


def test_the_thrower_can_be_caught_and_the_dead_are_passed_over():
    table = Table()
    table.injure("vex", "killed")
    thrown = throw(table, {"vex": 1, "dash": 4}, HIT)
    assert [each["character"] for each in thrown.of("told") if "zone" in each["data"]] == ["dash"]


def test_a_throw_that_makes_no_sense_is_refused():
    table = Table().given("spy", hidden=True)
    grenade = {"character": "dash", "weapon": "frag-grenade"}
    assert table.no("blast", **grenade) == "missing_input"
    assert table.no("blast", **grenade, zones={"vex": 5}) == "bad_field"
    assert table.no("blast", **grenade, zones={"spy": 1}, by="dash") == "unknown_character"
    assert table.no("blast", "dash", zones={"vex": 1}) == "no_blast"


def test_the_menu_names_the_zones_and_a_grenade_is_not_her_usual_weapon():
    table = Table().given("ana", skills={"grenade": "4D"})
    combat = {each["label"]: each for each in table.actions("ana") if each["group"] == "Combat"}
    assert "Attack: Unarmed" in combat
    assert combat["Throw: Frag grenade"]["asks"][0]["row_choices"] == {
        "1": "0 to 2 m (5D)",
        "2": "2 to 4 m (4D)",
        "3": "4 to 6 m (3D)",
        "4": "6 to 10 m (2D)",
    }


def test_a_hazard_strikes_several_and_a_hidden_victim_stays_hidden():
    table = Table().given("spy", hidden=True)
    fall = table.do("hazard", "kira", damage="4D", others=["spy"], farther_out={"vex": "2D"})
    dice = {who: fall.roll("damage", who)["terms"][0]["value"] for who in ("kira", "spy", "vex")}
    assert dice == {"kira": "4D", "spy": "4D", "vex": "2D"}
    seen = table.now(fall, "dash")
    assert {each["character"] for each in seen.of("rolled")} == {"kira", "vex"}
    assert "spy" not in str(seen.events).lower()


def test_a_squad_is_injured_at_once_and_its_dead_are_passed_over():
    table = Table()
    table.injure("vex", "killed")
    table.injure("vex", "wounded", others=["kira", "dash"])
    assert table.conditions("kira") == table.conditions("dash") == {"wounded"}
    assert table.no("injure", level="wounded", others=["kira"]) == "repeated_character"
