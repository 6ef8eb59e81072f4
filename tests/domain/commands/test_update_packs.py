import pytest

from holotable.domain.commands.update_packs import UpdatePacks
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.rulesets.d100 import D100
from holotable.projections.views.pack_updates import pack_updates
from holotable.testing import check_properties

[STARTER] = D100.starter_packs
HOUSE = '[pack]\nname = "House"\nruleset = "d100"\n'


@pytest.fixture
def release(monkeypatch):
    """Install a release whose starter pack has other text in one place."""

    def install(old, new):
        assert old in STARTER
        monkeypatch.setattr(D100, "starter_packs", (STARTER.replace(old, new),))

    return install


def offered(spec):
    game = spec.log.table.game
    return pack_updates(rules_for(D100, game), game)


def shield(spec):
    return spec.when("use_power", character="kira", power="shield", faces=[1])


def test_the_gm_is_told_what_would_change_and_takes_it_as_an_event(spec, release):
    before = shield(spec)
    spec.when("drop", character="kira", power="shield")
    release('name = "Shield"', 'name = "Ward"')
    [change] = offered(spec).changes
    assert (change.subject, change.lines) == ("Shield", ["Name: Shield → Ward"])

    assert spec.refused("update_packs", by="kira").code == "not_allowed"
    update = spec.when("update_packs")
    after = shield(spec)
    names = [spec.now(each).of("power_declared")[0]["name"] for each in (before, after)]
    assert (names, offered(spec).packs) == (["Shield", "Ward"], [])

    spec.void(update)
    assert spec.now(after).of("power_declared")[0]["name"] == "Shield"


def test_a_later_release_cannot_change_an_update_that_was_taken(spec, release):
    talk = spec.when("narrate", text="Rain")
    release('name = "Shield"', 'name = "Ward"')
    update = spec.when("update_packs")
    release('name = "Shield"', 'name = "Dome"')
    spec.void(talk)
    assert spec.now(update) == update
    assert offered(spec).changes[0].lines == ["Name: Ward → Dome"]


def test_a_new_comment_is_no_update(spec, release):
    release("[powers.shield]", "# A remark\n[powers.shield]")
    assert offered(spec).packs == []
    assert spec.refused("update_packs").code == "no_change"


def test_a_field_that_the_gm_has_changed_stays_hers(spec, release):
    spec.when("load_pack", text=HOUSE + '[powers.shield]\nname = "Aegis"')
    release('name = "Shield"', 'name = "Ward"')
    assert offered(spec).packs == []


def test_an_update_that_would_break_the_gms_own_pack_says_so(spec, release):
    spec.when("load_pack", text=HOUSE + '[powers.shield]\nname = "Aegis"')
    release("[powers.shield", "[powers.ward")
    assert "House: powers.shield" in offered(spec).obstacle
    assert spec.refused("update_packs").code == "bad_pack"


def test_random_play_goes_on_through_an_update(monkeypatch):
    class Dearer(D100):
        starter_packs = (STARTER.replace("casting = 2", "casting = 3"),)

    taken, check = [], UpdatePacks.check
    monkeypatch.setattr(UpdatePacks, "check", lambda *given: taken.append(1) or check(*given))
    check_properties(D100, seed=0, steps=60, editions=[Dearer])
    assert taken
