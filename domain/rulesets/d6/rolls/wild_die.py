"""The dice of a die code, and what the table's Wild Die does to their total."""

from collections.abc import Sequence
from functools import partial

from holotable.domain.api import Dice, DiceTotal, Die, DieCode


def die_code(wild_die: str, number: int) -> DieCode:
    wild = int(wild_die != "off" and number > 0)
    return DieCode((Dice(number - wild), Dice(wild, 6, "wild", True)), partial(_read, wild_die))


def _read(wild_die: str, dice: Sequence[Die]) -> DiceTotal:
    total = sum(die.face for die in dice)
    if any(die.kind == "wild" and die.face == 1 and not die.depth for die in dice):
        if wild_die == "complication":
            return DiceTotal(total, ("complication",))
        if wild_die == "drop_highest":
            highest = max((die.face for die in dice if die.kind == "plain"), default=0)
            return DiceTotal(total - 1 - highest, ("highest dropped",))
    return DiceTotal(total)
