"""Dice as people type them. Each total is worked out here from its faces."""

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec


def roll(spec, dice, faces=(), **how):
    return spec.when({"type": "roll_dice", "dice": dice}, faces=faces, **how)


@pytest.mark.parametrize(
    ("dice", "faces", "total", "flags"),
    [
        ("4d6kh3", [2, 6, 1, 4], 12, ["dropped 1"]),
        ("4D6K3", [2, 6, 1, 4], 12, ["dropped 1"]),
        ("4d6dl1", [2, 6, 1, 4], 12, ["dropped 1"]),
        ("4d6dh", [2, 6, 1, 4], 7, ["dropped 6"]),
        ("2d20kh+5", [3, 17], 22, ["dropped 3"]),
        ("2d20kl1", [3, 17], 3, ["dropped 17"]),
        ("3d6!", [6, 6, 1, 2, 3], 18, []),
        ("3d6x", [1, 2, 6, 5], 14, []),
        ("1d10!>=9", [9, 10, 8], 27, []),
        ("2d6r1", [1, 1, 4, 2], 6, ["threw again on 1, 1"]),
        ("2d6ro<3", [2, 1, 3], 4, ["threw again on 2"]),
        ("4d6r1kh3", [1, 2, 3, 4, 5], 12, ["threw again on 1", "dropped 2"]),
        ("5d10>7", [7, 8, 10, 1, 9], 3, ["counting 8 to 10"]),
        ("5d10>=7", [7, 8, 10, 1, 9], 4, ["counting 7 to 10"]),
        ("6d6cs>4", [1, 2, 3, 4, 5, 6], 2, ["counting 5 to 6"]),
        ("2d6!cs6", [6, 6, 1, 2], 2, ["counting 6"]),
        ("4dF", [1, 2, 3, 3], 1, ["\u2212 0 + +"]),
        ("d%", [42], 42, []),
        ("d100", [0], 100, []),
        ("2d10", [0, 3], 13, []),
        ("2d6*10", [3, 4], 70, []),
        ("1+2d6 \u00d7 10", [3, 4], 71, []),
        ("(1d6+2)*2", [5], 14, []),
        ("1d6/2", [5], 2, []),
        ("10-1d4-1", [2], 7, []),
        ("1d20+-2", [9], 7, []),
        ("-1d4 + 1 d 6 \u2212 1", [3, 6], 2, []),
    ],
)
def test_a_roll_comes_to(spec, dice, faces, total, flags):
    rolled = roll(spec, dice, faces).roll()
    assert (rolled["total"], list(rolled["flags"])) == (total, flags)


@pytest.mark.parametrize(
    ("dice", "label", "written"),
    [
        ("1d20+5 Perception", "Perception", "1d20+5"),
        ("1d20+5 # Perception", "Perception", "1d20+5"),
        ("1d20#Room 1 2, +1", "Room 1 2, +1", "1d20"),
        ("1d20 Dodge", "Dodge", "1d20"),
        ("1d20 kick vs DC 15", "kick vs DC 15", "1d20"),
        ("1d20 Épée", "Épée", "1d20"),
        ("1d20[fire]+3", "fire", "1d20[fire]+3"),
        ("/r 1d20", "1d20", "1d20"),
        ("/ROLL 1D20", "1d20", "1d20"),
        ("!r 1d20 Luck", "Luck", "1d20"),
        ("[[1d20+3]]", "1d20+3", "1d20+3"),
        (" [[ 1d20 Luck ]] ", "Luck", "1d20"),
        ("[[1d20[fire]]]", "fire", "1d20[fire]"),
    ],
)
def test_labels_and_prefixes(spec, dice, label, written):
    rolled = roll(spec, dice, [7]).roll()
    assert (rolled["label"], rolled["terms"][0]["value"]) == (label, written)


def test_repeated_rolls_are_rerolled_one_at_a_time(spec):
    made = roll(spec, "6#3d6", [1, 2, 3] * 6)
    assert [each["total"] for each in made.of("rolled")] == [6] * 6
    spec.amend({"type": "reroll", "entry": made.seq, "roll": "dice#2"}, dice={"dice#2": [6, 6, 6]})
    assert [each["total"] for each in spec.now(made).of("rolled")] == [6, 18, 6, 6, 6, 6]


def test_a_reroll_is_rehearsed_even_if_the_middle_face_is_thrown_again(spec):
    made = roll(spec, "1d6r3", [1])
    spec.amend({"type": "reroll", "entry": made.seq}, dice={"dice": [3, 5]})
    assert spec.now(made).roll()["total"] == 5


@pytest.mark.parametrize(
    ("wild_die", "dice", "faces", "total", "flags"),
    [
        ("complication", "4D+2", [1, 2, 3, 6, 4], 18, []),
        ("complication", "4D+2", [5, 2, 3, 1], 13, ["complication"]),
        ("drop_highest", "4d+2 Dodge", [5, 2, 3, 1], 7, ["highest dropped"]),
        ("off", "4D+2", [1, 2, 3, 6], 14, []),
        ("complication", "4D+1-2D", [6, 6, 2], 15, []),
        ("complication", "2D6+2", [6, 6], 14, []),
    ],
)
def test_a_die_code_has_the_tables_wild_die(wild_die, dice, faces, total, flags):
    rolled = roll(Spec(D6, wild_die=wild_die), dice, faces).roll()
    assert (rolled["total"], list(rolled["flags"])) == (total, flags)


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("4D+2", "how many sides"),
        ("d6!>0", "never stop"),
        ("d6r<7", "never stop"),
        ("1d6/0", "divide by zero"),
        ("1d6/(1d2-1)", "divide by zero"),
        ("1d6*999999*999999", "could pass"),
        ("(" * 90 + "d6" + ")" * 90, "deep"),
        ("21#d6", "1 to 20 times"),
        ("20#11d6", "220 dice"),
        ("2d6kh3", "cannot keep 3 of 2"),
        ("2d6dl2", "cannot drop 2 of 2"),
        ("2d6>6", "No face of a d6 is >6"),
        ("2d6!r1", "once each"),
        ("2d20 kh", "no sense"),
        ("3d6x2", "no sense"),
        ("1d20+", "stops short"),
        ("1d20 Perception +5", "before the words"),
    ],
)
def test_what_cannot_be_rolled_is_refused_with_its_cause(spec, dice, cause):
    with pytest.raises(Refusal, match=cause):
        roll(spec, dice)


async def test_the_server_tells_rolls_from_words_and_asks_about_the_rest(table):
    alice = await table.sit("alice")
    kinds = {
        "roll": ["3d6", "1d20+5 Perception", "/r d6 # Well, is it locked?"],
        "words": ["Hello", "12", "3 droids come in", "Dash runs", "R2-D2 beeps", "I have 4D in it"],
        "unclear": ["1d20 5", "4D+2", "2d6+", "/r", "/gmroll d6", "roll 2d6", "I swing [[1d20]]"],
    }
    kinds["unclear"] += ["2d6 goblins come over the hill", "1d6/0", "d6+" * 99, "6#3d"]
    for kind, texts in kinds.items():
        for text in texts:
            assert (await alice.query("read_dice", text=text))["kind"] == kind, text
