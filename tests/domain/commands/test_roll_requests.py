"""The GM asks for a roll, in each game."""

import pytest

from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.domain.validation.decode import to_json_data
from holotable.projections.views.history import cards
from holotable.testing import Spec
from holotable.testing.editions import corrected

# Each game, with a sheet, a roll, its hidden field with two values, and faces that pass and fail.
GAMES = {
    "d6": (D6, {"character_points": 3}, {"skill": "sneak"}, "difficulty", (7, 9), [5, 5], [2, 2]),
    "age": (AGE, {}, {"ability": "perception"}, "difficulty", (9, 11), [6, 6, 4], [1, 2, 3]),
    "d100": (D100, {"force_power": 50}, {}, "modifier", (-10, -20), [25], [45]),
}


def party(game, **options):
    ruleset, sheet, *_ = GAMES[game]
    spec = Spec(ruleset, entered_dice=True, **options)
    return spec.given("kira", **sheet).given("oren", **sheet).given("vex", npc=True, **sheet)


def ask(spec, game, which=0, **more):
    _, _, roll, field, values, *_ = GAMES[game]
    command = {"type": "roll", **roll, field: values[which]}
    return spec.when("request_roll", characters=["kira", "oren"], command=command, **more)


def answer(spec, asked, who, faces=(), **more):
    more = {"by": who, **more}
    return spec.when("answer_request", character=who, request=asked.seq, faces=faces, **more)


def history(spec, seat):
    return list(cards(spec.log.history, 0, spec.log.table.seq, spec.seat(seat)))


@pytest.mark.parametrize("game", GAMES)
def test_each_is_prompted_and_the_last_answer_has_all_the_results(game):
    spec, (*_, passing, failing) = party(game), GAMES[game]
    asked = ask(spec, game)
    [prompt] = [each for each in spec.actions("kira", "kira") if each["prompt"]]
    assert (prompt["refusal"], list(prompt["asks"])) == (None, [])
    assert spec.refused("answer_request", by="oren", **fields(prompt)).code == "not_your_character"
    first = spec.when(prompt["command"], by="kira", faces=passing)
    assert spec.refused("answer_request", by="kira", **fields(prompt)).code == "not_asked"
    [request] = spec.state("oren")["requests"]
    assert list(request["waiting"]) == ["oren"]
    assert [(a["entry"], a["success"]) for a in request["answers"]] == [(first.seq, True)]

    answer(spec, asked, "oren", failing, by="gm")
    results = f"Kira {sum(passing)}, success; Oren {sum(failing)}, failure."
    assert history(spec, "kira")[-1].lines[-1].endswith(results)
    assert not spec.state()["requests"]


def fields(prompt):
    return {key: value for key, value in prompt["command"].items() if key != "type"}


