import pytest

from holotable.domain.validation import limits

CHEAP_SHIELD = """
[pack]
name = "House rules"
ruleset = "d100"

[powers.shield]
channeling = 3
"""


def test_the_gm_adjusts_pools_and_conditions_with_a_reason(spec):
    spec.when("adjust", character="kira", pool="Force Points", change=-6, reason="Drained")
    spec.when("adjust", character="kira", condition="on fire", reason="The fuel line")
    assert (spec.pool("kira", "force_points"), spec["kira"]["conditions"]) == (14, ["on fire"])
    spec.when("adjust", character="kira", condition="On Fire", present=False, reason="Rain")
    assert spec["kira"]["conditions"] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"pool": "force_points", "change": 1}, "0 to 20"),
        ({"pool": "force_points", "change": -21}, "0 to 20"),
        ({"pool": "force_points"}, "`change`"),
        ({"change": 1}, "`pool`"),
        ({"pool": "force_points", "value": 1, "reason": " "}, "blank"),
    ],
)
def test_an_adjustment_stays_within_bounds_and_needs_its_reason(spec, fields, cause):
    assert (
        cause in spec.refused("adjust", **{"character": "kira", "reason": "So", **fields}).message
    )


def test_only_the_gm_ends_an_effect_of_the_gms(spec):
    spec.when("add_effect", character="kira", name="Cursed", reason="The tomb")
    assert spec.refused("drop", by="kira", character="kira", power="Cursed").code == "not_active"
    spec.when("end_effect", character="kira", effect="cursed", reason="Atoned")
    assert spec.effects("kira") == []


def test_new_options_and_packs_leave_earlier_entries_as_they_were(spec):
    tie = spec.when("use_power", character="kira", power="shield", faces=[65])
    spec.when("set_options", options={"tie_succeeds": False})
    spec.when("load_pack", text=CHEAP_SHIELD)
    assert not spec.when("roll", character="oren", faces=[65]).roll()["success"]
    spec.when("use_power", character="oren", power="shield", faces=[1])

    spec.amend({"type": "void", "entry": tie.seq}, {"type": "restore", "entry": tie.seq})
    assert spec.now(tie) == tie
    assert (spec.pool("kira", "force_points"), spec.pool("oren", "force_points")) == (13, 17)


def test_setting_one_field_of_an_option_leaves_the_others(spec):
    spec.when("set_options", options={"recharge_table": {"heavy": 2}})
    spec.when("set_options", options={"recharge_table": {"sleeping": 9}})
    rates = spec.state()["options"]["recharge_table"]
    assert (rates["heavy"], rates["sleeping"], rates["revelry"]) == (2, 9, 7)


def test_a_misspelt_option_suggests_the_nearest(spec):
    assert "'tie_succeeds'" in spec.refused("set_options", options={"tie_suceeds": False}).message


@pytest.mark.parametrize(
    ("command", "fields", "code"),
    [
        ("invite", {"seat": "kira"}, "seat_taken"),
        ("invite", {"seat": "GM "}, "seat_taken"),
        ("invite", {"seat": "a", "characters": ["vex"]}, "npc"),
        ("invite", {"seat": "a", "characters": ["nobody"]}, "unknown_character"),
        ("invite", {"seat": "a", "role": "spectator", "characters": ["kira"]}, "bad_field"),
        ("revoke", {"seat": "gm"}, "last_gm"),
        ("assign", {"seat": "nobody", "characters": []}, "unknown_seat"),
        ("reveal", {"entry": 2}, "not_hidden"),
    ],
)
def test_bad_table_business_is_refused(spec, command, fields, code):
    assert spec.refused(command, **fields).code == code


def test_the_limit_on_seats(spec):
    for number in range(limits.SEATS - 3):
        spec.when("invite", seat=f"seat {number}")
    assert spec.refused("invite", seat="one more").code == "too_many_seats"


@pytest.mark.parametrize(
    ("visibility", "seen_by"), [("table", "gm kira oren"), ("gm", "gm kira"), ("blind", "gm")]
)
def test_the_three_visibilities(spec, visibility, seen_by):
    rolled = spec.when("roll", by="kira", character="kira", visibility=visibility)
    seats = [seat for seat in ("gm", "kira", "oren") if spec.now(rolled, seat).of("rolled")]
    assert seats == seen_by.split()
