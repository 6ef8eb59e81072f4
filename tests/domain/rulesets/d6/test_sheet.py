import json

import msgspec
import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec

GRENADE = {"skill": "grenade", "damage": "5D"}


def added(**sheet):
    spec = Spec(D6)
    spec.when({"type": "add_character", "character": "oro", "name": "Oro", "sheet": sheet})
    return json.loads(msgspec.json.encode(spec.log.table.game.characters["oro"].sheet))


def test_a_sheet_keeps_what_the_rules_do_not_play():
    given = {"species": "Duros", "description": "Tall.", "move": 9, "gear": ["Comlink"]}
    given |= {"credits": 750, "notes": "Owes Jorra."}
    assert given.items() <= added(**given).items()


def test_weapons_whose_names_differ_only_in_case_are_both_kept_and_told_apart():
    """The first release took such a sheet, so programs may send one and old logs hold them."""
    weapons = {"Club": {"skill": "brawling", "damage": "4D"}}
    weapons["club"] = {"skill": "brawling", "damage": "6D"}
    spec = Spec(D6, wild_die="off").given("oro", weapons=weapons).given("vex", defence="none")
    for name, dice in [("Club", 4), ("club", 6)]:
        hit = {"attack": [6, 6], "damage": [1] * dice, "strength": [6, 6]}
        attack = spec.when("attack", character="oro", target="vex", weapon=name, dice=hit)
        assert len(attack.roll("damage")["faces"]) == dice


def test_a_weapon_has_ranges_and_zones():
    zones = [{"radius": 2, "damage": "5d"}, {"radius": 4, "damage": "4d + 1"}]
    sheet = added(weapons={"Frag": {**GRENADE, "ranges": [7, 20, 40], "blast": zones}})
    assert sheet["weapons"]["Frag"] == {
        **GRENADE,
        "ranges": [7, 20, 40],
        "blast": [{"radius": 2, "damage": "5D"}, {"radius": 4, "damage": "4D+1"}],
    }


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ranges": [7, 20]}, "short, medium and long"),
        ({"ranges": [7, 40, 20]}, "each beyond the last"),
        ({"blast": [{"radius": 4, "damage": "5D"}] * 2}, "beyond the last"),
        ({"blast": [{"radius": 4, "damage": "lots"}]}, "not a die code"),
    ],
)
def test_distances_out_of_order_are_refused(fields, cause):
    with pytest.raises(Refusal, match=cause):
        added(weapons={"Frag": {**GRENADE, **fields}})


def test_a_packs_weapon_is_checked_in_the_same_way():
    pack = """
        pack = { name = "Mine", ruleset = "d6" }
        [weapons.frag]
        skill = "grenade"
        damage = "5D"
        ranges = [9, 8, 7]
        blast = [{ radius = 2, damage = "lots" }]
    """
    with pytest.raises(Refusal, match=r"(?s)not a die code.*each beyond the last"):
        Spec(D6).when("load_pack", text=pack)
