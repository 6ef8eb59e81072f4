"""What the published powers do to later play. The figures are from the REUP text of each."""

import pytest

from tests.domain.rulesets.d6.published import ADEPT, names, table
from tests.domain.rulesets.d6.tables import terms, told

ALL_THREE = ("kira_control", "kira_sense", "kira_alter")


def dark_side(game, who="kira"):
    return game.pool(who, "dark_side_points")


def give(game, who, condition):
    game.do("adjust", who, condition=condition, reason="The story")


def against_damage(game, who):
    return terms(game.do("hazard", who, {}, damage="1D", stun=True).roll("strength", who))


@pytest.mark.parametrize(
    ("margin", "move", "rounds"), [(8, 15, 4), (9, 20, 3), (20, 20, 3), (21, 25, 2)]
)
def test_burst_of_speed(margin, move, rounds):
    game = table().fight()
    game.use("burst-of-speed", {"kira_control": (5, 15 + margin)})
    game.do("extend", "kira", power="burst-of-speed")
    game.next_round(times=rounds)
    assert game.code("Move") == f"{move} m"
    game.next_round()
    assert game.code("Move") == "10 m"


@pytest.mark.parametrize(
    ("power", "fields", "who", "condition", "stays"),
    [
        ("contort-escape", {}, "kira", "bound", False),
        ("control-disease", {"kind": "severe"}, "kira", "diseased", False),
        ("control-disease", {"kind": "deadly"}, "kira", "diseased", True),
        ("control-anothers-disease", {"targets": ["dash"]}, "dash", "diseased", False),
        ("detoxify-anothers-poison", {"targets": ["dash"]}, "dash", "poisoned", False),
        ("remove-anothers-fatigue", {"targets": ["dash"]}, "dash", "fatigued", False),
    ],
)
def test_a_cure_lifts_its_condition(power, fields, who, condition, stays):
    game = table()
    give(game, who, condition)
    game.raise_(power, **fields)
    assert (condition in game.conditions(who)) == stays


def test_a_failed_detoxifying_wounds_the_patient():
    game = table()
    game.use("detoxify-anothers-poison", targets=["dash"], difficulty=1_000)
    assert game.conditions("dash") == {"wounded"}


def battered(times):
    game = table({"skills": {"willpower": "4D"}}, vex=ADEPT, auto_dsp=False)
    game.raise_("force-of-will")
    for n in range(times):
        rolls = {"vex_alter": (5, 16), "kira_resistance": (5, 15), "kira_ward": (4 - n, 8)}
        game.use("injure-kill", rolls, who="vex", targets=["kira"])
    game.do("drop", "kira", power="force-of-will")
    return game


def test_a_battered_will_regains_a_die_a_day():
    game = battered(2)
    assert (game.code("Willpower"), game.conditions()) == ("2D", set())
    game.wait(days=1)
    assert game.code("Willpower") == "3D"


@pytest.mark.parametrize(("minutes", "left"), [(58, 3), (60, 2), (120, 1), (180, 0)])
def test_a_battered_will_regains_a_die_for_each_hour_of_emptiness(minutes, left):
    game = battered(3)
    game.raise_("emptiness", minutes=600)
    game.wait(minutes)
    assert names(game).count("Battered will") == left


@pytest.mark.parametrize(
    ("power", "skill", "total", "number"),
    [
        ("instinctive-astrogation", "sense", 15, 10),
        ("instinctive-astrogation", "sense", 11, 25),
        ("instinctive-astrogation", "sense", 10, 35),
        ("instinctive-astrogation-control", "control", 25, 5),
        ("instinctive-astrogation-control", "control", 21, 25),
        ("instinctive-astrogation-control", "control", 20, 35),
    ],
)
def test_the_astrogation_roll_that_follows(power, skill, total, number):
    roll = table().use(power, {f"kira_{skill}": (5, total)}).roll("skill")
    assert (roll["label"], roll["target"]) == ("Astrogation", number)


def test_remove_fatigue_tires_her_at_the_second_failed_day():
    game = table()
    game.raise_("remove-fatigue")
    game.wait(days=1, rolls={"kira_save": (3, 14)})
    game.wait(days=1, rolls={"kira_save": (3, 15)})
    assert game.conditions() == {"tiring"}
    game.wait(days=1, rolls={"kira_save": (3, 14), "kira_amount": [2]})
    game.do("drop", "kira", power="remove-fatigue")
    game.wait(119)
    assert (game.conditions(), game.code("Blaster")) == ({"fatigued"}, "3D")
    game.wait(1)
    assert (game.conditions(), game.code("Blaster")) == (set(), "4D")


