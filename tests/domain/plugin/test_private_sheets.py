"""With `private_sheets`, a player character's sheet is for her player and the GM."""

import json

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.domain.state.audience import GM
from holotable.projections.views.history import cards
from holotable.testing import Spec
from tests.domain.rulesets.age import tables as age
from tests.domain.rulesets.d6.tables import Table
from tests.servers import KIRA


def switch(spec, private):
    return spec.when("set_options", options={"private_sheets": private})


def shield(spec, **fields):
    return spec.when("use_power", by="kira", character="kira", power="shield", faces=[31], **fields)


def card(spec, outcome, seat):
    return next(cards(spec.log.history, outcome.seq - 1, outcome.seq, spec.seat(seat)))


def readers(spec, character="kira"):
    seats = spec.log.table.record.seats
    return {each for each in seats if spec.state(each)["characters"][character]["sheet"]}


@pytest.fixture
def private(spec):
    switch(spec, True)
    return spec


def test_switching_changes_who_sees_a_sheet_and_nothing_on_it(spec):
    shield(spec, visibility="blind")
    before = spec.log.table.game.characters
    switch(spec, True)
    assert (readers(spec), readers(spec, "vex")) == ({"gm", "kira"}, {"gm"})
    switch(spec, False)
    assert readers(spec) == {"gm", "kira", "oren"}
    assert spec.log.table.game.characters == before


def test_a_secret_power_is_not_announced(private):
    raised = shield(private, visibility="gm")
    assert card(private, raised, "oren").events == []
    assert private.state("oren")["characters"]["kira"]["effects"] == []
    assert "Kira channels Shield" in " ".join(card(private, raised, "kira").lines)


def test_an_open_roll_shows_its_dice_and_not_the_numbers_behind_it(private):
    raised = shield(private)
    theirs, hers = (private.now(raised, seat) for seat in ("oren", "kira"))
    assert [each["type"] for each in theirs.events] == ["power_declared", "rolled"]
    assert [theirs.roll()[key] for key in ("total", "target", "terms")] == [31, None, []]
    assert hers.roll()["target"] == 65


def test_a_blind_actions_reasons_reach_her_player_only_when_it_is_revealed(private):
    reason = {"pool": "force_points", "change": -2, "reason": "Poison"}
    drained = private.when("adjust", character="kira", visibility="blind", **reason)
    assert card(private, drained, "kira").lines == ["Kira loses 2 Force Points → 18."]
    assert card(private, drained, "gm").lines == ["Kira loses 2 Force Points (Poison) → 18."]
    revealed = private.when("reveal", entry=drained.seq)
    assert "Poison" in json.dumps(private.now(revealed, "kira").events)
    assert private.now(revealed, "oren").events == []


@pytest.mark.parametrize(
    "command",
    [
        {"type": "edit_character", "sheet": {"force_power": 70}},
        {"type": "adjust", "pool": "force_points", "value": 3, "reason": "Drained"},
        {"type": "add_effect", "name": "Cursed", "reason": "A holocron"},
    ],
    ids=lambda command: command["type"],
)
def test_a_command_that_carries_a_sheet_is_as_private(private, command):
    sent = private.when(command, character="kira")
    assert card(private, sent, "kira").command["type"] == command["type"]
    assert (card(private, sent, "oren").command, card(private, sent, "oren").lines) == (None, [])


def test_a_newcomers_sheet_is_private_from_the_start(private):
    added = private.when("add_character", character="zed", name="Zed", sheet=KIRA)
    theirs = card(private, added, "kira")
    assert (theirs.command, theirs.lines) == (None, ["Zed joins the table."])
    private.when("assign", seat="kira", characters=["kira", "zed"])
    assert readers(private, "zed") == {"gm", "kira"}


def test_a_lapse_does_not_quote_a_sheet_to_the_table(private):
    pool = {"character": "kira", "pool": "force_points", "reason": "?"}
    private.when("adjust", value=1, **pool)
    gift = private.when("adjust", value=20, **pool)
    raised = shield(private)
    private.void(gift)
    assert "has 1" in private.now(raised, "kira").of("lapsed")[-1]["reason"]
    assert [each["reason"] for each in private.now(raised, "oren").of("lapsed")] == [""]


