import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.projections.foundry.import_plan import import_actor, match_gauges
from holotable.testing import Spec
from tests.actors import ACTORS, GAMES, actor, item


def view(spec, seat="gm"):
    return spec.referee.view(spec.log.table.game, spec.seat(seat))


def bring_in(spec, data, into=None, seat="gm"):
    result = import_actor(view(spec, seat), spec.log.table, GAMES, data, into)
    for command in result.commands:
        spec.when(command)
    return result


def edit(spec, **values):
    paths = {f"{key}.value": value for key, value in values.items()}
    for command in match_gauges(view(spec), "sela-váyne", paths).commands:
        spec.when(command)
    return spec["sela-váyne"]["conditions"]


@pytest.fixture
def sela():
    spec = Spec(D6)
    bring_in(spec, actor("od6s-jedi"))
    return spec


@pytest.mark.parametrize("name", sorted(path.stem for path in ACTORS.glob("*.json")))
def test_importing_the_same_actor_again_changes_nothing(name):
    spec = Spec(AGE if name.startswith("age") else D6)
    first = bring_in(spec, actor(name))
    assert spec[first.character]["npc"] == (name == "od6s-old-npc")
    again = bring_in(spec, actor(name), first.character)
    assert (again.differences, again.commands) == ([], [])


def test_she_arrives_as_hurt_as_she_was(sela):
    assert sela["sela-váyne"]["conditions"] == ["wounded"]
    spec = Spec(AGE)
    bring_in(spec, actor("age-adept"))
    assert spec["tam-orrel"]["pools"]["health"] == {"value": 27, "held": 0, "max": 34}


def test_importing_again_shows_the_differences_and_keeps_what_foundry_does_not_know(sela):
    sela.when("edit_character", character="sela-váyne", sheet={"defence": "parry"})
    newer = actor("od6s-jedi")
    item(newer, "Dodge")["system"]["base"] = 4
    newer["items"].remove(item(newer, "Tumbling"))
    newer["system"] |= {"wounds": {"value": 0}, "characterpoints": {"value": 7}}
    result = bring_in(sela, newer, "sela-váyne")
    assert [(each.field, each.was, each.now) for each in result.differences] == [
        ("Skills: Dodge", "4D+1", "4D+2"),
        ("Skills: Tumbling", "4D", None),
        ("Skill Attributes: Tumbling", "dexterity", None),
        ("Condition", "Wounded", None),
        ("Character Points now", "11", "7"),
    ]
    now = sela["sela-váyne"]
    assert (now["sheet"]["skills"]["dodge"], now["sheet"]["defence"]) == ("4D+2", "parry")
    assert (now["conditions"], sela.pool("sela-váyne", "character_points")) == ([], 7)


def test_the_preview_gives_names_and_no_ids():
    d6 = {each.field: each.now for each in bring_in(Spec(D6), actor("od6s-jedi")).differences}
    assert d6["Powers"] == (
        "Lightsaber Combat, Control Another's Pain, Control Pain, Hibernation Trance"
    )
    assert d6["Defence"] == "when it helps"
    age = {each.field: each.now for each in bring_in(Spec(AGE), actor("age-adept")).differences}
    assert age["Focuses"] == "Alter, Alter, Self Discipline"


def test_a_second_copy_gets_an_id_of_its_own(sela):
    assert bring_in(sela, actor("od6s-jedi")).character == "sela-váyne-2"


def test_edits_move_her_up_and_down_the_wound_ladder(sela):
    assert edit(sela, wounds=4) == ["incapacitated"]
    assert edit(sela, wounds=1) == ["stunned"]
    assert edit(sela, wounds=3) == ["stunned", "wounded_twice"]
    assert edit(sela, wounds=0, fatepoints=5) == []
    assert sela.pool("sela-váyne", "force_points") == 5
    with pytest.raises(Refusal, match="0 to 6"):
        edit(sela, wounds=7)


def test_an_actor_of_another_game_is_refused(sela):
    with pytest.raises(Refusal, match=r"actor for AGE .* This table plays Star Wars D6"):
        bring_in(sela, actor("age-adept"))


def test_only_the_gm_imports(sela):
    sela.when("invite", seat="alice")
    with pytest.raises(Refusal, match="Only the GM"):
        bring_in(sela, actor("od6s-jedi"), seat="alice")


def test_importing_again_adds_to_the_notes_and_erases_none(sela):
    sela.when("edit_character", character="sela-váyne", sheet={"notes": "Owes Jorra."})
    for _ in range(2):
        bring_in(sela, actor("od6s-jedi"), "sela-váyne")
    first, second = sela["sela-váyne"]["sheet"]["notes"].splitlines()
    assert first == "Owes Jorra."
    assert "Weather Sense" in second


def test_a_second_of_one_name_is_numbered(sela):
    assert sela[bring_in(sela, actor("od6s-jedi")).character]["name"] == "Sela Váyne 2"
