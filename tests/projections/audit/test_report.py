import csv
import io

import pytest

from holotable.domain.plugin.command import Consequence
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.projections.audit import FORMATS, audit, transcript
from tests.projections.audit.tables import kira


def amend(table, reason, kind, entry, **fields):
    edits = [{"type": kind, "entry": entry.seq}]
    return table.when("amend", head=table.log.table.head, reason=reason, edits=edits, **fields)


@pytest.fixture
def disputed():
    """Shield (entry 4) and its drop (5) are contested (6), and undone the next session (8)."""
    table = kira()
    raised = table.shield(31)
    table.when("drop", by="kira", character="kira", power="shield")
    table.when("contest", by="kira", entry=raised.seq, reason="I was asleep")
    table.when("start_session")
    amend(table, "So she was", "void", raised)
    table.when("adjust", character="kira", pool="force_points", change=-3, reason="A curse")
    return table


def test_void_and_lapsed_entries_stay_listed_with_who_and_why(disputed):
    text = audit(disputed.export(), session=1)
    void, lapsed = text.split("Transcript")[1].split("\n#")[4:6]
    assert "VOID" in void
    assert "[as played] Kira rolls Shield: 31 against 60: success (Force Power 60)" in void
    assert "Voided by gm in entry 8: So she was" in void
    assert "LAPSED" in lapsed
    assert "[as played] Kira drops Shield" in lapsed
    assert "Lapsed: Kira is not keeping up" in lapsed
    assert "By gm in entry 8: So she was" in lapsed


@pytest.mark.parametrize("session", [None, 1, 2])
def test_a_dispute_shows_in_every_session_that_it_touches(disputed, session):
    report = disputed.report(session)
    [contest], [amendment] = report.contests, report.amendments
    assert (contest.entry, contest.outcome, contest.answer.reason) == (4, "upheld", "So she was")
    assert amendment.edits == ["Voids entry 4."]
    assert [each.entry for each in amendment.differences] == [4, 5]


def test_a_session_has_only_its_own_entries(disputed):
    disputed.when("start_session")
    assert [disputed.report(n).span for n in (1, 2)] == [range(1, 7), range(7, 10)]
    third = disputed.report(3)
    assert (third.contests, third.amendments, third.accounts, third.dice) == ([], [], [], [])
    with pytest.raises(Refusal, match="no session 4: the log has sessions 1 to 3"):
        disputed.report(4)


def test_open_and_dismissed_contests():
    table = kira()
    first, second = table.roll("d6", [1]), table.roll("d6", [1])
    contest = table.when("contest", by="kira", entry=first.seq, reason="Cocked")
    table.when("contest", by="kira", entry=second.seq, reason="Cocked again")
    table.when("dismiss", contest=contest.seq, reason="It was flat")
    dismissed, still_open = table.report().contests
    assert (dismissed.outcome, dismissed.answer.reason) == ("dismissed", "It was flat")
    assert still_open.outcome == "open"


def test_a_contest_is_listed_with_its_remedy_and_its_dismissal_says_which_it_was():
    table = kira()
    roll = table.roll("d6", [1])
    contest = table.when("contest", by="kira", entry=roll.seq, reason="No", remedy={"type": "void"})
    table.when("dismiss", contest=contest.seq)
    contests, rest = audit(table.export()).split("Amendments")
    assert "undo it" in contests
    assert f"The contest of entry {roll.seq}, raised in entry {contest.seq}, is dismissed" in rest


def test_every_attempt_of_a_roll_is_on_show():
    table = kira()
    raised = table.shield(91)
    amend(table, "Once", "reroll", raised, dice={"check": [77]})
    amend(table, "Twice", "reroll", raised, dice={"check": [13]})
    text = audit(table.export())
    assert all(f"Shield: {face} against 60" in text for face in (91, 77, 13))