def test_a_switch_cannot_be_amended_or_slipped_into_the_past(spec):
    other = spec.when("set_options", options={"entered_dice": False, "private_sheets": False})
    switched = switch(spec, True)

    def refusal(**edit):
        return spec.refused("amend", head=spec.log.table.head, reason="?", edits=[edit]).code

    assert refusal(type="void", entry=switched.seq) == "not_amendable"
    command = {"type": "set_options", "options": {"private_sheets": True}}
    assert refusal(type="replace", entry=other.seq, command=command) == "bad_replacement"
    spec.void(other)


def test_an_amendment_reaches_across_a_switch(private):
    raised = shield(private)
    switch(private, False)
    private.void(raised)
    assert private.state("oren")["characters"]["kira"]["pools"]["force_points"]["value"] == 20
    assert "channel_began" not in str(card(private, raised, "oren"))


async def test_the_ledger_accounts_for_the_time_that_it_was_private(table):
    gm, bob = await table.sit("gm"), await table.sit("bob")
    await gm.do("set_options", options={"private_sheets": True})
    await gm.do("adjust", character="kira", pool="force_points", change=-3, reason="Poison")
    assert (await bob.query("ledger", character="kira"))["code"] == "not_allowed"
    await gm.do("set_options", options={"private_sheets": False})
    for wire, why in [(bob, "While the sheet was private"), (gm, "Poison")]:
        lines = (await wire.query("ledger", character="kira"))["lines"]
        assert [(e["why"], e["value"]) for e in lines] == [("Starting value", 20), (why, 17)]


def test_the_same_step_turns_an_npc_into_a_player_character_and_back():
    spec = Spec(D100).given("kira", **KIRA).given("vex", npc=True, **KIRA)
    spec.when("adjust", character="vex", pool="force_points", value=9, reason="Tired")
    promoted = spec.when("set_npc", character="vex", npc=False)
    assert spec.now(promoted, "kira").of("sheet_restated")[0]["pools"]["force_points"]["value"] == 9
    assert readers(spec, "vex") == {"gm", "kira"}
    spec.when("set_npc", character="vex", npc=True)
    assert readers(spec, "vex") == {"gm"}
    spent = spec.when("adjust", character="vex", pool="force_points", value=1, reason="Tired")
    assert set(spec.log.history.played(spent.seq).shares) == {GM}


def test_d100_and_d6_leave_a_private_teacher_to_the_gm(private):
    lesson = {"character": "kira", "discipline": "telekinesis", "teacher": "oren"}
    assert private.refused("train", by="kira", **lesson).code == "not_allowed"
    lesson = {"by": "kira", "skill": "control", "teacher": "dash"}
    assert Table(private_sheets=True).no("raise_skill", **lesson) == "not_allowed"


def test_points_cannot_be_added_across_a_switch():
    table = Table()
    rolled = table.do("roll", "kira", by="kira", skill="blaster")
    switch(table, True)
    assert table.no("add_points", by="kira", entry=rolled.seq, points=1) == "not_offered"


def test_a_players_command_on_her_private_sheet_can_be_corrected(private):
    raised = shield(private)
    command = {"type": "use_power", "character": "kira", "power": "shield", "manner": "Calmly"}
    private.amend({"type": "replace", "entry": raised.seq, "command": command})
    assert private.now(raised).of("power_declared")[0]["manner"] == "Calmly"


def test_in_d6_everyone_still_sees_her_fall():
    table = Table(private_sheets=True)
    assert card(table, table.injure("kira", "wounded"), "dash").lines == ["Kira is wounded."]


def test_in_age_her_defense_is_told_to_her_player_only():
    spec = age.table({"private_sheets": True}).given("oren", **age.KIRA)
    shot = age.shoot(spec)
    assert spec.now(shot, "oren").roll("attack")["target"] is None
    assert [age.told(spec.now(shot, seat), "defense") for seat in ("kira", "oren")] == [[12], []]
