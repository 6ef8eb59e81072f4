"""Tables that differ only in where a spy hides must look the same to the players."""

import json

import pytest

from tests.domain.rulesets.d6.tables import Table, told

HIDING_PLACES = [(1, 0), (6, 1), (13, 0), (28, 0), (110, 0)]
JEDI = {"attributes": {"strength": "20D"}, "skills": {"control": "12D", "alter": "12D"}}
SEATS = ("kira", "dash")


def lurking(spot):
    table = Table(kira=JEDI, dash={"skills": {"grenade": "6D"}})
    table.given("spy", hidden=True, skills={"blaster": "4D"})
    table.stand(kira=0, dash=-8, vex=9, spy=spot)
    return table.fight()


def shown(table, outcome):
    """All that the players get."""
    seen = [(table.now(outcome, e).events, table.state(e), table.actions(e, e)) for e in SEATS]
    return json.dumps(seen).replace(table.log.table.head, "")


@pytest.mark.parametrize(
    ("command", "who", "fields"),
    [
        ("blast", "dash", {"at": {"x": 8, "y": 0}, "by": "dash"}),
        ("blast", "dash", {"target": "vex", "difficulty": 99}),
        ("use_power", "kira", {"power": "force-lights", "degree": "engine-glow", "by": "kira"}),
        ("place", "spy", {"x": 3, "y": 3}),
    ],
)
def test_no_action_shows_where_she_is(command, who, fields):
    tables = [lurking(spot) for spot in HIDING_PLACES]
    assert len({shown(each, each.do(command, who, **fields)) for each in tables}) == 1


def test_she_is_hurt_all_the_same():
    table = lurking((8, 0))
    thrown = table.do("blast", "dash", {"attack": (6, 30)}, at={"x": 8, "y": 0}, by="dash")
    assert len(thrown.roll("damage", "spy")["faces"]) >= 5
    table = lurking((1, 0))
    table.raise_("force-lights", degree="searchlight")
    assert "blind" in table.conditions("spy")


def test_her_own_shot_has_the_maps_range_and_no_player_hears_it():
    table = lurking((30, 0))
    shot = table.do("attack", "spy", {"attack": (4, 19)}, target="dash", weapon="blaster-pistol")
    assert shot.roll("attack")["target"] == 20
    assert "38" not in json.dumps(table.now(shot, "dash").events)


@pytest.mark.parametrize("command", ["attack", "blast"])
def test_not_even_the_gm_can_have_someone_in_view_aim_at_her(command):
    refusal = lurking((3, 0)).refused(command, character="dash", target="spy")
    assert refusal.message == "Spy is hidden. Reveal that character first."


@pytest.mark.parametrize("command", ["attack", "blast", "first_aid"])
def test_a_player_who_guesses_her_name_learns_nothing(command):
    empty, *others = Table(dash={"skills": {"grenade": "6D"}}), *map(lurking, HIDING_PLACES)
    guess = {"character": "dash", "target": "spy", "by": "dash"}
    assert {e.refused(command, **guess).message for e in others} == {
        empty.refused(command, **guess).message
    }


def test_life_detection_gives_her_direction_to_its_user_alone_and_nothing_more():
    seen = set()
    for spot in (2, 0), (9, 1):
        table = lurking((50, 0))
        table.use("life-detection", {"sense": (5, 15)})
        x, y = spot
        crept = table.do("place", "spy", {"hiding": (2, 9)}, x=x, y=y)
        [sensed] = table.now(crept, "kira").of("told")
        assert sensed["text"] == "Kira senses an unseen being to the east."
        assert told(table.now(crept, "dash"), "direction") == []
        seen.add(shown(table, crept))
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("rolls", "words"),
    [
        (
            {"sense": (5, 9)},
            "Spy escapes Kira's Life Detection. "
            "Its roll of 9 misses the difficulty of 10 (Easy 10).",
        ),
        (
            {"sense": (5, 15), "hiding": (2, 9)},
            "Spy is found by Kira's Life Detection. "
            "Its roll of 15 meets the difficulty of 10 (Easy 10), and Spy does not beat it.",
        ),
        (
            {"sense": (5, 15), "hiding": (2, 16)},
            "Spy escapes Kira's Life Detection. "
            "Its roll of 15 meets the difficulty of 10 (Easy 10), but Spy beats it.",
        ),
    ],
)
def test_the_gm_is_told_what_each_number_of_life_detection_is(rolls, words):
    table = lurking((2, 0))
    table.when("unplace", character="dash", others=["vex"])
    table.when("open_scene", scene="away", characters=["dash", "vex"])
    outcome = table.use("life-detection", rolls)
    assert [e["text"] for e in outcome.of("told") if e["character"] == "spy"] == [words]
