"""Run this module to write docs/d6-powers.md again."""

from pathlib import Path

from holotable.domain.rulesets.d6.ui.reference import markdown
from tests.domain.rulesets.d6.published import WHOLE
from tests.domain.rulesets.d6.tables import CONTENT

PAGE = Path(__file__).parents[4] / "docs" / "d6-powers.md"


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == markdown(WHOLE, CONTENT.powers)


if __name__ == "__main__":
    PAGE.write_text(markdown(WHOLE, CONTENT.powers), "utf-8")
