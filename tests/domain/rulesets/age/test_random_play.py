"""Doubles are rare in play from the demo, so here everyone starts with stunt points in hand."""

import json

import pytest

from holotable.domain.rulesets.age import AGE
from holotable.testing import check_properties
from tests.domain.rulesets.age.tables import COSTS, THREE_GROUPS

SHEET = (
    "sheet={abilities={force=4, willpower=2}, talent=master, trained=[alter], health=60, "
    'weapons={Saber={damage="2d6"}}}'
)
OPENINGS = {
    "force-push targets=[foe]": COSTS["force-push"],
    "force-pull targets=[foe] attack=true": COSTS["force-pull"],
    "throw-weapon targets=[foe]": COSTS["throw-weapon"],
    "deflect": COSTS["deflect"],
}
HOMEBREW = {"healing-trance": ["iron-skin"], "force-choke targets=[foe]": ["crush", "both-hands"]}


def script(openings, pack=None):
    cast = [f"jedi-{n}" for n in range(len(openings))]
    lines = ["table Doubles ruleset=age entered_dice=on"]
    lines += [f"gm: load_pack text={json.dumps(pack)}"] if pack else []
    lines += [f"gm: add_character foe Foe npc=true {SHEET}"]
    lines += [f"gm: add_character {each} {each} {SHEET}" for each in cast]
    lines += [f"gm: invite alice characters=[{', '.join(cast)}]"]
    for each, opening in zip(cast, openings, strict=True):
        if opening == "deflect":
            lines.append(f"gm: attack foe target={each} faces=[6, 5, 4]")
        lines.append(f"alice: use_power {each} {opening} faces=[6, 6, 6]")
    return "\n".join(lines)


def play_until_all_are_bought(openings, pack=None):
    """Return the stunts that were never bought."""
    left = {stunt for stunts in openings.values() for stunt in stunts}
    for seed in range(30):
        wanted = [opening for opening, stunts in openings.items() if left & set(stunts)]
        report = check_properties(AGE, seed, steps=30, script=script((wanted * 4)[:4], pack))
        left -= {stunt for each in report.accepted for stunt in each.get("stunts", ())}
        if not left:
            break
    return left


@pytest.mark.slow
def test_the_properties_hold_through_all_twelve_stunts():
    assert play_until_all_are_bought(OPENINGS) == set()


@pytest.mark.slow
def test_and_through_homebrew():
    assert play_until_all_are_bought(HOMEBREW, THREE_GROUPS) == set()
