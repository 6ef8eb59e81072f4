"""What waits for a player as time passes, and what a rest would give her."""

from holotable.domain.plugin.presets import presets
from holotable.domain.rulesets.d6 import D6
from holotable.projections.views.resting import resting
from holotable.projections.views.waiting import waiting_for
from holotable.testing import Spec
from tests.forums import duel, forum, in_every_game


def kinds(spec, seat):
    return [each.kind for each in waiting_for(spec.view(seat), spec.log.history)]


def test_a_late_turn_waits_for_the_others_in_the_fight():
    spec = duel(turn_wait_hours=2)
    assert [kinds(spec, who) for who in ("kira", "oren", "vex")] == [["turn"], [], []]
    spec.wait(hours=2)
    assert [kinds(spec, who) for who in ("kira", "oren", "vex")] == [["turn"], ["skip"], []]


def test_a_reaction_waits_for_the_one_who_was_attacked_even_in_private():
    spec = forum(D6)
    spec.when("open_scene", scene="vault", private=True, characters=["kira", "oren"])
    spec.when("attack", by="kira", character="kira", target="oren")
    assert [kinds(spec, who) for who in ("kira", "oren", "vex")] == [[], ["reaction"], []]


def test_the_sheet_shows_each_rate_and_what_it_would_give():
    spec = forum(players_rest=True, rest_by_real_time=True)
    spec.when("adjust", character="kira", pool="force_points", value=0, reason="Spent")
    most = spec["kira"]["pools"]["force_points"]["max"]
    spec.wait(hours=2, minutes=30)
    rest = resting(spec.view("kira"), "kira")
    assert rest.minutes == 150
    assert [(each.per_hour, each.gain) for each in rest.rates] == [
        (rate, min(most, 2 * rate)) for rate in (0, 1, 2, 3, 5, 7)
    ]
    spec.when("pass_time", by="kira", characters=["kira"], minutes=150, **rest.rates[3].fields)
    assert spec.pool("kira", "force_points") == 6
    spec.wait(minutes=30)  # with the half hour that was left over, it makes one
    assert [each.gain for each in resting(spec.view("kira"), "kira").rates] == [0, 0, 0, 3, 0, 0]


@in_every_game
def test_each_preset_makes_a_table(game):
    for preset in presets(game):
        assert Spec(game, **preset.options).state()["options"].items() >= preset.options.items()
