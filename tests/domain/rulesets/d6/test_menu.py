from tests.domain.rulesets.d6.tables import Table


def open_to(table, who="kira"):
    return {each["label"]: each for each in table.actions(who, by=who) if not each["refusal"]}


def test_an_action_that_only_lacks_its_target_is_open():
    assert {"Attack: Lightsaber", "First aid", "Stabilise the dying"} <= open_to(Table()).keys()


def test_a_power_asks_only_for_what_it_uses():
    asks = {each["field"]: each for each in open_to(Table())["Sense Force"]["asks"]}
    assert [*asks] == ["kind", "proximity", "manner", "character_points", "force_point"]
    assert asks["kind"]["choices"] == {"object": "One object", "area": "An area"}


def test_a_bolt_can_be_readied_for_while_ambient_energy_is_absorbed():
    table = Table()
    table.raise_("absorb-dissipate-energy")
    assert "Absorb/Dissipate Energy: A blaster bolt or Force Lightning" in open_to(table.fight())


def test_she_is_prompted_only_with_what_can_help_now():
    table = Table()
    table.injure("kira", "incapacitated")
    assert table.prompts() == ["Reduce Injury", "Remain Conscious"]
    assert set(table.prompts()) <= open_to(table).keys()


def test_the_gm_also_has_her_rulings():
    groups = {
        by: {each["group"] for each in Table().actions("kira", by=by)} for by in ("gm", "kira")
    }
    assert groups["gm"] - groups["kira"] == {"GM"}