def test_adjustments_are_what_the_gm_changed_by_hand(disputed):
    disputed.when("add_effect", character="kira", name="Dazed", reason="A fall")
    disputed.when("edit_character", character="kira", sheet={"bonus": 9})
    disputed.when("set_options", options={"entered_dice": False})
    disputed.when("pass_time", minutes=5)
    assert [item.seq for item in disputed.report().adjustments] == [9, 10, 11, 12]
    assert "Bonus 0 → 9" in audit(disputed.export())


def test_a_games_own_consequences_are_adjustments_too():
    class Curse(Consequence, frozen=True):
        def check(self, view):
            return lambda play: play.tell(self.character, "Cursed")

    table = kira()
    table.referee.commands["curse"] = Curse
    table.when("curse", character="kira")
    assert "1 GM adjustment\n" in audit(table.export(), referee=table.referee)


def test_a_ledger_brings_its_balance_forward(disputed):
    [first], [second] = (disputed.report(n).accounts for n in (1, 2))
    assert (first.opening, first.closing) == (None, 20)
    assert [each.change for each in first.undone] == [-7, 7, -2]
    assert (second.opening, second.closing) == (20, 17)


@pytest.mark.parametrize("session", [None, 2])
def test_the_ledger_in_a_spreadsheet_sums_to_the_pool(disputed, session):
    rows = csv.DictReader(io.StringIO(audit(disputed.export(), "csv", session)))
    assert sum(int(row["change"] or 0) for row in rows if row["section"] == "ledger") == 17


def test_a_character_whose_arrival_is_void_keeps_her_name():
    table = kira()
    table.void(table.when("add_character", character="o", name="Oren", sheet={"force_points": 4}))
    assert "Oren: Force Points" in audit(table.export())
    assert "<b>Oren</b>" in audit(table.export(), "html")


@pytest.mark.parametrize("format", FORMATS)
def test_a_seats_report_holds_no_secret(format):
    table = kira().given("spymaster", hidden=True, force_points=4321)
    blind = table.roll("d9999", [8765], visibility="blind")
    table.when("adjust", character="spymaster", pool="force_points", change=-1, reason="Poison")
    amend(table, "Treachery", "void", blind)
    secrets = ["Spymaster", "4321", "8765", "Poison", "Treachery"]

    def found(seat):
        report = audit(table.export(seat), format).replace(table.log.table.head, "")
        return [secret for secret in secrets if secret in report]

    assert (found(None), found("kira")) == (secrets, [])


@pytest.mark.parametrize("first", range(14, 20))
def test_a_log_longer_than_is_held_reads_the_same(monkeypatch, first):
    """The amendment reaches as far back as it may, and the reveal much further."""
    table, reach = kira(), 20
    blind = table.shield(97, visibility="blind")
    for seq in range(5, 90):
        if seq == first + reach:
            amend(table, "Too late", "void", table.log.history.entry(first))
        else:
            table.roll("d6", [1])
    table.when("reveal", entry=blind.seq)
    whole = audit(table.export())
    assert "VOID" in whole
    assert "PRIVATE" not in whole
    monkeypatch.setattr(limits, "REACH", reach)
    monkeypatch.setattr(transcript, "WINDOW", transcript.WINDOW - 5_000 + reach)
    monkeypatch.setattr(transcript, "AT_ONCE", 16)
    assert audit(table.export()) == whole


def test_progress_is_reported_to_the_end(disputed):
    export, told = disputed.export(), []
    export.progress = lambda done, total: told.append((done, total))
    audit(export, session=2)
    assert told == [(n, 9) for n in range(1, 10)]


def test_an_amendment_says_what_a_corrected_edit_changed_and_now_changes():
    table = kira()
    edited = table.when("edit_character", character="kira", sheet={"force_power": 70})
    command = {"type": "edit_character", "character": "kira", "sheet": {"force_power": 65}}
    edits = [{"type": "replace", "entry": edited.seq, "command": command}]
    table.when("amend", head=table.log.table.head, reason="A slip", edits=edits)
    amendments = audit(table.export()).split("Amendments")[-1]
    for change in ("60 → 70", "60 → 65"):
        assert f"Kira's sheet is edited: Force Power {change}." in amendments
