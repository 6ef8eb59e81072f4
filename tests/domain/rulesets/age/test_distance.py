"""A space is 1.5 m and a yard 0.9144 m. Kira has Willpower 2, and stands at 0, 0."""

import pytest

from tests.domain.rulesets.age.tables import (
    FAILS,
    PLAIN,
    buy,
    doubles,
    health,
    refusal,
    shoot,
    table,
    told,
    use,
)

KNIFE = {"weapons": {"Knife": {"damage": "2d6"}}}
WEAK, STRONG = {"thug.resist": FAILS}, {"thug.resist": [6, 6, 5]}
PACK = """
[pack]
name = "Near"
ruleset = "age"

[powers.scald]
name = "Scald"
group = "alter"
target_number = 10
damage = 4
only_if = "on_map and distance <= 6"

[attack_stunts.sweep]
name = "Sweep"
cost = 2
extra_targets = 1
"""


def place(spec, character, x, y=0, **how):
    return spec.when("place", character=character, x=x, y=y, **how)


def field(spec=None, **points):
    spec = spec or table()
    for character, point in {"kira": (0, 0), **points}.items():
        place(spec, character, *point)
    return spec


def at(spec, character):
    position = spec[character]["position"]
    return position and (position["x"], position["y"])


def distance(roll):
    return [each["value"] for each in roll["terms"] if each["source"] == "Distance"]


def action(spec, label, by="kira"):
    return next(each for each in spec.actions("kira", by) if each["label"] == label)


def asks(spec, label, by="kira"):
    return [each["field"] for each in action(spec, label, by)["asks"]]


def sensed(spec, outcome, by="kira"):
    return [each["text"] for each in spec.now(outcome, by).of("told")]


# Push and Pull


def test_push_drives_the_target_4_plus_willpower_spaces_straight_away():
    spec = field(thug=(3, 4))
    pushed = use(spec, "force-push", targets=["thug"])
    assert at(spec, "thug") == (8.4, 11.2)  # 5 m and 9 more, along a 3-4-5 triangle
    assert distance(pushed.roll("test")) == ["5 m"]
    spec.void(pushed)
    assert at(spec, "thug") == (3, 4)


def test_a_failed_push_or_too_heavy_a_target_moves_nobody():
    spec = field(thug=(3, 0))
    use(spec, "force-push", FAILS, targets=["thug"])
    heavy = field(table(thug={"weight_kg": 121}), thug=(3, 0))
    use(heavy, "force-push", targets=["thug"])
    assert at(spec, "thug") == at(heavy, "thug") == (3, 0)


def test_shove_adds_a_space_a_point_and_cast_off_goes_as_far():
    spec = field(thug=(3, 0), goon=(0, -2), brute=(-1, 0))
    use(spec, "force-push", doubles(5), targets=["thug"])
    buy(spec, {"shove": 2, "cast-off": 3}, targets=["goon", "brute"])
    # 8 spaces are 12 m.
    assert [at(spec, each) for each in ("thug", "goon", "brute")] == [(15, 0), (0, -14), (-13, 0)]


def test_she_may_push_less_far_and_only_the_gm_further():
    spec = field(thug=(3, 0))
    assert refusal(spec, "use_power", power="force-push", targets=["thug"], spaces=7) == "too_far"
    assert refusal(spec, "use_power", power="throw-weapon", spaces=1) == "bad_field"
    assert refusal(spec, "use_power", power="force-pull", attack=True, spaces=1) == "bad_field"
    short = use(spec, "force-push", targets=["thug"], spaces=2)
    assert at(spec, "thug") == (6, 0)
    spec.void(short)
    push = {"character": "kira", "power": "force-push", "targets": ["thug"]}
    spec.when("use_power", **push, spaces=10, dice={"test": PLAIN})
    assert at(spec, "thug") == (18, 0)


@pytest.mark.parametrize(
    ("start", "resist", "end"),
    [(20, WEAK, 9.5), (20, STRONG, 15.5), (6, WEAK, 1.5), (1, WEAK, 1)],
    ids=["7 spaces", "halved to 3", "stops beside her", "is there already"],
)
def test_pull_draws_the_target_5_plus_willpower_spaces(start, resist, end):
    spec = field(thug=(start, 0))
    use(spec, "force-pull", dice=resist, targets=["thug"])
    assert at(spec, "thug") == (end, 0)


def test_pull_as_an_attack_moves_nobody():
    spec = field(thug=(20, 0))
    use(spec, "force-pull", targets=["thug"], attack=True)
    assert at(spec, "thug") == (20, 0)


def test_a_push_goes_by_where_an_undo_leaves_them():
    spec = field(thug=(3, 0))
    step = place(spec, "kira", 6)
    use(spec, "force-push", targets=["thug"])
    assert at(spec, "thug") == (-6, 0)
    spec.void(step)
    assert at(spec, "thug") == (12, 0)


# Range


