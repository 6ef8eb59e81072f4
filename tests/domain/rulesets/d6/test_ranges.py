"""Shots, blows and grenades on the map. A blaster pistol's ranges are 3-10/30/120."""

import pytest

from tests.domain.rulesets.d6.tables import Table, mapped, terms, told

PISTOL = {"character": "dash", "weapon": "blaster-pistol", "target": "vex"}
HIT, MISS = {"attack": (3, 12)}, {"attack": (3, 6)}


def shoot(table, rolls=None, by="dash", **fields):
    return table.do("attack", rolls=rolls, by=by, **PISTOL | fields)


def throw(table, rolls, by="dash", **fields):
    return table.do("blast", "dash", rolls, weapon="frag-grenade", by=by, **fields)


def zones(outcome):
    return {e["character"]: e["data"]["zone"] for e in outcome.of("told") if "zone" in e["data"]}


def menu(table, who, by):
    return {each["label"]: each for each in table.actions(who, by)}


def asked(action):
    return {each["field"] for each in action["asks"]}


@pytest.mark.parametrize(
    ("metres", "needs", "words"),
    [
        (0, 5, "0 m, point blank range"),
        (2.9, 5, "2.9 m, point blank range"),
        (3, 10, "3 m, short range"),
        (10, 10, "10 m, short range"),
        (10.1, 15, "10.1 m, medium range"),
        (30, 15, "30 m, medium range"),
        (31, 20, "31 m, long range"),
        (120, 20, "120 m, long range"),
    ],
)
def test_the_map_gives_a_shots_range_in_its_odds_and_its_roll(metres, needs, words):
    table = mapped(dash=0, vex=metres)
    [odds] = table.odds("attack", **PISTOL)["rolls"]
    [players] = table.odds("attack", by="dash", **PISTOL)["rolls"]
    roll = shoot(table).roll("attack")
    assert odds["target"] == roll["target"] == needs
    assert {terms(each)["Distance"] for each in (odds, players, roll)} == {words}


def test_distance_is_a_straight_line():
    roll = shoot(mapped(dash=(1, 1), vex=(10, 13))).roll("attack")
    assert terms(roll)["Distance"] == "15 m, medium range"


def test_a_shot_past_long_range_is_refused_unless_the_gm_rules():
    table = mapped(dash=0, vex=121)
    refusal = table.refused("attack", by="dash", range="long", **PISTOL)
    assert refusal.message == "That is 121 m away, and Blaster pistol reaches 120 m."
    assert table.no("attack", **PISTOL) == "out_of_range"
    assert shoot(table, by="gm", range="long").roll("attack")["target"] == 20
    assert shoot(table, by="gm", difficulty=33).roll("attack")["target"] == 33


def test_the_map_beats_a_players_range_and_says_so_and_the_gm_beats_the_map():
    table = mapped(dash=0, vex=50)
    hers, gms = (shoot(table, by=by, range="short").roll("attack") for by in ("dash", "gm"))
    assert (hers["target"], terms(hers)["Distance"]) == (20, "50 m, long range, not short")
    assert (gms["target"], terms(gms)["Distance"]) == (10, "50 m, taken as short range")


def test_the_gms_correction_of_a_players_range_beats_the_map_and_no_other_correction_does():
    table = mapped(dash=0, vex=50)
    shot = shoot(table, range="short")
    assert table.correct(shot, stun=True).roll("attack")["target"] == 20
    assert table.correct(shot, range="medium").roll("attack")["target"] == 15


@pytest.mark.parametrize("spots", [{}, {"dash": 0}, {"vex": 50}])
def test_unless_both_are_placed_the_range_is_as_stated(spots):
    table = mapped(kira=0, **spots)
    rolls = [shoot(table, **said).roll("attack") for said in ({}, {"range": "medium"})]
    assert [each["target"] for each in rolls] == [10, 15]
    assert not any("Distance" in terms(each) for each in rolls)


def test_a_weapon_with_no_ranges_says_what_range_was_taken():
    sling = {"weapons": {"Sling": {"skill": "thrown-weapons", "damage": "2D"}}}
    table = mapped(Table(dash=sling), dash=0, vex=50)
    assert "range" in asked(menu(table, "dash", "dash")["Attack: Sling"])
    roll = shoot(table, weapon="Sling", range="long").roll("attack")
    assert (roll["target"], terms(roll)["Distance"]) == (20, "50 m, taken as long range")


