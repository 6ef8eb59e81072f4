"""Players open scenes and run their own fights, and never move or act for one another."""

import pytest

from tests.forums import duel, forum, in_every_game, turn


@in_every_game
def test_two_players_play_a_thread_to_its_end(game):
    spec = forum(game)
    spec.when("open_scene", by="vex", scene="pit", name="The pit", characters=["vex"])
    spec.when("move_characters", by="kira", scene="pit", characters=["kira"])
    spec.when("start_combat", by="vex")
    first, second = spec.state()["scenes"]["pit"]["combat"]["order"]
    assert {first, second} == {"kira", "vex"}
    spec.when("next_turn", by=first)
    spec.when("next_turn", by=second)
    assert spec.state()["scenes"]["pit"]["combat"]["round"] == 2

    assert not spec.when("end_combat", by="kira").of("combat_ended")
    assert spec.state()["scenes"]["pit"]["agreed"] == ["kira"]
    assert spec.when("end_combat", by="vex").of("combat_ended")
    spec.when("move_characters", by="kira", scene="main", characters=["kira"])
    spec.when("close_scene", by="vex", scene="pit")
    assert spec["vex"]["scene"] == "main"
    assert (
        spec.refused("narrate", text="Hello?", scene="pit").message
        == "The scene The pit has closed."
    )


@pytest.mark.parametrize("command", ["start_combat", "next_turn", "end_combat", "fight_on"])
def test_without_the_option_they_are_the_gms(command):
    refusal = duel(players_run_scenes=False).refused(command, by="kira")
    assert refusal.message == f"Only the GM can send `{command}`."


@pytest.mark.parametrize(
    ("seat", "command", "fields", "code"),
    [
        ("vex", "open_scene", {"scene": "x", "characters": ["vex", "kira"]}, "not_your_character"),
        ("vex", "move_characters", {"scene": "main", "characters": ["kira"]}, "not_your_character"),
        ("kira", "close_scene", {"scene": "cave"}, "not_your_character"),
        ("vex", "close_scene", {"scene": "cave"}, "not_in_scene"),
        ("vex", "start_combat", {}, "not_allowed"),
        ("kira", "start_combat", {"scene": "main", "order": ["vex"]}, "not_in_scene"),
        ("oren", "next_turn", {}, "not_your_turn"),
        ("oren", "next_turn", {"turn_of": "oren"}, "not_your_turn"),
        ("kira", "next_turn", {"past": ["oren"]}, "not_allowed"),
        ("vex", "next_turn", {}, "not_in_combat"),
        ("kira", "next_round", {}, "not_allowed"),
        ("kira", "roll_initiative", {}, "not_allowed"),
        ("oren", "move_in_combat", {"character": "oren", "before": "kira"}, "not_allowed"),
        ("kira", "join_combat", {"character": "vex"}, "not_your_character"),
        ("vex", "join_combat", {"character": "vex", "before": "oren"}, "not_allowed"),
        ("kira", "leave_combat", {"character": "kira", "others": ["oren"]}, "not_your_character"),
        ("kira", "end_combat", {"agreeing": ["kira", "oren"]}, "not_your_character"),
        ("vex", "end_combat", {}, "not_in_combat"),
    ],
)
def test_what_a_player_may_not_do(seat, command, fields, code):
    assert duel().refused(command, by=seat, **fields).code == code


def test_a_third_joins_the_fight_and_must_agree_too():
    spec = duel()
    spec.when("end_combat", by="kira")
    assert spec.refused("end_combat", by="kira").code == "no_change"
    spec.when("join_combat", by="vex", character="vex")
    assert not spec.when("end_combat", by="oren").of("combat_ended")
    spec.when("fight_on", by="vex")
    assert not spec.when("end_combat", by="vex").of("combat_ended")


def test_the_defeated_and_npcs_are_not_asked():
    spec = duel().given("rat", npc=True)
    spec.when("join_combat", character="rat")
    spec.when("adjust", character="oren", condition="defeated", present=True, reason="Felled")
    assert spec.when("end_combat", by="kira").of("combat_ended")


def test_closing_a_scene_takes_its_hidden_characters_along_unseen():
    spec = forum().given("spy", hidden=True)
    spec.when("open_scene", by="vex", scene="pit", characters=["vex"])
    spec.when("move_characters", scene="pit", characters=["spy"])
    closed = spec.when("close_scene", by="vex", scene="pit")
    assert spec["spy"]["scene"] == "main"
    assert "spy" not in str(spec.now(closed, "vex"))


def test_an_undo_never_makes_her_end_anothers_turn():
    spec = duel()
    kiras = spec.when("next_turn", by="kira")
    orens = spec.when("next_turn", by="oren")
    spec.void(kiras)
    assert (turn(spec), spec.now(orens).events) == ("kira", [])


def test_the_gm_undoes_an_agreement_and_the_fight_is_back():
    spec = duel()
    offer = spec.when("end_combat", by="kira")
    spec.when("end_combat", by="oren")
    spec.void(offer)
    assert (turn(spec), spec.state()["scenes"]["cave"]["agreed"]) == ("kira", ["oren"])