def test_throw_weapon_reaches_8_plus_willpower_spaces():
    spec = field(thug=(9, 12), goon=(15.1, 0))
    far = spec.refused(
        "use_power", by="kira", character="kira", power="throw-weapon", targets=["goon"]
    )
    assert far.message.startswith("Goon is 15.1 m from Kira, and Throw Weapon reaches 15 m.")
    odds = spec.odds(
        "use_power", by="kira", character="kira", power="throw-weapon", targets=["thug"]
    )
    thrown = use(spec, "throw-weapon", targets=["thug"])
    rolls = [*odds["rolls"], thrown.roll("test"), thrown.roll("attack")]
    assert [distance(each) for each in rolls] == [["15 m"]] * 4


def test_the_gms_distance_wins_over_the_map_and_a_players_does_not():
    spec = field(thug=(30, 0), goon=(1, 0))
    throw = {"power": "throw-weapon", "targets": ["thug"], "distance": 10}
    assert refusal(spec, "use_power", **throw) == "out_of_range"
    near = throw | {"targets": ["goon"], "distance": 11}
    assert spec.refused("use_power", character="kira", **near).code == "out_of_range"
    thrown = spec.when("use_power", character="kira", **throw)
    assert distance(thrown.roll("test")) == ["30 m, which the GM counts as 10 spaces"]


def test_the_gm_can_correct_how_far_a_player_pushed():
    spec = field(thug=(3, 0))
    pushed = use(spec, "force-push", targets=["thug"])
    push = {"type": "use_power", "character": "kira", "power": "force-push", "targets": ["thug"]}
    spec.amend({"type": "replace", "entry": pushed.seq, "command": push | {"spaces": 10}})
    assert at(spec, "thug") == (18, 0)


def test_a_secret_push_shows_the_move_and_nothing_else():
    spec = field(table().given("dash"), thug=(3, 0))
    pushed = use(spec, "force-push", targets=["thug"], visibility="gm")
    assert not spec.now(pushed, "dash").of("told") + spec.now(pushed, "dash").of("rolled")
    assert spec.state("dash")["characters"]["thug"]["position"] == {"x": 12, "y": 0}


def test_voiding_a_move_puts_a_later_throw_out_of_range():
    spec = field(thug=(20, 0))
    step = place(spec, "kira", 5)
    use(spec, "throw-weapon", dice={"attack": PLAIN, "damage": [4, 5]}, targets=["thug"])
    assert health(spec, "thug") == 25
    spec.void(step)
    assert health(spec, "thug") == 30


def test_wide_arc_needs_an_enemy_in_range():
    spec = field(thug=(3, 0), goon=(0, 16), brute=(0, 15))
    use(spec, "throw-weapon", doubles(3), targets=["thug"])
    assert refusal(spec, "buy_stunts", stunts={"wide-arc": 3}, targets=["goon"]) == "out_of_range"
    assert action(spec, "Wide Arc (3)")["reach"] == [{"label": "10 spaces", "metres": 15}]
    assert distance(buy(spec, {"wide-arc": 3}, targets=["brute"]).roll("attack")) == ["15 m"]


def test_a_melee_attack_needs_the_next_space_and_a_shot_only_shows_its_distance():
    spec = field(thug=(1.5, 1.5), goon=(3, 0), brute=(90, 0))
    assert refusal(spec, "attack", target="goon") == "out_of_range"
    assert refusal(spec, "attack", target="goon", distance=1) == "not_allowed"
    swing = spec.when("attack", by="kira", character="kira", target="thug")
    ruled = spec.when("attack", character="kira", target="goon", distance=1)
    assert [distance(each.roll("attack")) for each in (swing, ruled, shoot(spec, by="brute"))] == [
        ["2.1 m"],
        ["3 m, which the GM counts as 1 space"],
        ["90 m"],
    ]


def deflected(thug=None):
    spec = field(table(thug=thug), thug=(1.5, 0), goon=(3, 0), brute=(-1.5, 1.5))
    shoot(spec)
    use(spec, "deflect", doubles(3))
    return spec


def test_a_blow_is_redirected_only_to_someone_adjacent_to_her():
    spec = deflected(KNIFE)
    assert refusal(spec, "buy_stunts", stunts={"redirect": 3}, targets=["goon"]) == "out_of_range"
    assert action(spec, "Redirect (3)")["reach"] == [{"label": "Adjacent", "metres": 2.2}]
    turned = buy(spec, {"redirect": 3}, targets=["brute"])
    assert "The attack turns on Brute, 2.1 m away." in sensed(spec, turned)
    assert health(spec, "brute") == 21


def test_a_shot_is_redirected_further_and_so_is_a_blow_if_the_gm_says():
    shot, blow = deflected(), deflected(KNIFE)
    buy(shot, {"redirect": 3}, targets=["goon"])
    blow.when("buy_stunts", character="kira", stunts={"redirect": 3}, targets=["goon"], distance=1)
    assert health(shot, "goon") == health(blow, "goon") == 21


@pytest.mark.parametrize(("metres", "beyond"), [(11, False), (11.1, True)])
def test_a_move_in_a_combat_is_compared_with_speed_in_yards(metres, beyond):
    spec = field(table(abilities={"dexterity": 2}))  # 12 yards are 10.97 m
    spec.when("start_combat", order=["kira", "thug"])
    assert told(place(spec, "kira", metres, by="kira"), "beyond_move") == [beyond]


