"""What the map does for powers: proximity, touch, areas, movement and Life Detection."""

import pytest

from holotable.domain.refusal import Refusal
from tests.domain.rulesets.d6.published import table as published
from tests.domain.rulesets.d6.tables import Table, mapped, terms, told

LIFT = {"targets": ["dash"], "amount": 80}  # up to 100 kg is moderate, or 15
GLOW = {"kind": "unfocused", "degree": "searchlight"}
SENSED = {"sense": (5, 25), "hiding": (3, 6)}
TOUGH = {"attributes": {"strength": "12D"}}


def with_power(text):
    pack = f'[pack]\nname = "Mine"\nruleset = "d6"\n[powers.mine]\nname = "Mine"\n{text}'
    return Table(kira={"powers": ["mine"]}, packs=[pack])


@pytest.mark.parametrize(
    ("metres", "said", "adds"),
    [
        (1, None, 0),
        (2.5, None, 0),
        (2.6, None, 2),
        (400, None, 2),
        (20, "touching", 2),
        (100, "within_100_m", 5),
        (101, "within_100_m", 7),
        (10_001, "within_100_m", 10),
        (20, "same_planet", 15),
    ],
)
def test_proximity_goes_by_the_map_and_a_player_can_only_make_it_harder(metres, said, adds):
    table = mapped(kira=-10, dash=metres - 10)
    assert table.targets("telekinesis", **LIFT, proximity=said, by="kira") == [15 + adds]
    used = table.use("telekinesis", **LIFT, proximity=said, by="kira")
    assert used.roll("alter")["target"] == 15 + adds


def test_the_roll_and_the_odds_name_the_distance_and_the_gms_proximity_wins():
    table = mapped(kira=0, dash=20)
    [odds] = table.odds("use_power", character="kira", power="telekinesis", **LIFT)["rolls"]
    used = table.use("telekinesis", **LIFT, by="kira")
    assert terms(odds)["Distance"] == terms(used.roll("alter"))["Distance"] == "20 m, in sight"
    assert table.targets("telekinesis", **LIFT, proximity="touching") == [15]
    assert table.correct(used, proximity="touching").roll("alter")["target"] == 15


def test_a_target_off_the_map_adds_no_proximity():
    assert mapped(kira=0).targets("telekinesis", **LIFT) == [15]


def test_touch_needs_reach_unless_the_gm_says_that_they_touch():
    table = mapped(kira=0, vex=4)
    touch = {"power": "injure-kill", "targets": ["vex"]}
    assert table.no("use_power", **touch, proximity="touching", by="kira") == "out_of_reach"
    assert table.no("use_power", **touch) == "out_of_reach"
    [gms] = (each for each in table.actions("kira") if each["label"] == "Injure/Kill")
    assert "proximity" in {each["field"] for each in gms["asks"]}
    assert table.targets(**touch, proximity="touching")
    table.stand(kira=2)
    assert table.use(**touch, by="kira").roll("alter")


def test_a_healer_must_be_touching_for_the_healing_rolls():
    table = mapped(kira=0, dash=5)
    table.injure("dash", "wounded")
    table.raise_("accelerate-anothers-healing", targets=["dash"])
    assert table.no("healing_roll", "dash") == "out_of_reach"
    table.stand(kira=4)
    assert table.do("healing_roll", "dash").of("rolled")


@pytest.mark.parametrize(("metres", "adds"), [(10, 0), (10.5, 5), (20, 5), (35, 15)])
def test_telekinesis_moves_10_m_a_round_and_each_further_10_adds_5(metres, adds):
    table = mapped(kira=0, dash=1)
    to = {"x": 1, "y": metres}
    lifted = table.use("telekinesis", {"alter": (5, 31)}, **LIFT, to=to, by="kira")
    assert (lifted.roll("alter")["target"], table.spot("dash")) == (15 + adds, (1, metres))
    table.void(lifted)
    assert table.spot("dash") == (1, 0)


