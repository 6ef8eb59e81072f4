"""One turn a round, Delay, the fallen and squads, in each of the three games."""

from random import Random

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec
from holotable.testing.turns import turn_faults
from tests.domain.rulesets.d6.tables import dice

OUT = {"d6": "killed", "age": "defeated", "d100": "defeated"}
SQUAD = {"character": "t-1", "others": ["t-2", "t-3"]}


@pytest.fixture(params=[D6, AGE, D100], ids=lambda game: game.id)
def table(request):
    return Spec(request.param).given("ana").given("bo").given("cy", npc=True)


@pytest.fixture
def fight(table):
    table.when("start_combat", order=["ana", "bo", "cy"])
    return table


def combat(table, seat="gm"):
    scene = table.state(seat)["scenes"]["main"]
    return {**scene["combat"], "acted": scene["acted"], "delayed": scene["delayed"]}


def turns(table, count):
    """The round and the character of this turn and those that follow."""
    seen = []
    for n in range(count):
        if n:
            table.when("next_turn")
        seen.append(f"{combat(table)['round']}{combat(table)['turn']}")
    return " ".join(seen)


def fell(table, who, present=True, **fields):
    out = OUT[table.state()["ruleset"]]
    table.when("adjust", character=who, condition=out, present=present, reason="Shot", **fields)
    return out


def add_squad(table, **fields):
    table.when("add_character", character="t", name="Trooper", copies=3, npc=True, **fields)


def marks(table, who="cy"):
    return table.state("ana")["characters"][who]["marks"]


def test_moving_the_one_who_acts_costs_nobody_a_turn(fight):
    fight.when("move_in_combat", character="ana")
    assert turns(fight, 6) == "1ana 1bo 1cy 2bo 2cy 2ana"


def test_moving_her_to_the_front_repeats_no_turn(fight):
    fight.when("next_turn")
    fight.when("move_in_combat", character="bo", before="ana")
    assert turns(fight, 3) == "1bo 1cy 2bo"


def test_someone_moved_ahead_of_the_turn_still_has_hers(fight):
    fight.when("move_in_combat", character="cy", before="ana")
    assert turns(fight, 4) == "1ana 1cy 1bo 2cy"


def test_leaving_and_joining_again_gives_no_second_turn(fight):
    fight.when("leave_combat", character="ana")
    fight.when("join_combat", character="ana")
    assert turns(fight, 3) == "1bo 1cy 2bo"


@pytest.mark.parametrize(
    ("after", "expected"), [(None, "1bo 1cy 1ana 2bo"), ("bo", "1bo 1ana 1cy 2bo")]
)
def test_a_player_delays_her_turn(fight, after, expected):
    fight.when("delay_turn", by="ana", character="ana", after=after)
    assert combat(fight, "bo")["delayed"] == ["ana"]
    assert turns(fight, 4) == expected


def test_a_delayed_turn_starts_only_once(fight):
    fight.when("delay_turn", character="ana", after="bo")
    fight.when("add_effect", character="bo", name="Braced", reason="A wall", until_turn_of="ana")
    assert turns(fight, 2) == "1bo 1ana"
    assert fight.effects("bo") == ["Braced"]


def test_delay_needs_the_turn_and_someone_to_wait_for(fight):
    assert fight.refused("delay_turn", character="bo").code == "not_your_turn"
    assert fight.refused("delay_turn", by="bo", character="ana").code == "not_your_character"
    fight.when("next_turn")
    [delay] = [each for each in fight.actions("bo", by="bo") if each["label"] == "Delay"]
    assert delay["asks"][0]["choices"] == {"cy": "Cy"}
    assert fight.refused("delay_turn", character="bo", after="ana").code == "not_waiting"
    fight.when("next_turn")
    assert fight.refused("delay_turn", character="cy").code == "not_waiting"


def test_delay_gives_no_more_actions_in_age():
    table = Spec(AGE).given("ana").given("bo")
    table.when("start_combat", order=["ana", "bo"])
    table.when("take_action", character="ana", action="major")
    table.when("delay_turn", character="ana")
    table.when("next_turn")
    assert table.refused("take_action", character="ana", action="major").code == "no_action_left"
    table.when("take_action", character="ana", action="minor")


def test_initiative_is_rolled_again_within_the_round(fight):
    def faces(level):
        return {"d6": [level] * 2, "age": [level] * 3, "d100": [100 - level]}

    game = fight.state()["ruleset"]
    levels = {"cy": 5, "ana": 4, "bo": 2}
    fight.when(
        "roll_initiative", dice={f"{k}.initiative": faces(n)[game] for k, n in levels.items()}
    )
    assert turns(fight, 6) == "1ana 1cy 1bo 2cy 2ana 2bo"


def test_a_d6_tie_goes_to_perception_and_then_to_a_players_character():
    table = Spec(D6).given("cy", npc=True).given("spy", hidden=True).given("bo").given("ana")
    table.given("di", npc=True, attributes={"perception": "3D"})
    rolls = {f"{who}.initiative": dice(2, 8) for who in ("ana", "bo", "cy", "spy")}
    started = table.when("start_combat", dice={**rolls, "di.initiative": dice(3, 8)})
    assert combat(table)["order"] == ["di", "bo", "ana", "cy", "spy"]
    assert [each["text"] for each in table.now(started, "ana").of("told")] == [
        "Di and Bo tie. Di goes first, on the higher Perception.",
        "Bo and Ana tie. Bo goes first, as the one listed earlier.",
        "Ana and Cy tie. Ana goes first, as a player's character.",
    ]
    assert len(started.of("told")) == 4