@pytest.mark.parametrize("private_sheets", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_players_see_the_same_whatever_a_hidden_difficulty_is(game, private_sheets):
    *_, passing, failing = GAMES[game]

    def seen(which):
        spec = party(game, private_sheets=private_sheets)
        asked = ask(spec, game, which, hide_difficulty=True)
        odds = spec.odds("answer_request", by="kira", character="kira", request=asked.seq)
        assert odds["success"] is None
        assert spec.odds("answer_request", character="kira", request=asked.seq)["success"] > 0
        shown = [odds, spec.state("kira"), spec.actions("kira", "kira")]
        rolls = [answer(spec, asked, "kira", passing), answer(spec, asked, "oren", failing)]
        assert [each.roll()["success"] for each in rolls] == [True, False]
        shown += [spec.state("kira"), spec.actions("kira", "kira"), spec.actions("oren", "oren")]
        for seat in ("kira", "oren"):
            entries = spec.log.entries(0, spec.log.table.seq)
            shown += [list(each.seen_by(spec.seat(seat)).parts.values()) for each in entries]
        return to_json_data(shown), rolls[0].roll()["target"]

    (one, target), (other, other_target) = seen(0), seen(1)
    assert one == other
    assert target != other_target


def test_a_player_spends_points_on_top_of_the_gms_modifier_and_changes_nothing_else():
    spec = party("d6")
    command = {"type": "roll", "skill": "Sneak", "difficulty": "easy", "modifier": "+1D"}
    asked = spec.when("request_roll", characters=["kira"], command=command)
    assert history(spec, "kira")[-1].lines == [
        "The GM asks Kira to roll Sneak, difficulty Easy (10), modifier +1D."
    ]
    mine = {"by": "kira", "character": "kira", "request": asked.seq}
    assert spec.refused("answer_request", spend={"difficulty": 1}, **mine).code == "bad_field"
    assert spec.refused("answer_request", visibility="gm", **mine).code == "bad_visibility"
    rolled = answer(spec, asked, "kira", [1, 2, 3, 4], spend={"character_points": 1}).roll()
    assert (rolled["total"], rolled["success"]) == (10, True)
    assert spec.pool("kira", "character_points") == 2


def test_sending_the_very_command_that_was_asked_for_answers_it():
    spec = party("d6")
    command = {"type": "roll", "skill": "sneak", "difficulty": 12, "modifier": "-1D"}
    spec.when("request_roll", characters=["kira", "oren"], command=command)
    assert spec.refused("roll", by="kira", character="kira", skill="sneak", modifier="+1D")
    spec.when("roll", by="kira", character="kira", skill="sneak", difficulty=12)
    spec.when(command, by="oren", character="oren", character_points=1)
    assert list(spec.state()["requests"][0]["waiting"]) == ["kira"]


@pytest.mark.parametrize("hidden", [False, True])
def test_undo_reopens_corrects_and_lapses(hidden):
    spec = party("d6")
    asked = ask(spec, "d6", hide_difficulty=hidden)
    kiras, orens = answer(spec, asked, "kira", [4, 4]), answer(spec, asked, "oren", [5, 5])
    harder = spec.log.history.entry(asked.seq).intent.command
    harder = {**harder, "command": {**harder["command"], "difficulty": 9}}
    spec.amend({"type": "replace", "entry": asked.seq, "command": harder})
    [closed] = spec.now(orens).of("request_closed")
    assert [each["success"] for each in closed["request"]["answers"]] == [False, True]

    spec.void(kiras)
    assert list(spec.state()["requests"][0]["waiting"]) == ["kira"]
    spec.when("close_request", request=asked.seq)
    assert history(spec, "oren")[-1].lines[0].endswith("Oren 10, success; Kira did not roll.")
    assert not spec.log.table.game.characters["kira"].veiled
    spec.void(asked)
    assert spec.now(orens).of("lapsed")


@pytest.mark.parametrize(
    ("characters", "command", "cause"),
    [
        ([], {"skill": "sneak"}, "which"),
        (["vex"], {"skill": "sneak"}, "no player"),
        (["kira"], {"skill": "snaek"}, "sneak"),
        (["kira", "oren"], {"skill": "frist aid"}, "Did you mean 'first aid'?"),
        (["kira"], {"skill": "sneak", "force_point": True}, "cannot give"),
        (["kira"], {"type": "attack"}, "must be a roll"),
        (["kira"], {"skill": "sneak", "against": "spy"}, "hidden"),
    ],
)
def test_a_request_that_could_not_be_answered_is_refused(characters, command, cause):
    spec = party("d6").given("spy", hidden=True)
    command = {"type": "roll", **command}
    assert cause in spec.refused("request_roll", characters=characters, command=command).message


def test_one_who_cannot_roll_is_left_out_and_only_her_player_and_the_gm_learn_why():
    spec = party("d6", private_sheets=True).given("jedi", skills={"sense": "3D"})
    command = {"type": "roll", "skill": "sense", "difficulty": 10}
    spec.when("request_roll", characters=["kira", "jedi"], command=command)
    asked = "The GM asks Jedi to roll Sense, difficulty 10."
    why = "Kira is left out. Kira has less than 1D to roll: Sense 0D."
    assert history(spec, "gm")[-1].lines == history(spec, "kira")[-1].lines == [asked, why]
    assert history(spec, "oren")[-1].lines == [asked]
    assert [list(each["waiting"]) for each in spec.state()["requests"]] == [["jedi"]]
    refused = spec.refused("request_roll", characters=["kira", "oren"], command=command)
    assert refused.code == "no_dice"


def test_a_hidden_difficulty_does_not_hide_the_cost():
    spec = party("d6")
    answering = {"character": "kira", "request": ask(spec, "d6", hide_difficulty=True).seq}
    odds = spec.odds("answer_request", by="kira", spend={"character_points": 2}, **answering)
    assert odds["cost"] == [{"source": "Character Points", "value": "2"}]


def test_a_roll_that_answers_a_request_goes_by_the_games_own_kind_of_answer():
    spec = Spec(corrected(D100)).given("kira", force_power=50)  # even totals go the other way
    spec.when("request_roll", characters=["kira"], command={"type": "roll"})
    rolled = spec.when("roll", by="kira", character="kira", dice={"check": [2]})
    assert not spec.state()["requests"]
    assert [each["success"] for each in rolled.events if each["type"] == "rolled"] == [False]
