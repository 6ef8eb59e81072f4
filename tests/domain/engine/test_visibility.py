"""A visibility is kept or refused, and what follows from an action starts with that action's."""

import pytest

from tests.domain.rulesets.age import tables as age
from tests.domain.rulesets.d6.tables import Table

PACK = 'name = "empty"\nruleset = "d100"\n'
PUBLIC = {
    "add_character": {"character": "zed", "name": "Zed", "npc": True},
    "edit_character": {"character": "vex", "name": "Vex II"},
    "reveal_character": {"character": "lurker"},
    "retire_character": {"character": "vex"},
    "open_scene": {"scene": "vault", "name": "The secret vault"},
    "move_characters": {"scene": "attic", "characters": ["lurker", "vex"]},
    "close_scene": {"scene": "attic"},
    "start_combat": {"scene": "attic"},
    "next_turn": {},
    "next_round": {},
    "end_combat": {},
    "join_combat": {"character": "oren"},
    "move_in_combat": {"character": "kira"},
    "leave_combat": {"character": "vex"},
    "pass_time": {"minutes": 60},
    "set_options": {"options": {"entered_dice": False}},
    "load_pack": {"text": PACK},
    "invite": {"seat": "zed"},
    "reissue": {"seat": "kira"},
    "assign": {"seat": "kira", "characters": []},
    "revoke": {"seat": "kira"},
    "start_session": {},
    "end_session": {},
    "reveal": {"entry": 2},
}
KEPT = {
    "add_character": {"character": "zed", "name": "Zed", "hidden": True},
    "edit_character": {"character": "vex", "sheet": {"force_power": 10}},
    "retire_character": {"character": "lurker"},
    "move_characters": {"scene": "attic", "characters": ["lurker"]},
    "join_combat": {"character": "lurker"},
    "pass_time": {"minutes": 60, "characters": ["vex"]},
    "narrate": {"text": "Psst"},
}


@pytest.fixture
def fight(spec):
    spec.given("lurker", hidden=True).when("open_scene", scene="attic")
    spec.when("start_combat", order=["kira", "vex"])
    return spec


def visibility(spec, outcome):
    return spec.log.history.entry(outcome.seq).intent.visibility


def offered(spec, kind, by="kira"):
    listed = spec.actions("kira", by=by)
    return next(each["visibilities"] for each in listed if each["command"]["type"] == kind)


@pytest.mark.parametrize("secret", ["gm", "blind"])
@pytest.mark.parametrize("command", PUBLIC)
def test_what_everyone_would_see_cannot_be_secret(fight, command, secret):
    assert fight.refused(command, visibility=secret, **PUBLIC[command]).code == "bad_visibility"


@pytest.mark.parametrize("command", KEPT)
def test_what_is_accepted_as_secret_tells_the_table_nothing(fight, command):
    assert fight.now(fight.when(command, visibility="gm", **KEPT[command]), "kira").events == []


def test_a_public_sheet_cannot_be_edited_in_secret(spec):
    edit = {"character": "kira", "sheet": {"force_power": 10}, "visibility": "gm"}
    assert spec.refused("edit_character", **edit).code == "bad_visibility"


def test_d6s_own_public_commands_cannot_be_secret():
    table = Table().fight()
    table.raise_("combat-sense", targets=["vex"])
    assert table.no("choose_place", by="kira", visibility="gm") == "bad_visibility"
    assert offered(table, "choose_place") == ["table"]
    for command in ("end_episode", "end_adventure"):
        assert table.refused(command, visibility="gm").code == "bad_visibility"


@pytest.mark.parametrize("began", ["table", "gm", "blind"])
def test_a_drop_starts_with_the_visibility_of_its_power(spec, began):
    spec.when(
        "use_power", by="kira", character="kira", power="shield", faces=[31], visibility=began
    )
    assert offered(spec, "drop")[0] == began
    assert visibility(spec, spec.when("drop", by="kira", character="kira", power="shield")) == began


