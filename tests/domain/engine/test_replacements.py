"""A correction that would be refused as a command is refused."""

import pytest

from holotable.domain.refusal import Refusal


def correct(outcome, **fields):
    command = {"type": "pass_time", "minutes": 60, **fields}
    return {"type": "replace", "entry": outcome.seq, "command": command}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scene": "main", "characters": ["kira"]}, "not both"),
        ({"characters": []}, "Name some"),
        ({"scene": "nowhere"}, "no such scene"),
    ],
)
@pytest.mark.parametrize("alongside", [None, "reroll", "void"])
def test_passing_time_for_nobody(spec, fields, cause, alongside):
    rolled = spec.when("roll", character="kira")
    passed = spec.when("pass_time", minutes=60, scene="main")
    others = {
        None: [],
        "reroll": [{"type": "reroll", "entry": rolled.seq}],
        "void": [{"type": "void", "entry": passed.seq}],
    }
    with pytest.raises(Refusal, match=cause) as refused:
        spec.amend(*others[alongside], correct(passed, **fields))
    assert refused.value.code == "bad_replacement"


def test_from_a_scene_to_named_characters(spec):
    passed = spec.when("pass_time", minutes=60, scene="main")
    spec.amend(correct(passed, characters=["kira"]))
    assert (spec["kira"]["clock"], spec["vex"]["clock"]) == (3600, 0)


def test_it_is_judged_after_the_other_edits_of_its_amendment(spec):
    opened = spec.when("open_scene", scene="cave", characters=["kira"])
    passed = spec.when("pass_time", minutes=60, scene="main")
    with pytest.raises(Refusal, match="no such scene"):
        spec.amend({"type": "void", "entry": opened.seq}, correct(passed, scene="cave"))
    spec.void(opened)
    spec.amend({"type": "restore", "entry": opened.seq}, correct(passed, scene="cave"))
    assert (spec["kira"]["clock"], spec["vex"]["clock"]) == (3600, 0)
