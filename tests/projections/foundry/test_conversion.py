import random

import pytest

from holotable.domain.refusal import Refusal
from tests.actors import ACTORS, actor, converted, warned

NAMES = sorted(path.stem for path in ACTORS.glob("*.json"))
JUNK = [
    None,
    "",
    "x",
    "-7",
    2.5,
    1e308,
    10**30,
    True,
    [],
    [None],
    {},
    {"value": []},
    "\ud800" * 999,
]


def places(data):
    if isinstance(data, dict | list):
        for key in list(data) if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


@pytest.mark.parametrize("name", NAMES)
def test_junk_in_any_field_gives_a_sheet_or_says_what_the_file_is(name):
    data, draw = actor(name), random.Random(name)
    sheets = 0
    for holder, key in list(places(data)):
        kept = holder[key]
        for holder[key] in draw.sample(JUNK, 2):
            try:
                sheets += bool(converted(data).sheet)
            except Refusal as refusal:
                codes = ("not_an_actor", "other_system")
                assert refusal.code in codes, (key, refusal.message)  # noqa: PT017
        holder[key] = kept
    assert sheets > 50


@pytest.mark.parametrize("name", NAMES)
def test_numbers_and_switches_as_text_read_the_same(name):
    data = actor(name)
    clean = converted(data)
    for holder, key in list(places(data)):
        if isinstance(holder[key], int):
            holder[key] = str(holder[key]).lower()
    assert converted(data) == clean


def test_whole_numbers_with_a_point_and_wide_letters_read_the_same():
    jedi = actor("od6s-jedi")
    jedi["system"]["move"]["value"] = 10.0
    jedi["items"][1]["name"] = "\uff24odge"
    assert converted(jedi) == converted(actor("od6s-jedi"))


@pytest.mark.parametrize(("written", "said"), [("lots", "'lots'"), (-2, "'-2'"), ([], "not a")])
def test_a_number_that_cannot_be_used_is_reported(written, said):
    jedi = actor("od6s-jedi")
    jedi["system"]["fatepoints"]["value"] = written
    assert warned(converted(jedi), "system.fatepoints is", said, "taken as 0")


def test_the_systems_new_id():
    jedi = actor("od6s-jedi") | {"flags": {}, "_stats": {"systemId": "nonex-ist-od6s"}}
    assert converted(jedi).ruleset == "d6"


HERO = {"name": "X", "type": "character", "system": {"hp": 1}, "items": []}


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (HERO | {"_stats": {"systemId": "dnd5e"}}, "from the game system 'dnd5e'"),
        (HERO, "an unknown game system. Holotable imports from: age-system, od6s"),
        (HERO | {"type": "starship", "_stats": {"systemId": "od6s"}}, "of type 'starship'"),
        ({"name": "X", "type": "weapon", "system": {"a": 1}}, "an item of type 'weapon'"),
        ({"package": "p", "type": "Item", "items": [{}, {}]}, "a compendium of 2 entries"),
        ({"name": "X", "walls": []}, "a Foundry scene"),
        ([HERO, HERO], "a list of 2"),
        ({}, "no game data"),
        (7, "a single value"),
    ],
)
def test_anything_else_is_refused_for_what_it_is(data, what):
    with pytest.raises(Refusal, match=what):
        converted(data)
