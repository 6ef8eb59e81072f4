"""The two projections, read from one character's stored stream and nothing else."""

import pytest

from holotable.domain.state.audience import ALL_SEEING
from holotable.domain.state.character import Pool
from holotable.projections.views.effects import effects
from holotable.projections.views.pools import pools
from holotable.projections.views.state import state_of
from holotable.server.scripts.runner import ScriptRun

OPENING = """
table "Streams" ruleset=d100 seed=streams
gm: add_character kira Kira sheet={force_power=60, force_points=20} as=arrival
gm: adjust kira pool=force_points change=-7 reason=Tired as=tired
gm: add_effect kira name=Dazzled reason=Flare minutes=10 as=flare
gm: adjust kira pool=force_points change=2 reason=Rested
"""


def played(*more):
    repository = ScriptRun("\n".join([OPENING, *more])).repository
    return repository.table, list(repository.store.stream_records(repository.id, "kira"))


def void(label):
    return f'gm: amend "A slip" [{{type=void, entry=@{label}}}]'


@pytest.mark.parametrize(
    ("amendments", "points", "running"),
    [
        ([], 15, [("Dazzled", "10 minutes left")]),
        ([void("tired")], 20, [("Dazzled", "10 minutes left")]),
        ([void("flare")], 15, []),
    ],
)
def test_a_stream_gives_what_is_pushed(amendments, points, running):
    table, stream = played(*amendments)
    assert pools(stream)["force_points"] == Pool(points, 0, 20)
    assert [(each.name, each.lasts) for each in effects(stream)] == running
    pushed = state_of(table, ALL_SEEING).characters["kira"]
    assert (pushed.pools, pushed.effects) == (pools(stream), effects(stream))


def test_a_character_whose_arrival_is_void_has_nothing():
    _, stream = played(void("arrival"))
    assert (pools(stream), effects(stream)) == ({}, ())
