"""A table of any game with three players, as a forum would have it."""

import pytest

from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec

in_every_game = pytest.mark.parametrize("game", [D6, AGE, D100], ids=lambda game: game.id)


def forum(game=D100, **options):
    """Kira and Oren are in the cave, and Vex is in the main scene."""
    spec = Spec(game, **{"players_run_scenes": True, **options})
    for who in ("kira", "oren", "vex"):
        spec.given(who, **game.templates[0].sheet)
    spec.when("open_scene", scene="cave", name="The cave", characters=["kira", "oren"])
    return spec


def duel(game=D100, **options):
    """It is Kira's turn."""
    spec = forum(game, **options)
    spec.when("start_combat", order=["kira", "oren"])
    return spec


def turn(spec):
    return spec.state()["scenes"]["cave"]["combat"]["turn"]