@pytest.mark.parametrize(("running", "conditions"), [(9, {"prone"}), (10, set())])
def test_up_the_walls_takes_a_running_roll(running, conditions):
    game = table().fight()
    run = game.raise_("up-the-walls", {"kira_skill": (2, running)})
    assert (told(run, "metres"), game.conditions()) == ([6], conditions)


def test_beast_languages_takes_2d_of_orneriness():
    game = table(vex={"skills": {"orneriness": "3D"}})
    game.raise_("beast-languages", targets=["vex"])
    assert game.code("Orneriness", "vex") == "1D"


@pytest.mark.parametrize(
    ("power", "total", "fields", "key", "value"),
    [
        ("direction-sense", 19, {}, "bearing", "rough"),
        ("direction-sense", 20, {}, "bearing", "exact"),
        ("life-web", 14, {}, "learns", "direction"),
        ("life-web", 15, {}, "learns", "direction and distance"),
        ("postcognition", 19, {}, "vision", "vague"),
        ("postcognition", 20, {}, "vision", "good"),
        ("postcognition", 30, {}, "vision", "perfect"),
        ("predict-natural-disaster", 20, {"count": 3}, "hours", 36),
        ("weather-sense", 10, {}, "hours", 4),
        ("sense-path", 15, {}, "points", 0),
        ("translation", 20, {"kind": "droids"}, "kind", "the language of droids"),
        ("shift-sense", 15, {"manner": "heat"}, "manner", "heat"),
    ],
)
def test_what_a_sense_power_finds(power, total, fields, key, value):
    assert told(table().use(power, {"kira_sense": (5, total)}, **fields), key) == [value]


def test_life_web_gains_a_die_for_each_two_more_days():
    game = table()
    assert terms(game.use("life-web", count=3).roll("sense"))["Spells of two days: 3"] == "+2D"
    assert game["kira"]["clock"] == 6 * 86_400


def test_postcognition_can_be_hurried():
    game = table()
    game.use("postcognition", degree="two")
    assert game["kira"]["clock"] == 120


@pytest.mark.parametrize(
    ("sheet", "potential"),
    [
        ({}, "none"),
        ({"force_sensitive": True}, "untrained"),
        ({"force_sensitive": True, "skills": {"sense": "1D"}}, "trained"),
        (ADEPT, "well trained"),
    ],
)
def test_sense_force_potential(sheet, potential):
    probe = table(vex=sheet).raise_("sense-force-potential", targets=["vex"])
    assert told(probe, "potential") == [potential]


def test_merge_senses_passes_on_half_the_damage():
    game = table()
    game.raise_("merge-senses", targets=["vex"])
    assert game.no("roll", skill="search") == "cannot_act"
    rolls = {"vex_damage": (4, 20), "vex_strength": (3, 20), "kira_strength": (3, 6)}
    game.do("hazard", "vex", rolls, damage="4D")
    assert (game.conditions(), game.conditions("vex")) == ({"wounded"}, set())


@pytest.mark.parametrize(
    ("margin", "metres", "dice"),
    [
        (0, 2, 2),
        (5, 2, 2),
        (6, 3, 3),
        (10, 3, 3),
        (11, 5, 4),
        (16, 10, 5),
        (20, 10, 5),
        (21, 15, 6),
    ],
)
def test_force_push_by_margin(margin, metres, dice):
    rolls = {"kira_alter": (5, 8 + margin), "vex_resistance": (3, 8)}
    push = table().use("force-push", rolls, targets=["vex"], kind="wall")
    assert told(push, "metres") == [metres]
    assert terms(push.roll("damage")) == {"Force Push": f"{dice}D"}


@pytest.mark.parametrize(("dash", "metres", "prone"), [(19, [3], set()), (18, [2, 3], {"prone"})])
def test_force_push_loses_a_die_for_a_second_target_and_each_resists(dash, metres, prone):
    game = table().fight()
    rolls = {"kira_alter": (4, 18), "dash_resistance": (3, dash), "vex_resistance": (3, 10)}
    assert told(game.use("force-push", rolls, targets=["dash", "vex"]), "metres") == metres
    assert (game.conditions("dash"), game.conditions("vex")) == (prone, {"prone"})


