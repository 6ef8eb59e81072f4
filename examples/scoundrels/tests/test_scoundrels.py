import pytest
from holotable_scoundrels import Scoundrels

from holotable.testing import Spec, check_properties


def table():
    return Spec(Scoundrels).given("dash", ranks={"piloting": 1}, nerve=5)


def fly(spec, faces, **fields):
    return spec.when("roll", character="dash", approach="piloting", faces=faces, **fields)


@pytest.mark.parametrize(
    ("faces", "success", "heat"),
    [([3, 1], False, 0), ([1, 4], True, 1), ([5, 5], True, 1), ([2, 6], True, 0)],
)
def test_the_highest_die_decides(faces, success, heat):
    spec = table()
    assert fly(spec, faces).roll()["success"] is success
    assert spec.pool("dash", "heat") == heat


def test_a_trick_buys_dice_for_its_own_approach():
    spec = table()
    assert spec.refused("roll", character="dash", trick="punch-it").code == "unknown_trick"
    assert (
        spec.odds("roll", character="dash", approach="piloting", trick="punch-it")["success"]
        == 15 / 16
    )
    fly(spec, [1, 1, 1, 6], trick="Punch It")
    assert spec.pool("dash", "nerve") == 3


def test_a_push_keeps_the_old_dice_and_can_be_undone():
    spec = table()
    failed = fly(spec, [2, 3])
    pushed = spec.when("push", by="dash", character="dash", entry=failed.seq, dice={"roll": [4]})
    assert (pushed.roll()["faces"], pushed.roll()["success"]) == ([2, 3, 4], True)
    assert (spec.pool("dash", "nerve"), spec.pool("dash", "heat")) == (3, 1)
    spec.void(pushed)
    assert (spec.pool("dash", "nerve"), spec.pool("dash", "heat")) == (5, 0)


def test_each_hour_restores_nerve_and_cools_heat():
    spec = table()
    fly(spec, [4, 1, 1, 1], trick="punch-it")
    spec.when("pass_time", minutes=59)
    assert (spec.pool("dash", "nerve"), spec.pool("dash", "heat")) == (3, 1)
    spec.when("pass_time", minutes=1)
    assert (spec.pool("dash", "nerve"), spec.pool("dash", "heat")) == (4, 0)


def test_random_play():
    report = check_properties(Scoundrels, seed=1)
    assert {"roll", "push"} <= set(report.commands)
