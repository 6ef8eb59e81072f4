"""The general mechanics that the published powers brought, and those powers in random play."""

import re

import pytest

from holotable.domain.api import Refusal
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d6.powers.formula_words import spoken
from holotable.domain.rulesets.d6.ui.reference import markdown
from holotable.testing import check_properties, check_secrecy
from tests.domain.rulesets.d6.published import PUBLISHED, WHOLE, table
from tests.domain.rulesets.d6.tables import CONTENT, Table

MOST_GAMES = 30
CAST = """\
table Random ruleset=d6 entered_dice=on packs=[published]
gm: add_character jedi Jedi copies=3
    sheet={{skills={{control=11D, sense=11D, alter=11D}}, attributes={{strength=6D}},
           force_sensitive=true, force_points=3, dark_side_points=1, powers=[{powers}]}}
gm: add_character sith Sith npc=true
    sheet={{skills={{control=9D, sense=9D, alter=9D}}, dark_side_points=6, powers=[{powers}]}}
gm: add_character trooper Trooper npc=true sheet={{skills={{blaster=4D}}}}
gm: invite ana characters=[jedi-1]
gm: invite ben characters=[jedi-2, jedi-3]
gm: injure jedi-3 mortally_wounded
"""


@pytest.mark.slow
def test_undo_holds_with_every_published_power_in_random_play():
    """Each game gives the cast only the powers that no earlier one has reached."""
    waiting = set(PUBLISHED)
    for seed in range(MOST_GAMES):
        script = CAST.format(powers=", ".join(sorted(waiting)))
        waiting -= check_properties(D6, seed, steps=75, script=script, editions=()).powers
        if not waiting:
            break
    assert waiting == set()


@pytest.mark.slow
def test_the_published_powers_keep_secrets():
    check_secrecy(D6, 1, script=CAST.format(powers=", ".join(PUBLISHED)))


@pytest.mark.parametrize(
    ("power", "fields", "code", "cause"),
    [
        ("force-push", {"targets": ["kira"]}, "bad_target", "its own user"),
        ("force-push", {"enemies": ["vex"]}, "bad_field", "takes no `enemies`"),
        ("force-push", {"skills": ["dodge"]}, "bad_field", "takes no `skills`"),
        ("force-push", {"amount": 50}, "too_much", "45 to 49 m"),
        ("enhanced-coordination", {"targets": ["dash"]}, "bad_field", "1 to 3 skills"),
        ("enhanced-coordination", {"skills": ["con"]}, "wrong_skill", "Con is not among"),
        (
            "enhanced-coordination",
            {"skills": ["dodge", "bows", "grenade", "running"]},
            "bad_field",
            "1 to 3",
        ),
        ("control-mind", {"targets": ["dash", "vex"], "degree": "one"}, "bad_field", "too small"),
        ("battle-meditation", {"kind": "turn", "targets": ["vex"]}, "need_unmet", "as enemies"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(power, fields, code, cause):
    refusal = table().refused("use_power", character="kira", power=power, **fields)
    assert (refusal.code, cause in refusal.message) == (code, True)


def test_where_each_resists_the_odds_are_of_reaching_anyone():
    """1D against two rolls of 1D, with plain dice. She misses both if both are higher."""
    weak = {"attributes": {"strength": "1D"}}
    game = table({"skills": {"alter": "2D"}}, dash=weak, vex=weak, wild_die="off")
    odds = game.odds("use_power", character="kira", power="force-push", targets=["dash", "vex"])
    assert odds["success"] == pytest.approx(1 - sum((n / 6) ** 2 for n in range(6)) / 6)


def test_the_menu_asks_for_skills_and_enemies():
    asks = {
        each["label"]: {ask["field"]: ask.get("choices") for ask in each["asks"]}
        for each in table().actions("kira")
    }
    assert {"targets", "enemies", "attribute", "enemy_attribute"} <= set(asks["Battle Meditation"])
    offered = asks["Enhanced Coordination"]["skills"]
    assert ("dodge" in offered, "con" in offered) == (True, False)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (
            "other.sensitive and not other.fallen",
            "the other is Force-sensitive and the other has not fallen",
        ),
        ("user.alter / 3", "the user's Alter dice divided by 3"),
        ("margin.control>=10", "the Control margin is at least 10"),
        ("min(target.force_points, 2)", "the least of (the target's Force Points, 2)"),
    ],
)
def test_a_formula_is_put_into_words(formula, words):
    assert spoken(formula) == words


def test_no_card_shows_a_formula():
    assert not re.findall(r"\b(?:user|target|other)\.\w+|[<>=]=", markdown(WHOLE, CONTENT.powers))


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ("renewal = { every = 5 }", "renewal: Only a power that is `kept_up`"),
        ("enemies = true", "enemies: They count as targets"),
        ('needs = [{ holds = "target.droid", otherwise = "No." }]', "'target.droid' is unknown"),
        ('alter = { rolled_with = "wilpower" }', "Did you mean 'willpower'"),
        ('effects = [{ type = "modify", only = "chosen_skills" }]', "skills: It is missing"),
        ('effects = [{ type = "follow_up", skill = "runing", difficulty = 5 }]', "'running'"),
        (
            'resisters = "each"\nmargins = [{ least = 0, effects = [{ type = "helpless" }] }]',
            "side_effect",
        ),
    ],
)
def test_a_pack_is_told_of_a_field_that_cannot_work(fields, problem):
    pack = f'[pack]\nname = "P"\nruleset = "d6"\n[powers.p]\nname = "P"\ncontrol = {{}}\n{fields}'
    with pytest.raises(Refusal, match=re.escape(problem)):
        Table(packs=[pack])
