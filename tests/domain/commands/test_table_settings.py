"""Renaming and archiving a table, and its seats over time."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec
from tests.servers import KIRA


@pytest.fixture
def table():
    return Spec(D100).given("kira", **KIRA).given("oren", **KIRA)


def test_a_new_name_outlasts_an_undo_of_what_came_before(table):
    said = table.when("narrate", text="Dawn")
    table.when("rename_table", name="  Friday night ")
    table.void(said)
    assert table.state("kira")["name"] == "Friday night"
    assert table.refused("rename_table", name="Friday night").code == "no_change"
    assert table.refused("rename_table", name="Mine", by="kira").code == "not_allowed"


def test_an_archived_table_is_not_played_until_it_is_brought_back(table):
    table.when("archive_table")
    assert table.state("kira")["archived"]
    for seat in ("gm", "kira"):
        assert table.refused("narrate", text="Hello?", by=seat).code == "archived"
    table.when("revoke", seat="oren")
    assert table.refused("unarchive_table", by="kira").code == "not_allowed"
    table.when("unarchive_table")
    table.when("narrate", text="Hello!", by="kira")


def test_a_revoked_seat_stays_listed_until_it_has_a_new_link(table):
    table.when("revoke", seat="oren")
    assert table.state()["revoked"]["oren"]["characters"] == ["oren"]
    table.when("reissue", seat="oren")
    assert (table.state()["revoked"], table.seat("oren").characters) == ({}, ("oren",))


def test_a_retired_character_does_not_block_its_seat(table):
    table.when("retire_character", character="kira")
    table.when("assign", seat="kira", characters=["kira", "oren"])
    assert table.seat("kira").characters == ("kira", "oren")
    assert table.refused("assign", seat="oren", characters=["kira"]).code == "retired"
