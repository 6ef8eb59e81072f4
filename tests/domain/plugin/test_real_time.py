"""How long a turn may wait, and how long a player may rest."""

from tests.forums import duel, forum, in_every_game, turn


@in_every_game
def test_anyone_in_the_fight_skips_a_turn_that_has_waited(game):
    spec = duel(game, turn_wait_hours=48)
    spec.wait(hours=46, minutes=30)
    refusal = spec.refused("next_turn", by="oren")
    assert refusal.message == "It is Kira's turn. It can be skipped in 1 hour 30 minutes."
    spec.wait(minutes=90)
    assert spec.refused("next_turn", by="vex").code == "not_in_combat"
    assert spec.when("next_turn", by="oren").of("turn_skipped")[0]["character"] == "kira"
    assert turn(spec) == "oren"
    assert spec.refused("next_turn", by="kira").code == "not_your_turn"


def test_the_wait_counts_from_when_it_is_set_and_needs_no_other_option():
    spec = duel(players_run_scenes=False)
    spec.wait(hours=100)
    spec.when("set_options", options={"turn_wait_hours": 1})
    assert spec.state("oren")["scenes"]["cave"]["skip_from"] == "2030-01-05T05:00:00Z"
    assert spec.refused("next_turn", by="oren").code == "not_your_turn"
    spec.wait(hours=1)
    spec.when("next_turn", by="oren")


def test_a_hidden_fighters_turn_is_skipped_without_naming_it():
    spec = duel(turn_wait_hours=1).given("spy", hidden=True)
    spec.when("join_combat", character="spy", before="oren")
    spec.when("next_turn", by="kira")
    assert "spy" not in spec.refused("next_turn", by="oren").message.lower()
    spec.wait(hours=1)
    skipped = spec.when("next_turn", by="oren")
    assert turn(spec) == "oren"
    assert "spy" not in str(spec.now(skipped, "oren"))


def test_an_amendment_days_later_leaves_the_wait_as_it_was():
    spec = forum(turn_wait_hours=2)
    said = spec.when("narrate", text="Drip")
    spec.when("start_combat", order=["kira", "oren"])
    spec.wait(hours=72)
    spec.void(said)
    assert spec.state()["scenes"]["cave"]["skip_from"] == "2030-01-01T02:00:00Z"


def rest(who, minutes):
    return {"type": "pass_time", "characters": [who], "minutes": minutes}


@in_every_game
def test_she_rests_only_as_long_as_has_really_passed(game):
    spec = forum(game, players_rest=True, rest_by_real_time=True)
    spec.wait(hours=8)
    assert spec.refused(rest("kira", 481), by="kira").message.endswith("last moved: 8 hours.")
    assert spec.refused(rest("oren", 1), by="kira").code == "not_your_character"
    assert spec.refused("pass_time", minutes=1, by="kira").code == "not_allowed"
    slept = spec.when(rest("kira", 480), by="kira")
    assert spec["kira"]["clock"] == 8 * 3_600
    assert spec.refused(rest("kira", 1), by="kira").code == "too_soon"
    spec.when(rest("oren", 480), by="oren")
    spec.void(slept)
    spec.when(rest("kira", 480), by="kira")


def test_the_gms_time_and_a_round_of_combat_move_her_clock_too():
    spec = duel(players_rest=True, rest_by_real_time=True)
    spec.wait(hours=8)
    assert spec.refused(rest("kira", 1), by="kira").code == "in_combat"
    spec.when("next_round")
    spec.when("end_combat")
    spec.when(rest("vex", 525_600))
    spec.wait(hours=1)
    for who in ("kira", "vex"):
        assert spec.refused(rest(who, 61), by=who).code == "too_soon"
        spec.when(rest(who, 60), by=who)


def test_the_limit_counts_from_when_it_is_set_and_outlasts_a_change_of_privacy():
    spec = forum(players_rest=True)
    spec.when(rest("kira", 525_600), by="kira")
    spec.wait(hours=5)
    spec.when("set_options", options={"rest_by_real_time": True})
    spec.wait(hours=2)
    spec.when("set_options", options={"private_sheets": True})
    assert spec.refused(rest("kira", 121), by="kira").code == "too_soon"
    spec.when(rest("kira", 120), by="kira")
