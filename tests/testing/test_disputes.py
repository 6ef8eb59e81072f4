"""Replays and shown previews, over random play."""

from contextlib import suppress
from itertools import count
from random import Random

import pytest

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.server.application.queries.undo import PreviewQuery, ShownPreviewQuery
from holotable.server.application.seats import first_gm
from holotable.server.scripts.runner import ScriptRun
from holotable.testing.disputes import replay_faults, share_faults
from holotable.testing.leaks import Watch
from holotable.testing.random_play import RandomPlay

pytestmark = pytest.mark.slow


@pytest.fixture(params=[D6, AGE, D100], ids=lambda ruleset: ruleset.id)
def game(request):
    repository, ids = ScriptRun(request.param.demo, seed="1").repository, count()

    def send(seat, command, visibility="table"):
        with suppress(Refusal):
            return repository.submit(seat, Request(str(next(ids)), command, visibility)).transition

    return repository, RandomPlay(repository, Random(1), Watch().new_mark), send


def test_cards_and_numbers_agree_at_every_position(game):
    repository, play, send = game
    for _ in range(80):
        send(*play.idea()[:3])
    assert len(repository.table.record.amendments) > 2
    for at in range(1, repository.table.seq + 1):
        for as_played in (True, False):
            assert list(replay_faults(repository, at, as_played=as_played)) == []


def test_what_a_preview_states_without_doubt_comes_true(game):
    repository, play, send = game
    compared = doubted = 0
    for step in range(260):
        seat, command, visibility = play.idea()[:3]
        if step % 5 == 0:  # rerolls are the hard case, and rare in random play
            seat, edits = first_gm(repository), [{"type": "reroll", "entry": play.recent_entry()}]
            head = repository.table.head
            command = {"type": "amend", "head": head, "reason": "?", "edits": edits}
        if command["type"] != "amend" or not send(
            seat, {"type": "show_preview", "edits": command["edits"]}
        ):
            send(seat, command, visibility)
            continue
        gms = ShownPreviewQuery().answer(repository, seat)
        assert gms.preview == PreviewQuery(gms.edits).answer(repository, seat)
        # New secret dice are kept from a player, so only without them is her share a promise.
        seats = repository.table.record.seats.values() if gms.preview.certain else [seat]
        shares = [(each, ShownPreviewQuery().answer(repository, each).preview) for each in seats]
        commit = send(seat, command)
        assert commit, "the commit refused what the preview allowed"
        for reader, share in shares:
            assert not share or list(share_faults(share, reader, commit)) == []
        compared += 1
        doubted += not gms.preview.certain
    assert compared > 5
    assert doubted > 0
