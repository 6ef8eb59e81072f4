"""Optional built-in packs, in a game that is given one for these tests."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec

EXTRA = """
[pack]
name = "Extra"
ruleset = "d100"

[powers.glow]
name = "Glow"
discipline = "darkness"
casting = 1
"""


@pytest.fixture(autouse=True)
def extra(monkeypatch):
    monkeypatch.setattr(D100, "optional_packs", {"extra": EXTRA})


def texts(spec):
    return {pack.name: pack.text for pack in spec.log.table.game.packs}


def test_a_table_has_it_only_if_it_is_named():
    assert "Extra" not in texts(Spec(D100))
    assert texts(Spec(D100, packs=["extra"]))["Extra"] == EXTRA


def test_it_loads_by_its_id_once_and_can_be_voided():
    spec = Spec(D100)
    loaded = spec.when("load_pack", text=" Extra ")
    assert texts(spec)["Extra"] == EXTRA
    assert spec.refused("load_pack", text="extra").code == "no_change"
    spec.void(loaded)
    assert "Extra" not in texts(spec)


def test_a_misspelt_id_is_corrected():
    assert "Did you mean 'extra'?" in Spec(D100).refused("load_pack", text="extar").message


def test_it_does_not_overwrite_a_power_of_the_tables_own():
    spec = Spec(D100, packs=[EXTRA.replace("Extra", "House")])
    refusal = spec.refused("load_pack", text="extra")
    assert "your pack House defines: powers.glow" in refusal.message


def test_a_new_release_reaches_it_only_by_an_update(monkeypatch):
    spec, without = Spec(D100), Spec(D100)
    loaded = spec.when("load_pack", text="extra")
    corrected = EXTRA.replace("casting = 1", "casting = 2")
    monkeypatch.setattr(D100, "optional_packs", {"extra": corrected})
    spec.void(loaded)
    spec.amend({"type": "restore", "entry": loaded.seq})
    assert texts(spec)["Extra"] == EXTRA
    spec.when("update_packs")
    assert texts(spec)["Extra"] == corrected
    assert without.refused("update_packs").code == "no_change"
