"""What a form is told of a sheet: its problems, its budget and the templates."""

import pytest

from holotable.projections.views.sheet_review import review_sheet, usable_templates
from holotable.server.plugins import load_plugin
from holotable.testing import Spec


def rules_of(game):
    table = Spec(load_plugin(game).ruleset)
    return table.referee.view(table.log.table.game, table.seat("gm")).rules


def found(review, kind):
    return {each.path: each.message for each in review.findings if each.kind == kind}


@pytest.mark.parametrize(
    ("game", "sheet", "paths"),
    [
        (
            "d6",
            {
                "move": -1,
                "attributes": {"dexterity": "three"},
                "skills": {"dodge": "4", "con": "3D"},
                "weapons": {"Gun": {"skill": "blastr", "damage": "big"}},
                "armour": {"energy": "some"},
            },
            "move attributes.dexterity skills.dodge weapons.Gun.skill weapons.Gun.damage "
            "armour.energy",
        ),
        (
            "age",
            {"health": "lots", "weapons": {"Axe": {"damage": "big"}}, "trained": ["alter", "x"]},
            "health weapons.Axe.damage trained.1",
        ),
        (
            "d100",
            {"tier": 0, "disciplines": ["cookery"], "defences": {"luck": 5}},
            "tier disciplines.0 defences.luck",
        ),
    ],
)
def test_every_problem_is_found_at_once_in_its_own_field(game, sheet, paths):
    problems = found(review_sheet(rules_of(game), sheet), "problem")
    assert {".".join(map(str, path)) for path in problems} == {*paths.split()}
    assert not any("In field" in message for message in problems.values())


def test_a_likely_slip_is_queried_and_stops_nothing():
    review = review_sheet(rules_of("d6"), {"skills": {"Contrl": "1D", "Dodge": "3D"}})
    assert found(review, "query") == {
        ("skills", "Contrl"): "No pack lists 'Contrl'. Did you mean Control?"
    }
    assert found(review, "problem") == {}


def test_an_unknown_power_becomes_a_note():
    sheet = {"powers": ["Force Flight", "Concentrate"], "notes": "Tall"}
    review = review_sheet(rules_of("d6"), sheet)
    assert [(each.path, each.kind) for each in review.findings] == [(("powers", 0), "query")]
    notes = "Tall\nOther powers: Force Flight"
    assert review.replacements == {"powers": ["Concentrate"], "notes": notes}


def test_d6s_budget_counts_force_skills_as_attributes_and_three_specialisations_as_a_die():
    narrow = {name: {"skill": "dodge", "dice": "6D"} for name in "abc"}
    sheet = {"skills": {"control": "1D", "dodge": "5D"}, "specialisations": narrow}
    budget = review_sheet(rules_of("d6"), sheet).budget
    assert [(each.spent, each.allowed, each.balance) for each in budget] == [
        ("13D", "18D", 15),
        ("4D", "7D", 9),
        ("3D", "2D", -3),
    ]


@pytest.mark.parametrize(("game", "count", "lines"), [("d6", 6, 2), ("age", 3, 1), ("d100", 3, 0)])
def test_each_template_is_sound_and_spends_its_whole_budget(game, count, lines):
    rules = rules_of(game)
    templates = usable_templates(rules)
    assert len(templates) == count
    for template in templates:
        review = review_sheet(rules, template.sheet)
        assert (review.findings, review.warnings) == ((), ()), template.name
        assert [each.balance for each in review.budget] == [0] * lines, template.name


@pytest.mark.parametrize(("game", "count"), [("d6", 12), ("age", 4), ("d100", 4)])
def test_each_stock_npc_is_sound(game, count):
    rules = rules_of(game)
    findings = {each.name: review_sheet(rules, each.sheet).findings for each in rules.stock_npcs}
    assert list(findings.values()) == [()] * count, findings


SCOUT = {
    "attributes": {"dexterity": "3D+1", "perception": "3D"},
    "skills": {"blaster": "4D+2", "sneak": "4D", "control": "1D", "whittling": "2D"},
    "specialisations": {"Rifles": {"skill": "blaster", "dice": "5D+2"}},
}


@pytest.mark.parametrize(
    ("dexterity", "expected"),
    [
        ("4d", {"blaster": "5D+1", "Rifles": "6D+1", "sneak": "4D"}),
        ("2D", {"blaster": "3D+1", "Rifles": "4D+1", "sneak": "4D"}),
        ("3D+1", {"blaster": "4D+2", "Rifles": "5D+2", "sneak": "4D"}),
        ("4", {"sneak": "4D"}),  # half typed
    ],
)
def test_d6_skills_keep_their_distance_from_an_attribute(dexterity, expected):
    typed = {**SCOUT, "attributes": {"dexterity": dexterity, "perception": "3D"}}
    review = review_sheet(rules_of("d6"), typed, opened_with=SCOUT)
    assert {each.path[1]: each.value for each in review.followers} == expected


def test_a_d6_skill_may_be_typed_as_what_it_adds():
    rules = rules_of("d6")
    typed = rules.sheet_type(
        attributes={"Dex": "3D+2"}, skills={"Blaster": "+1D+1", "dodge": "+2", "sense": "+1D"}
    )
    assert rules.accept(typed).skills == {"blaster": "5D", "dodge": "4D+1", "sense": "1D"}
    narrowed = {**SCOUT, "specialisations": {"Rifles": {"skill": "Blaster", "dice": "+2D"}}}
    assert review_sheet(rules, narrowed).budget[1].spent == "5D"  # 1D+1, 1D, 2D and two pips