def test_a_slow_lift_stops_short_and_a_failed_one_moves_nobody():
    table, far = mapped(kira=0, dash=1), {"to": {"x": 26, "y": 0}, "count": 1}
    table.use("telekinesis", {"alter": (5, 14)}, **LIFT, **far)
    assert table.spot("dash") == (1, 0)
    lifted = table.use("telekinesis", {"alter": (5, 15)}, **LIFT, **far)
    assert table.spot("dash") == (11, 0)
    assert "That is 15 m short of the spot." in [each["text"] for each in lifted.of("told")]


def test_a_spot_that_nobody_can_be_moved_to_is_refused():
    table, lift = mapped(kira=0, vex=3), {"power": "telekinesis", "to": {"x": 1, "y": 1}}
    assert table.no("use_power", **lift) == "missing_input"
    assert table.no("use_power", **lift, targets=["dash"]) == "not_placed"
    assert table.no("use_power", **lift, targets=["vex"], kind="hurl") == "bad_field"


@pytest.mark.parametrize(("metres", "needs"), [(2, 5), (10, 10), (30, 15), (500, 20)])
def test_a_hurled_object_is_aimed_at_the_maps_range(metres, needs):
    table = mapped(kira=0, vex=metres)
    hurled = table.use("telekinesis", {"alter": (5, 20)}, kind="hurl", targets=["vex"], by="kira")
    assert hurled.roll("aim")["target"] == needs


def blind(table):
    return {who for who in ("dash", "vex") if "blind" in table.conditions(who)}


def test_force_lights_strike_whoever_is_near_in_each_round():
    table = mapped(Table(kira=TOUGH), kira=0, dash=5, vex=5.1).fight()
    rolls = {"control": (4, 20), "alter": (4, 20)}
    lit = table.use("force-lights", rolls, **GLOW, targets=["vex"], by="kira")
    assert (blind(table), told(lit, "beyond")) == ({"dash"}, [True])
    table.stand(dash=9, vex=3)
    table.next_round(times=4)
    assert blind(table) == {"vex"}


def test_the_gm_can_name_who_is_in_force_lights():
    table = mapped(Table(kira=TOUGH), kira=0, dash=1, vex=30)
    table.raise_("force-lights", **GLOW, targets=["vex"])
    assert blind(table) == {"vex"}


def test_life_detection_reaches_10_m_and_gives_the_direction():
    table = mapped(kira=0, dash=(0, -10), vex=10.1)
    raised = table.use("life-detection", SENSED, by="kira")
    seen = table.now(raised, "kira")
    assert (told(seen, "detected"), told(seen, "direction")) == (["Dash"], ["north"])


def test_life_detection_notices_each_approach_once_whoever_moves():
    table = mapped(kira=0, dash=90, vex=30)
    table.use("life-detection", {"sense": (5, 60)})

    def noticed(**spot):
        return told(table.now(table.stand(**spot), "kira"), "direction")

    assert noticed(vex=11) == []
    assert noticed(vex=(6, 6)) == ["south-east"]
    assert noticed(vex=2) == []
    assert noticed(vex=-11) == []
    assert noticed(vex=-9) == ["west"]
    assert noticed(kira=85) == ["east"]
    assert noticed(kira=(-9, 4)) == ["north"]
    table.do("drop", "kira", power="life-detection")
    assert noticed(dash=-8) == []


def test_a_move_is_compared_with_her_move_before_what_she_senses_there_is_told():
    table = mapped(kira=0, dash=90, vex=30)
    table.use("life-detection", {"sense": (5, 60)})
    lines = [each["text"] for each in table.fight().stand(kira=25).of("told")]
    assert lines[0].startswith("That is beyond")
    assert "senses" in lines[1]


def test_life_detection_waits_for_someone_who_arrives_to_be_placed():
    table = mapped(kira=0, dash=90, vex=30)
    table.use("life-detection", {"sense": (5, 60)})
    table.when("open_scene", scene="hall", name="Hall")
    table.when("move_characters", characters=["vex"], scene="hall")
    back = table.when("move_characters", characters=["vex"], scene=table["kira"]["scene"])
    assert told(back, "detected") == told(table.stand(vex=40), "detected") == []
    assert told(table.stand(vex=4), "direction") == ["east"]