# 20 yards, which are 18.3 m


def with_adept(x, **how):
    return field(table().given("adept", talent="novice", **how), adept=(x, 0))


@pytest.mark.parametrize(("metres", "found"), [(18.3, ["adept"]), (18.4, [])])
def test_sense_goes_by_the_map(metres, found):
    spec = with_adept(metres, npc=True)
    assert told(spec.when("sense", by="kira", character="kira"), "sensed") == [found]
    assert told(spec.when("sense", character="kira", beyond=["adept"]), "sensed") == [[]]


def test_a_journeyman_senses_each_approach_once_whoever_moves():
    spec, once = with_adept(30, npc=True), ["Kira senses the Force in Adept."]
    moves = [("adept", 18.4), ("adept", 18.3), ("adept", 5), ("adept", 40), ("kira", 25)]
    assert [sensed(spec, place(spec, *each)) for each in moves] == [[], once, [], [], once]


def test_someone_pulled_within_20_yards_is_sensed():
    spec = with_adept(25, npc=True)
    pulled = use(spec, "force-pull", dice={"resist": FAILS}, targets=["adept"])
    assert told(pulled, "sensed") == [["adept"]]


def test_a_concealed_approach_is_not_sensed_until_it_is_dropped_nearby():
    spec = with_adept(30, npc=True)
    found = []
    for x in (30, 10):
        spec.when("conceal", character="adept")
        assert sensed(spec, place(spec, "adept", x)) == []
        found += [told(spec.when("drop", character="adept", power="conceal"), "sensed")]
    assert found == [[], [["adept"]]]


def test_of_someone_hidden_she_learns_only_that_there_is_a_presence():
    spec = with_adept(30, hidden=True).given("dash")
    assert told(spec.when("sense", by="kira", character="kira"), "unseen") == [0]
    near = place(spec, "adept", 10)
    [event] = spec.now(near, "kira").events
    assert event["text"] == "Kira senses the Force in someone unseen."
    assert event["data"] == {"sensed": [], "unseen": 1}
    assert spec.now(near, "dash").events == []


# Hidden characters


def test_a_hidden_characters_push_leaves_the_move_to_the_gm():
    spec = with_adept(40, hidden=True)
    push = {"character": "adept", "power": "force-push", "targets": ["kira"]}
    assert told(spec.when("use_power", **push, dice={"test": PLAIN}), "left_to_gm") == ["move"]
    assert at(spec, "kira") == (0, 0)


def test_deflecting_an_unseen_shot_shows_no_distance():
    spec = field(table().given("sniper", hidden=True, weapons={"Rifle": {"ranged": True}}))
    place(spec, "sniper", 47.3)
    shot = shoot(spec, by="sniper", damage=[4])
    odds = spec.odds("use_power", by="kira", character="kira", power="deflect")
    use(spec, "deflect", doubles(4))
    back = spec.when("buy_stunts", character="kira", stunts={"reflect": 4})
    assert "47.3" in str(spec.now(shot).events)
    assert "47.3" not in str([odds, *(spec.now(each, "kira").events for each in (shot, back))])


# Packs and menus


@pytest.mark.parametrize(("x", "ruled", "left"), [(6, None, 26), (6.1, None, 30), (20, 4, 26)])
def test_a_packs_condition_reads_the_distance(x, ruled, left):
    spec = field(table(packs=[PACK]), thug=(x, 0))
    scald = {"character": "kira", "power": "scald", "targets": ["thug"], "distance": ruled}
    spec.when("use_power", **scald, dice={"test": PLAIN})
    assert health(spec, "thug") == left


def test_a_packs_second_blow_needs_someone_adjacent():
    spec = field(table(packs=[PACK]), thug=(1, 0), goon=(3, 0))
    spec.when("attack", character="kira", target="thug", dice={"attack": doubles(2)})
    assert refusal(spec, "buy_stunts", stunts={"sweep": 2}, targets=["goon"]) == "out_of_range"


def test_actions_carry_their_reach_and_ask_only_what_the_map_cannot_say():
    spec = table()
    assert "distance" in asks(spec, "Throw Weapon")
    assert "spaces" not in asks(spec, "Force Push")
    field(spec, thug=(1, 0), goon=(2, 0), brute=(3, 0))
    labels = ("Throw Weapon", "Attack: Saber", "Sense others", "Force Push")
    reaches = [[ring["metres"] for ring in action(spec, each)["reach"]] for each in labels]
    assert reaches == [[15], [2.2], [18.3], []]
    assert "distance" not in asks(spec, "Throw Weapon")
    assert "distance" in asks(spec, "Attack: Saber", "gm")
    assert "spaces" in asks(spec, "Force Push")
    assert asks(spec, "Sense others") == []


def test_with_one_end_off_the_map_nothing_is_measured_or_moved():
    spec = field()
    pushed = use(spec, "force-push", targets=["thug"])
    swing = spec.when("attack", by="kira", character="kira", target="thug")
    assert pushed.of("placed") == []
    assert distance(pushed.roll("test")) == distance(swing.roll("attack")) == []
