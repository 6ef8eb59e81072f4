"""A character is spoken of by its own pronouns, and nobody else by any."""

import ast
import re
from pathlib import Path

import pytest

from holotable.domain.state.pronouns import with_pronouns
from holotable.server.plugins import load_plugin
from holotable.testing import Spec

ROOT = Path(__file__).parent.parent
GENDERED = re.compile(r"\b(she|hers?|herself|he|him|his|himself)\b", re.IGNORECASE)
# These list the pronouns, or read them in pasted text.
EXEMPT = {
    "clients/web/drawing/written.js",
    "domain/state/pronouns.py",
    "domain/rulesets/d6/stat_blocks/possessions.py",
}


def files(pattern, *folders):
    found = (path for folder in folders for path in (ROOT / folder).rglob(pattern))
    return [path for path in found if path.relative_to(ROOT).as_posix() not in EXEMPT]


def gendered(texts):
    return [f"{path.name}: {text}" for path, text in texts if GENDERED.search(text)]


def test_no_sentence_note_or_refusal_has_a_fixed_pronoun():
    def strings(path):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
        constants = (each for each in nodes if isinstance(each, ast.Constant))
        return [str(each.value) for each in constants if each not in docstrings]

    sources = files("*.py", "domain", "projections", "server")
    assert len(sources) > 300
    assert gendered((path, text) for path in sources for text in strings(path)) == []


def test_nor_has_a_pack_a_template_or_the_page():
    paths = [*files("*.toml", "domain", "examples/packs"), *files("*.js", "clients")]
    comments = re.compile(r"/\*.*?\*/|(?:^| )(?://|#) [^\n]*", re.DOTALL | re.MULTILINE)
    texts = ((path, comments.sub("", path.read_text("utf-8"))) for path in paths)
    assert gendered((path, line) for path, text in texts for line in text.splitlines()) == []


@pytest.mark.parametrize("game", ["d6", "age", "d100"])
def test_nor_has_the_description_of_a_command(game):
    commands = load_plugin(game).commands.items()
    assert [tag for tag, each in commands if GENDERED.search(each.__doc__ or "")] == []


@pytest.mark.parametrize(
    ("pronouns", "sentence"),
    [
        ("she", "She masters herself, and is glad of her {luck}"),
        ("he", "He masters himself, and is glad of his {luck}"),
        ("they", "They master themself, and are glad of their {luck}"),
        ("it", "It masters itself, and is glad of its {luck}"),
    ],
)
def test_verbs_agree_and_values_stay_as_they_were_typed(pronouns, sentence):
    pattern = "{They} master{s} {themself}, and {are} glad of {their} {what}"
    assert with_pronouns(pronouns, pattern, what="{luck}") == sentence


@pytest.mark.parametrize(("given", "word"), [({}, "Their"), ({"pronouns": "he"}, "His")])
def test_a_refusal_uses_the_characters_own(given, word):
    table = Spec(load_plugin("d6").ruleset)
    sheet = {"force_sensitive": True, "dark_side_points": 7}
    table.when("add_character", character="vader", name="Vader", sheet=sheet, **given)
    assert f"has fallen. {word} return" in table.refused("atone", character="vader").message


def test_pronouns_are_as_visible_as_the_name():
    table = Spec(load_plugin("d100").ruleset).given("ana")
    table.when("add_character", character="spy", name="Spy", hidden=True, pronouns="he")
    table.when("edit_character", character="spy", pronouns="it")
    table.when("reveal_character", character="spy")
    assert table.state("ana")["characters"]["spy"]["pronouns"] == "it"
