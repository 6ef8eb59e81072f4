"""The properties, with a cast that is placed and has little but what distance bears on."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import check_hidden_positions, check_properties

POWERS = {"force-lights", "force-push", "force-scream", "life-detection", "telekinesis"}
CAST = f"""\
table Random ruleset=d6 packs=[published]
gm: add_character jedi Jedi copies=2
    sheet={{skills={{control=9D, sense=9D, alter=9D, grenade=5D}}, attributes={{strength=25D}},
           force_sensitive=true, dark_side_points=1, powers=[{", ".join(sorted(POWERS))}]}}
gm: add_character trooper Trooper npc=true copies=2
    sheet={{skills={{blaster=4D, grenade=4D}}, attributes={{strength=9D}}}}
gm: invite ana characters=[jedi-1]
gm: invite ben characters=[jedi-2]
gm: place_squad jedi-1 others=[jedi-2] x=0 y=0
gm: place_squad trooper-1 others=[trooper-2] x=4 y=2 spacing=8
"""


def until_all_are_used(play):
    waiting = {*POWERS, "blast"}
    for seed in range(12):
        waiting -= {each.get("power", each["type"]) for each in play(seed)}
        if not waiting:
            break
    return waiting


@pytest.mark.slow
def test_undo_and_verification_hold():
    def play(seed):
        return check_properties(D6, seed, steps=75, script=CAST, editions=()).accepted

    assert until_all_are_used(play) == set()


@pytest.mark.slow
def test_no_area_or_push_shows_where_someone_hides():
    def play(seed):
        return check_hidden_positions(D6, seed, script=CAST)

    assert until_all_are_used(play) == set()
