from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec

SUCCESS, FAILURE = 1, 100


def pupil(options=None, **sheet):
    spec = Spec(D100, **options or {}).given("kira", force_points=100, **sheet)
    return spec.given("oren", disciplines=["lightning", "shielding", "telepathy"])


def train(spec, discipline="lightning"):
    spec.when("train", by="kira", character="kira", discipline=discipline, teacher="oren")


def attempt(spec, face, power="force-lightning"):
    return spec.when("use_power", by="kira", character="kira", power=power, dice={"check": [face]})


def barred(spec, power="force-lightning"):
    return spec.refused("use_power", by="kira", character="kira", power=power).code


def test_learning_begins_with_a_teacher_or_a_holocron():
    spec = pupil(holocrons=["shielding"]).given("vex").given("master", npc=True)
    asks = {"by": "kira", "character": "kira", "discipline": "lightning"}
    assert barred(spec) == "not_learned"
    assert spec.refused("train", **asks).code == "missing_input"
    assert spec.refused("train", teacher="vex", **asks).code == "bad_teacher"
    assert spec.refused("train", teacher="master", **asks).code == "not_allowed"
    assert spec.refused("train", holocron=True, **asks).code == "no_holocron"
    spec.when("train", by="kira", character="kira", discipline="shielding", holocron=True)
    assert spec.pool("kira", "learning_shielding") == 0


def test_an_attempt_costs_double_win_or_lose():
    spec = pupil()
    train(spec)
    attempt(spec, FAILURE)
    attempt(spec, SUCCESS)
    assert spec.pool("kira", "force_points") == 100 - 8 - 8


def test_a_training_session_has_three_attempts_and_another_has_one():
    spec = pupil()
    train(spec)
    for _ in range(3):
        attempt(spec, FAILURE)
    assert barred(spec) == "no_attempts"
    spec.when("start_session")
    attempt(spec, FAILURE)
    assert barred(spec) == "no_attempts"


def test_a_session_has_one_success_for_each_discipline():
    spec = pupil()
    train(spec)
    train(spec, "telepathy")
    attempt(spec, SUCCESS)
    assert barred(spec) == "no_attempts"
    attempt(spec, SUCCESS, "mind-trick")
    assert spec.pool("kira", "learning_telepathy") == 1


def test_three_successes_teach_the_discipline_and_failures_take_none_away():
    spec = pupil()
    train(spec)
    for face in (SUCCESS, FAILURE, SUCCESS):
        attempt(spec, face)
        spec.when("start_session")
    assert spec["kira"]["sheet"]["disciplines"] == []
    attempt(spec, SUCCESS)
    assert spec["kira"]["sheet"]["disciplines"] == ["lightning"]
    assert list(spec["kira"]["pools"]) == ["force_points"]
    assert attempt(spec, SUCCESS).of("points_spent")[0]["amount"] == 4


def test_a_channeled_attempt_works_holds_as_usual_and_costs_double_casting():
    spec = pupil()
    train(spec, "shielding")
    attempt(spec, SUCCESS, "shield")
    assert spec.pool("kira", "force_points") == 93
    spec.when("drop", character="kira", power="shield")
    assert spec.pool("kira", "force_points") == 96


def test_a_learner_keeps_to_her_tier():
    spec = pupil(tier=1)
    train(spec, "telepathy")
    assert barred(spec, "mind-reading") == "tier_too_high"
    assert attempt(spec, SUCCESS, "mind-trick").roll()["success"]


def test_on_a_forum_each_scene_is_a_session_and_going_back_gains_nothing():
    spec = pupil({"rp_session": "scene"})
    train(spec)
    attempt(spec, SUCCESS)
    spec.when("start_session")
    assert barred(spec) == "no_attempts"
    spec.when("open_scene", scene="cantina", characters=["kira"])
    attempt(spec, SUCCESS)
    spec.when("move_characters", scene="main", characters=["kira"])
    assert barred(spec) == "no_attempts"


def test_the_gm_can_grant_the_last_success():
    spec = pupil()
    train(spec)
    spec.when("adjust", character="kira", pool="learning_lightning", value=3, reason="A montage")
    assert spec["kira"]["sheet"]["disciplines"] == ["lightning"]


def test_a_learner_is_shown_the_doubled_cost():
    spec = Spec(D100).given("kira", force_power=60, force_points=20, holocrons=["lightning"])
    spec.when("train", character="kira", discipline="lightning", holocron=True)
    uses = (each for each in spec.actions("kira") if each["command"]["type"] == "use_power")
    attempt = next(each for each in uses if not each["refusal"])
    [cost] = spec.odds("use_power", character="kira", power=attempt["command"]["power"])["cost"]
    spec.when("use_power", character="kira", power=attempt["command"]["power"])
    paid = str(20 - spec.pool("kira", "force_points"))
    assert cost == {"source": "Force Points, doubled while learning", "value": paid}
    assert attempt["facts"] == [{"source": "Casting", "value": paid}]
