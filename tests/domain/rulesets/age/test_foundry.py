import pytest

from tests.actors import actor, converted, item, warned


@pytest.fixture
def adept():
    return actor("age-adept")


def test_abilities_with_magic_standing_in_for_force(adept):
    result = converted(adept)
    assert (result.ruleset, result.name) == ("age", "Tam Orrel")
    assert list(result.sheet["abilities"].values()) == [1, -1, 2, 2, 3, 3, 0, 1, 1, 2]
    assert warned(result, "no Force ability", "Magic (3)")


def test_focuses_talent_and_powers(adept):
    result = converted(adept)
    assert result.sheet["focuses"] == ["alter", "alter", "self-discipline"]
    assert (result.sheet["talent"], result.sheet["trained"]) == ("journeyman", ["alter"])
    for name in ("Scouting", "Mind Trick", "Dual Strike", "powerPoints 10"):
        assert warned(result, "Left out", name)


def test_a_power_alone_makes_her_a_trained_novice(adept):
    adept["items"] = [item(adept, "Force push")]
    result = converted(adept)
    assert (result.sheet["talent"], result.sheet["trained"]) == ("novice", ["alter"])
    assert warned(result, "taken as a novice")


def test_health_and_defense_follow_the_game_mode(adept):
    result = converted(adept)
    assert (result.sheet["health"], result.pools) == (34, {"health": 27})
    assert result.sheet["defense"] == 10 + 2 + 1


@pytest.mark.parametrize(("stored", "taken"), [(99, 34), (-4, 0)])
def test_health_out_of_bounds_is_reported(adept, stored, taken):
    adept["system"]["health"]["value"] = stored
    result = converted(adept)
    assert result.pools == {"health": taken}
    assert warned(result, f"health is {stored}", f"taken as {taken}")


def test_only_what_is_equipped_counts(adept):
    result = converted(adept)
    assert result.sheet["armour"] == 3
    assert warned(result, "Left out", "defense 2", "not in use")
    assert warned(result, "Left out", "speed -1")
    item(adept, "Energy buckler")["system"]["equiped"] = True
    assert converted(adept).sheet["defense"] == 15


def test_weapons(adept):
    item(adept, "Blaster")["system"]["damageFormula"] = "2d6 + @level"
    result = converted(adept)
    saber, blaster = result.sheet["weapons"].values()
    assert (saber["damage"], saber["ability"]) == ("2d6+1 + willpower", "fighting")
    assert (saber["focus"], saber["penetrating"], saber["ranged"]) == ("lightsabers", True, False)
    assert (blaster["damage"], blaster["ability"], blaster["ranged"]) == ("1d6", "accuracy", True)
    assert warned(result, "@level", "taken as 1d6")


def test_an_old_pack_entry_with_its_defaults_left_out():
    sheet = converted(actor("age-old-npc")).sheet
    assert {key: value for key, value in sheet["abilities"].items() if value} == {
        "dexterity": -1,
        "fighting": 2,
        "strength": 3,
    }
    assert (sheet["health"], sheet["defense"], sheet["armour"]) == (18, 9, 2)
    assert (sheet["talent"], sheet["weapons"]["Club"]["damage"]) == ("novice", "1d6 +2 + strength")
