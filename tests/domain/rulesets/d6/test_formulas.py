"""Amounts and conditions in a D6 pack."""

import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

HEAD = '[pack]\nname = "Formulas"\nruleset = "d6"\n[powers.trial]\nname = "Trial"\ntargets = 2\n'


def table(*lines, alter="{}", **sheets):
    pack = f"{HEAD}alter = {alter}\n" + "\n".join(lines)
    kira = {"powers": ["trial"], "skills": {"alter": "7D+1"}}
    return Table(kira, packs=[pack], **sheets)


def use(game, total=17, targets=("dash",), **rolls):
    """The difficulty is 5."""
    return game.use("trial", {"kira_alter": (7, total - 1), **rolls}, targets=list(targets))


@pytest.mark.parametrize(
    ("fields", "blaster"),
    [
        ('dice = "user.alter / 3"', "6D"),
        ('dice = "target.blaster / 3"', "5D"),
        ('pips = "margin", bonus = "+1D"', "5D+12"),
        ('dice = "-2", pips = "1"', "2D+1"),
        ('dice_of = "alter", whose = "user"', "11D+1"),
        ('dice_of = "alter"', "4D"),
        ('bonus = "+1D", when = { holds = "margin > 12" }', "4D"),
        ('bonus = "+1D", when = { holds = "margin.alter == 12 and total == 17" }', "5D"),
    ],
)
def test_a_modifier_on_a_target(fields, blaster):
    game = table(f'effects = [{{ type = "modify", on = "target", {fields} }}]')
    use(game)
    assert game.code("Blaster", "dash") == blaster


def test_a_condition_is_tested_for_each_target():
    effect = '{ type = "inflict", severity = 2, when = { holds = "not target.droid" } }'
    game = table(f"effects = [{effect}]", vex={"droid": True})
    use(game, targets=["dash", "vex"])
    assert (game.conditions("dash"), game.conditions("vex")) == ({"wounded"}, set())


def test_damage_by_a_formula_and_against_another_skill():
    effect = '{ type = "damage", amount = "2 + margin / 5", resisted_with = "blaster" }'
    game = table(f"effects = [{effect}]")
    used = use(game, kira_damage=(4, 20), dash_strength=(4, 15))
    assert terms(used.roll("damage")) == {"Trial": "4D"}
    assert game.conditions("dash") == {"wounded"}


def test_a_blow_at_a_distance_is_parried():
    effect = '{ type = "damage", amount = "user.strength", aimed_with = "brawling", melee = true }'
    game = table(f"effects = [{effect}]", dash={"defence": "dodge"})
    used = use(game, dash_defence=(3, 17), kira_aim=(3, 16))
    assert (used.roll("defence")["label"], used.roll("aim")["success"]) == ("Parry", False)


def test_draining_a_pool_and_healing():
    game = table(
        "effects = [",
        '{ type = "change_points", pool = "character_points", '
        'change = "min(9, target.character_points)" },',
        '{ type = "change_points", on = "target", pool = "character_points", change = -9 },',
        '{ type = "heal", on = "target", levels = "margin / 6" }]',
    )
    game.injure("dash", "incapacitated")
    use(game)
    assert [game.pool(who, "character_points") for who in ("kira", "dash")] == [10, 0]
    assert game.conditions("dash") == {"wounded"}


def test_a_failure_leaves_a_side_effect_for_a_rolled_time():
    game = table(
        "[[powers.trial.failure]]",
        'type = "side_effect"\nname = "Spent"\nlasts = { minutes = "1d6 * 60" }',
        'effects = [{ type = "modify", dice = "-(shortfall / 5)" }]',
        alter="{ difficulty = 28 }",
    )
    use(game, kira_amount=[2])
    game.wait(119)
    assert game.code("Blaster") == "2D"
    game.wait(1)
    assert game.code("Blaster") == "4D"


def test_times_difficulty_does_not_limit_a_failure():
    effect = '{ type = "pass_out", when = { times_difficulty = 2 } }'
    game = table(f"failure = [{effect}]", alter="{ difficulty = 28 }")
    use(game)
    assert game.conditions() == {"unconscious"}


def test_a_report_has_figures():
    game = table(
        'effects = [{ type = "report", text = "{far} m", figures = { far = "margin * 2" } }]'
    )
    assert told(use(game), "far") == [24]


def test_a_difficulty_has_a_formula():
    game = table(alter='{ adds = "30 - relationship + 10 * target.sensitive" }')
    assert game.targets("trial", targets=["dash"], relationship="friends") == [5 + 25]


def test_one_power_ends_others():
    dash = {"skills": {"control": "5D"}, "powers": ["resist-stun"]}
    game = table('effects = [{ type = "end", on = "target", all_kept_up = true }]', dash=dash)
    game.raise_("resist-stun", who="dash")
    assert game["dash"]["effects"]
    use(game)
    assert not game["dash"]["effects"]


@pytest.mark.parametrize(
    ("effect", "said"),
    [
        ('type = "modify", dice = "user.altr"', "Did you mean 'user.alter'"),
        ('type = "modify", dice = "margin.sense"', "'margin.sense' is unknown"),
        ('type = "modify", dice = "amount"', "'amount' is unknown"),
        ('type = "modify", dice = "2 **"', "Cannot read"),
        ('type = "modify", whose = "user"', "needs `dice_of`"),
        ('type = "helpless", when = { holds = "1d6 > 3" }', "No dice"),
        ('type = "pass_out", on = "other"', "within a trigger"),
        ('type = "end"', "Outside a trigger"),
        ('type = "ward"', "Give a `skill`"),
        ('type = "side_effect", name = "X", lasts = {}', "Give one of"),
        ('type = "trigger", occasion = "time", effects = [{ type = "end" }]', "minutes"),
        (
            'type = "trigger", occasion = "end", of = "others", effects = [{ type = "end" }]',
            "others",
        ),
    ],
)
def test_problems(effect, said):
    text = f"{HEAD}alter = {{}}\neffects = [{{ {effect} }}]"
    assert said in Table().refused("load_pack", text=text).message


def test_a_formula_reads_a_relationship_that_is_given_by_name():
    game = table(alter='{ adds = "relationship" }')
    game.when("edit_character", character="kira", sheet={"relationships": {"Dash": "friends"}})
    assert game.targets("trial", targets=["dash"]) == [5 + 5]
