"""An edit that says what it began from changes only what its sender changed."""

import pytest

from holotable.domain.edits import Void
from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.engine.test_undo import previewed

BLASTER = {"skill": "blaster", "damage": "4D"}


@pytest.fixture
def spec():
    spec = Spec(D6)
    skills = {"dodge": "3D", "lightsaber": "5D"}
    sheet = {"skills": skills, "weapons": {"Pistol": BLASTER}, "powers": ["concentration"]}
    spec.when("add_character", character="kira", name="Kira", sheet=sheet)
    return spec


def edit(was, wants):
    return {"character": "kira", "was": was, "sheet": wants}


def raise_lightsaber(spec):
    spec.when("adjust", character="kira", pool="character_points", value=20, reason="Award")
    return spec.when("raise_skill", character="kira", skill="lightsaber")


def test_a_raise_bought_meanwhile_stays_and_can_still_be_undone(spec):
    raised = raise_lightsaber(spec)
    spec.when("edit_character", **edit({"skills": {"dodge": "3D"}}, {"skills": {"dodge": "4D"}}))
    assert spec["kira"]["sheet"]["skills"] == {"dodge": "4D", "lightsaber": "5D+1"}
    spec.void(raised)
    assert spec["kira"]["sheet"]["skills"] == {"dodge": "4D", "lightsaber": "5D"}


def test_without_was_a_field_is_replaced_whole(spec):
    spec.when("edit_character", character="kira", sheet={"skills": {"dodge": "4D"}})
    assert spec["kira"]["sheet"]["skills"] == {"dodge": "4D"}


@pytest.mark.parametrize("wants", [{"lightsaber": "6D"}, {}])
def test_changing_what_has_changed_is_refused_until_it_is_meant(spec, wants):
    raise_lightsaber(spec)
    command = edit({"skills": {"lightsaber": "5D"}}, {"skills": wants})
    refusal = spec.refused("edit_character", **command)
    assert refusal.code == "sheet_changed"
    assert "Kira's lightsaber (skills) has become 5D+1" in refusal.message
    spec.when("edit_character", **command, overwrite=True)
    assert spec["kira"]["sheet"]["skills"] == {"dodge": "3D", **wants}


def test_lists_and_the_parts_of_a_row_are_merged(spec):
    theirs = {"powers": ["concentration", "telekinesis"]}
    theirs["weapons"] = {"Pistol": {**BLASTER, "damage": "5D"}}
    spec.when("edit_character", character="kira", sheet=theirs)
    was = {"powers": ["concentration"], "weapons": {"Pistol": BLASTER}}
    wants = {"powers": ["life-sense"], "weapons": {"Pistol": {**BLASTER, "melee": True}}}
    spec.when("edit_character", **edit(was, wants))
    sheet = spec["kira"]["sheet"]
    assert sorted(sheet["powers"]) == ["life-sense", "telekinesis"]
    assert sheet["weapons"] == {"Pistol": {"skill": "blaster", "damage": "5D", "melee": True}}


def test_an_edit_that_comes_to_nothing_is_not_stored(spec):
    command = edit({"skills": {"dodge": "3D"}}, {"skills": {"dodge": "3d"}})
    assert spec.refused("edit_character", **command).code == "no_change"


def test_was_may_not_name_a_field_that_the_edit_leaves_out(spec):
    refusal = spec.refused("edit_character", **edit({"powers": []}, {"droid": True}))
    assert (refusal.code, "'powers'" in refusal.message) == ("bad_field", True)


@pytest.mark.parametrize(
    ("field", "rows"),
    [
        ("skills", {"First Aid": "3D", "first-aid": "4D"}),
        ("attributes", {"Strength": "3D", "strength": "4D"}),
    ],
)
def test_two_spellings_of_one_row_are_refused(spec, field, rows):
    for command, who in ("edit_character", "kira"), ("add_character", "oren"):
        refusal = spec.refused(command, character=who, name="Anyone", sheet={field: rows})
        assert refusal.code == "bad_sheet"
        assert all(repr(name) in refusal.message for name in rows)


def test_rows_that_the_game_tells_apart_are_both_kept(spec):
    spec.when(
        "edit_character", character="kira", sheet={"weapons": {"E11": BLASTER, "e11": BLASTER}}
    )
    assert list(spec["kira"]["sheet"]["weapons"]) == ["E11", "e11"]


def test_the_preview_of_an_undo_spells_the_edit_out(spec):
    edited = spec.when("edit_character", character="kira", sheet={"droid": True})
    assert previewed(spec, Void(edited.seq)).lines == [
        f"Entry {edited.seq} (Kira's sheet is edited: Droid no → yes) is voided.",
        "Kira: Droid yes → no.",
    ]
