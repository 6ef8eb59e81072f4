"""An update calls a menu stale when it has changed, and not after a roll that changes nothing."""

from holotable.domain.rulesets.d6 import D6
from holotable.domain.state.audience import Seat
from holotable.projections.views.stale_menus import stale_menus
from tests.domain.rulesets.d6.tables import Table

KIRA = Seat("kira", "player", ("kira",))


def stale_and_changed(table, act):
    """Whether Kira's menu is said to be stale after `act`, and whether it differs."""

    def look():
        menu = table.actions("kira", by="kira"), table.stats("kira")
        return table.log.table.game.characters["kira"], menu

    was, old = look()
    act()
    now, new = look()
    return stale_menus(D6, [("kira", was, now)], KIRA) != (), old != new


def roll(table, total):
    return lambda: table.do("roll", "kira", {"skill": (4, total)}, skill="blaster", difficulty=12)


def test_a_menu_outlasts_a_roll_unless_there_is_or_was_something_to_add():
    table = Table()
    found = [stale_and_changed(table, roll(table, total)) for total in (15, 15, 9, 15, 15)]
    assert found == [(each, each) for each in (False, False, True, True, False)]


def test_it_is_stale_when_a_stun_stops_counting():
    table = Table()
    table.injure("kira", "stunned")
    table.do("roll", "kira", skill="blaster")  # by its end she has all her dice again
    while table["kira"]["clock"] < 30 * 60 - 5:  # a rest would clear the stun sooner
        roll(table, 15)()
    found = [stale_and_changed(table, roll(table, 15)) for _ in range(2)]
    assert found == [(True, True), (False, False)]


def test_it_is_stale_when_a_wound_is_no_longer_fresh():
    table = Table()
    table.injure("kira", "incapacitated")
    assert stale_and_changed(table, lambda: table.wait(1)) == (True, True)


def test_it_is_stale_whenever_time_passes_under_an_effect():
    table = Table()
    table.raise_("life-detection")
    table.wait(1)
    assert stale_and_changed(table, lambda: table.wait(1))[0]


def test_it_rests_on_the_target_of_a_power_that_is_part_raised():
    table = Table().fight()
    table.injure("dash", "wounded")
    table.raise_("accelerate-anothers-healing", targets=["dash"], over_rounds=True)
    assert "dash" in D6.menu_targets(table.log.table.game.characters["kira"])
