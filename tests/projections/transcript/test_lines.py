"""A transcript reads as a person would say it."""

import pytest

from holotable.domain.events import Revealed, administration, sheet, story
from holotable.domain.state.character import Character, Effect, Pool
from holotable.domain.state.game import Game
from holotable.projections.transcript.lines import line_events, narrate, tell

FIRE = Effect("1-fire", "fire")
POOLS = {"force_points": Pool(5), "stress": Pool(5)}
GAME = Game(characters={"kira": Character("kira", "Kira", "main", pools=POOLS)})


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (sheet.PointsSpent("kira", "force_points", 1), "Kira spends 1 Force Point → 4."),
        (sheet.PointsSpent("kira", "force_points", 2), "Kira spends 2 Force Points → 3."),
        (sheet.PoolChanged("kira", "stress", -1), "Kira loses 1 Stress → 4."),
        (sheet.PoolOpened("kira", "luck_points", 1, 3), "Kira has 1 of 3 Luck Points."),
        (sheet.PoolOpened("kira", "luck_points", 1, None), "Kira has 1 Luck Point."),
        (
            sheet.EffectEnded("kira", "1-rage", "Rage", None, {}, why="Rage ran out"),
            "Kira's Rage ran out.",
        ),
        (sheet.EffectBegan("kira", FIRE, why="fire"), "Kira gains fire."),
        (
            sheet.EffectBegan("kira", FIRE, why="Vex pushed her into the fire"),
            "Kira gains fire (Vex pushed her into the fire).",
        ),
        (
            sheet.EffectEnded("kira", "1-fire", "fire", None, {}, why="fire crews arrived"),
            "Kira's fire ends (fire crews arrived).",
        ),
        (administration.SeatInvited("sam", "spectator", ()), "sam is invited as a spectator."),
        (
            sheet.EffectEnded("kira", "1-rage", "Rage", None, {}, why="Calmed"),
            "Kira's Rage ends (Calmed).",
        ),
    ],
)
def test_one_event(event, line):
    assert narrate([event], GAME) == [line]


def test_an_entry_revealed_to_two_audiences_is_announced_once():
    to_her, to_all = story.Told("kira", "She senses fear."), story.Told("kira", "She listens.")
    events = [Revealed(6, (to_her,)), Revealed(6, (to_all,)), Revealed(7, (to_all,))]
    assert narrate(events, GAME) == [
        "Entry 6 is revealed:",
        "She listens.",
        "She senses fear.",
        "Entry 7 is revealed:",
        "She listens.",
    ]


def test_each_line_names_the_events_that_it_tells_of():
    roll = story.Rolled("kira", "sense", "Sense", (4,), 4, None, None, (), ())
    events = [
        story.Told("kira", "Kira rolls Sense: 99"),
        story.Explained("kira", "Shield"),
        sheet.PointsSpent("kira", "force_points", 1),
        sheet.ClockAdvanced("kira", 5),  # too short to be told
        Revealed(6, (roll, story.RollExplained("kira", "sense", 10, (), ()))),
    ]
    lines = tell(events, GAME)
    assert list(zip(narrate(events, GAME), line_events(lines, events), strict=True)) == [
        ("Kira rolls Sense: 99", [0]),
        ("Kira spends 1 Force Point (Shield) → 4.", [2, 1]),
        ("Entry 6 is revealed:", [4]),
        ("Kira rolls Sense: 4 against 10", [5, 6]),
    ]
