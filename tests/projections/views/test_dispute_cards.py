"""How contests, amendments and additions read in the log."""

import pytest

from holotable.domain.edits import Add
from holotable.domain.events.administration import Edited
from holotable.domain.rulesets.d6 import D6
from holotable.projections.transcript.edits import addition_name
from holotable.projections.views.history import cards
from holotable.testing import Spec
from tests.domain.rulesets.age.tables import health, shoot, table
from tests.domain.rulesets.d6.tables import Table


def card(spec, outcome, seat="kira"):
    [found] = cards(spec.log.history, outcome.seq - 1, outcome.seq, spec.seat(seat))
    return found


def deflected():
    spec = table()
    spec.when("start_combat", order=["thug", "kira"])
    attack = shoot(spec)
    fields = {"character": "kira", "entry": attack.seq, "dice": {"test": [6, 5, 4]}}
    return spec, attack, spec.when("interrupt", by="kira", **fields)


def test_an_addition_is_named_on_its_own_card_and_on_the_one_that_it_joined():
    spec, attack, deflect = deflected()
    assert card(spec, deflect).lines == [f"Kira adds to entry {attack.seq}: Deflect."]
    [added] = card(spec, attack).additions
    assert (added.entry, added.character, added.name) == (deflect.seq, "kira", "Deflect")


def test_two_contests_of_one_entry_are_upheld_in_one_line():
    spec, attack, _ = deflected()
    for seat in ("kira", "gm"):
        spec.when("contest", by=seat, entry=attack.seq, reason="Out of range")
    undone = spec.void(attack)
    assert len(undone.of("contest_closed")) == 2
    assert card(spec, undone).lines.count(f"The contest of entry {attack.seq} is upheld.") == 1


def test_undoing_an_addition_upholds_the_contests_of_it_and_of_its_action():
    spec, attack, deflect = deflected()
    for each in (attack, deflect):
        spec.when("contest", by="kira", entry=each.seq, reason="No saber in hand")
    closed = spec.void(deflect).of("contest_closed")
    assert [each["upheld"] for each in closed] == [True, True]
    now = card(spec, attack)
    assert (now.status, now.additions, health(spec, "kira")) == ("stands", [], 21)


def test_players_are_told_why_an_npcs_attack_is_corrected_but_not_its_command():
    spec = table()
    attack = shoot(spec)
    command = {"type": "attack", "character": "thug", "target": "goon"}
    amendment = spec.amend({"type": "replace", "entry": attack.seq, "command": command})
    seen = card(spec, amendment)
    assert seen.lines == ["Amendment: A test", f"Corrects entry {attack.seq}."]
    assert (seen.command, card(spec, attack).corrected) == (None, None)
    assert card(spec, amendment, "gm").lines[1:] == [f"Corrects entry {attack.seq}: target Goon."]
    spec.void(amendment)
    assert card(spec, amendment).status == "void"


def test_a_player_has_the_correction_of_her_command_while_it_is_in_force():
    spec = table()
    attack = spec.when("attack", by="kira", character="kira", target="thug")

    def correct(target):
        command = {"type": "attack", "character": "kira", "target": target}
        return spec.amend({"type": "replace", "entry": attack.seq, "command": command})

    def targets():
        commands = (card(spec, attack, seat).corrected for seat in ("kira", "gm"))
        return [each and each["target"] for each in commands]

    first = correct("goon")
    assert targets() == ["goon", "goon"]
    spec.void(first)
    assert targets() == [None, None]


def test_the_correction_of_a_secret_action_is_as_secret():
    spec = Table()
    rolled = spec.do("roll", "kira", by="kira", skill="sneak", visibility="gm")
    command = {"type": "roll", "character": "kira", "skill": "search"}
    spec.amend({"type": "replace", "entry": rolled.seq, "command": command})
    assert [card(spec, rolled, seat).corrected for seat in ("kira", "dash")] == [command, None]


def test_a_remedy_is_told_in_words():
    spec = Table()
    shot = spec.do("attack", "dash", target="kira")
    remedy = {"type": "replace", "changes": {"target": "vex", "difficulty": "very_easy"}}
    contest = spec.when("contest", by="kira", entry=shot.seq, reason="So", remedy=remedy)
    assert card(spec, contest).lines == [
        f"kira contests entry {shot.seq} (proposed: target Vex; difficulty very easy): So"
    ]


def test_a_reveal_falls_with_the_entry_that_it_showed(spec):
    blind = spec.when("roll", character="kira", visibility="blind")
    reveal = spec.when("reveal", entry=blind.seq)
    told = card(spec, reveal).lines
    amendment = spec.void(blind)
    fallen = card(spec, reveal)
    assert (fallen.status, fallen.as_played.lines) == ("void", told)
    assert fallen.lines == [f"Voided by gm in entry {amendment.seq}."]
    assert card(spec, amendment).status == "stands"
    spec.amend({"type": "restore", "entry": blind.seq})
    assert card(spec, reveal).status == "stands"


@pytest.mark.parametrize(
    ("who", "visibility", "secret"),
    [("kira", "table", False), ("kira", "gm", True), ("vex", "table", False), ("vex", "gm", True)],
)
def test_an_addition_is_as_secret_as_the_roll_that_it_joined(who, visibility, secret):
    spec = Spec(D6).given("kira").given("dash").given("vex", npc=True)
    seat = "kira" if who == "kira" else "gm"
    roll = spec.when("roll", by=seat, character=who, skill="sneak", visibility=visibility)
    added = spec.when("add_points", by=seat, character=who, entry=roll.seq, points=1)
    for reader in (seat, "gm"):
        assert card(spec, roll, reader).private == secret
        assert card(spec, added, reader).private_with == (roll.seq if secret else None)
    assert card(spec, added, "dash").private_with is None
    if secret:
        spec.when("reveal", entry=roll.seq)
        assert card(spec, added, seat).private_with is None


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ({"type": "add_points", "points": 1}, "1 Point"),
        ({"type": "add_points", "points": 3}, "3 Points"),
        ({"type": "interrupt", "power": "deflect"}, "Deflect"),
        ({"type": "redirect", "target": "vex"}, "Redirect"),
    ],
)
def test_an_addition_that_was_stored_without_a_name_is_given_one(command, name):
    assert addition_name(Edited(Add(5, command))) == name
