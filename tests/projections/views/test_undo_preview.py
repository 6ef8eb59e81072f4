import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.edits import Overrule, Reroll, Void
from holotable.domain.engine.decide import Request, begin_entry
from holotable.domain.refusal import Refusal
from holotable.projections.transcript.edits import roll_in_words
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.undo_preview import preview
from holotable.server.application.environment import SeededEnvironment
from holotable.server.application.queries.undo import PreviewQuery
from tests.domain.rulesets.age.tables import FAILS, shoot, table
from tests.domain.rulesets.d6.tables import mapped
from tests.played import playing


def previewed(spec, *edits):
    request, environment = Request("", {}), SeededEnvironment("")
    return preview(
        begin_entry(spec.referee, spec.log.history, None, FIRST_GM, request, environment), edits
    )


def test_a_lapse_comes_before_forty_routine_turns_which_are_folded(spec):
    spec.when("start_combat", order=["kira", "oren"])
    raised = spec.when("use_power", character="kira", power="shield", dice={"check": [1]})
    turn = spec.when("next_turn")
    for _ in range(40):
        spec.when("next_turn")
    dropped = spec.when("drop", character="kira", power="shield")
    foreseen = previewed(spec, Void(raised.seq), Void(turn.seq))
    assert foreseen.lines[2].startswith(f"Entry {dropped.seq} (Kira drops Shield")
    assert foreseen.lines[3] == "Routine changes to 40 turns."


def test_what_rests_on_new_dice_is_marked_and_the_rest_is_not():
    spec = table()
    missed = shoot(spec, FAILS, None)
    hurt = spec.when("adjust", character="goon", pool="health", value=5, reason="A fall")
    foreseen = previewed(spec, Overrule(missed.seq, True), Void(hurt.seq))
    assert [each.uncertain for each in foreseen.entries] == [True, False]
    # Two stand-in 3s for the damage.
    assert "Kira: Health 30 → 24 (depends on new dice)." in foreseen.lines
    assert "Goon: Health 5 → 30." in foreseen.lines
    assert "  New dice will be drawn for Thug's damage roll." in foreseen.lines


def test_new_dice_that_can_move_nobody_leave_a_position_certain():
    spec = mapped(kira=0, vex=20).fight()
    walked = spec.stand(kira=5)
    shot = spec.do("attack", "kira", target="vex", weapon="blaster-pistol")
    spec.next_round()
    foreseen = previewed(spec, Void(walked.seq), Reroll(shot.seq))
    assert "Kira: stands 5 m further west." in foreseen.characters["kira"].lines
    assert foreseen.characters["kira"].uncertain


def lifted_in_d6():
    spec = mapped(kira=0, dash=2)
    walked = spec.stand(dash=4)
    fields = {"targets": ["dash"], "to": {"x": 9, "y": 0}, "difficulty": 30}
    return spec, walked, spec.use("telekinesis", {"alter": (5, 10)}, **fields), "dash"


def pushed_in_age():
    spec = table()
    for who, x in ("kira", 0), ("thug", 2), ("thug", 4):
        walked = spec.when("place", character=who, x=x, y=0)
    fields = {"character": "kira", "power": "force-push", "targets": ["thug"], "faces": FAILS}
    return spec, walked, spec.when("use_power", **fields), "thug"


@pytest.mark.parametrize("played", [lifted_in_d6, pushed_in_age])
def test_a_position_is_in_doubt_while_a_new_roll_might_move_her(played):
    spec, walked, failed, who = played()
    edits = Void(walked.seq), Reroll(failed.seq)
    change = previewed(spec, *edits).on_failure.characters[who]
    assert change.lines == [f"{who.title()}: stands 2 m further west (depends on new dice)."]

    last = spec.when("place", character=who, x=7, y=0)
    spec.when("place", character=who, x=8, y=0)
    change = previewed(spec, *edits, Void(last.seq + 1)).on_failure.characters[who]
    assert change.lines == [f"{who.title()}: stands 1 m further west."]


RECOIL = """
[pack]
name = "recoil"
ruleset = "d6"

[powers.recoil]
name = "Recoil"
control = { difficulty = "easy" }
kept_up = "yes"
targets = 1

[[powers.recoil.effects]]
type = "trigger"
occasion = "attacked"
effects = [{ type = "displace", direction = "away", metres = 3 }]
"""


def test_a_pack_can_make_any_roll_one_that_moves_someone():
    spec = mapped(kira=0, vex=20)
    spec.when("load_pack", text=RECOIL)
    walked = spec.stand(kira=5)
    shot = spec.do("attack", "kira", target="vex", weapon="blaster-pistol")
    lines = previewed(spec, Void(walked.seq), Reroll(shot.seq)).characters["kira"].lines
    assert "Kira: stands 5 m further west (depends on new dice)." in lines


def test_it_says_when_a_fight_resumes_and_calls_scenes_by_their_names(spec):
    spec.when("open_scene", scene="the-archive", name="The Old Archive")
    moved = spec.when("move_characters", scene="the-archive", characters=["vex"])
    spec.when("start_combat", scene="main", order=["kira", "oren"])
    ended = spec.when("end_combat", scene="main")
    main = spec.state()["scenes"]["main"]["name"]
    foreseen = previewed(spec, Void(moved.seq), Void(ended.seq))
    assert foreseen.table == [f"The fight in {main} resumes in round 1, on Kira's turn."]
    assert f"Vex: is in {main}, and not in The Old Archive." in foreseen.lines
    assert "the-archive" not in str(foreseen.lines)


def test_a_repeated_roll_goes_by_its_place(spec):
    stage = Stage(spec.log.table.game, running=False, earlier=None)
    assert roll_in_words("defence#3", "kira", stage) == "Kira's third defence roll"
    assert roll_in_words("defence#12", "kira", stage) == "Kira's defence roll number 12"


def test_it_refuses_new_dice_between_sessions_as_the_commit_does(db):
    with playing(db) as played:
        entry = played.roll()
        played.send("end_session")
        for attempt in (
            lambda: PreviewQuery((Reroll(entry),)).answer(played.repository, FIRST_GM),
            lambda: played.send("show_preview", edits=[{"type": "reroll", "entry": entry}]),
            lambda: played.amend("reroll", entry),
        ):
            with pytest.raises(Refusal, match="no session is open"):
                attempt()


def test_withdrawing_a_correction_cautions_that_a_later_one_carries_it_on(spec):
    command = {"type": "use_power", "character": "kira", "power": "shield"}
    raised = spec.when("use_power", character="kira", power="shield", dice={"check": [1]})
    first, second = (
        spec.amend({"type": "replace", "entry": raised.seq, "command": command | changes})
        for changes in ({"modifier": 10}, {"modifier": 10, "manner": "Calmly"})
    )
    foreseen = previewed(spec, Void(first.seq))
    assert foreseen.cautions == [
        f"Entry {second.seq} corrected entry {raised.seq} again, and keeps whatever it took over "
        f"from entry {first.seq}. To change that, correct entry {raised.seq} itself."
    ]
    assert foreseen.lines[0] == foreseen.cautions[0]
    assert previewed(spec, Void(second.seq)).cautions == []
    assert previewed(spec, Void(first.seq), Void(second.seq)).cautions == []
