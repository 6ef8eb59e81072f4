from pathlib import Path

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec

PACK = (Path(__file__).parents[4] / "examples/packs/d6-three-powers.toml").read_text("utf-8")


def table():
    sheet = {
        "force_sensitive": True,
        "skills": {"sense": "4D", "alter": "4D", "dodge": "4D", "blaster": "4D"},
        "relationships": {"oren": "close_kin"},
        "powers": ["bending-reed", "borrowed-calm", "thunderclap"],
    }
    return Spec(D6, packs=[PACK]).given("kira", **sheet).given("oren").given("guard", npc=True)


def use(spec, power, faces, **fields):
    return spec.when("use_power", character="kira", power=power, faces=faces, **fields)


def test_bending_reed_trades_attack_for_defence():
    spec = table()
    use(spec, "bending-reed", [4, 4, 4, 4])
    dodge = spec.when("roll", character="kira", skill="dodge").roll()
    attack = spec.when("attack", character="kira", target="guard").roll("attack")
    assert {"source": "Bending Reed", "value": "+2D"} in dodge["terms"]
    assert {"source": "Bending Reed", "value": "-1D"} in attack["terms"]


@pytest.mark.parametrize(("faces", "bonus"), [([4, 4, 4, 2], "+1D"), ([4, 4, 4, 3], "+2D")])
def test_borrowed_calm_lifts_stuns_and_grows_with_its_margin(faces, bonus):
    spec = table()
    spec.when("injure", character="oren", level="stunned")
    assert use(spec, "borrowed-calm", faces, targets=["oren"]).roll()["target"] == 10
    [effect] = spec["oren"]["effects"]
    assert (spec["oren"]["conditions"], bonus in str(effect["data"])) == ([], True)


@pytest.mark.parametrize(
    ("degree", "target", "dice", "dark"), [("deafening", 15, 4, 0), ("rupturing", 20, 5, 1)]
)
def test_thunderclap_has_two_degrees(degree, target, dice, dark):
    spec = table()
    outcome = use(spec, "thunderclap", [6, 6, 6, 5], degree=degree, targets=["guard"])
    assert outcome.roll("alter")["target"] == target
    assert outcome.roll("damage")["terms"][0]["value"] == f"{dice}D"
    assert spec.pool("kira", "dark_side_points") == dark


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("[powers.telekinesis.degree.rows.10-kg]\nup_to = 1", "10-kg: It overlaps the rows before"),
        ('[powers.telekinesis.degree.rows.moon]\nlabel = "A moon"', "give `up_to` or `below`"),
        (
            '[powers.control-pain]\nby_wound = [{ label = "A", wounds = ["wounded"] },'
            ' { label = "B", wounds = ["killed", "wounded"] }]',
            "by_wound[1].wounds: It overlaps a row before: both cover wounded",
        ),
    ],
)
def test_overlapping_rows_are_refused(change, problem):
    assert problem in Spec(D6).refused("load_pack", text=f"{PACK}\n{change}").message
