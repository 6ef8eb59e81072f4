"""Sums of dice, numbers and abilities, such as `2d6 + willpower`. They are read, never run."""

import re
from typing import NamedTuple

from holotable.domain.api import Dice, Refusal, quoted, suggestion
from holotable.domain.rulesets.age.model.sheet import ABILITIES, Abilities

Part = tuple[str, int]  # a number, with where it comes from

_MOST_DICE = 30
_MOST_SIDES = 100
_DICE = re.compile(r"([0-9]{0,3})d([0-9]{1,3})")
_NUMBER = re.compile(r"[0-9]{1,4}")
_ABILITY_NAMES = {name[:end]: name for name in ABILITIES for end in (3, 4, None)}  # str, will


class Formula(NamedTuple):
    dice: tuple[Dice, ...]
    number: int
    abilities: tuple[tuple[str, int], ...]  # each with how many times it counts

    def parts(self, abilities: Abilities) -> list[Part]:
        """All but the dice."""
        parts = [(name.title(), times * abilities.of(name)) for name, times in self.abilities]
        return [("Bonus", self.number), *parts] if self.number else parts

    def value(self, abilities: Abilities) -> int:
        return sum(value for _, value in self.parts(abilities))

    def times(self, factor: int) -> "Formula":
        return Formula(
            tuple(each._replace(number=each.number * factor) for each in self.dice),
            self.number * factor,
            tuple((name, times * factor) for name, times in self.abilities),
        )

    @property
    def dice_count(self) -> int:
        return sum(each.number for each in self.dice)


def formula(written: str | int) -> Formula:
    """Read a formula, or refuse it."""
    text = re.sub("[\u2013\u2212]", "-", str(written)).strip().lower()
    _, *pieces = re.split(r"([+-])", text if text.startswith(("+", "-")) else f"+{text}")
    dice, number, abilities = [], 0, []
    for sign, term in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
        factor = 1 if sign == "+" else -1
        if ability := _ABILITY_NAMES.get(term):
            abilities.append((ability, factor))
        elif _NUMBER.fullmatch(term):
            number += factor * int(term)
        elif (found := _DICE.fullmatch(term)) and sign == "+":
            dice.append(Dice(int(found[1] or 1), int(found[2])))
        elif term.isalpha():
            raise _bad(written, f"{quoted(term)} is not an ability. {suggestion(term, ABILITIES)}")
        else:
            raise _bad(written, "Add up dice, numbers and abilities, as in 2d6 + willpower - 1.")
    read = Formula(tuple(dice), number, tuple(abilities))
    if read.dice_count > _MOST_DICE or not all(n and 2 <= s <= _MOST_SIDES for n, s, *_ in dice):
        raise _bad(written, f"It may have 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides.")
    return read


def _bad(written: str | int, cause: str) -> Refusal:
    return Refusal("bad_formula", f"Cannot read {quoted(str(written))}. {cause}")
