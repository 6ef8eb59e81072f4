from holotable.domain import api
from tests.api_reference import PAGE, page


def test_the_reference_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), "Run: python -m tests.api_reference"


def test_it_has_every_name_with_its_signature():
    text = page()
    assert [name for name in api.__all__ if f"### {name}\n" not in text] == []
    assert "def choose(kind: str, word: str, choices: Collection[str]) -> str:" in text
