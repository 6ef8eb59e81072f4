"""Undo after an upgrade. In the corrected edition, an even total turns a check the other way."""

import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.commands.registry import plugin_for
from holotable.domain.edits import Void
from holotable.domain.engine.decide import Request, begin_entry
from holotable.domain.rulesets.d100 import D100
from holotable.projections.views.undo_preview import preview
from holotable.server.application.environment import SeededEnvironment
from holotable.testing import corrected, reworded


def upgrade(spec, edition):
    spec.referee = plugin_for(edition(D100))


def bolt(spec, who, face):
    dice = {f"{who}.check": [face]}
    return spec.when("use_power", by=who, character=who, power="force-lightning", dice=dice)


def revised(spec, amendment):
    return sorted({each.entry for _, each in spec.log.history.entry(amendment.seq).revisions()})


def test_the_roll_that_a_bug_hit_can_be_voided_and_the_rest_keep_their_results(spec):
    rolls = [spec.when("roll", character="kira", faces=[face]) for face in (2, 4, 60, 3)]
    upgrade(spec, corrected)
    assert revised(spec, spec.void(rolls[0])) == [rolls[0].seq]
    assert [spec.now(each).roll()["success"] for each in rolls[1:]] == [True, True, True]


def test_rewording_does_not_widen_a_void(spec):
    first, *_ = [bolt(spec, who, 11) for who in ("kira", "oren", "kira")]
    upgrade(spec, reworded)
    assert revised(spec, spec.void(first)) == [first.seq]
    assert spec.pool("kira", "force_points") == spec.pool("oren", "force_points")


def test_a_reworded_lapse_stays_as_it_was(spec):
    talk = spec.when("narrate", text="Rain")
    added = spec.when("add_character", character="rey", name="Rey")
    lapsed = spec.when("roll", character="rey")
    spec.void(added)
    before = spec.now(lapsed)
    upgrade(spec, reworded)
    assert revised(spec, spec.void(talk)) == [talk.seq]
    assert spec.now(lapsed) == before


@pytest.fixture
def bolts(spec):
    """Kira's second bolt, and Oren's, succeeded under rules that would now fail them."""
    made = bolt(spec, "kira", 11), bolt(spec, "kira", 12), bolt(spec, "oren", 12)
    upgrade(spec, corrected)
    return made


def test_an_entry_whose_character_has_changed_takes_todays_result(spec, bolts):
    first, second, orens = bolts
    assert revised(spec, spec.void(first)) == [first.seq, second.seq]
    assert spec.now(second).roll("check")["success"] is False
    assert spec.now(orens).roll("check")["success"] is True


def test_the_preview_says_which_entries_come_under_todays_rules(spec, bolts):
    first, second, _ = bolts
    builder = begin_entry(
        spec.referee, spec.log.history, None, FIRST_GM, Request("", {}), SeededEnvironment("")
    )
    foreseen = preview(builder, [Void(first.seq)])
    assert [each.entry for each in foreseen.entries if each.other_rules] == [second.seq]
    assert sum("another version of the rules" in line for line in foreseen.lines) == 1


@pytest.mark.parametrize("way_back", ["restore", "void the amendment"])
def test_taking_a_void_back_brings_the_old_results_back(spec, bolts, way_back):
    before = spec.state(), [*map(spec.now, bolts)]
    amendment = spec.void(bolts[0])
    if way_back == "restore":
        spec.amend({"type": "restore", "entry": bolts[0].seq})
    else:
        spec.void(amendment)
    assert (spec.state(), [*map(spec.now, bolts)]) == before


def test_an_old_result_comes_back_though_the_void_drew_a_new_die_for_its_entry(spec):
    first = bolt(spec, "kira", 11)
    aimed = {"character": "kira", "power": "force-lightning", "targets": ["oren"]}
    missed = spec.when("use_power", by="kira", **aimed, dice={"kira.check": [98]})
    upgrade(spec, corrected)
    before = spec.state(), spec.now(missed).events
    spec.void(first)
    assert spec.now(missed).roll("defence")["character"] == "oren"
    spec.amend({"type": "restore", "entry": first.seq})
    assert (spec.state(), spec.now(missed).events) == before


def test_a_corrected_entry_takes_todays_result(spec, bolts):
    orens = bolts[2]
    command = {"type": "use_power", "character": "oren", "power": "force-lightning"}
    spec.amend({"type": "replace", "entry": orens.seq, "command": {**command, "manner": "Low"}})
    assert spec.now(orens).roll("check")["success"] is False
