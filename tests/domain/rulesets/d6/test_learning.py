import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec
from tests.domain.rulesets.d6.tables import CONTENT, Table

PREREQUISITES = {
    "danger-sense": {"life-detection"},
    "life-sense": {"life-detection"},
    "combat-sense": {"life-detection", "danger-sense"},
    "receptive-telepathy": {"life-sense"},
    "projective-telepathy": {"receptive-telepathy"},
    "farseeing": {"life-sense"},
    "injure-kill": {"life-sense"},
    "force-lightning": {"injure-kill"},
    "reduce-injury": {"control-pain"},
    "remain-conscious": {"control-pain"},
    "return-another-to-consciousness": {"remain-conscious"},
    "control-anothers-pain": {"control-pain"},
    "accelerate-anothers-healing": {"control-anothers-pain"},
    "transfer-force": {"control-anothers-pain"},
    "inflict-pain": {"control-pain", "life-sense"},
    "rage": {"hibernation-trance"},
    "emptiness": {"hibernation-trance"},
    "short-term-memory-enhancement": {"hibernation-trance"},
    "force-lights": {"absorb-dissipate-energy"},
    "warp-matter": {"telekinesis"},
}


def school(teacher=None, **student):
    return Table(teacher, {"force_sensitive": True, "character_points": 30, **student})


def spent(table):
    return 30 - table.pool("dash", "character_points")


def test_the_prerequisites_of_all_35_powers():
    assert len(CONTENT.powers) == 35
    assert {
        key: set(p.requires) for key, p in CONTENT.powers.items() if p.requires
    } == PREREQUISITES


def test_a_new_skill_takes_a_week_and_ten_points_and_brings_a_power():
    table = school()
    table.do(
        "learn_skill", "dash", by="dash", skill="control", teacher="kira", power="Control Pain"
    )
    sheet = table["dash"]["sheet"]
    assert (sheet["skills"]["control"], sheet["powers"]) == ("1D", ["control-pain"])
    assert (spent(table), table["dash"]["clock"]) == (10, 7 * 86_400)


def test_the_first_power_can_be_chosen_later():
    table = school()
    table.do("learn_skill", "dash", skill="sense", teacher="kira")
    table.do("learn_power", "dash", power="life-detection", teacher="kira")
    assert spent(table) == 10


@pytest.mark.parametrize(
    ("table", "fields", "code"),
    [
        (lambda: school(), {}, "missing_input"),
        (lambda: school({"skills": {"control": "2D+2"}}), {"teacher": "kira"}, "unfit_teacher"),
        (lambda: school(force_sensitive=False), {"teacher": "kira"}, "not_sensitive"),
        (lambda: school(character_points=9), {"teacher": "kira"}, "not_enough_points"),
        (lambda: school(), {"teacher": "kira", "power": "life-detection"}, "wrong_skill"),
        (lambda: school(), {"teacher": "kira", "power": "reduce-injury"}, "prerequisite"),
        (lambda: school(), {"teacher": "vex", "by": "dash"}, "not_allowed"),
    ],
)
def test_what_a_new_skill_needs(table, fields, code):
    assert table().no("learn_skill", "dash", skill="control", **fields) == code


@pytest.mark.parametrize(
    ("skill", "teacher", "cost", "raised"),
    [
        ("control", "kira", 3, "4D"),
        ("control", None, 6, "4D"),
        ("blaster", None, 4, "4D+1"),
        ("con", None, 3, "3D+1"),
    ],
)
def test_a_pip_costs_the_number_before_the_d(skill, teacher, cost, raised):
    table = school(skills={"control": "3D+2"})
    table.do("raise_skill", "dash", skill=skill, teacher=teacher)
    assert (spent(table), table["dash"]["sheet"]["skills"][skill]) == (cost, raised)


def test_a_teacher_must_be_better_than_the_student():
    table = school(skills={"control": "5D"})
    assert table.no("raise_skill", "dash", skill="control", teacher="kira") == "unfit_teacher"


def test_a_power_costs_a_pip_gained_or_five_points_for_each_skill():
    table = school(skills={"control": "1D", "sense": "1D", "alter": "1D"})
    table.do("learn_power", "dash", power="affect-mind", teacher="kira")
    assert spent(table) == 15
    table.do("raise_skill", "dash", skill="control", teacher="kira")
    table.do("learn_power", "dash", power="lightsaber-combat", teacher="kira")
    assert spent(table) == 15 + 1 + 5
    assert table.no("learn_power", "dash", power="concentration") == "missing_input"
    assert table.no("learn_power", "dash", power="concentration", teacher="vex") == "unfit_teacher"


def test_warp_matter_costs_fifteen_alone():
    table = school(skills={"alter": "2D"}, powers=["telekinesis"])
    table.do("learn_power", "dash", power="warp-matter")
    assert spent(table) == 15


@pytest.mark.parametrize(("control", "warnings"), [("6D", 0), ("6D+1", 1)])
def test_starting_force_skills_come_out_of_the_attribute_dice(control, warnings):
    sheet = {"skills": {"control": control}, "force_sensitive": True}
    outcome = Spec(D6).when("add_character", character="x", name="X", sheet=sheet)
    assert len(outcome.of("told")) == warnings
