from holotable.domain.api import Action, Form, Ruleset
from holotable.testing import Spec


class Bow(Action, frozen=True):
    def check(self, view):
        return lambda play: play.tell(self.character, "Bows.", {"seen": play.seen_by("kira")})


class Curtsy(Action, frozen=True):
    def meant(self, view):
        return Bow(self.character)


class Court(Ruleset):
    id = title = "court"
    sheet_type = Form
    commands = (Bow, Curtsy)


def test_a_command_is_stored_as_the_one_that_it_means():
    spec = Spec(Court).given("kira")
    outcome = spec.when("curtsy", by="kira", character="kira")
    assert outcome.of("told")[0]["text"] == "Bows."
    assert spec.log.history.entry(outcome.seq).intent.command["type"] == "bow"


def test_permission_is_asked_of_the_command_as_it_was_sent():
    spec = Spec(Court).given("kira").given("oren")
    assert spec.refused("curtsy", by="oren", character="kira").code == "not_your_character"


def test_a_plan_knows_whose_player_sees_it():
    spec = Spec(Court).given("kira").given("oren")

    def kira_sees(who, visibility):
        outcome = spec.when("bow", by=who, character=who, visibility=visibility)
        return outcome.of("told")[0]["data"]["seen"]

    assert kira_sees("oren", "table")
    assert kira_sees("kira", "gm")
    assert not kira_sees("oren", "gm")
    assert not kira_sees("kira", "blind")
