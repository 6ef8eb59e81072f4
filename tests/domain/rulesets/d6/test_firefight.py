"""What a shot needs: range, the GM's number, dodges, cover and light."""

from itertools import product

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import check_properties
from tests.domain.rulesets.d6.tables import Table, told

MISS = {"attack": (4, 5)}
FIREFIGHT = """\
table Firefight ruleset=d6
gm: add_character ana Ana copies=2 sheet={defence=when_it_helps,
    skills={grenade=6D, dodge=5D, droid-repair=5D}}
gm: add_character r5 R5 sheet={droid=true}
gm: add_character trooper Trooper npc=true copies=2 sheet={skills={grenade=5D}}
gm: add_character spy Spy hidden=true
gm: invite ana characters=[ana-1, ana-2]
gm: invite ben characters=[r5]
gm: injure r5 wounded
gm: start_combat
"""


def dodger(defence, dodge="4D", **options):
    return Table(kira={"defence": defence, "skills": {"dodge": dodge}}, **options)


def shoot(table, rolls=None, **fields):
    return table.do("attack", "dash", MISS | (rolls or {}), target="kira", **fields)


def needed(table, rolls=None, **fields):
    return shoot(table, rolls, **fields).roll("attack")["target"]


def chance(table, **fields):
    return table.odds("attack", character="dash", target="kira", **fields)["success"]


@pytest.mark.parametrize(
    ("dodge", "distance", "reacts"),
    [
        ("4D", "point_blank", True),
        ("4D", "short", True),
        ("4D", "medium", False),
        ("5D", "medium", True),
        ("5D", "long", False),
        ("2D", "short", False),
    ],
)
def test_when_it_helps_she_dodges_only_if_her_average_beats_the_number(dodge, distance, reacts):
    rolls = shoot(dodger("when_it_helps", dodge), range=distance).of("rolled")
    assert ("defence" in [each["roll"] for each in rolls]) == reacts


def test_an_average_that_only_equals_the_number_is_no_help():
    table = dodger("when_it_helps", "4D+1", wild_die="off")
    assert len(shoot(table, range="medium").of("rolled")) == 1


def test_she_may_still_choose_to_dodge_afterwards():
    table = dodger("when_it_helps")
    shot = shoot(table, range="long")
    again = table.do("react", "kira", {"defence": (4, 22)}, entry=shot.seq)
    assert again.roll("attack")["target"] == 22


def test_when_it_helps_takes_the_better_of_parry_and_dodge():
    table = Table(kira={"defence": "when_it_helps", "skills": {"lightsaber": "8D"}})
    table.raise_("lightsaber-combat")
    assert shoot(table).roll("defence")["label"] == "Parry"


def test_range_and_the_gms_number_change_the_odds():
    table = dodger("when_it_helps")
    assert chance(table, range="point_blank") > chance(table, range="long")
    assert chance(table, range="long") > chance(table, difficulty=30)


@pytest.mark.parametrize(("dodge", "target"), [(10, 16), (16, 16), (19, 19)])
def test_the_gms_number_is_the_least_that_a_shot_needs(dodge, target):
    assert needed(dodger("dodge"), {"defence": (4, dodge)}, difficulty=16) == target


def test_cover_and_light_add_dice_whether_or_not_she_dodges():
    for field, dice in [
        ({"cover": "quarter"}, 1),
        ({"cover": "half"}, 2),
        ({"cover": "three_quarters"}, 4),
        ({"sight": "poor_light"}, 1),
        ({"sight": "light_smoke"}, 1),
        ({"sight": "moonlight"}, 2),
        ({"sight": "thick_smoke"}, 2),
        ({"sight": "darkness"}, 4),
    ]:
        assert needed(Table(), {"cover": [6] * dice}, **field) == 10 + 6 * dice
    rolls = {"defence": (4, 12), "cover": [1, 2], "cover#2": [4]}
    shot = shoot(dodger("dodge"), rolls, cover="half", sight="poor_light").roll("attack")
    assert [(each["source"], each["value"]) for each in shot["target_terms"]] == [
        ("Kira's dodge", "12"),
        ("Half cover", "+3"),
        ("Poor light", "+4"),
    ]


@pytest.mark.parametrize(
    ("fields", "full", "number"),
    [
        ({}, False, lambda dodge: dodge),
        ({"difficulty": 4}, False, lambda dodge: max(4, dodge)),
        ({"range": "point_blank"}, True, lambda dodge: 5 + dodge),
    ],
)
def test_the_odds_count_every_throw_of_the_dice(fields, full, number):
    table = dodger("dodge", "1D", wild_die="off").fight()
    if full:
        table.do("full_dodge", "kira")
    throws = product(range(1, 7), repeat=6)
    hits = sum(sum(attack) >= number(dodge) + cover for dodge, cover, *attack in throws)
    assert chance(table, cover="quarter", **fields) == pytest.approx(hits / 6**6)


def test_a_full_dodge_adds_to_the_number_and_is_all_that_she_does():
    table = dodger("none").fight()
    assert told(table.do("full_dodge", "kira", by="kira"), "full_dodge") == [True]
    assert needed(table, {"defence": (4, 13)}, range="medium") == 15 + 13
    assert table.no("attack", target="vex") == "no_actions_left"
    blow = table.do("attack", "vex", {"attack": [1, 1, 2]}, target="kira", weapon="unarmed")
    assert [each["roll"] for each in blow.of("rolled")] == ["attack"]
    table.next_round()
    assert needed(table) == 10


def test_a_full_dodge_needs_a_whole_round_of_a_combat():
    table = Table()
    assert table.no("full_dodge") == "not_in_combat"
    table.fight().do("roll", "kira", skill="search")
    assert table.no("full_dodge") == "no_actions_left"
    table.do("declare", "dash", actions=2)
    assert table.no("full_dodge", "dash") == "already_declared"


@pytest.mark.slow
def test_the_properties_hold_in_a_firefight():
    waiting = {"blast", "full_dodge", "repair", "delay_turn"}
    for seed in range(20):
        waiting -= check_properties(D6, seed, script=FIREFIGHT, editions=()).commands.keys()
        if not waiting:
            break
    assert waiting == set()


def test_a_roll_that_the_gm_asks_for_can_take_no_action():
    table = Table().fight()
    table.do("roll", "kira", skill="blaster", actions=1)
    look = {"type": "roll", "skill": "perception"}
    assert (
        table.refused("request_roll", characters=["kira"], command=look).code == "no_actions_left"
    )
    asked = table.when("request_roll", characters=["kira", "dash"], command=look | {"free": True})
    assert asked.of("roll_requested")[0]["request"]["label"] == "Perception, takes no action"
    for who in ("kira", "dash"):
        table.do("answer_request", who, {"skill": [1, 2, 3]}, by=who, request=asked.seq)
    assert table.code("Blaster", "dash") == "4D"
    assert table.no("roll", by="kira", skill="blaster", free=True) == "not_allowed"
