"""Run this module to write docs/d6-powers.md again."""

import re
from pathlib import Path

import pytest

from holotable.domain.rulesets.d6.model.mechanics import Report
from holotable.domain.rulesets.d6.ui.reference import markdown
from tests.domain.rulesets.d6.published import PUBLISHED, WHOLE
from tests.domain.rulesets.d6.tables import CONTENT

PAGE = Path(__file__).parents[4] / "docs" / "d6-powers.md"


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == markdown(WHOLE, CONTENT.powers)


def test_no_description_names_a_field_or_a_command():
    named = {name for each in WHOLE.powers.values() for name in re.findall("`(.*?)`", each.summary)}
    assert named <= {"bound", "diseased", "fatigued", "maimed", "poisoned"}  # conditions


@pytest.mark.parametrize("row", ["The starter packs", "`published`"])
def test_the_counts_of_what_is_automated_are_current(row):
    def grade(power):
        if all(isinstance(each, Report) for each in (*power.mechanics(), *power.failure)):
            return 2
        return int(bool(power.left_to_gm))

    keys = PUBLISHED if row == "`published`" else CONTENT.powers
    grades = [grade(WHOLE.powers[key]) for key in keys]
    counts = " | ".join(str(grades.count(each)) for each in range(3))
    assert f"| {row} | {counts} |" in PAGE.with_name("packs.md").read_text("utf-8")


if __name__ == "__main__":
    PAGE.write_text(markdown(WHOLE, CONTENT.powers), "utf-8")
