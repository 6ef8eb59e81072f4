"""A sheet is taken as people write it."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec


def stored(**sheet):
    return Spec(D6).given("ana", **sheet)["ana"]["sheet"]


@pytest.mark.parametrize(
    ("field", "written", "meant"),
    [
        ("physical", "+1D", "1D"),
        ("energy", "+1", "0D+1"),
        ("energy", "+1d+2", "1D+2"),
        ("penalty", "-1D", "1D"),
        ("penalty", "\u22122", "0D+2"),
        ("penalty", "1D", "1D"),
    ],
)
def test_armour(field, written, meant):
    assert stored(armour={field: written})["armour"][field] == meant


@pytest.mark.parametrize(
    ("written", "meant"),
    [("STR+1D", "1D"), ("Strength + 2", "0D+2"), ("str.+1d+1", "1D+1"), ("STR", "0D")],
)
def test_damage_that_adds_strength(written, meant):
    knife = stored(weapons={"Knife": {"skill": "melee-combat", "damage": written}})["weapons"]
    assert (knife["Knife"]["damage"], knife["Knife"]["adds_strength"]) == (meant, True)


def test_short_names():
    sheet = {"attributes": {"Dex": "4D", "MECH.": "3D"}, "skill_attributes": {"darts": "Dex"}}
    table = Spec(D6).given("ana", powers=["Concentrate"], **sheet)
    sheet = table["ana"]["sheet"]
    assert (sheet["attributes"]["dexterity"], sheet["attributes"]["mechanical"]) == ("4D", "3D")
    assert (sheet["powers"], sheet["skill_attributes"]) == (
        ["concentration"],
        {"darts": "dexterity"},
    )
    assert table.when("roll", character="ana", skill="Dex").roll()["label"] == "Dexterity"


@pytest.mark.parametrize(
    "sheet",
    [
        {"armour": {"physical": "-1D"}},
        {"weapons": {"Knife": {"skill": "brawling", "damage": "STR+lots"}}},
        {"attributes": {"Dex": "3D", "dexterity": "4D"}},
    ],
)
def test_what_has_no_clear_meaning_is_still_refused(sheet):
    assert (
        Spec(D6).refused("add_character", character="a", name="A", sheet=sheet).code == "bad_sheet"
    )
