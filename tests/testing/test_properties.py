"""The properties hold for every installed game, and each of them is able to fail."""

import re
from collections import Counter

import pytest
from msgspec.structs import replace

from holotable.domain import edits
from holotable.domain.engine.undo import merge, retry
from holotable.domain.events.base import StoryEvent
from holotable.domain.log import character_streams
from holotable.domain.plugin import resolution
from holotable.domain.state import audience
from holotable.domain.state.character import Pool
from holotable.projections.views import ledger, undo_preview
from holotable.server.application.queries import search
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import installed, load_plugin
from holotable.server.storage import search_index
from holotable.testing import Broken, check_properties, properties


@pytest.mark.parametrize("game", installed())
def test_the_properties_hold_in_one_game(game):
    assert check_properties(load_plugin(game).ruleset, seed=0).edits


@pytest.mark.slow
@pytest.mark.parametrize("game", installed())
def test_the_properties_hold_through_every_kind_of_edit(game):
    kinds, made, lapses = {"void", "restore", "reroll", "replace", "overrule"}, Counter(), 0
    for seed in range(1, 21):
        report = check_properties(load_plugin(game).ruleset, seed)
        made, lapses = made + report.edits, lapses + report.lapses
        if seed >= 6 and set(made) == kinds:  # an overruling is rare, so it may take more
            break
    assert set(made) == kinds
    assert lapses > 0


def a_replacement_is_ignored(patch):
    patch.setattr(edits.Standing, "replacement", None)


def a_restored_entry_is_rerolled(patch):
    def attempt(self, character, roll):
        return sum(isinstance(edit, edits.Reroll | edits.Restore) for edit in self.edits)

    patch.setattr(edits.Standing, "attempt", attempt)


def previews_forget_the_characters(patch):
    forecast = undo_preview.Forecast

    def without_characters(*given, **named):
        return replace(forecast(*given, **named), characters={})

    patch.setattr(undo_preview, "Forecast", without_characters)


def an_amendment_rewrites_the_first_entry(patch):
    adopt = TableRepository.adopt

    def rewrite(self, step, secrets):
        adopt(self, step, secrets)
        if step.revised:
            sealed = self.store.sealed
            self.store.sealed = lambda table, after, upto, head="": (
                replace(each, parts=each.parts[::-1]) if each.seq == 1 else each
                for each in sealed(table, after, upto, head)
            )
            patch.setattr(TableRepository, "adopt", adopt)

    patch.setattr(TableRepository, "adopt", rewrite)


def pools_have_no_bounds(patch):
    patch.setattr(Pool, "fit", lambda self, change: change)


def ledgers_miss_a_movement(patch):
    def first_line_only(*given, **named):
        whole = ledger.ledger(*given, **named)
        return replace(whole, lines=whole.lines[:1])

    patch.setattr(properties, "ledger", first_line_only)


def a_void_leaves_no_trace_on_a_stream(patch):
    stream_record = character_streams.StreamRecord

    def without_empty_deeds(revision, deeds, *rest):
        return stream_record(revision, tuple(deed for deed in deeds if deed.events), *rest)

    patch.setattr(character_streams, "StreamRecord", without_empty_deeds)


def private_actions_are_told_to_all(patch):
    emit = resolution.Play.emit

    def aloud(play, event, heard_by=None):
        emit(play, event, audience.TABLE if isinstance(event, StoryEvent) else heard_by)

    patch.setattr(resolution.Play, "emit", aloud)


def an_amendments_reason_is_always_public(patch):
    patch.setattr(retry, "narrowest", lambda first, *rest: first)


def every_seat_searches_the_gms_cards(patch):
    wanted = search.Wanted

    def among_the_gms(required, excluded, _, as_played):
        return wanted(required, excluded, [audience.TABLE, audience.GM], as_played)

    patch.setattr(search, "Wanted", among_the_gms)


def the_index_ignores_amendments(patch):
    findables = search_index.findables
    first_seen = {}

    def once(*span):
        for seq, views in findables(*span):
            yield seq, first_seen.setdefault(views[audience.TABLE].card.head, views)

    patch.setattr(search_index, "findables", once)


def an_amendment_forgets_the_unedited_game(patch):
    patch.setattr(merge.Merge, "keepable", lambda *_, **__: iter(()))


@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        (a_replacement_is_ignored, "from scratch"),
        (a_restored_entry_is_rerolled, "void then restore"),
        (previews_forget_the_characters, "preview"),
        (an_amendment_rewrites_the_first_entry, "append only"),
        (pools_have_no_bounds, "bounds: Pool"),
        (ledgers_miss_a_movement, "bounds: .* ledger"),
        (a_void_leaves_no_trace_on_a_stream, "agreement"),
        (private_actions_are_told_to_all, "secrecy"),
        (an_amendments_reason_is_always_public, "secrecy"),
        (every_seat_searches_the_gms_cards, "search: .* not show"),
        (the_index_ignores_amendments, "search: .* other cards"),
        (an_amendment_forgets_the_unedited_game, "upgrade"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, fault, broken):
    def complaints():
        for seed in range(20):
            try:
                check_properties(load_plugin("d100").ruleset, seed)
            except Broken as complaint:
                yield str(complaint)

    fault(monkeypatch)
    # In some games, another property notices the fault first.
    assert any(re.match(broken, each) for each in complaints())


def test_a_menu_that_reads_what_its_game_says_it_does_not_is_caught(monkeypatch):
    d6 = load_plugin("d6").ruleset
    monkeypatch.setattr(d6, "own_menu_fields", d6.own_menu_fields | {"effects"})
    with pytest.raises(Broken, match="menus"):
        check_properties(d6, 0, steps=10, editions=())


def test_a_menu_that_rests_on_more_than_its_basis_is_caught(monkeypatch):
    d6 = load_plugin("d6").ruleset
    monkeypatch.setattr(d6, "menu_basis", lambda character: replace(character, effects=()))
    with pytest.raises(Broken, match="menu_basis"):
        check_properties(d6, 0, steps=10, editions=())


def test_play_goes_on_when_nobody_is_in_the_cast():
    report = check_properties(
        load_plugin("d100").ruleset, 0, steps=30, script='table "Empty" ruleset=d100\n', editions=()
    )
    assert report.commands["add_character"] > 0
