"""A player proposes, and the GM answers."""

import pytest

from holotable.server.plugins import load_plugin
from holotable.testing import Spec

VEX = {"character": "vex", "name": "Vex", "pronouns": "he", "sheet": {"skills": {"dodge": "3D"}}}


def seated(game="d6", **options):
    table = Spec(load_plugin(game).ruleset, **options)
    table.when("invite", seat="ana")
    table.when("invite", seat="bo")
    return table


@pytest.fixture(params=[False, True], ids=["open sheets", "private sheets"])
def table(request):
    return seated(private_sheets=request.param)


@pytest.fixture
def playing(table):
    table.when("propose_character", by="ana", **VEX)
    table.when("approve_character", character="vex")
    return table


@pytest.mark.parametrize("game", ["d6", "age", "d100"])
def test_an_approved_character_joins_and_is_played_by_whoever_proposed_it(game):
    table = seated(game)
    table.when("propose_character", by="ana", character="vex", name="Vex", pronouns="it")
    assert table.state()["characters"] == {}
    table.when("approve_character", character="vex")
    assert table.seat("ana").characters == ("vex",)
    assert table.state("bo")["characters"]["vex"]["pronouns"] == "it"
    assert table.state()["proposals"] == []


def test_only_its_player_and_the_gm_know_of_a_proposal(table):
    proposed = table.when("propose_character", by="ana", **VEX)
    assert [len(table.state(seat)["proposals"]) for seat in ("gm", "ana", "bo")] == [1, 1, 0]
    assert "Vex" not in repr(table.log.history.entry(proposed.seq).seen_by(table.seat("bo")))


def test_only_players_propose_and_only_the_gm_answers(table):
    table.when("invite", seat="watcher", role="spectator")
    for seat in ("gm", "watcher"):
        assert table.refused("propose_character", by=seat, **VEX).code == "not_allowed"
    assert table.refused("propose_character", by="ana", npc=True, **VEX).code == "not_allowed"
    table.when("propose_character", by="ana", **VEX)
    for answer in ("approve_character", "decline_character"):
        assert table.refused(answer, by="ana", character="vex").code == "not_allowed"
    assert table.refused("withdraw_character", by="bo", character="vex").code == "unknown_proposal"


def test_a_bad_sheet_is_refused_at_once(table):
    bad = {**VEX, "sheet": {"skills": {"dodge": "lots"}}}
    assert table.refused("propose_character", by="ana", **bad).code == "bad_sheet"


def test_one_that_is_sent_back_stays_with_its_player_until_it_is_sent_again(table):
    table.when("propose_character", by="ana", **VEX)
    table.when("decline_character", character="vex", reason="Too nimble")
    [kept] = table.state("ana")["proposals"]
    assert (kept["sent_back"], kept["sheet"]) == ("Too nimble", VEX["sheet"])
    assert table.refused("approve_character", character="vex").code == "unknown_proposal"
    table.when("propose_character", by="ana", **VEX)
    assert [each["sent_back"] for each in table.state()["proposals"]] == [None]
    table.when("withdraw_character", by="ana", character="vex")
    assert table.state()["proposals"] == []


def test_an_id_betrays_neither_a_hidden_character_nor_another_proposal(table):
    table.given("vex", hidden=True)
    table.when("propose_character", by="ana", **VEX)
    table.when("propose_character", by="bo", **VEX)
    assert table.refused("approve_character", character="vex").code == "missing_input"
    assert table.refused("approve_character", character="vex", seat="bo").code == "id_taken"
    table.when("approve_character", character="vex", seat="bo", adds="vex-2")
    assert table.seat("bo").characters == ("vex-2",)
    assert [each["seat"] for each in table.state()["proposals"]] == ["ana"]


def test_a_change_waits_for_the_gm_and_undoes_nothing_bought_meanwhile(playing):
    wanted = {**VEX, "sheet": {"skills": {"dodge": "3D", "con": "4D"}}}
    playing.when("propose_character", by="ana", **wanted)
    assert playing.state()["proposals"][0]["changes"] == ["Con (Skills) none → 4D"]
    playing.when("raise_skill", by="ana", character="vex", skill="dodge")
    assert playing["vex"]["sheet"]["skills"] == {"dodge": "3D+1"}
    playing.when("approve_character", character="vex")
    assert playing["vex"]["sheet"]["skills"] == {"dodge": "3D+1", "con": "4D"}


def test_a_change_to_what_has_changed_since_needs_overwriting(playing):
    playing.when("propose_edit", by="ana", character="vex", sheet={"skills": {"dodge": "5D"}})
    playing.when("raise_skill", by="ana", character="vex", skill="dodge")
    assert playing.refused("approve_character", character="vex").code == "sheet_changed"
    playing.when("approve_character", character="vex", overwrite=True)
    assert playing["vex"]["sheet"]["skills"] == {"dodge": "5D"}


def test_nobody_proposes_a_change_to_the_character_of_another(playing):
    assert playing.refused("propose_character", by="bo", **VEX).code == "id_taken"
    refusal = playing.refused("propose_edit", by="bo", character="vex", name="Fool")
    assert refusal.code == "not_your_character"


def test_voiding_an_approval_leaves_the_proposal_waiting(table):
    table.when("propose_character", by="ana", **VEX)
    table.void(table.when("approve_character", character="vex"))
    assert table.state()["characters"] == {}
    assert [each["name"] for each in table.state("ana")["proposals"]] == ["Vex"]


def test_a_seat_has_ten_proposals_at_most(table):
    for n in range(10):
        table.when("propose_character", by="ana", character=f"c{n}", name="C")
    assert table.refused("propose_character", by="ana", **VEX).code == "too_many_proposals"
    table.when("propose_character", by="ana", character="c0", name="Changed")
    table.when("propose_character", by="bo", **VEX)
