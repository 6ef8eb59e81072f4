"""Range and areas on the map. Kira stands at 0, 0, and the starter pack's areas reach 3 m."""

import pytest

from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec

PACK = """
[pack]
name = "Areas"
ruleset = "d100"

[powers.wither]
name = "Wither"
discipline = "lightning"
kind = "energy"
casting = 1
area = true
radius = 3
range = 20
effects = [{ type = "drain", amount = "1d6" }]

[powers.fade]
name = "Fade"
discipline = "lightning"
casting = 1
radius = 3
effects = [{ type = "drain", amount = "12 - distance", only_if = "on_map", feeds = false }]

[powers.mend]
name = "Mend"
discipline = "lightning"
casting = 1
radius = 3
effects = [{ type = "heal", amount = 2 }]

[powers.cage]
name = "Cage"
discipline = "lightning"
kind = "energy"
casting = 1
channeling = 2
radius = 3
"""
SPOT = {"x": 10, "y": 0}
KNOWN = ["lightning", "telekinesis", "telepathy"]


def table(**points):
    spec = Spec(D100, packs=[PACK]).given("kira", disciplines=KNOWN, health=20)
    spec.when("adjust", character="kira", pool="health", value=5, reason="A fall")
    for name, point in {"kira": (0, 0), **points}.items():
        if name != "kira":
            defences = {"dodge": 30, "lightsaber_parry": 90}
            spec.given(name, hidden=name == "spy", disciplines=KNOWN, health=20, defences=defences)
        if point:
            spec.when("place", character=name, x=point[0], y=point[1])
    return spec


def use(spec, power="force-lightning", by="kira", dice=None, **fields):
    dice = {"check": [10], **(dice or {})}
    return spec.when("use_power", by=by, character="kira", power=power, dice=dice, **fields)


def refused(spec, power="force-lightning", by="kira", **fields):
    return spec.refused("use_power", by=by, character="kira", power=power, **fields)


def caught(outcome):
    return outcome.of("power_declared")[0]["targets"]


def terms(roll):
    return {each["source"]: each["value"] for each in roll["terms"]}


def test_an_area_catches_everyone_up_to_its_edge_and_they_cannot_parry():
    spec = table(ann=(10, 3), bo=(7, 0), cy=(13.1, 0), di=None)
    odds = spec.odds("use_power", by="kira", character="kira", power="force-lightning", at=SPOT)
    cast = use(spec, at=SPOT)
    assert caught(cast) == ["ann", "bo"]
    assert [cast.roll("defence", each)["target"] for each in ("ann", "bo")] == [30, 30]
    assert odds["note"].startswith("In the area: Ann, Bo.")
    shown = {"Force Power": "50", "Distance": "10 m", "Area": "3 m around the spot"}
    assert terms(cast.roll("check")) == terms(odds["rolls"][0]) == shown


def test_it_passes_over_the_dead_and_another_scene():
    spec = table(ann=(10, 0), bo=None)
    spec.when("adjust", character="ann", condition="dead", reason="A fall")
    spec.when("open_scene", scene="yard", characters=["bo"])
    spec.when("place", character="bo", **SPOT)
    assert caught(use(spec, at=SPOT)) == []


def test_its_user_is_spared_an_attack_and_shares_a_blessing():
    spec, here = table(ann=(1, 0)), {"x": 0, "y": 0}
    assert caught(use(spec, at=here)) == ["ann"]
    assert caught(use(spec, "mend", at=here)) == ["kira", "ann"]
    assert spec.pool("kira", "health") == 7


def test_a_players_area_is_around_her_first_target():
    spec = table(ann=(10, 0), bo=(12, 0), cy=(20, 0), di=None)
    assert caught(use(spec, targets=["ann"])) == ["ann"]
    assert caught(use(spec, area=True, targets=["di", "ann"])) == ["di", "ann", "bo"]
    far = refused(spec, area=True, targets=["ann", "cy"])
    assert far.message == "Cy is outside an area of radius 3 m."


def test_the_gms_targets_and_radius_win():
    spec = table(ann=(10, 0), bo=(12, 0), cy=(19, 0))
    assert caught(use(spec, by="gm", area=True, targets=["ann", "cy"])) == ["ann", "cy"]
    assert caught(use(spec, by="gm", at=SPOT, targets=["cy"])) == ["cy", "ann", "bo"]
    assert caught(use(spec, by="gm", at=SPOT, radius=1)) == ["ann"]
    assert caught(use(spec, by="gm", targets=["cy"], radius=7)) == ["cy", "bo"]
    assert refused(spec, at=SPOT, radius=9).code == "not_allowed"


def test_the_gm_can_correct_who_was_in_a_players_area():
    spec = table(ann=(10, 0), bo=(12, 0), cy=(19, 0))
    cast = use(spec, area=True, targets=["ann"])
    sent = {"type": "use_power", "character": "kira", "power": "force-lightning", "area": True}
    spec.amend({"type": "replace", "entry": cast.seq, "command": sent | {"targets": ["ann", "cy"]}})
    assert caught(spec.now(cast)) == ["ann", "cy"]