def test_a_consequence_is_as_secret_as_its_cause_until_that_is_revealed(spec):
    cause = spec.when("narrate", by="kira", text="I pocket it", visibility="gm")
    adjust = {"character": "kira", "pool": "force_points", "change": -1, "reason": "Guilt"}
    assert "Guilt" not in str(spec.now(spec.when("adjust", because=cause.seq, **adjust), "oren"))
    spec.when("reveal", entry=cause.seq)
    assert "Guilt" in str(spec.now(spec.when("adjust", because=cause.seq, **adjust), "oren"))


@pytest.mark.parametrize(("asked", "public"), [(None, False), ("table", True)])
def test_stunts_after_a_secret_roll_are_secret_unless_she_says_otherwise(asked, public):
    spec = age.table().given("oren", **age.KIRA)
    age.use(spec, "force-push", age.doubles(4), visibility="gm")
    assert offered(spec, "buy_stunts") == ["gm", "table", "blind"]
    bought = age.buy(spec, {"shove": 1}, visibility=asked)
    assert ("Shove" in str(spec.now(bought, "oren"))) == public
    assert "Shove" in str(spec.now(bought, "kira"))


@pytest.mark.parametrize(
    ("roll", "refused"), [("table", "gm"), ("table", "blind"), ("gm", "blind")]
)
def test_points_are_seen_by_those_who_see_their_roll(roll, refused):
    table = Table()
    rolled = table.do("roll", "kira", by="kira", skill="blaster", visibility=roll)
    assert offered(table, "add_points") == [roll]
    points = {"by": "kira", "entry": rolled.seq, "points": 1}
    assert table.no("add_points", visibility=refused, **points) == "bad_visibility"
    table.do("add_points", "kira", visibility=roll, **points)
    assert bool(table.now(rolled, "dash").of("rolled")) == (roll == "table")


def test_the_offers_of_a_secret_roll_are_its_senders():
    table = Table()
    table.do("roll", "kira", by="kira", skill="blaster", visibility="gm")
    offers = [table.state(seat)["characters"]["kira"]["offers"] for seat in ("kira", "dash")]
    assert [len(each) for each in offers] == [1, 0]
    table.do("roll", "kira", by="kira", skill="blaster", visibility="blind")
    assert table["kira"]["offers"] == []


def test_a_power_begun_blind_is_carried_on_blind_by_her_player():
    table = Table().fight()
    power = {"by": "kira", "over_rounds": True}
    table.use("lightsaber-combat", {"control": (5, 25)}, visibility="blind", **power)
    table.next_round()
    finished = table.use("lightsaber-combat", {"sense": (5, 25)}, by="kira")
    assert (visibility(table, finished), table.effects("kira")) == ("blind", ["lightsaber-combat"])


@pytest.mark.parametrize(("seen", "spared"), [("gm", {"gm", "kira"}), ("blind", {"gm"})])
def test_a_secret_hit_spares_the_touch_roll_for_those_who_know_of_it(seen, spared):
    table = Table().fight()
    punch = {"by": "kira", "target": "vex", "weapon": "unarmed", "visibility": seen}
    table.do("attack", "kira", {"attack": (3, 17), "damage": (3, 5)}, **punch)
    kill = {"character": "kira", "power": "injure-kill", "targets": ["vex"]}
    rolls = {seat: table.odds("use_power", by=seat, **kill)["rolls"] for seat in ("gm", "kira")}
    assert {seat for seat, each in rolls.items() if len(each) == 1} == spared


def test_a_power_that_would_answer_an_open_attack_is_offered_only_in_the_open():
    spec = age.table()
    age.shoot(spec)
    listed = spec.actions("kira", by="kira")
    deflects = [e for e in listed if e["command"].get("power") == "deflect"]
    assert {tuple(each["visibilities"]) for each in deflects} == {("table",)}
