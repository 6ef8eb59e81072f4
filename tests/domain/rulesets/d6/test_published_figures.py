"""The difficulties of the published powers. Every number is from the REUP text of its power."""

import pytest

from tests.domain.rulesets.d6.published import PUBLISHED, table

VE, E, M, D, VD, H = 5, 10, 15, 20, 25, 35
FAR = {"proximity": "within_10_km"}  # +7
FRIEND = {"relationship": "friends"}  # +5
FIGURES = [
    ("battle-meditation", {"amount": 2}, [VE, VE, VE]),
    ("battle-meditation", {"targets": ["kira", "dash"], "enemies": ["vex"]}, [E, E, E]),
    ("battle-meditation", {"amount": 100}, [M, M, M]),
    ("battle-meditation", {"amount": 101}, [D, D, D]),
    ("battle-meditation", {"amount": 10_000}, [VD, VD, VD]),
    ("battle-meditation", {"amount": 10_001}, [H, H, H]),
    ("beast-languages", {}, [E]),
    ("beast-languages", {"kind": "wild"}, [M]),
    ("beast-languages", {"kind": "ferocious"}, [H]),
    ("burst-of-speed", {}, [M]),
    ("contort-escape", {}, [VE]),
    ("contort-escape", {"kind": "binders"}, [E]),
    ("contort-escape", {"kind": "serious"}, [M]),
    ("contort-escape", {"kind": "maximum"}, [D]),
    ("control-anothers-disease", {"kind": "severe", **FRIEND}, [VE + 5, M]),
    ("control-anothers-disease", {"kind": "rapid"}, [VE, H]),
    ("control-breathing", {}, [M, VD]),
    ("control-disease", {"kind": "modest"}, [E]),
    ("control-disease", {"kind": "deadly"}, [D]),
    ("control-disease", {"kind": "long-standing"}, [VD]),
    ("control-mind", {"kind": "willing", **FAR}, [M, VE, M + 7]),
    ("control-mind", {"amount": 2}, [M, VE, VD]),
    ("control-mind", {"amount": 3}, [M, VE, H]),
    ("create-force-storms", {}, [H, H, H + 5 + 5]),
    ("create-force-storms", {"degree": "large", "count": 4, **FAR}, [H, H, H + 10 + 20 + 7]),
    ("detoxify-anothers-poison", {"kind": "virulent", **FRIEND}, [VE + 5, D]),
    ("direction-sense", FAR, [E + 7]),
    ("doppelganger", {}, [VD, VD, H]),
    ("drain-life-essence", {"relationship": "close_kin", "amount": 5}, [VD + 30, VE, E]),
    ("drain-life-essence", {"relationship": "strangers_of_another_species"}, [VD, VE, E]),
    ("drain-life-essence", {"kind": "indifferent", "amount": 1_001}, [VD, D, D]),
    ("drain-life-essence", {"kind": "enemies-light", "amount": 10**7}, [VD, H, H + 10]),
    ("enhanced-coordination", {"amount": 10}, [M, D, VE]),
    ("enhanced-coordination", {"amount": 501, **FAR}, [M, D, D + 7]),
    ("feed-on-dark-side", {}, [M, M]),
    ("force-harmony", FAR | FRIEND, [D + 7, D + 5, M]),
    ("force-jump", {}, [E, E]),
    ("force-of-will", {}, [E]),
    ("force-push", {"amount": 10}, [VE + 6]),  # with no target, nobody resists
    ("force-scream", {}, [D]),
    ("greater-force-shield", {}, [D, VD]),
    ("instinctive-astrogation", {}, [M]),
    ("instinctive-astrogation", {"kind": "heroic"}, [M + 15]),
    ("instinctive-astrogation-control", {"kind": "easy"}, [VD + 5]),
    ("instinctive-astrogation-control", {"kind": "heroic"}, [VD + 30]),
    ("kinetic-combat", {}, [D]),
    ("lesser-force-shield", {}, [E, M]),
    ("life-bond", FAR, [M, E + 7]),
    ("life-bond", {"kind": "speech"}, [M, VD]),
    ("life-web", FAR, [VE + 7]),
    ("life-web", {"kind": "millions"}, [VD]),
    ("merge-senses", FAR, [M + 7]),
    ("place-another-in-hibernation-trance", FRIEND, [VE + 5, VE]),
    ("place-another-in-hibernation-trance", {"kind": "wake"}, [VE, VE + 10]),
    ("postcognition", {"kind": "week", "degree": "three"}, [M + 20]),
    ("postcognition", {"kind": "years", "count": 3}, [H + 20]),
    ("predict-natural-disaster", {"kind": "weeks"}, [VD]),
    ("predict-natural-disaster", {"degree": "ten", "count": 2}, [D]),
    ("projected-fighting", FAR, [D, D, M + 7]),
    ("redirect-energy", {}, [D, VD]),
    ("remove-anothers-fatigue", FAR | FRIEND, [E, M + 12]),
    ("remove-fatigue", {}, [M]),
    ("sense-force-potential", {"targets": ["dash"]}, [M]),
    ("sense-path", {}, [M]),
    ("shift-sense", {"kind": "uncommon"}, [D]),
    ("shift-sense", {"kind": "specific"}, [VD]),
    ("telekinetic-kill", FAR, [E + 7, E + 7, VE]),
    ("transfer-life", FAR | FRIEND, [H + 5, H + 7, E]),
    ("transfer-life", {"kind": "unwilling", "targets": ["dash"]}, [H + 15, H + 15, H]),
    ("translation", {"degree": "cryptic"}, [M + 5]),
    ("translation", {"kind": "droids", "degree": "written"}, [D + 20]),
    ("up-the-walls", {}, [D]),
    ("weather-sense", {"kind": "months", **FAR}, [D + 7]),
]


@pytest.fixture(scope="module")
def game():
    return table({"dark_side_points": 1})


@pytest.mark.parametrize(("power", "fields", "numbers"), FIGURES)
def test_difficulties(game, power, fields, numbers):
    assert game.targets(power, **fields) == numbers


def test_lifemerge_is_difficult_twice():
    game = table()
    game.injure("kira", "killed")
    assert game.targets("lifemerge") == [D, D]


@pytest.mark.parametrize(
    ("people", "willing", "unwilling"), [(1, VE, E), (2, E, M), (3, M, D), (5, D, VD), (8, VD, H)]
)
def test_control_mind_is_easier_for_the_fallen(people, willing, unwilling):
    game = table({"dark_side_points": 6})
    assert game.targets("control-mind", amount=people, kind="willing") == [E, VE, willing]
    assert game.targets("control-mind", amount=people)[2] == unwilling


def test_all_44_have_their_figures_tested():
    assert {"lifemerge", *(power for power, _, _ in FIGURES)} == set(PUBLISHED)
    assert len(PUBLISHED) == 44