def test_a_push_that_kills_gives_one_dark_side_point():
    game = table()
    rolls = {"kira_alter": (5, 29), "vex_resistance": (3, 8), "kira_damage": (6, 30)}
    game.use("force-push", rolls | {"vex_strength": (3, 8)}, targets=["vex"], kind="wall")
    game.raise_("force-push", targets=["vex"], kind="wall")
    assert ("killed" in game.conditions("vex"), dark_side(game)) == (True, 1)


def test_force_scream_bursts_out_when_willpower_fails():
    game = table({"dark_side_points": 1})
    held = game.use("force-scream", {"kira_alter": (2, 20)}, targets=["dash"])
    assert [roll["label"] for roll in held.of("rolled")] == ["Willpower"]
    rolls = {"kira_alter": (2, 19), "kira_damage": (5, 9), "kira_strength": (5, 30)}
    scream = game.use("force-scream", rolls | {"dash_strength": (3, 5)}, targets=["dash"])
    assert (game.conditions("dash"), scream.roll("strength", "kira")["label"]) == (
        {"wounded"},
        "Alter",
    )
    assert game.code("Blaster") == "2D"
    game.wait(60)
    assert game.code("Blaster") == "4D"


def test_kinetic_combat_allows_one_attack_in_its_first_round():
    game = table().fight()
    assert told(game.raise_("kinetic-combat"), "reach") == ["10 m"]
    game.do("roll", "kira", skill="lightsaber")
    assert game.no("roll", skill="lightsaber")
    assert names(game) == ["Kinetic Combat"]


def test_a_life_bond_is_a_level_easier_when_both_have_it():
    assert table(dash=ADEPT).targets("life-bond", kind="senses", targets=["dash"]) == [15, 10]


@pytest.mark.parametrize(("hurt", "partner"), [("kira", "dash"), ("dash", "kira")])
def test_shared_senses_share_an_injury_one_level_lower(hurt, partner):
    game = table()
    game.raise_("life-bond", kind="senses", targets=["dash"])
    game.injure(hurt, "incapacitated")
    assert game.conditions(partner) == {"wounded"}


def test_a_forged_bond_outlasts_its_uses_and_shares_evil_and_death():
    game = table()
    game.raise_("life-bond", {"kira_amount": [2]}, kind="forge", targets=["dash"])
    game.wait(days=13)
    assert game.code("Control") == "4D"
    game.wait(days=1)
    assert game.code("Control") == "5D"
    game.raise_("life-bond", targets=["dash"])
    game.do("drop", "kira", power="life-bond")
    game.do("give_dark_side_point", "dash")
    assert (dark_side(game), dark_side(game, "dash")) == (1, 1)
    game.injure("dash", "killed")
    assert {"In shock", "Grieving"} <= set(names(game))


def test_lifemerge_gives_a_visit_for_each_force_point():
    game = table({"force_points": 3})
    game.injure("kira", "wounded")
    assert game.no("use_power", power="lifemerge") == "need_unmet"
    game.injure("kira", "mortally_wounded")
    assert told(game.raise_("lifemerge"), "visits") == [3]
    assert "killed" in game.conditions()


def test_control_breathing_drops_only_when_she_is_incapacitated():
    game = table()
    game.raise_("control-breathing")
    game.injure("kira", "wounded")
    assert "breathing-freely" in game.conditions()
    game.injure("kira", "incapacitated")
    assert "breathing-freely" not in game.conditions()


def test_feed_on_dark_side_gives_a_force_point_for_five_minutes():
    game = table(dash=ADEPT)
    game.raise_("feed-on-dark-side")
    game.do("give_dark_side_point", "dash")
    assert (dark_side(game), game.pool("kira", "force_points")) == (2, 3)
    game.wait(5)
    assert game.pool("kira", "force_points") == 2


@pytest.mark.parametrize(
    ("margin", "bonus"),
    [(0, None), (3, "+1D"), (4, "+2D"), (15, "+3D"), (16, "+4D"), (37, "+5D"), (38, "+6D")],
)
def test_force_jump_adds_dice_to_a_third_action(margin, bonus):
    game = table().fight()
    jump = game.use("force-jump", {"kira_control": (3, 10 + margin), "kira_alter": (3, 10)})
    used = terms(jump.roll("skill"))
    assert (used.get("Force Jump"), used["3 actions"], names(game)) == (bonus, "-2D", [])


