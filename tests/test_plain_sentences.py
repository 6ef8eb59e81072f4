"""No sentence of the rules shows a person the name of a field or a command."""

import ast
import re
from pathlib import Path

DOMAIN = Path(__file__).parent.parent / "domain"
MARKED = re.compile("`[^`]*`")  # the page shows these as labels
SENTENCE = re.compile(r"\. |\.$")
NAME = re.compile(r"\b[a-z]+_[a-z_]+\b")


def sentences(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
    texts = (str(e.value) for e in nodes if isinstance(e, ast.Constant) and e not in docstrings)
    return [text for text in texts if " " in text and SENTENCE.search(text)]


def test_every_such_name_is_marked():
    found = [text for path in DOMAIN.rglob("*.py") for text in sentences(path)]
    assert len(found) > 500
    assert [text for text in found if NAME.search(MARKED.sub("", text))] == []
