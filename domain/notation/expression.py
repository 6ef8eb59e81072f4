"""What a typed roll means: the dice to throw, and how their faces make a total."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from holotable.domain.state.dice import Dice, Die

# A die that keeps going stops here. No accepted roll has one chance in a billion of getting so far.
MOST_THROWS_OF_A_DIE = 100

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class DiceTotal(NamedTuple):
    total: int
    flags: tuple[str, ...] = ()  # what the faces alone do not tell, such as which were dropped


class DieCode(NamedTuple):
    """How a game throws a number of dice whose sides go without saying, as in 4D."""

    groups: tuple[Dice, ...]
    read: Callable[[Sequence[Die]], DiceTotal]


Throws = Iterator[list[Die]]  # each die in turn, with its explosions or rerolls


class Expression(Struct, frozen=True):
    def groups(self) -> tuple[Dice, ...]:
        return ()

    def bounds(self) -> tuple[int, int]:
        """No total lies outside these."""
        raise NotImplementedError

    def value(self, throws: Throws) -> DiceTotal:
        """Take this part's dice, which come in the order of `groups`."""
        raise NotImplementedError


class Number(Expression, frozen=True):
    number: int

    def bounds(self) -> tuple[int, int]:
        return self.number, self.number

    def value(self, throws: Throws) -> DiceTotal:
        return DiceTotal(self.number)


class Operation(Expression, frozen=True):
    left: Expression
    sign: str
    right: Expression

    def groups(self) -> tuple[Dice, ...]:
        return *self.left.groups(), *self.right.groups()

    def bounds(self) -> tuple[int, int]:
        corners = product(self.left.bounds(), self.right.bounds())
        totals = [OPERATIONS[self.sign](*corner) for corner in corners]
        return min(totals), max(totals)

    def value(self, throws: Throws) -> DiceTotal:
        left, right = self.left.value(throws), self.right.value(throws)
        return DiceTotal(OPERATIONS[self.sign](left.total, right.total), left.flags + right.flags)


class Coded(Expression, frozen=True):
    code: DieCode

    def groups(self) -> tuple[Dice, ...]:
        return self.code.groups

    def bounds(self) -> tuple[int, int]:
        return 0, sum(map(_highest_total, self.groups()))

    def value(self, throws: Throws) -> DiceTotal:
        number = sum(each.number for each in self.groups())
        return self.code.read([die for _ in range(number) for die in next(throws)])


class Fate(Expression, frozen=True):
    """Three-sided dice, whose faces count as minus one, nothing and plus one."""

    number: int

    def groups(self) -> tuple[Dice, ...]:
        return (Dice(self.number, 3, "fate"),)

    def bounds(self) -> tuple[int, int]:
        return -self.number, self.number

    def value(self, throws: Throws) -> DiceTotal:
        values = [next(throws)[0].face - 2 for _ in range(self.number)]
        return DiceTotal(sum(values), (" ".join("\u22120+"[each + 1] for each in values),))


class Again(Struct, frozen=True):
    """The faces on which a die is thrown again."""

    faces: range
    adds: bool  # it explodes; otherwise the new face takes the place of the old
    times: int = MOST_THROWS_OF_A_DIE - 1

    def __call__(self, die: Die) -> bool:
        return die.face in self.faces and die.depth < self.times


class Selection(NamedTuple):
    keeps: bool  # or else it drops
    highest: bool
    number: int

    def split(self, faces: Sequence[int]) -> tuple[list[int], list[int]]:
        """The faces that count, and those that do not."""
        ranked = sorted(faces, reverse=self.highest)
        named, others = ranked[: self.number], ranked[self.number :]
        return (named, others) if self.keeps else (others, named)


class Group(Expression, frozen=True):
    """Like dice. They are rerolled or explode, then some are kept, then summed or counted."""

    number: int
    sides: int
    again: Again | None = None
    selection: Selection | None = None
    successes: range | None = None

    def groups(self) -> tuple[Dice, ...]:
        return (Dice(self.number, self.sides, explodes=self.again or False),)

    def bounds(self) -> tuple[int, int]:
        fewest = len(self._selected([1] * self.number)[0])
        explodes = self.again and self.again.adds
        most = self.number * MOST_THROWS_OF_A_DIE if explodes else fewest
        return (fewest, most * self.sides) if self.successes is None else (0, most)

    def value(self, throws: Throws) -> DiceTotal:
        thrown = [[die.face for die in next(throws)] for _ in range(self.number)]
        faces, replaced = [face for each in thrown for face in each], []
        if self.again and not self.again.adds:
            faces = [each[-1] for each in thrown]
            replaced = [face for each in thrown for face in each[:-1]]
        kept, dropped = self._selected(faces)
        flags = (*_listed("threw again on", replaced), *_listed("dropped", dropped))
        if self.successes is None:
            return DiceTotal(sum(kept), flags)
        low, high = self.successes[0], self.successes[-1]
        counting = f"counting {low}" if low == high else f"counting {low} to {high}"
        return DiceTotal(sum(face in self.successes for face in kept), (*flags, counting))

    def _selected(self, faces: list[int]) -> tuple[list[int], list[int]]:
        return self.selection.split(faces) if self.selection else (faces, [])


def value_of(expression: Expression, dice: Sequence[Die]) -> DiceTotal:
    """The result of a throw of the expression's `groups`."""
    throws: list[list[Die]] = []
    for die in dice:
        if not die.depth:
            throws.append([])
        throws[-1].append(die)
    return expression.value(iter(throws))


def _highest_total(dice: Dice) -> int:
    return dice.number * dice.sides * (MOST_THROWS_OF_A_DIE if dice.explodes else 1)


def _listed(what: str, faces: Sequence[int]) -> tuple[str, ...]:
    return (f"{what} {', '.join(map(str, faces))}",) if faces else ()