def test_what_the_map_cannot_use_is_refused():
    spec = table(ann=None)
    assert refused(spec, "mind-trick", at=SPOT).code == "no_area"
    assert refused(spec, by="gm", radius=3, targets=["ann"]).code == "bad_field"
    spec.when("unplace", character="kira")
    assert refused(spec, at=SPOT).code == "not_placed"


@pytest.mark.parametrize("power", ["push", "pull"])
def test_push_and_pull_reach_30_m_unless_the_gm_says(power):
    spec = table(ann=(18, 24), bo=(30.1, 0))
    assert terms(use(spec, power, targets=["ann"]).roll("check"))["Distance"] == "30 m"
    assert refused(spec, power, targets=["bo"]).message.startswith("That is 30.1 m away")
    assert refused(spec, power, targets=["bo"], distance=5).code == "not_allowed"
    ruled = use(spec, power, by="gm", targets=["bo"], distance=5)
    assert terms(ruled.roll("check"))["Distance"] == "5 m, by the GM"
    assert refused(spec, power, by="gm", targets=["ann"], distance=31).code == "out_of_range"


def test_an_areas_range_is_to_its_centre():
    spec = table(ann=(22, 0))
    assert refused(spec, "wither", targets=["ann"]).code == "out_of_range"
    assert caught(use(spec, "wither", targets=["ann"], at={"x": 20, "y": 0})) == ["ann"]


def test_voiding_a_move_changes_who_was_caught():
    spec = table(ann=(10, 0))
    step = spec.when("place", character="ann", x=15, y=0)
    cast = use(spec, "fade", at=SPOT)
    spec.void(step)
    assert (caught(cast), caught(spec.now(cast))) == ([], ["ann"])
    assert spec.pool("ann", "health") == 18


def test_a_formula_reads_the_distance_to_each_target():
    spec = table(ann=(8, 0), bo=(10.2, 0), spy=(9, 0), di=None)
    use(spec, "fade", at=SPOT, targets=["di"])
    assert [spec.pool(each, "health") for each in ("ann", "bo", "spy", "di")] == [16, 19, 17, 20]
    use(spec, "fade", by="gm", targets=["di"], distance=2)
    assert spec.pool("di", "health") == 10


def test_someone_hidden_suffers_and_feeds_nobody():
    spec = table(spy=(11, 0))
    use(spec, "wither", at=SPOT, dice={"spy.defence": [31], "spy.amount": [4]})
    use(spec, "wither", at=SPOT, dice={"spy.defence": [30]})
    assert (spec.pool("spy", "health"), spec.pool("kira", "health")) == (16, 5)


@pytest.mark.parametrize("by", ["kira", "gm"])
@pytest.mark.parametrize("power", ["force-lightning", "wither", "fade", "cage"])
def test_a_player_cannot_tell_whether_someone_hidden_was_in_the_area(power, by):
    def seen(x):
        spec = table(ann=(10, 0), spy=(x, 0))
        odds = spec.odds("use_power", by="kira", character="kira", power=power, at=SPOT)
        cast = use(spec, power, by, at=SPOT)
        assert ("Spy is in the area" in str(cast.events)) == (x == 11)
        return odds, spec.now(cast, "kira").events, spec.state("kira")["characters"]

    assert seen(11) == seen(50)


def test_a_hidden_users_area_shows_only_what_it_does():
    spec = table(ann=(10, 0), spy=(17.3, 0))
    dice = {"check": [10], "defence": [99], "amount": [4]}
    cast = spec.when("use_power", character="spy", power="wither", at=SPOT, dice=dice)
    assert terms(cast.roll("check"))["Distance"] == "7.3 m"
    assert [each["type"] for each in spec.now(cast, "ann").events] == ["pool_changed"]


def test_actions_carry_their_reach_and_area_once_she_is_placed():
    spec = table()
    menu = {each["label"]: each for each in spec.actions("kira", "kira")}
    assert menu["Push"]["reach"] == [{"label": "Range", "metres": 30}]
    area = menu["Force Lightning: an area"]
    assert area["area"] == menu["Wither"]["area"] == [{"label": "Area", "metres": 3}]
    assert [each["field"] for each in area["asks"]] == ["at", "manner"]
    assert not area["refusal"]
    assert menu["Force Lightning"]["area"] == []
    spec.when("unplace", character="kira")
    assert not [each for each in spec.actions("kira") if "an area" in each["label"]]


def test_off_the_map_an_area_is_whoever_is_named():
    spec = table(ann=(90, 0), bo=(91, 0))
    spec.when("unplace", character="kira")
    cast = use(spec, "wither", targets=["ann"])
    assert (caught(cast), terms(cast.roll("check"))) == (["ann"], {"Force Power": "50"})
