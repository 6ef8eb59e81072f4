"""Triggers, wards and side effects. The first two powers' figures are the published game's."""

import json
from pathlib import Path

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.testing import check_properties, check_secrecy
from tests.domain.rulesets.d6.tables import JEDI, Table, told
from tests.test_docs import blocks

PACK = Path(__file__).with_name("triggers.toml").read_text("utf-8")
POWERS = ["iron-will", "feed", "nudge", "bond", "watch"]
ADEPT = {**JEDI, "powers": [*POWERS, "force-lightning"]}


def table(**sheets):
    kira = {"powers": POWERS, "skills": {"willpower": "2D"}}
    return Table(**{"kira": kira, "dash": ADEPT, "vex": ADEPT, **sheets}, packs=[PACK])


def names(game, who="kira"):
    return [each["name"] for each in game[who]["effects"]]


def nudge(game, total, ward=(2, 8)):
    """Kira's own resistance comes to 15."""
    rolls = {"vex_alter": (5, total), "kira_resistance": (5, 15), "kira_ward": ward}
    return game.use("nudge", rolls, who="vex", targets=["kira"])


@pytest.mark.parametrize(
    ("total", "after"),
    [(14, []), (15, ["Battered will"]), (22, ["Battered will"]), (23, ["Nudge"])],
)
def test_force_of_will_is_battered_by_what_only_it_stops(total, after):
    game = table()
    game.raise_("iron-will")
    nudge(game, total)
    assert names(game) == ["Force of Will", *after]


def test_a_will_at_no_dice_drops_the_power_and_regains_a_die_a_day():
    game = table()
    game.raise_("iron-will")
    nudge(game, 16)
    nudge(game, 16, ward=[4])
    assert names(game) == ["Battered will", "Battered will"]
    assert game.code("Willpower") == "no dice"
    game.wait(days=1)
    assert game.code("Willpower") == "1D"
    game.wait(days=1)
    assert game.code("Willpower") == "2D"


def test_a_ward_counts_in_the_odds_and_not_against_lightning():
    game = table()

    def chances():
        asked = {"character": "dash", "targets": ["kira"]}
        powers = ("nudge", "force-lightning")
        return [game.odds("use_power", power=each, **asked)["success"] for each in powers]

    nudged, struck = chances()
    game.raise_("iron-will")
    assert chances()[0] < nudged / 2
    assert chances()[1] == struck


def feeding(**sheets):
    game = table(**sheets)
    game.raise_("feed", who="vex", rolls={"vex_turning": [6]})
    return game


def tempt(game, who="kira"):
    game.do("give_dark_side_point", who)


def points(game, who="vex"):
    return game.pool(who, "dark_side_points"), game.pool(who, "force_points")


def test_feeding_gives_a_point_of_each_kind_and_the_force_point_lapses():
    game = feeding()
    assert points(game) == (1, 2)
    tempt(game)
    tempt(game, "dash")
    assert points(game) == (3, 4)
    game.do("roll", "vex", {"vex_save": (5, 15)}, skill="blaster", force_point=True)
    game.wait(4)
    assert points(game) == (3, 3)
    game.wait(1)
    assert points(game) == (3, 2)


@pytest.mark.parametrize("dash", [{}, {**ADEPT, "dark_side_points": 6}])
def test_only_the_sensitive_who_have_not_fallen_feed_it(dash):
    game = feeding(dash=dash)
    tempt(game, "dash")
    assert points(game) == (1, 2)


def test_nobody_feeds_on_another_scene():
    game = feeding()
    game.when("open_scene", scene="away", characters=["kira"])
    tempt(game)
    assert points(game) == (1, 2)


def test_feeding_takes_a_very_easy_roll_each_round():
    game = table(vex={**ADEPT, "skills": {"control": "2D", "alter": "5D"}}).fight()
    game.raise_("feed", who="vex")
    game.next_round({"vex_save": [3, 2]})
    assert names(game, "vex") == ["Feed on Dark Side"]
    game.next_round({"vex_save": [2, 2]})
    assert names(game, "vex") == []


def test_what_a_trigger_does_sets_off_no_other():
    game = table()
    game.raise_("bond", targets=["dash"])
    game.raise_("bond", who="dash", targets=["kira"])
    game.injure("dash", "incapacitated")
    assert game.conditions() == {"wounded"}
    assert game.conditions("dash") == {"incapacitated", "unconscious"}


def test_each_occasion():
    game = table()
    assert told(game.raise_("watch"), "on") == []
    assert told(game.do("roll", "kira", skill="blaster"), "on") == ["action"]

    rolls = {"dash_attack": (4, 20), "dash_damage": (4, 9), "kira_strength": (3, 12)}
    shot = game.do("attack", "dash", rolls, target="kira", weapon="blaster-pistol")
    assert (told(shot, "other"), told(shot, "hit")) == (["Dash"], [9])

    game.when("open_scene", scene="away", characters=["dash"])
    assert told(game.when("move_characters", scene="main", characters=["dash"]), "other") == [
        "Dash"
    ]

    game.wait(days=3)
    assert game.pool("kira", "force_points") == 2 + 3
    assert told(game.wait(days=30), "on") == ["end"]
    assert game.pool("kira", "force_points") == 2 + 10


def test_a_trigger_names_nobody_who_is_hidden():
    game = table()
    game.raise_("watch")
    game.when("open_scene", scene="away")
    game.when("add_character", character="spy", name="Spy", hidden=True, scene="away")
    moved = game.when("move_characters", scene="main", characters=["spy"])
    assert told(moved, "other") == ["someone"]


def test_the_example_in_the_manual():
    [thorns] = [each for each in blocks("docs/d6.md", "toml") if each.startswith("# thorns")]
    game = Table({"powers": ["thorns"]}, packs=[thorns])
    game.raise_("thorns")
    rolls = {"dash_attack": (4, 20), "dash_damage": (4, 10), "kira_strength": (3, 12)}
    rolls |= {"kira_damage": (2, 9), "dash_strength": (3, 7)}
    game.do("attack", "dash", rolls, target="kira", weapon="blaster-pistol")
    assert game.conditions("dash") == {"stunned"}


@pytest.mark.slow
def test_undo_secrecy_and_verification_hold_in_random_play():
    sheet = f"{{skills={{control=8D, sense=7D, alter=7D}}, force_sensitive=true, powers={POWERS}}}"
    script = f"""\
table Random ruleset=d6
gm: load_pack text={json.dumps(PACK)}
gm: add_character jedi Jedi copies=2 sheet={sheet.replace("'", "")}
gm: add_character sith Sith npc=true sheet={sheet.replace("'", "")}
gm: invite ana characters=[jedi-1]
gm: invite ben characters=[jedi-2]
gm: use_power sith feed difficulty=1
gm: use_power sith bond targets=[jedi-2] difficulty=1
gm: use_power jedi-1 watch difficulty=1
gm: use_power jedi-2 iron-will difficulty=1
"""
    assert {"feed", "watch"} <= check_properties(D6, 1, steps=75, script=script).powers
    assert check_secrecy(D6, 1, steps=8, script=script)