def test_voiding_a_move_changes_a_later_shots_range():
    table = mapped(dash=0, vex=40)
    closer = table.stand(dash=32)
    shot = shoot(table, {"attack": (4, 12), "damage": (4, 16), "strength": (3, 10)})
    assert (shot.roll("attack")["target"], table.conditions("vex")) == (10, {"wounded"})

    table.void(closer)
    roll = table.now(shot).roll("attack")
    assert (roll["total"], roll["target"], roll["success"]) == (12, 20, False)
    assert (terms(roll)["Distance"], table.conditions("vex")) == ("40 m, long range", set())

    table.amend({"type": "restore", "entry": closer.seq})
    assert table.conditions("vex") == {"wounded"}


def test_voiding_a_move_makes_a_later_blow_lapse():
    table = mapped(kira=0, vex=9)
    closer = table.stand(kira=8)
    blow = table.do("attack", "kira", target="vex", weapon="lightsaber", by="kira")
    table.void(closer)
    [lapse] = table.now(blow).of("lapsed")
    assert "Vex is 9 m from Kira" in str(lapse)


def test_each_of_a_squad_has_her_own_range_and_those_too_far_hold_their_fire():
    table = Table().given("near", npc=True).given("far", npc=True)
    table.stand(dash=0, near=5, vex=20, far=200)
    squad = {"character": "vex", "others": ["near", "far"], "target": "dash"}
    fired = shoot(table, {"vex_attack": (4, 5), "near_attack": (2, 4)}, "gm", **squad)
    assert {e["character"]: e["target"] for e in fired.of("rolled")} == {"vex": 15, "near": 10}


@pytest.mark.parametrize("weapon", ["lightsaber", "unarmed"])
def test_a_blow_reaches_the_next_square_but_no_farther(weapon):
    table = mapped(kira=0, vex=(1.5, 1.5), dash=3)
    blow = {"character": "kira", "weapon": weapon}
    assert table.no("attack", **blow, target="dash", by="kira", range="short") == "out_of_reach"
    assert table.when("attack", **blow, target="dash", difficulty=9).roll("attack")["target"] == 9
    struck = table.when("attack", **blow, target="vex", by="kira")
    assert terms(struck.roll("attack"))["Distance"] == "2.1 m"


def test_first_aid_needs_reach():
    table = mapped(dash=0, kira=6)
    table.injure("kira", "wounded")
    aid = {"character": "dash", "target": "kira", "medpac": True, "by": "dash"}
    assert table.no("first_aid", **aid) == "out_of_reach"
    table.stand(dash=5)
    assert table.when("first_aid", **aid).of("rolled")


@pytest.mark.parametrize(("metres", "needs"), [(8, 10), (50, 20), (130, None)])
def test_a_redirected_bolt_has_the_ranges_of_the_weapon_that_fired_it(metres, needs):
    jedi = {"defence": "parry", "skills": {"lightsaber": "9D", "control": "9D"}}
    table = mapped(Table(kira=jedi), kira=0, vex=-5, dash=metres)
    table.raise_("lightsaber-combat")
    shot = shoot(table, {"attack": (4, 5)}, "gm", character="vex", target="kira")
    back = {"character": "kira", "entry": shot.seq, "target": "dash", "range": "point_blank"}
    odds = table.odds("redirect", by="kira", **back)
    turned = table.when("redirect", by="kira", **back)
    if needs:
        assert turned.roll("redirect")["target"] == odds["rolls"][0]["target"] == needs
    else:
        assert (told(turned, "falls_short"), odds["success"]) == ([True], 0)


def test_a_grenade_catches_whoever_stands_in_its_zones_of_2_4_6_and_10_metres():
    table = Table()
    spots = {"edge": 17, "past": 17.1, "last": (15, 10), "clear": (15, 10.1)}
    for each in spots:
        table.given(each, npc=True, defence="none")
    table.stand(dash=0, vex=15, kira=9, **spots)
    thrown = throw(table, {"attack": (3, 15)}, at={"x": 15, "y": 0})
    assert zones(thrown) == {"vex": 1, "edge": 1, "past": 2, "kira": 3, "last": 4}
    roll = thrown.roll("attack")
    assert (roll["target"], terms(roll)["Distance"]) == (15, "15 m, medium range")


