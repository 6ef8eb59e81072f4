import msgspec
import pytest

from holotable.domain.api import Action, Form, GmOnly, Ruleset
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.testing import Spec


class Boast(Action, frozen=True):
    """Say a number."""

    bonus: GmOnly[int] = 1
    difficulty: GmOnly[int] | None = None
    rulings: GmOnly[dict[str, int]] = {}

    def check(self, view):
        return lambda play: play.tell(self.character, f"It is {self.bonus}.")


class Boasting(Ruleset):
    id = "boasting"
    title = "Boasting"
    sheet_type = Form
    commands = (Boast,)


@pytest.mark.parametrize("given", [{"bonus": 0}, {"difficulty": 0}, {"rulings": {"wind": 1}}])
def test_only_the_gm_gives_such_a_field(given):
    spec = Spec(Boasting).given("lando")
    refusal = spec.refused("boast", by="lando", character="lando", **given)
    [field] = given
    assert (refusal.code, refusal.message) == (
        "not_allowed",
        f"Only the GM can give `{field}`.",
    )
    assert spec.when("boast", character="lando", **given).of("told")


def test_a_player_may_send_the_defaults():
    spec = Spec(Boasting).given("lando")
    assert spec.when("boast", by="lando", character="lando", bonus=1, rulings={}).of("told")


@pytest.mark.parametrize(
    ("game", "marked"),
    [
        (D6, {"modifier", "difficulty", "difficulties", "surcharge"}),
        (AGE, {"modifier", "free"}),
        (D100, {"modifier", "distance", "radius"}),
    ],
)
def test_the_schema_marks_them(game, marked):
    command = next(each for each in game.commands if each.tag() == "use_power")
    fields = msgspec.json.schema(command)["$defs"]["UsePower"]["properties"]
    assert {name for name, field in fields.items() if field.get("gm_only")} == marked
