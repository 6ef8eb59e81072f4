import icepool
import pytest

from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d6.model.options import Options
from tests.domain.rulesets.d6.tables import Table

EXPLODING = icepool.d6.explode(depth=18)


def reference(dice, pips=0, wild_die="complication", points=0):
    """The same roll, worked out by icepool."""
    if wild_die == "off":
        return (dice + points) @ icepool.d6 + pips
    others = (dice - 1) @ icepool.d6
    cut = icepool.d6.pool(dice - 1).highest(drop=1).sum() if dice > 2 else 0
    ones = cut if wild_die == "drop_highest" else others + 1
    first = icepool.Die([ones, *(others + n for n in (2, 3, 4, 5)), others + 6 + EXPLODING])
    return first + points @ EXPLODING + pips


def close(chance):
    return pytest.approx(float(chance), abs=1e-12)


@pytest.mark.parametrize(
    ("code", "target", "counted", "dropped"),
    [("2D", 10, 0.2361, 0.2361), ("4D", 15, 0.4779, 0.4509), ("6D", 20, 0.6563, 0.5924)],
)
def test_the_worked_chances(code, target, counted, dropped):
    chances = [
        D6.chance(code, target, Options(wild_die=w)) for w in ("complication", "drop_highest")
    ]
    assert chances == pytest.approx([counted, dropped], abs=5.1e-5)


@pytest.mark.parametrize("wild_die", ["complication", "drop_highest", "off"])
@pytest.mark.parametrize("dice", [1, 2, 3, 7, 30])
def test_every_target_agrees_with_icepool(dice, wild_die):
    expected, options = reference(dice, 2, wild_die), Options(wild_die=wild_die)
    for target in range(4 * dice + 30):
        chance = D6.chance(f"{dice}D+2", target, options)
        assert chance == close(expected.probability(">=", target))


@pytest.mark.parametrize("wild_die", ["complication", "drop_highest", "off"])
def test_a_roll_has_its_modifiers_with_and_without_points(wild_die):
    table = Table(wild_die=wild_die)
    table.injure("kira", "wounded")
    odds = table.odds("roll", character="kira", skill="blaster", difficulty=17, character_points=2)
    assert odds["success"] == close(reference(3, 0, wild_die, 2).probability(">=", 17))
    assert odds["unaided"] == close(reference(3, 0, wild_die).probability(">=", 17))


def test_a_power_needs_every_roll():
    table = Table().fight()
    odds = table.odds("use_power", character="kira", power="lightsaber-combat", force_point=True)
    expected = reference(9).probability(">=", 15) * reference(4).probability(">=", 10)
    assert odds["success"] == close(expected)


def test_a_resistance_and_a_dodge_in_sight_are_counted():
    table = Table(vex={"defence": "dodge"})
    shot = table.odds("attack", character="kira", target="vex", weapon="blaster-pistol")
    assert shot["success"] == close((reference(4) >= reference(3)).probability(True))
    fields = {"power": "telekinesis", "targets": ["vex"], "amount": 1, "resisted": True}
    lift = table.odds("use_power", character="kira", **fields)
    assert lift["success"] == close((reference(5) >= reference(3) + 5).probability(True))


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("attack", {"target": "vex"}),
        ("roll", {"skill": "con", "against": "vex"}),
        ("use_power", {"power": "injure-kill", "targets": ["vex"]}),
        ("use_power", {"power": "control-anothers-pain", "targets": ["vex"]}),
        ("first_aid", {"target": "vex", "medpac": True}),
    ],
)
def test_against_a_hidden_number_she_gets_only_her_own_spread(command, fields):
    weak = Table()
    strong = Table(vex={"attributes": {"perception": "9D"}, "defence": "dodge", "unwilling": True})
    strong.injure("vex", "incapacitated", visibility="gm")
    one, other = (
        each.odds(command, by="kira", character="kira", **fields) for each in (weak, strong)
    )
    assert one == other
    assert one["success"] is None
    assert sum(chance for _, chance in one["rolls"][-1]["spread"]) == pytest.approx(1, abs=1e-4)
