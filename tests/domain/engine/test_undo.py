import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.edits import Reroll, Void
from holotable.domain.engine.decide import Request, begin_entry
from holotable.domain.log.history import CHECKPOINT_EVERY
from holotable.domain.validation import limits
from holotable.projections.views.history import cards
from holotable.projections.views.undo_preview import preview
from holotable.server.application.environment import SeededEnvironment


def use(spec, power, face=None, **fields):
    dice = {"kira.check": [face]} if face else {}
    return spec.when("use_power", by="kira", character="kira", power=power, dice=dice, **fields)


def edit(kind, outcome, **fields):
    return {"type": kind, "entry": outcome.seq, **fields}


def points(spec):
    return spec.pool("kira", "force_points")


def refusal(spec, *edits, **fields):
    fields = {"head": spec.log.table.head, "reason": "So", "dice": {"check": []}, **fields}
    return spec.refused("amend", edits=edits, **fields)


def previewed(spec, *edits):
    builder = begin_entry(
        spec.referee, spec.log.history, None, FIRST_GM, Request("", {}), SeededEnvironment("")
    )
    return preview(builder, edits)


def test_spend_undo_redo_undo_spend(spec):
    bolt = use(spec, "force-lightning")
    seen = [points(spec)]
    for kind in ("void", "restore", "void", "void"):
        spec.amend(edit(kind, bolt))
        seen.append(points(spec))
    use(spec, "force-lightning", points=20)
    assert [*seen, points(spec)] == [16, 20, 16, 20, 20, 0]


def test_voiding_a_channel_makes_its_drop_lapse_and_refunds_nothing_twice(spec):
    raised = use(spec, "shield", 1)
    use(spec, "force-lightning")
    dropped = spec.when("drop", by="kira", character="kira", power="shield")
    spec.void(raised)
    assert spec["kira"]["pools"]["force_points"] == {"value": 16, "held": 0, "max": 20}
    assert "not keeping up" in spec.now(dropped, "oren").of("lapsed")[0]["reason"]

    spec.amend(edit("restore", raised))
    assert (spec.now(dropped), points(spec)) == (dropped, 14)


def test_a_voided_roll_stays_listed_with_who_and_why_and_the_next_is_fresh(spec):
    first = spec.when({"type": "roll_dice", "dice": "9d1000"}, by="kira")
    spec.void(first)
    [card] = cards(spec.log.history, first.seq - 1, first.seq, spec.seat("oren"))
    assert (card.status, card.events[0].seat, card.events[0].reason) == ("void", "gm", "A test")
    assert list(card.as_played.events[0].faces) == first.roll()["faces"]
    second = spec.when({"type": "roll_dice", "dice": "9d1000"}, by="kira")
    assert second.roll()["faces"] != first.roll()["faces"]


def test_a_reroll_draws_only_the_roll_that_it_names(spec):
    bolt = use(spec, "force-lightning", 10, targets=["oren"])
    spec.amend(edit("reroll", bolt, roll="check"), dice={"check": [20], "defence": []})
    now = spec.now(bolt)
    assert (now.roll("check")["faces"], now.roll("check")["attempt"]) == ([20], 1)
    assert now.roll("defence") == bolt.roll("defence")


def test_a_reroll_cannot_be_taken_back(spec):
    bolt = use(spec, "force-lightning", 10)
    rerolled = spec.amend(edit("reroll", bolt), dice={"check": [90]})
    assert refusal(spec, edit("void", rerolled)).code == "not_amendable"
    spec.amend(edit("void", bolt), edit("restore", bolt))
    assert spec.now(bolt).roll()["faces"] == [90]


def test_a_replacement_keeps_the_dice(spec):
    raised = use(spec, "shield", 64)
    harder = {"type": "use_power", "character": "kira", "power": "shield", "modifier": -10}
    spec.amend(edit("replace", raised, command=harder), dice={"check": []})
    roll = spec.now(raised).roll()
    assert (roll["faces"], roll["target"], roll["success"], points(spec)) == ([64], 55, False, 18)


@pytest.mark.parametrize("kind", [{}, {"npc": True}])
def test_a_replacement_cannot_change_who_may_see_a_character(spec, kind):
    lurker = {"type": "add_character", "character": "lurker", "name": "Lurker"}
    added = spec.when({**lurker, "hidden": True})
    assert refusal(spec, edit("replace", added, command=lurker | kind)).code == "bad_replacement"
    spec.amend(edit("replace", added, command=lurker | {"hidden": True, "name": "Stalker"}))
    assert spec["lurker"]["name"] == "Stalker"


def test_an_overruling_changes_what_follows_and_can_be_lifted(spec):
    failed = use(spec, "shield", 99)
    spec.amend(edit("overrule", failed, success=True))
    assert (spec.now(failed).roll()["overruled"], spec.effects("kira")) == (True, ["shield"])
    spec.amend(edit("overrule", failed, success=None))
    assert spec.now(failed) == failed


