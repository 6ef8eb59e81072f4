import pytest

from tests.domain.rulesets.d6.tables import Table, terms

POWER = "lightsaber-combat"


def ready(**options):
    """The worked example: Lightsaber 4D, Control 5D, Sense 4D+2."""
    table = Table({"skills": {"sense": "4D+2"}, "defence": "parry"}, **options).fight()
    outcome = table.use(POWER, {"control": (4, 15), "sense": (3, 8)})
    assert outcome.roll("sense")["total"] == 10
    table.next_round()
    return table


def test_with_one_attack_she_rolls_6d_plus_2_for_8d_of_damage():
    table = ready()
    assert (table.code("Lightsaber"), table.code("Lightsaber damage")) == ("6D+2", "8D")
    outcome = table.do("attack", "kira", {"attack": (6, 18), "damage": (8, 20)}, target="vex")
    assert (outcome.roll("attack")["total"], outcome.roll("damage")["total"]) == (20, 20)


@pytest.mark.parametrize(("control_dice", "damage"), [(0, 5), (2, 7), (9, 8), (-2, 3), (-9, 2)])
def test_she_chooses_how_much_control_goes_on_the_damage(control_dice, damage):
    rolls = {"attack": (6, 20), "damage": (damage, 11)}
    outcome = ready().do("attack", "kira", rolls, target="vex", control_dice=control_dice)
    assert outcome.roll("damage")["total"] == 11


def test_the_damage_is_at_least_one_die():
    table = Table({"skills": {"control": "9D"}})
    table.raise_(POWER)
    outcome = table.do(
        "attack", "kira", {"attack": (7, 20), "damage": [4]}, target="vex", control_dice=-7
    )
    assert outcome.roll("damage")["faces"] == [4]


@pytest.mark.parametrize(("sense_on_parry", "number"), [(False, 2), (True, 6)])
def test_she_parries_bolts(sense_on_parry, number):
    rolls = {"defence": (number, 9), "attack": (4, 8)}
    outcome = ready(sense_on_parry=sense_on_parry).do("attack", "vex", rolls, target="kira")
    assert terms(outcome.roll("defence"))["Lightsaber"] == "4D"


def test_without_the_power_she_must_dodge_them():
    outcome = Table({"defence": "parry"}).do("attack", "vex", target="kira")
    assert outcome.roll("defence")["label"] == "Dodge"


@pytest.mark.parametrize(
    ("defence", "rolls", "target"), [("none", {}, 15), ("dodge", {"vex_defence": (2, 7)}, 7)]
)
def test_a_parried_bolt_is_redirected_for_one_more_action(defence, rolls, target):
    table = ready()
    table.do("set_stance", "vex", defence=defence)
    shot = table.do("attack", "vex", {"defence": (2, 9), "attack": (4, 8)}, target="kira")
    assert "Redirect Vex's bolt" in table.prompts()
    rolls = {"redirect": (2, 15), "damage": (4, 15), "strength": (3, 10), **rolls}
    outcome = table.do(
        "redirect", "kira", rolls, by="kira", entry=shot.seq, target="vex", range="medium"
    )
    assert (outcome.roll("redirect")["target"], table.conditions("vex")) == (target, {"wounded"})
    assert table.no("redirect", entry=shot.seq, target="vex") == "not_offered"


def test_a_failure_bars_it_for_the_combat():
    table = Table().fight()
    table.use(POWER, {"control": (4, 14)})
    table.next_round()
    assert table.no("use_power", power=POWER) == "not_ready"
    table.when("end_combat")
    assert table.raise_(POWER).of("effect_began")


def test_a_harmless_hit_leaves_it_up_and_a_stun_drops_it_until_raised_again():
    table = ready()
    table.do("hazard", "kira", {"damage": [3], "strength": (3, 3)}, damage="1D")
    assert table.effects("kira") == [POWER]
    table.injure("kira", "stunned")
    assert POWER not in table.effects("kira")
    assert table.raise_(POWER).of("effect_began")


def test_the_gm_can_rule_that_an_injury_does_not_drop_it():
    table = ready()
    rolls = {"defence": (2, 4), "attack": (4, 9), "damage": (4, 15), "strength": (3, 10)}
    shot = table.do("attack", "vex", rolls, target="kira")
    assert POWER not in table.effects("kira")
    command = {"type": "attack", "character": "vex", "target": "kira", "keeps_powers": True}
    table.amend({"type": "replace", "entry": shot.seq, "command": command})
    assert (POWER in table.effects("kira"), table.conditions()) == (True, {"wounded"})