@pytest.mark.parametrize(("metres", "adds"), [(4.9, 0), (5, 3), (22, 12)])
def test_force_push_is_harder_by_3_for_each_5_m_and_throws_its_target_back(metres, adds):
    table = mapped(published(), kira=0, vex=metres)
    rolls = {"alter": (5, 8 + adds + 11), "resistance": (3, 8)}
    pushed = table.use("force-push", rolls, targets=["vex"], degree="under-5", by="kira")
    assert (pushed.roll("alter")["target"], table.spot("vex")) == (8 + adds, (metres + 5, 0))


def test_force_push_stops_at_50_m_unless_the_gm_gives_the_distance():
    table = mapped(published(), kira=0, vex=50)
    assert table.no("use_power", power="force-push", targets=["vex"]) == "too_much"
    assert table.use("force-push", targets=["vex"], amount=3).roll("alter")


def test_kinetic_combat_strikes_from_10_m():
    table = mapped(published(), kira=0, vex=10, dash=11)
    blow = {"character": "kira", "weapon": "lightsaber", "by": "kira"}
    assert table.no("attack", **blow, target="vex") == "out_of_reach"
    table.raise_("kinetic-combat")
    assert table.no("attack", **blow, target="dash") == "out_of_reach"
    assert table.no("attack", **blow | {"weapon": "unarmed"}, target="vex") == "out_of_reach"
    assert table.when("attack", **blow, target="vex").roll("attack")


def test_force_scream_hurts_everyone_within_50_m():
    table = mapped(published({"dark_side_points": 1}), kira=0, vex=50, dash=51)
    screamed = table.use("force-scream", difficulty=99)
    resisted = {e["character"] for e in screamed.of("rolled") if e["roll"] == "strength"}
    assert resisted == {"vex", "kira"}


def test_a_pack_reads_the_distance_in_formulas_needs_and_conditions():
    table = with_power("""
        alter = { difficulty = 5, adds = "distance / 2" }
        targets = 2
        needs = [{ holds = "distance <= 20", otherwise = "It reaches 20 m." }]
        effects = [{ type = "inflict", severity = 2, when.holds = "on_map and distance < 8" }]
    """)
    assert table.targets("mine", targets=["vex"]) == [5]
    table.stand(kira=0, dash=7, vex=20.5)
    refusal = table.refused("use_power", character="kira", power="mine", targets=["dash", "vex"])
    assert refusal.message == "Mine: It reaches 20 m."
    table.stand(vex=12)
    assert table.targets("mine", targets=["vex"], by="kira") == [5 + 6]
    table.raise_("mine", targets=["dash", "vex"])
    assert (table.conditions("dash"), table.conditions("vex")) == ({"wounded"}, set())


def test_a_volley_goes_on_when_its_first_shot_has_thrown_the_target_out_of_range():
    table = with_power("""
        alter = { difficulty = 1 }
        targets = 1
        kept_up = "yes"
        [[powers.mine.effects]]
        type = "trigger"
        on = "target"
        occasion = "attacked"
        effects = [{ type = "displace", metres = 200 }]
    """).given("rat", npc=True)
    table.stand(kira=0, dash=1, vex=2, rat=3)
    table.raise_("mine", targets=["dash"])
    rolls = {"vex_attack": (4, 4), "rat_attack": (2, 3)}
    table.do("attack", "vex", rolls, others=["rat"], target="dash", weapon="blaster-pistol")
    assert table.spot("dash") == (401, 0)


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('effects = [{ type = "damage", dice = "2D", radius = 3, on = "user" }]', "radius"),
        ('effects = [{ type = "displace", metres = 3, on = "user" }]', "on"),
        ('degree = { label = "A", of_distance = true, rows.a.label = "A" }', "of_distance"),
        ('degree = { label = "A", carried = 80, rows.a.label = "A" }', "carried"),
    ],
)
def test_a_pack_that_misuses_distance_is_told_where(text, field):
    with pytest.raises(Refusal, match=rf"\.{field}"):
        with_power(f"alter = {{ difficulty = 5 }}\ntargets = 1\n{text}")


def test_powers_give_the_map_their_reach():
    reach = {e["label"]: [r["metres"] for r in e["reach"]] for e in Table().actions("kira")}
    assert (reach["Life Detection"], reach["Injure/Kill"], reach["Rage"]) == ([10], [2.5], [])
    assert 5 in reach["Force Lights"]
