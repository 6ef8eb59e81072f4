import pytest


def test_the_chance_of_a_die_code(holotable):
    assert holotable("odds", "4D", "--vs", 15, "--json").json == {
        "success": pytest.approx(0.4779, abs=5e-5)
    }
    assert holotable("odds", "4d6 + 0", "--vs", 15).out == "4d6 + 0 against 15: 47.79%\n"


def test_an_option_changes_the_chance(holotable):
    ran = holotable("odds", "4D", "--vs", 15, "--option", "wild_die=drop_highest", "--json")
    assert ran.json["success"] == pytest.approx(0.4509, abs=5e-5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lots"], "'lots' is not a die code"),
        (["201D"], "up to 200 dice"),
        (["4D", "--option", "wild_die=tame"], "wild_die"),
        (["4D", "--ruleset", "d100"], "has no die codes"),
    ],
)
def test_bad_input_names_its_cause(holotable, arguments, cause):
    assert holotable("odds", *arguments, "--vs", 15).refuses(cause)