@pytest.mark.parametrize(
    ("fields", "number"),
    [
        ({"amount": 1}, 5),
        ({"amount": 8}, 20),
        ({"amount": 8, "kind": "down"}, 15),
        ({"amount": 4, "count": 6}, 15 + 6),
        ({"amount": 20}, 35),
        ({"amount": 30}, 35 + 10),
    ],
)
def test_force_jump_by_height(fields, number):
    assert table().raise_("force-jump", **fields).roll("skill")["target"] == number


def test_another_is_put_to_sleep_and_woken_only_if_willing():
    game = table(vex={"unwilling": True})
    game.raise_("place-another-in-hibernation-trance", targets=["dash"])
    game.use("place-another-in-hibernation-trance", by="kira", targets=["vex"])
    assert (game.conditions("dash"), game.conditions("vex")) == ({"hibernating"}, set())
    game.raise_("place-another-in-hibernation-trance", targets=["dash"], kind="wake")
    assert (game.conditions("dash"), names(game, "dash")) == (set(), [])


def test_redirected_energy_must_beat_the_dodge():
    game = table()
    rolls = {"kira_control": (5, 20), "kira_alter": (5, 26)}
    dodged = game.use("redirect-energy", rolls | {"vex_resistance": (3, 27)}, targets=["vex"])
    hit = game.use("redirect-energy", rolls | {"vex_resistance": (3, 9)}, targets=["vex"], count=4)
    assert (dodged.roll("alter")["target"], hit.roll("alter")["target"]) == (27, 25)
    assert terms(hit.roll("damage")) == {"Redirect Energy": "4D"}


def test_the_lesser_shield_is_1d_of_armour():
    game = table()
    game.raise_("lesser-force-shield")
    assert against_damage(game, "kira")["Lesser Force Shield"] == "+1D"


@pytest.mark.parametrize(("alter", "shared"), [(34, None), (35, "+3D")])
def test_the_greater_shield_is_a_third_of_alter(alter, shared):
    game = table({"skills": {"alter": "9D"}})
    rolls = {"kira_sense": (5, 20), "kira_alter": (9, alter)}
    game.use("greater-force-shield", rolls, targets=["dash"])
    assert against_damage(game, "dash").get("Greater Force Shield") == shared
    assert against_damage(game, "kira")["Greater Force Shield"] == "+3D"


def test_battle_meditation_turns_the_tide():
    game = table({"skills": {"sense": "12D"}})
    sides = {"targets": ["dash"], "enemies": ["vex"]}
    game.raise_("battle-meditation", **sides, attribute="dexterity", enemy_attribute="strength")
    codes = [game.code(each, who) for who in ("dash", "vex") for each in ("Blaster", "Strength")]
    assert codes == ["7D", "3D", "4D", "1D"]
    game.do("drop", "kira", power="battle-meditation")
    assert names(game, "dash") == names(game, "vex") == []


def test_battle_meditation_turns_those_who_do_not_beat_her_highest_roll():
    game = table()
    rolls = dict(zip(ALL_THREE, [(5, 9), (5, 14), (5, 8)], strict=True))
    rolls |= {"dash_resistance": (3, 15), "vex_resistance": (3, 14)}
    game.use("battle-meditation", rolls, kind="turn", enemies=["dash", "vex"])
    assert (game.conditions("dash"), game.conditions("vex")) == (set(), {"turned"})


def test_control_mind_holds_those_who_fail_to_resist():
    game = table()
    assert game.no("use_power", power="control-mind", amount=4) == "need_unmet"
    rolls = dict.fromkeys(ALL_THREE, (5, 25)) | {
        "dash_resistance": (3, 26),
        "vex_resistance": (3, 9),
    }
    game.use("control-mind", rolls, targets=["dash", "vex"])
    assert (game.conditions("dash"), game.conditions("vex")) == (set(), {"controlled"})
    assert dark_side(game) == 1