def test_dice_that_are_newly_needed_are_drawn_once_and_then_kept(spec):
    missed = use(spec, "force-lightning", 99, targets=["oren"])
    spec.amend(edit("overrule", missed, success=True), dice={"defence": [42]})
    spec.amend(edit("overrule", missed, success=False))
    spec.amend(edit("overrule", missed, success=True), dice={"defence": []})
    assert spec.now(missed).roll("defence")["faces"] == [42]


def test_an_amendment_can_itself_be_voided_and_restored(spec):
    first, second = use(spec, "force-lightning"), use(spec, "shield", 1)
    both = spec.amend(edit("void", first), edit("void", second))
    seen = [points(spec)]
    for kind in ("void", "restore"):
        spec.amend(edit(kind, both))
        seen.append(points(spec))
    assert seen == [20, 9, 20]


def test_a_consequence_lapses_with_the_entry_that_it_is_because_of(spec):
    bolt = use(spec, "force-lightning", 1)
    spec.when("adjust", character="vex", condition="burnt", reason="The bolt", because=bolt.seq)
    seen = []
    for each in (
        edit("overrule", bolt, success=False),
        edit("overrule", bolt, success=None),
        edit("void", bolt),
    ):
        spec.amend(each)
        seen.append(spec["vex"]["conditions"])
    assert seen == [[], ["burnt"], []]


def test_turns_never_lapse_they_just_do_nothing(spec):
    started = spec.when("start_combat", order=["kira", "oren"])
    turn = spec.when("next_turn")
    spec.void(started)
    assert spec.now(turn).events == []


def test_who_may_send_is_checked_only_once(spec):
    rolled = spec.when("roll", character="oren")
    use(spec, "force-lightning")
    spec.when("revoke", seat="kira")
    spec.void(rolled)
    assert points(spec) == 16


def test_an_effect_keeps_its_id_through_a_rebase(spec):
    earlier = spec.when("add_effect", character="kira", name="First", reason="So")
    [began] = spec.when("add_effect", character="kira", name="Second", reason="So").of(
        "effect_began"
    )
    spec.when("end_effect", character="kira", effect=began["effect"]["id"], reason="So")
    spec.void(earlier)
    assert spec.effects("kira") == []


def test_contests_carry_over_and_amendments_reach_into_ended_sessions(spec):
    bolt, raised = use(spec, "force-lightning"), use(spec, "shield", 1)
    spec.when("end_session")
    doubts = [
        spec.when("contest", by="oren", entry=each.seq, reason="No") for each in (bolt, raised)
    ]
    assert (
        spec.refused("contest", by="oren", entry=bolt.seq, reason="No").code == "already_contested"
    )
    assert refusal(spec, edit("reroll", bolt), dice=None).code == "no_session"
    assert spec.void(bolt).of("contest_closed")[0]["upheld"]
    spec.when("start_session")
    assert [each["id"] for each in spec.state("kira")["contests"]] == [doubts[1].seq]
    spec.when("dismiss", contest=doubts[1].seq, reason="It stands")
    assert (spec.state()["contests"], points(spec)) == ([], 13)


def test_voiding_the_edit_that_upheld_a_contest_leaves_it_closed(spec):
    bolt = use(spec, "force-lightning")
    spent = points(spec)
    spec.when("contest", by="oren", entry=bolt.seq, reason="No")
    spec.void(spec.void(bolt))
    assert (spec.state()["contests"], points(spec)) == ([], spent)
    spec.when("contest", by="oren", entry=bolt.seq, reason="Still no")
    assert len(spec.state()["contests"]) == 1


def test_a_head_is_stale_after_play_but_not_after_talk(spec):
    bolt = use(spec, "force-lightning")
    head = spec.log.table.head
    spec.when("narrate", by="oren", text="Wait!")
    spec.when("contest", by="oren", entry=bolt.seq, reason="Wait!")
    spec.when("amend", head=head, reason="So", edits=[edit("void", bolt)])
    assert refusal(spec, edit("reroll", bolt), head=head).code == "stale_head"


def test_what_cannot_be_amended_is_refused_before_any_die_is_drawn(spec):
    bolt = use(spec, "force-lightning")
    rest = spec.when("pass_time", minutes=1)
    invited, session = spec.when("invite", seat="new"), spec.when("start_session")
    other = {"type": "use_power", "character": "oren", "power": "shield"}
    costly = {**other, "character": "kira", "points": 99}
    for bad, code in [
        ({"type": "void", "entry": 1}, "not_amendable"),
        (edit("void", invited), "not_amendable"),
        (edit("void", session), "not_amendable"),
        ({"type": "void", "entry": 999}, "unknown_entry"),
        (edit("restore", rest), "not_void"),
        (edit("reroll", rest), "unknown_roll"),
        (edit("overrule", bolt, roll="chekc", success=True), "unknown_roll"),
        (edit("replace", bolt, command=other), "bad_replacement"),
        (edit("replace", bolt, command=costly), "bad_replacement"),
        (edit("add", bolt, command={}), "bad_field"),
    ]:
        assert refusal(spec, edit("reroll", bolt), bad).code == code
    assert refusal(spec, edit("reroll", bolt), by="kira").code == "not_allowed"