@pytest.mark.parametrize(
    ("way", "landed", "caught"),
    [
        (1, (11, 0), {"vex": 3, "dash": None}),
        (4, (1, 0), {"vex": 3, "dash": 1}),
        (2, (8.5, 4.33), {"vex": 3, "dash": 4}),
    ],
)
def test_a_miss_lands_somewhere_and_catches_whoever_is_there(way, landed, caught):
    table = mapped(dash=0, vex=6)
    thrown = throw(table, MISS | {"scatter": [5], "direction": [way]}, target="vex")
    assert [tuple(each.values()) for each in told(thrown, "landed")] == [landed]
    assert zones(thrown) == caught


def test_the_gms_zones_beat_the_map_and_a_players_do_not():
    said = {"vex": 1, "kira": 4}
    for by, caught in ("gm", said), ("dash", {"vex": 1, "kira": 1, "dash": 4}):
        table = mapped(dash=0, vex=7, kira=8)
        assert zones(throw(table, HIT, by, zones=said)) == caught


def test_someone_off_the_map_is_in_the_zone_that_is_stated():
    thrown = throw(mapped(dash=0, vex=7), HIT, target="vex", zones={"kira": 2})
    assert zones(thrown) == {"kira": 2, "vex": 1, "dash": 4}


def test_a_throw_that_the_map_cannot_place_is_refused():
    table, grenade = Table(), {"character": "dash", "weapon": "frag-grenade", "by": "dash"}
    assert table.no("blast", **grenade, at={"x": 1, "y": 1}) == "not_placed"
    table.stand(dash=0, vex=5)
    assert table.no("blast", **grenade, target="kira") == "not_placed"
    assert table.no("blast", **grenade, target="vex", at={"x": 1, "y": 1}) == "bad_field"
    assert table.no("blast", **grenade, at={"x": 41, "y": 0}) == "out_of_range"
    assert table.no("blast", **grenade) == "missing_input"


def test_the_menu_gives_the_map_each_reach_and_asks_a_player_nothing_that_the_map_knows():
    table = Table(dash={"skills": {"grenade": "4D"}})
    assert "range" in asked(menu(table, "dash", "dash")["Attack: Blaster pistol"])
    table.stand(kira=0, dash=1, vex=2)
    hers = menu(table, "dash", "dash")
    shot, grenade = hers["Attack: Blaster pistol"], hers["Throw: Frag grenade"]
    assert [each["metres"] for each in shot["reach"]] == [3, 10, 30, 120]
    assert [each["metres"] for each in grenade["reach"]] == [3, 7, 20, 40]
    assert [each["metres"] for each in grenade["area"]] == [2, 4, 6, 10]
    assert (asked(shot) | asked(grenade)).isdisjoint({"range", "zones"})
    assert not grenade["refusal"]
    assert "range" in asked(menu(table, "dash", "gm")["Attack: Blaster pistol"])


@pytest.mark.parametrize(("metres", "beyond"), [(12, False), (12.5, True)])
def test_a_move_in_combat_is_compared_with_her_move(metres, beyond):
    table = mapped(Table(kira={"move": 12}), kira=0).fight()
    assert told(table.stand(kira=metres), "beyond_move") == [beyond]


def test_her_moves_in_one_round_are_added_up():
    table = mapped(kira=0, dash=0).fight()
    first = table.stand(kira=8)
    assert told(table.stand(dash=8), "beyond_move") == [False]
    table.when("next_turn")
    back = table.stand(kira=0)
    assert [each["text"] for each in back.of("told")] == [
        "That makes 16 m in this round, which is beyond their Move of 10 m."
    ]
    table.correct(first, x=5)
    assert told(table.now(back), "metres") == [10]
    assert told(table.now(back), "beyond_move") == [False]


@pytest.mark.parametrize("ending", ["next_round", "end_combat"])
def test_the_sum_of_her_moves_starts_again(ending):
    table = mapped(kira=0).fight()
    table.stand(kira=8)
    table.when(ending)
    if ending == "end_combat":
        table.fight()
    assert told(table.stand(kira=16), "metres") == [8]


def test_being_carried_is_no_part_of_her_move():
    table = mapped(kira=0, dash=2).fight()
    table.raise_("telekinesis", targets=["dash"], to={"x": 10, "y": 0})
    assert table.spot("dash") == (10, 0)
    assert told(table.stand(dash=18), "metres") == [8]