def test_a_force_storm_takes_heroic_rolls_each_round_or_turns_on_her():
    game = table({"skills": dict.fromkeys(["control", "sense", "alter"], "7D")}).fight()
    game.raise_("create-force-storms", count=2)
    game.next_round(dict.fromkeys(ALL_THREE, (5, 35)))
    assert names(game) == ["Create Force Storms"]
    lost = game.next_round({"kira_control": (5, 34)})
    assert terms(lost.roll("damage")) == {"Create Force Storms": "14D"}
    assert "Create Force Storms" not in names(game)


def test_a_doppelganger_has_half_her_dice_and_is_rolled_every_five_minutes():
    game = table({"skills": {"control": "8D"}})
    raised = game.raise_("doppelganger")
    assert (told(raised, "control"), dark_side(game)) == ([4], 1)
    assert [len(game.wait(each).of("rolled")) for each in (4, 1)] == [0, 3]


@pytest.mark.parametrize(
    ("people", "first_week", "next_four", "fifth", "bonus"),
    [(5, 1, 5, 1, "+1D"), (1_000, 2, 14, 2, "+3D"), (10**7, 14, 112, 14, "+4D+2")],
)
def test_drain_life_essence_by_week(people, first_week, next_four, fifth, bonus):
    game = table({"force_points": 0, "skills": dict.fromkeys(["control", "sense", "alter"], "9D")})
    game.raise_("drain-life-essence", amount=people)

    def after(days):
        before = game.pool("kira", "force_points")
        game.wait(days=days)
        added = {each["source"]: each["value"] for each in game.stats("kira")["Alter"]["terms"]}
        return game.pool("kira", "force_points") - before, added.get("Drain Life Essence")

    assert [after(7), after(28), after(7)] == [
        (first_week, bonus),
        (next_four, None),
        (fifth, None),
    ]


def test_enhanced_coordination_gives_1d_for_each_3d_in_three_skills():
    game = table(
        dash={"skills": {"blaster": "6D+2", "dodge": "5D", "security": "2D+2", "con": "6D"}}
    )
    game.raise_("enhanced-coordination", targets=["dash"], skills=["Blaster", "dodge", "security"])
    codes = [game.code(each, "dash") for each in ("Blaster", "Dodge", "Security", "Con")]
    assert codes == ["8D+2", "6D", "2D+2", "6D"]


def test_force_harmony_adds_5d_against_dark_powers():
    game = table({"skills": {"sense": "2D+2"}}, dash=ADEPT, vex=ADEPT)
    assert game.no("use_power", power="force-harmony", targets=["dash", "vex"]) == "need_unmet"
    game.raise_("force-harmony", targets=["dash"])
    strike = game.use("telekinetic-kill", who="vex", targets=["dash"])
    assert terms(strike.roll("ward")) == {"Force Harmony": "5D"}


@pytest.mark.parametrize(
    ("kind", "sensitive", "points"), [("protect", False, 0), ("stun", True, 1), ("harm", False, 1)]
)
def test_projected_fighting(kind, sensitive, points):
    kira = {"attributes": {"strength": "3D+2"}}
    game = table(kira, vex={"force_sensitive": sensitive, "defence": "parry"})
    blow = game.raise_("projected-fighting", {"kira_aim": (3, 40)}, kind=kind, targets=["vex"])
    parried = any("defence" in roll["roll"] for roll in blow.of("rolled"))
    assert (parried, dark_side(game)) == (sensitive, points)
    assert terms(blow.roll("damage")) == {"Projected Fighting": "3D+2"}


def test_telekinetic_kill_reads_its_margin_on_the_damage_chart():
    game = table()
    rolls = dict.fromkeys(ALL_THREE, (5, 20)) | {"vex_resistance": (3, 11)}
    game.use("telekinetic-kill", rolls, targets=["vex"])
    assert ("incapacitated" in game.conditions("vex"), dark_side(game)) == (True, 1)


@pytest.mark.parametrize("difficulty", [1, 1_000])
@pytest.mark.parametrize(("kind", "points"), [("clone", 2), ("unwilling", 4)])
def test_transfer_life_costs_dark_side_points(kind, points, difficulty):
    game = table()
    game.use("transfer-life", kind=kind, difficulty=difficulty)
    assert dark_side(game) == points


def test_only_a_sensitive_host_resists_a_transfer():
    game = table(vex=ADEPT)
    tries = (game.use("transfer-life", kind="unwilling", targets=[who]) for who in ("dash", "vex"))
    assert [any(r["label"] == "Resistance" for r in each.of("rolled")) for each in tries] == [
        False,
        True,
    ]