def test_an_amendment_reaches_back_only_so_far(spec, monkeypatch):
    monkeypatch.setattr(limits, "REACH", 3)
    rolls = [spec.when("roll", character="kira") for _ in range(4)]
    assert refusal(spec, edit("void", rolls[0])).code == "too_far_back"
    assert spec.void(rolls[1]).of("amended")


def test_old_states_read_both_ways_across_checkpoints(spec):
    bolt = use(spec, "force-lightning")
    while spec.log.table.seq < 2 * CHECKPOINT_EVERY + 5:
        spec.when("narrate", text="Time goes by")
    amended = spec.void(bolt)
    history = spec.log.history

    def at(table):
        return table.game.characters["kira"].pools["force_points"].value

    for seq in (bolt.seq, CHECKPOINT_EVERY, CHECKPOINT_EVERY + 1, amended.seq - 1):
        assert (at(history.as_played(seq)), at(history.as_amended(seq))) == (16, 20)


def test_a_revealed_roll_stays_revealed_when_it_is_amended(spec):
    blind = use(spec, "force-lightning", 10, visibility="blind")
    spec.when("reveal", entry=blind.seq)
    rerolled = spec.amend(edit("reroll", blind), dice={"check": [90]})
    [revealed] = spec.now(rerolled, "oren").of("revealed")
    assert [each["faces"] for each in revealed["events"] if "faces" in each] == [[90]]


def test_a_preview_says_what_would_change(spec):
    raised = use(spec, "shield", 1)
    dropped = spec.when("drop", character="kira", power="shield")
    assert previewed(spec, Void(raised.seq)).lines == [
        f"Entry {raised.seq} (Kira uses Shield, declaring 2) is voided.",
        f"Entry {dropped.seq} (Kira drops Shield, releasing 7 Force Points) lapses: "
        "Kira is not keeping up Shield.",
        "Kira: Force Points 18 → 20.",
    ]


@pytest.mark.parametrize(("branch", "value"), [("on_success", 13), ("on_failure", None)])
def test_a_preview_of_a_reroll_gives_both_outcomes_and_no_faces(spec, branch, value):
    failed = use(spec, "shield", 99)
    foreseen = previewed(spec, Reroll(failed.seq))
    forecast = getattr(foreseen, branch)
    kira = forecast.characters.get("kira")
    assert (kira and kira.after.pools["force_points"].value) == value
    assert (foreseen.certain, forecast.entries[0].new_dice) == (False, ["Kira's check roll"])
    assert not any("rolls" in line for line in forecast.entries[0].after)


def test_amending_a_revealed_entry_reveals_no_reason(spec):
    tired = spec.when("adjust", character="vex", pool="force_points", value=7, reason="So")
    drained = spec.when("adjust", character="vex", pool="force_points", value=20, reason="So")
    bolt = {"character": "vex", "power": "force-lightning", "points": 19}
    blind = spec.when("use_power", visibility="blind", **bolt)
    spec.when("reveal", entry=blind.seq)
    lapsed = spec.amend(edit("void", drained), edit("void", tired), edit("restore", tired))
    voided = spec.void(blind)
    assert "has 7" in str(spec.log.history.entry(lapsed.seq))
    shown = [spec.now(each, "kira").of("revealed")[0]["events"] for each in (lapsed, voided)]
    assert [(each["type"], each["reason"]) for [each] in shown] == [("lapsed", ""), ("voided", "")]


def test_one_amendment_cannot_skip_a_reroll(spec):
    bolt = use(spec, "force-lightning", 1, targets=["oren"])
    assert (
        refusal(spec, edit("reroll", bolt), edit("reroll", bolt, roll="check")).code == "bad_field"
    )
    spec.amend(edit("reroll", bolt, roll="defence"), edit("reroll", bolt, roll="check"))
    assert spec.now(bolt).roll("check")["attempt"] == 1


def test_reviving_one_scenes_combat_leaves_anothers_alone(spec):
    spec.when("open_scene", scene="roof", characters=["vex"])
    spec.when("start_combat", order=["vex"])
    ended = spec.when("end_combat")
    spec.when("start_combat", order=["kira"])
    spec.when("join_combat", character="oren")
    spec.when("next_round")
    spec.void(ended)
    combat = spec.state()["scenes"]["main"]["combat"]
    assert (combat["round"], combat["order"]) == (2, ["kira", "oren"])


def test_time_still_passes_for_those_who_are_left(spec):
    added = spec.when("add_character", character="bo", name="Bo")
    assert (
        spec.refused("pass_time", minutes=1, characters=["kira", "b"]).code == "unknown_character"
    )
    spec.when("pass_time", minutes=1, characters=["kira", "bo"])
    spec.void(added)
    assert spec["kira"]["clock"] == 60


def test_a_private_dismissal_keeps_its_reason(spec):
    doubt = spec.when("contest", by="oren", entry=use(spec, "shield").seq, reason="No")
    dismissed = spec.when("dismiss", contest=doubt.seq, reason="He is lying", visibility="blind")
    assert "lying" not in str(spec.log.history.entry(dismissed.seq).seen_by(spec.seat("oren")))
    assert spec.state("oren")["contests"] == []