def test_an_age_tie_is_explained():
    table = Spec(AGE).given("ana").given("bo")
    rolls = {"ana.initiative": [4, 4, 2], "bo.initiative": [2, 3, 5]}
    [told] = table.when("start_combat", dice=rolls).of("told")
    assert told["text"] == "Bo and Ana tie. Bo goes first, on the higher stunt die."


def test_the_fallen_are_skipped_marked_and_left_out_of_the_next_fight(fight):
    out = fell(fight, "cy")
    assert marks(fight) == [out]
    assert turns(fight, 4) == "1ana 1bo 2ana 2bo"
    fight.when("end_combat")
    started = fight.when("start_combat")
    assert sorted(combat(fight)["order"]) == ["ana", "bo"]
    assert "cy" not in [each["character"] for each in started.of("rolled")]
    fell(fight, "cy", present=False)
    assert marks(fight) == []


def test_someone_who_gets_up_has_her_turn_in_that_round(fight):
    fell(fight, "bo")
    fight.when("next_turn")
    fell(fight, "bo", present=False)
    assert turns(fight, 3) == "1cy 1bo 2ana"


def test_an_effect_until_a_skipped_turn_still_ends(fight):
    fight.when("add_effect", character="ana", name="Pinned", reason="Fire", until_turn_of="bo")
    fell(fight, "bo")
    fight.when("next_turn")
    assert fight.effects("ana") == []


def test_rounds_go_on_when_nobody_can_act(fight):
    fell(fight, "ana", others=["bo", "cy"])
    assert turns(fight, 3) == "1ana 2None 3None"


def test_a_secret_fall_is_not_marked(fight):
    fell(fight, "cy", visibility="gm")
    fight.when("next_round")
    assert marks(fight) == []


def test_only_wounds_that_the_log_announced_are_marked():
    table = Spec(D6).given("ana").given("cy", npc=True).given("di", npc=True)
    table.when("injure", character="di", level="wounded", visibility="gm")
    table.when("adjust", character="cy", condition="stunned", reason="Not told")
    assert (marks(table), marks(table, "di")) == ([], [])
    wound = table.when("injure", character="cy", level="wounded")
    assert marks(table) == ["wounded"]
    table.when("injure", character="cy", level="wounded")
    assert marks(table) == ["wounded_twice"]
    table.void(wound)
    assert marks(table) == ["wounded"]


def test_the_unconscious_lose_their_turns_but_stay_in_the_fight():
    table = Spec(D6).given("ana").given("bo")
    table.when("injure", character="ana", level="incapacitated")
    table.when("start_combat")
    assert (combat(table)["order"], turns(table, 2)) == (["bo", "ana"], "1bo 2bo")


def test_no_health_is_defeat_in_d100():
    table = Spec(D100).given("ana", health=5)
    table.when("adjust", character="ana", pool="health", value=0, reason="A fall")
    assert table["ana"]["conditions"] == ["defeated"]
    table.when("adjust", character="ana", pool="health", value=1, reason="Care")
    assert table["ana"]["conditions"] == []


def test_a_squad_joins_moves_acts_and_leaves_as_one(fight):
    add_squad(fight)
    fight.when("join_combat", **SQUAD)
    fight.when("move_in_combat", **SQUAD, before="bo")
    assert combat(fight)["order"] == ["ana", "t-1", "t-2", "t-3", "bo", "cy"]
    fight.when("next_turn")
    passed = fight.when("next_turn", past=["t-1", "t-2", "t-3"])
    assert [each["character"] for each in passed.of("turn_ended")] == ["t-1", "t-2", "t-3"]
    assert turns(fight, 4) == "1bo 1cy 2ana 2t-1"
    left = fight.when("leave_combat", **SQUAD)
    assert [each["character"] for each in left.of("turn_began")] == ["bo"]
    fight.when("retire_character", **SQUAD)
    assert all(fight[f"t-{n}"]["retired"] for n in (1, 2, 3))


def test_a_revealed_squad_shows_who_has_acted_and_who_has_fallen(fight):
    add_squad(fight, hidden=True)
    fight.when("join_combat", **SQUAD, before="bo")
    out = fell(fight, "t-3")
    fight.when("next_turn")
    fight.when("next_turn")
    fight.when("delay_turn", character="t-2")
    assert (combat(fight, "ana")["acted"], combat(fight, "ana")["delayed"]) == (["ana", "bo"], [])
    assert fight.refused("reveal_character", character="t-1", others=["cy"]).code == "not_hidden"
    fight.when("reveal_character", **SQUAD)
    assert combat(fight, "ana") == combat(fight)
    assert marks(fight, "t-3") == [out]


@pytest.mark.parametrize("seed", range(3))
def test_everyone_has_one_turn_a_round_however_the_order_changes(fight, seed):
    random = Random(seed)
    add_squad(fight, hidden=True)
    cast = ["ana", "bo", "cy", "t-1", "t-2", "t-3"]
    for _ in range(120):
        who, other = random.sample(cast, 2)
        command, fields = random.choice(
            [
                *[("next_turn", {})] * 4,
                ("next_turn", {"past": [who, other]}),
                ("roll_initiative", {}),
                ("delay_turn", {"character": combat(fight)["turn"] or who}),
                ("join_combat", {"character": who, "before": random.choice([other, None])}),
                ("move_in_combat", {"character": who, "before": random.choice([other, None])}),
                ("leave_combat", {"character": random.choice(cast[1:])}),
                ("fall", {}),
            ]
        )
        try:
            if command == "fall":
                fell(fight, who, present=random.random() < 0.4)
            else:
                fight.when(command, **fields)
        except Refusal:
            continue
    assert combat(fight)["round"] > 5
    assert list(turn_faults(fight.referee.ruleset, fight.log.history)) == []
