"""Values as a GM types them."""

import pytest

from holotable.domain.events.story import Rolled
from holotable.domain.refusal import Refusal
from holotable.server.scripts.runner import ScriptRun

D6 = """table T ruleset=d6
gm: add_character oren Oren
gm: add_character kira Kira
    sheet={force_sensitive=yes, skills={sense=4D}, powers=[life-sense], defence=Parry}
"""


def last_roll(script):
    history = ScriptRun(script).repository.history
    events = [each for played in history.span(0, history.table.seq) for each in played.events]
    return [each for each in events if isinstance(each, Rolled)][-1]


def characters(script):
    return ScriptRun(script).repository.table.game.characters


@pytest.mark.parametrize(
    ("typed", "number"),
    [('"Very Difficult"', 25), ("very-easy", 5), ("Moderate", 15), ("VD", 25), ("17", 17)],
)
def test_a_difficulty(typed, number):
    assert last_roll(f"{D6}gm: roll kira sense difficulty={typed}").target == number


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ('proximity="line of sight"', 2),
        ('proximity="Within 1,000 km"', 10),
        ('proximity="Same Planet" relationship="Close Friends"', 15 + 2),
        ("relationship=stranger", 20),
        ("difficulties={Sense=Easy}", 5),
    ],
)
def test_what_makes_a_very_easy_power_harder(typed, added):
    assert (
        last_roll(f"{D6}gm: use_power kira life-sense targets=[oren] {typed}").target == 5 + added
    )


def test_choices_on_a_sheet_and_in_a_correction():
    script = f"""{D6}gm: edit_character kira sheet={{relationships={{oren="Met once"}}}}
gm: use_power kira life-sense targets=[oren] as=1
gm: amend Far [{{type=replace, entry=@1, command={{
    type=use_power, character=kira, power=life-sense, targets=[oren], proximity="same system"}}}}]
"""
    assert last_roll(script).target == 5 + 12 + 20


def test_any_games_choices_and_fields():
    script = "table T ruleset=age\ngm: add_character s S sheet={abilities={Force=3}, talent=Master}"
    assert last_roll(f"{script}\ngm: roll s ability=Force faces=[1, 2, 3]").total == 9


@pytest.mark.parametrize(("typed", "total"), [("-2", 2), ("\u22122", 2), ("+3", 7), ("1", 5)])
def test_a_flat_bonus_needs_no_quotes(typed, total):
    assert last_roll(f"{D6}gm: roll oren dodge modifier={typed} faces=[2, 2]").total == total


def test_a_name_stays_as_it_was_written():
    cast = characters("table 1138 ruleset=d100\ngm: add_character 007 True")
    assert [(key, each.name) for key, each in cast.items()] == [("007", "True")]


def test_a_label_can_be_a_key():
    script = f"""{D6}gm: roll kira sense force_point=yes as=deed
gm: end_adventure grades={{@deed=Dramatic}} other_grades=unheroic"""
    assert characters(script)["kira"].pools["force_points"].value == 2 - 1 + 2


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("proximity=nearby", "'nearby' is not valid"), ("difficulties={Sense=1, sense=2}", "'Sense'")],
)
def test_what_is_unclear_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        ScriptRun(f"{D6}gm: use_power kira life-sense {typed}")
