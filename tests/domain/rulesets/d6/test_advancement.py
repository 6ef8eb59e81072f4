"""An attribute costs ten points for each die. A specialisation costs half a point, rounded up."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec


@pytest.fixture
def table():
    return Spec(D6).given(
        "ana",
        attributes={"dexterity": "2D+2"},
        skills={"blaster": "5D+2", "con": "3D", "sense": "1D"},
        specialisations={"Rifles": {"skill": "blaster", "dice": "7D"}},
        character_points=25,
    )


def test_an_attribute_takes_its_skills_up_with_it(table):
    table.when("raise_attribute", by="ana", character="ana", attribute="Dex")
    sheet = table["ana"]["sheet"]
    assert sheet["attributes"]["dexterity"] == "3D"
    assert sheet["skills"] == {"blaster": "6D", "con": "3D", "sense": "1D"}
    assert sheet["specialisations"]["Rifles"]["dice"] == "7D+1"
    assert table.pool("ana", "character_points") == 25 - 20
    assert "30" in table.refused("raise_attribute", character="ana", attribute="dexterity").message


def test_a_specialisation_starts_a_pip_above_its_skill(table):
    table.when("specialise", by="ana", character="ana", skill="blaster", name="Pistols")
    assert table["ana"]["sheet"]["specialisations"]["Pistols"] == {"skill": "blaster", "dice": "6D"}
    assert table.pool("ana", "character_points") == 25 - 3


def test_raising_a_specialisation_costs_half(table):
    table.when("raise_skill", by="ana", character="ana", skill="Rifles")
    assert table.pool("ana", "character_points") == 25 - 4


@pytest.mark.parametrize(
    ("skill", "name", "code"),
    [
        ("sense", "Far", "bad_field"),
        ("dexterity", "Hands", "bad_field"),
        ("blaster", "rifles", "already_known"),
        ("blaster", "Dodge", "already_known"),
    ],
)
def test_what_cannot_be_a_specialisation(table, skill, name, code):
    assert table.refused("specialise", character="ana", skill=skill, name=name).code == code
