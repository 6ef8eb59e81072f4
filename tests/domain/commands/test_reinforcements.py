"""Copies go on numbering."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec


@pytest.fixture
def table():
    return Spec(D100)


def add(table, copies, **fields):
    fields = {"character": "trooper", "name": "Trooper", "npc": True, **fields}
    return table.when("add_character", copies=copies, **fields)


def arrivals(outcome):
    return [(each["character"], each["name"]) for each in outcome.of("character_added")]


def test_reinforcements_are_3_and_4(table):
    add(table, 2)
    assert arrivals(add(table, 2)) == [("trooper-3", "Trooper 3"), ("trooper-4", "Trooper 4")]


@pytest.mark.parametrize("fate", ["retired", "renamed", "voided"])
def test_no_number_is_given_twice(table, fate):
    first = add(table, 2)
    if fate == "retired":
        table.when("retire_character", character="trooper-2")
    elif fate == "renamed":
        table.when("edit_character", character="trooper-2", name="Sergeant")
    else:
        table.void(first)
    assert arrivals(add(table, 1)) == [("trooper-3", "Trooper 3")]


def test_voiding_the_first_wave_does_not_renumber_the_second(table):
    first = add(table, 2)
    add(table, 2)
    table.void(first)
    assert list(table.state()["characters"]) == ["trooper-3", "trooper-4"]


def test_an_id_that_merely_ends_in_a_number_is_not_counted_on_from(table):
    add(table, None, character="trooper-57", name="The captain")
    assert arrivals(add(table, 1)) == [("trooper-1", "Trooper 1")]


def test_copies_can_start_from_a_number(table):
    assert arrivals(add(table, 1, first_number=5)) == [("trooper-5", "Trooper 5")]
    assert arrivals(add(table, 1, first_number=2)) == [("trooper-6", "Trooper 6")]
    refusal = table.refused("add_character", character="a", name="A", first_number=2)
    assert refusal.code == "bad_field"


def test_on_the_wire_copies_are_not_npcs_unless_it_says_so(table):
    table.when("add_character", character="twin", name="Twin", copies=2)
    assert not table["twin-1"]["npc"]
