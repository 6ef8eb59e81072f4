from random import Random

import pytest

from holotable.domain.api import Dice, Formula, Refusal, formula_problems

FACTS = {"margin": 11, "user.alter": 7, "target.droid": 0, "class": 2}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (5, 5),
        ("2 + 3 * 4", 14),
        ("(2 + 3) * -4", -20),
        ("user.alter / 3", 2),
        ("-7 / 2", -4),
        ("7 / 0", 0),
        (" User.Alter \u00d7 2 \u2212 007 ", 7),
        ("min(margin, 4, 9) + max(1, 2)", 6),
        ("margin >= 10 and not target.droid", 1),
        ("margin < 10 or target.droid", 0),
        ("5 < margin <= 11", 1),
        ("3 if margin == 11 else 4", 3),
        ("class", 2),
        ("*".join(["999999"] * 20), 1_000_000),
        ("(" * 99 + "1" + ")" * 99, 1),
        ("-" * 199 + "1", -1),
    ],
)
def test_values(written, value):
    assert Formula.read(written).value(FACTS.__getitem__) == value


def test_only_the_dice_that_count_are_rolled():
    rolled = []
    formula = Formula.read("2d6 + d4 if margin else 3d8")
    assert formula.value(FACTS.__getitem__, lambda dice: rolled.append(dice) or 3) == 6
    assert rolled == [Dice(2, 6), Dice(1, 4)]


@pytest.mark.parametrize(
    "written",
    [
        *("", "1 +", "2 ** 9", "7 // 2", "1.5", "1, 2", "()", "min", "min(1)", "min(*margin, 1)"),
        *("margin(1, 2)", "margin = 3", "'text'", "[1]", "user.alter.x", "__import__('os')"),
        *("0d6", "1d1", "31d6", "1d101", "4D+2", "1+" * 100 + "1"),
    ],
)
def test_anything_else_is_refused(written):
    with pytest.raises(Refusal, match="Cannot read"):
        Formula.read(written)


def test_any_jumble_is_refused_or_has_a_value():
    random, read = Random(1), 0
    pieces = ["1", "margin", "d6", "min", "not", "if", "else", "and", "==", *"+-*/()<,"]
    for _ in range(3_000):
        try:
            formula = Formula.read(" ".join(random.choices(pieces, k=random.randint(1, 6))))
        except Refusal:
            continue
        read += isinstance(formula.value(FACTS.__getitem__, lambda _: 3), int)
    assert read > 100


def test_problems():
    [unknown, dice] = formula_problems("amount", "margn + 1d6", FACTS)
    assert unknown.message == "'margn' is unknown here. Did you mean 'margin'?"
    assert "No dice" in dice.message
    assert list(formula_problems("amount", "margin + 1d6", FACTS, dice=True)) == []
