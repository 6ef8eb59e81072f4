from holotable.domain.api import Action, Form, Ruleset
from holotable.testing import Spec


class Glow(Action, frozen=True):
    def check(self, view):
        return lambda play: play.begin_effect(self.character, "Glow", data={"by": play.actors})


class Afterglow(Ruleset):
    id = title = "afterglow"
    sheet_type = Form
    commands = (Glow,)

    def on_effect_end(self, play, character, effect):
        if effect.name == "Glow":
            play.begin_effect(character, "Afterglow", data={"by": play.actors})


def test_a_plan_knows_whose_action_it_is():
    spec = Spec(Afterglow).given("kira")
    spec.when("glow", character="kira")
    assert spec["kira"]["effects"][0]["data"] == {"by": ["kira"]}
    spec.when("end_effect", character="kira", effect="Glow", reason="Dawn")
    assert spec["kira"]["effects"][0]["data"] == {"by": []}


def test_retiring_ends_even_the_effects_that_its_endings_begin():
    spec = Spec(Afterglow).given("kira")
    spec.when("glow", character="kira")
    spec.when("retire_character", character="kira")
    assert spec.effects("kira") == []
