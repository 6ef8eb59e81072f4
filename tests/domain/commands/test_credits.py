import pytest

from holotable.server.plugins import load_plugin
from holotable.testing import Spec


@pytest.fixture(params=["d6", "age", "d100"])
def table(request):
    return Spec(load_plugin(request.param).ruleset).given("ana", credits=100).given("bo")


def test_credits_are_spent_and_handed_over_with_their_reasons(table):
    spent = table.when("pay", by="ana", character="ana", amount=30, reason="Fuel")
    handed = table.when("pay", by="ana", character="ana", amount=20, to="bo", reason="A bet")
    assert (table.pool("ana", "credits"), table.pool("bo", "credits")) == (50, 20)
    whys = [each["why"] for each in (*spent.events, *handed.events)]
    assert whys == ["Fuel", "To Bo: A bet", "From Ana: A bet"]


def test_nobody_pays_more_than_is_there_or_from_the_purse_of_another(table):
    assert table.refused("pay", by="ana", character="ana", amount=101).code == "not_enough_credits"
    assert table.refused("pay", by="bo", character="bo", amount=1).code == "not_enough_credits"
    assert table.refused("pay", by="bo", character="ana", amount=1).code == "not_your_character"
    assert table.refused("pay", character="ana", amount=1, to="ana").code == "repeated_character"
    assert table.refused("give_credits", by="bo", character="bo", amount=1).code == "not_allowed"


def test_voiding_a_reward_lapses_what_was_paid_from_it(table):
    reward = table.when("give_credits", character="bo", amount=500)
    paid = table.when("pay", by="bo", character="bo", amount=200, to="ana")
    table.void(reward)
    assert table.now(paid).of("lapsed")
    assert table.pool("ana", "credits") == 100
    assert "credits" not in table["bo"]["pools"]


def test_an_edit_leaves_the_purse_alone_unless_it_sets_the_credits(table):
    table.when("pay", character="ana", amount=30)
    table.when("edit_character", character="ana", sheet={"species": "Rodian"})
    assert table.pool("ana", "credits") == 70
    table.when("edit_character", character="ana", sheet={"credits": 0})
    assert table.pool("ana", "credits") == 0
