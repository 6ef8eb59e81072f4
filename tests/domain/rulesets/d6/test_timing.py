"""When things happen in a round, and how many actions there is room for."""

import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

SITH = {
    "force_sensitive": True,
    "skills": {"control": "12D", "sense": "6D", "alter": "8D"},
    "powers": ["force-lightning", "combat-sense"],
}
TOUGH = {"attributes": {"strength": "20D"}}


def rollers(outcome, name):
    return [each["character"] for each in outcome.of("rolled") if each["roll"] == name]


def thrown(roll):
    return sum(die["depth"] == 0 for die in roll["dice"])


def under_lightning(*order):
    game = Table(TOUGH, vex=SITH)
    game.when("start_combat", order=order)
    game.raise_("force-lightning", who="vex", targets=["kira"])
    return game


def test_absorb_can_be_declared_before_lightning_that_is_kept_up():
    game = under_lightning("kira", "vex")
    assert rollers(game.next_round(), "damage") == []
    game.use("absorb-dissipate-energy", kind="bolt")
    struck = game.when("next_turn", dice={"damage": [5, 5, 5, 5], "absorb": [4, 4, 4, 2, 2]})
    assert told(struck, "absorbed") == [16]
    assert rollers(game.next_round(), "damage") == []  # once a round


def test_one_who_opens_the_round_strikes_as_that_turn_ends():
    game = under_lightning("vex", "kira")
    assert rollers(game.next_round(), "damage") == []
    game.use("absorb-dissipate-energy", kind="bolt")
    assert rollers(game.when("next_turn"), "absorb") == ["kira"]


@pytest.mark.parametrize("order", [("kira", "vex"), ("vex", "kira"), ("kira", "dash", "vex")])
def test_a_skipped_turn_still_strikes_once(order):
    game = under_lightning(*order)
    assert [len(rollers(game.next_round(), "damage")) for _ in range(3)] == [0, 1, 1]


def test_the_higher_roll_of_combat_sense_keeps_the_last_place():
    game = Table(vex=SITH)
    game.when("start_combat", order=["kira", "vex", "dash"])
    game.use("combat-sense", {"sense": (5, 25)}, targets=["vex"])
    game.use("combat-sense", {"sense": (6, 18)}, who="vex", targets=["kira"])
    game.do("choose_place", "kira")
    game.do("choose_place", "vex")
    assert game.state()["scenes"]["main"]["combat"]["order"] == ["dash", "vex", "kira"]


@pytest.mark.parametrize(
    ("count", "needs", "helped"), [(1, 15, [True, False, True]), (2, 18, [True, True, True])]
)
def test_combat_sense_helps_against_as_many_as_were_paid_for(count, needs, helped):
    game = Table({"skills": {"blaster": "9D"}, "weapon": "blaster-pistol"}, TOUGH, TOUGH).fight()
    assert game.use("combat-sense", {"sense": (5, 20)}, count=count).roll()["target"] == needs
    shots = [game.do("attack", "kira", target=each) for each in ("vex", "dash", "vex")]
    assert ["Combat Sense" in terms(each.roll("attack")) for each in shots] == helped


def test_a_player_cannot_declare_the_touch_in_a_fight():
    fields = {"targets": ["vex"], "proximity": "touching"}
    rolls = {"alter": (4, 20), "resistance": (3, 5)}
    own = Table().fight().use("injure-kill", rolls, by="kira", **fields)
    ruled = Table().fight().raise_("injure-kill", **fields)
    assert (rollers(own, "touch"), rollers(ruled, "touch")) == (["kira"], [])


def test_nobody_is_touched_from_another_scene():
    game = Table()
    game.when("open_scene", scene="far", characters=["vex"])
    assert game.no("use_power", power="injure-kill", targets=["vex"]) == "out_of_reach"


def test_concentration_goes_on_the_dodge_that_it_names():
    game = Table({"defence": "dodge", "skills": {"dodge": "5D"}} | TOUGH).fight()
    game.raise_("concentration", skill="dodge")
    dodge = game.do("attack", "vex", target="kira").roll("defence")
    assert (thrown(dodge), terms(dodge)["Concentration"]) == (5 + 4 - 1, "+4D")
    assert game.no("roll", skill="dodge") == "no_actions_left"
    assert thrown(game.do("attack", "dash", target="kira").roll("defence")) == 5 - 1


