import pytest


def combat(spec, scene="main"):
    found = spec.state()["scenes"][scene]["combat"]
    return found and (found["round"], found["turn"], " ".join(found["order"]))


@pytest.fixture
def fight(spec):
    spec.when("start_combat", order=["kira", "oren", "vex"])
    return spec


def test_turns_go_round_and_each_round_moves_the_clocks(fight):
    seen = [combat(fight)[:2]]
    for _ in range(3):
        fight.when("next_turn")
        seen.append(combat(fight)[:2])
    assert seen == [(1, "kira"), (1, "oren"), (1, "vex"), (2, "kira")]
    fight.when("next_round")
    assert (combat(fight)[:2], fight["oren"]["clock"]) == ((3, "kira"), 12)
    fight.when("end_combat")
    assert combat(fight) is None
    assert fight.refused("next_turn").code == "no_combat"


def test_joining_and_moving_keep_the_turn_where_it_is(fight):
    fight.given("late").when("next_turn")
    fight.when("join_combat", character="late", before="kira")
    fight.when("move_in_combat", character="vex", before="oren")
    assert combat(fight) == (1, "oren", "late kira vex oren")


def test_leaving_on_ones_turn_passes_it_on_and_the_last_to_leave_ends_the_combat(fight):
    fight.when("leave_combat", character="kira")
    assert combat(fight) == (1, "oren", "oren vex")
    fight.when("next_turn")
    fight.when("leave_combat", character="vex")
    assert combat(fight) == (2, "oren", "oren")
    fight.when("leave_combat", character="oren")
    assert combat(fight) is None


def test_each_scene_has_its_own_combat_and_its_own_time(fight):
    fight.when("open_scene", scene="roof", name="The roof", characters=["vex"])
    fight.when("start_combat", scene="roof")
    assert "Main scene (`main`), The roof (`roof`)" in fight.refused("next_turn").message
    fight.when("next_turn", scene="roof")
    assert (combat(fight), combat(fight, "roof")) == ((1, "kira", "kira oren"), (2, "vex", "vex"))
    fight.when("pass_time", scene="roof", minutes=1)
    assert (fight["kira"]["clock"], fight["vex"]["clock"]) == (0, 66)
    fight.when("close_scene", scene="roof")
    assert (list(fight.state()["scenes"]), fight["vex"]["scene"]) == (["main"], "main")


@pytest.mark.parametrize(
    ("command", "fields", "code"),
    [
        ("start_combat", {"order": ["kira"]}, "combat_running"),
        ("join_combat", {"character": "kira"}, "in_combat"),
        ("move_in_combat", {"character": "kira", "before": "kira"}, "bad_field"),
        ("next_turn", {"scene": "moon"}, "unknown_scene"),
        ("close_scene", {"scene": "main"}, "main_scene"),
        ("pass_time", {"minutes": 11 * 365 * 24 * 60}, "bad_field"),
        ("next_turn", {"by": "kira"}, "not_allowed"),
    ],
)
def test_what_makes_no_sense_is_refused(fight, command, fields, code):
    assert fight.refused(command, **fields).code == code


def test_an_effect_of_two_rounds_ends_with_the_second(fight):
    fight.when("add_effect", character="vex", name="Dazzled", reason="A flare", rounds=2)
    fight.when("next_round")
    assert fight["vex"]["effects"][0]["lasts"] == "1 round left"
    assert fight.when("next_round").of("effect_ended")[0]["name"] == "Dazzled"


def test_an_effect_until_a_turn_ends_when_that_turn_next_starts(fight):
    fight.when("add_effect", character="kira", name="Braced", reason="Cover", until_turn_of="vex")
    fight.when("next_turn")
    assert fight.effects("kira") == ["Braced"]
    fight.when("next_turn")
    assert fight.effects("kira") == []


def test_a_timed_effect_runs_on_its_bearers_own_clock(spec):
    spec.when("add_effect", character="kira", name="Blessed", reason="A shrine", minutes=90)
    spec.when("pass_time", minutes=600, characters=["oren"])
    spec.when("pass_time", minutes=89)
    assert spec["kira"]["effects"][0]["lasts"] == "1 minute left"
    spec.when("pass_time", minutes=1)
    assert spec.effects("kira") == []
