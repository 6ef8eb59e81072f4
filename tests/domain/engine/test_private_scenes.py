"""A private scene's story is told to those who were in it at the time, and to nobody else."""

import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.projections.views.history import cards
from tests.forums import forum, in_every_game


def vault(game=D100, **options):
    """Kira opens it, and Oren joins her."""
    spec = forum(game, **options)
    fields = {"scene": "vault", "private": True, "characters": ["kira"], "guests": ["oren"]}
    opened = spec.when("open_scene", by="kira", **fields)
    spec.when("move_characters", by="oren", scene="vault", characters=["oren"])
    return spec, opened


def readers(spec, outcome, text):
    """The players who can find some text anywhere in their parts of an entry."""
    played = spec.log.history.played(outcome.seq)
    return {who for who in ("kira", "oren", "vex") if text in str(played.seen_by(spec.seat(who)))}


@in_every_game
def test_posts_and_rolls_stay_inside(game):
    spec, _ = vault(game)
    for said in (
        spec.when("narrate", by="kira", character="kira", text="The code"),
        spec.when("narrate", by="oren", scene="vault", text="The code"),
        spec.when("narrate", scene="vault", text="The code"),
        spec.when(
            {"type": "roll_dice", "dice": "d6"}, by="kira", character="kira", post="The code"
        ),
    ):
        assert readers(spec, said, "The code") == {"kira", "oren"}
    aloud = spec.when("narrate", by="kira", character="kira", scene="main", text="Nothing")
    assert readers(spec, aloud, "Nothing") == {"kira", "oren", "vex"}


def test_only_a_guest_gets_in_and_she_reads_from_then_on():
    spec, _ = vault()
    before = spec.when("narrate", by="kira", character="kira", text="Before")
    join = {"type": "move_characters", "scene": "vault", "characters": ["vex"]}
    assert spec.refused(join, by="vex").code == "private_scene"
    assert spec.refused("narrate", by="vex", scene="vault", text="Hi").code == "not_in_scene"
    assert (
        spec.refused("invite_to_scene", by="vex", scene="vault", guests=["vex"]).code
        == "not_in_scene"
    )
    spec.when("start_combat", by="kira")
    assert spec.refused("join_combat", by="vex", character="vex").code == "private_scene"

    spec.when("invite_to_scene", by="oren", scene="vault", guests=["vex"])
    spec.when(join, by="vex")
    spec.when("move_characters", by="oren", scene="main", characters=["oren"])
    after = spec.when("narrate", by="kira", character="kira", text="After")
    assert readers(spec, before, "Before") == {"kira", "oren"}
    assert readers(spec, after, "After") == {"kira", "vex"}
    assert spec.state()["scenes"]["vault"]["guests"] == []


def test_undoing_the_scene_shows_nobody_what_was_said_in_it():
    spec, opened = vault()
    rolled = spec.when("roll", by="kira", character="kira", post="The code")
    spec.void(opened)
    assert spec.now(rolled, "oren").of("rolled")
    assert spec.now(rolled, "vex").events == []


def test_initiative_is_rolled_inside_but_the_turn_is_known():
    spec, _ = vault(D6)
    started = spec.when("start_combat", by="kira")
    assert len(spec.now(started, "oren").of("rolled")) >= 2
    assert not spec.now(started, "vex").of("rolled")
    assert spec.state("vex")["scenes"]["vault"]["combat"]["turn"] in ("kira", "oren")


def test_an_npcs_story_reaches_those_inside_and_its_sheet_does_not():
    spec, _ = vault()
    spec.given("guard", npc=True).when("move_characters", scene="vault", characters=["guard"])
    rolled = spec.when("roll", character="guard")
    assert spec.now(rolled, "kira").roll()["target"] is None
    assert spec.now(rolled, "vex").events == []
    spec.void(rolled)
    assert spec.now(rolled, "kira").of("voided")
    assert spec.now(rolled, "vex").events == []


def test_a_private_sheet_is_kept_from_the_others_inside():
    spec, _ = vault(private_sheets=True)
    fields = {"character": "kira", "pool": "force_points", "change": -1}
    assert readers(spec, spec.when("adjust", reason="A curse", **fields), "A curse") == {"kira"}
    rolled = spec.when("roll", by="kira", character="kira")
    assert spec.now(rolled, "kira").roll()["terms"]
    assert not spec.now(rolled, "oren").roll()["terms"]


def test_closing_her_offers_does_not_take_the_reason_from_what_she_spends():
    spec, _ = vault()
    spec.when("roll", by="kira", character="kira")
    used = spec.when("use_power", by="kira", character="kira", power="pull", visibility="gm")
    [card] = cards(spec.log.history, used.seq - 1, used.seq, spec.seat("kira"))
    assert "spends 1 Force Point (Pull)" in " ".join(card.lines)


def test_the_list_of_an_entrys_parts_does_not_tell_who_was_made_an_offer():
    spec, _ = vault(D6)
    attack = spec.when("attack", by="kira", character="kira", target="oren")
    look = spec.when("roll", by="kira", character="kira", skill="perception")
    assert "oren" in {each["character"] for each in attack.of("offered")}
    parts = (set(spec.log.history.entry(each.seq).parts) for each in (attack, look))
    assert next(parts) == next(parts)


def test_the_gm_can_reveal_an_entry():
    spec, _ = vault()
    said = spec.when("narrate", by="kira", character="kira", text="The code")
    assert "vex" in readers(spec, spec.when("reveal", entry=said.seq), "The code")


def test_a_post_and_its_action_are_one_entry_through_a_reroll():
    spec = forum()
    rolled = spec.when(
        "roll", by="kira", character="kira", post="She *leaps*.", dice={"check": [99]}
    )
    spec.amend({"type": "reroll", "entry": rolled.seq}, dice={"check": [1]})
    now = spec.now(rolled, "vex")
    assert (now.events[0]["text"], now.roll()["total"]) == ("She *leaps*.", 1)


@pytest.mark.parametrize("command", [{"type": "narrate", "text": "Two"}, {"type": "end_session"}])
def test_a_post_that_cannot_be_carried_is_refused(command):
    assert "cannot carry" in forum().refused(command, post="One").message


def test_a_post_holds_twenty_thousand_characters():
    spec = forum()
    spec.when("narrate", text="a" * 20_000)
    assert "20000 at most" in spec.refused("narrate", text="a" * 20_001).message


@pytest.mark.parametrize("squad", [("kira", "vex"), ("vex", "kira")])
def test_those_inside_and_outside_cannot_act_as_one(squad):
    spec, _ = vault(D6)
    refusal = spec.refused("roll", character=squad[0], others=squad[1:], skill="dodge")
    assert refusal.message.startswith("Kira is in a private scene, and Vex is not in it.")
    together = spec.when("roll", character="kira", others=["oren"], skill="dodge")
    assert readers(spec, together, "Dodge") == {"kira", "oren"}