def test_leaving_a_fight_gives_no_second_try_at_lightsaber_combat():
    game = Table().fight()
    game.use("lightsaber-combat", difficulty=99)
    game.next_round()
    game.do("leave_combat", "kira")
    game.do("join_combat", "kira")
    assert game.no("use_power", power="lightsaber-combat") == "not_ready"
    game.do("leave_combat", "kira")
    game.when("end_combat")
    assert game["kira"]["cooldowns"] == []


def test_the_end_of_a_fight_leaves_a_lock_that_lasts_the_day():
    game = Table().fight()
    game.injure("kira", "wounded")
    game.use("accelerate-healing", difficulty=99)
    game.when("end_combat")
    assert game.no("use_power", power="accelerate-healing") == "not_ready"


@pytest.mark.parametrize(("held", "label"), [("lightsaber", "Parry"), ("blaster-pistol", "Dodge")])
def test_a_bolt_is_parried_only_with_the_blade_in_hand(held, label):
    game = Table({"defence": "parry", "weapon": held}).fight()
    game.raise_("lightsaber-combat")
    assert game.do("attack", "vex", target="kira").roll("defence")["label"] == label


def clinging():
    game = Table({"defence": "dodge", "skills": {"dodge": "6D", "blaster": "6D"}}).fight()
    game.injure("kira", "incapacitated")
    game.next_round()
    return game


def test_remain_conscious_comes_first_and_leaves_one_action():
    game = clinging()
    assert game.no("use_power", power="accelerate-healing") == "cannot_act"
    game.raise_("remain-conscious")
    game.do("attack", "kira", target="vex", modifier="-30")
    assert game.no("use_power", power="accelerate-healing") == "no_actions_left"
    assert rollers(game.do("attack", "vex", target="kira", modifier="-30"), "defence") == []


def test_that_one_action_may_be_a_dodge():
    game = clinging()
    game.raise_("remain-conscious")
    dodge = game.do("attack", "vex", target="kira", modifier="-30").roll("defence")
    assert (thrown(dodge), game.no("attack", target="vex")) == (6 - 1, "no_actions_left")


def raging(**fields):
    game = Table({"dark_side_points": 1}, auto_dsp=False)
    game.when("open_scene", scene="far", characters=["vex"])
    game.raise_("rage", **fields)
    return game


def test_a_berserker_may_attack_the_waker_with_a_power():
    game = raging()
    game.do("rouse", "dash", target="kira")
    assert game.no("use_power", power="force-lightning", targets=["vex"]) == "berserk"
    assert game.no("use_power", power="affect-mind", targets=["dash"]) == "berserk"
    assert rollers(game.raise_("force-lightning", targets=["dash"]), "damage") == ["kira"]


@pytest.mark.parametrize(("scene", "mover"), [("main", "vex"), ("far", "kira")])
def test_rage_rolls_its_exit_when_the_awaited_one_is_there(scene, mover):
    game = raging(rolls={"watch": (5, 28)}, targets=["vex"])
    assert rollers(game.when("move_characters", scene="far", characters=["dash"]), "exit") == []
    game.when("move_characters", scene=scene, characters=[mover], dice={"exit": [6] * 4 + [5]})
    assert game.effects("kira") == ["rage"]
    assert [each["name"] for each in game["kira"]["effects"]] == ["After Rage"]


def test_rage_rolls_its_exit_every_hour_and_a_long_wait_stays_short():
    game = Table({"dark_side_points": 1, "skills": {"control": "1D"}}, wild_die="off")
    game.raise_("rage", minutes=60)
    assert len(rollers(game.wait(minutes=60), "exit")) == 1
    hours, year = game.wait(minutes=10 * 60), game.wait(days=365)
    exits = [sum(r["roll"].startswith("exit") for r in each.of("rolled")) for each in (hours, year)]
    assert exits == [10, 48 - 11 + 1]
