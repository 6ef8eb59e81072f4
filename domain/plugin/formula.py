"""Arithmetic in a pack, such as `user.alter / 3` or `margin >= 10 and not target.droid`.

Python's parser reads a formula into a tree, which this module walks. Nothing is executed, and the
tree has no loops, so a formula takes time in proportion to its length.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from holotable.domain.events.story import Term
from holotable.domain.packs.problems import Problem
from holotable.domain.plugin.resolution import Play
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Dice
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted, suggestion

_LONGEST = 200
_MOST_DICE = 30
_MOST_SIDES = 100

FormulaText = Annotated[str, Meta(max_length=_LONGEST, extra_json_schema={"format": "formula"})]
Facts = Callable[[str], int]  # the value of each name
Roller = Callable[[Dice], int]

_TOKEN = re.compile(
    r"(?P<number>[0-9]*)d(?P<sides>[0-9]+)\b|(?P<whole>[0-9]+)\b"
    r"|(?P<name>[a-z][a-z0-9_]*(?:\.[a-z0-9_]+)?)|(?P<sign>[<>=!]=|[-+*/()<>,])|\S"
)
_WORDS = ("and", "or", "not", "if", "else", "min", "max")
_SIGNS = str.maketrans("\u2212\u2013\u00d7\u00f7", "--*/")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda whole, parts: whole // parts if parts else 0,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS = {"min": min, "max": max}
_ADVICE = "Use whole numbers, dice such as 2d6, names, + - * /, brackets and comparisons."


class Formula(NamedTuple):
    """A formula that has been read. Its value is a whole number: 1 or 0 for a condition."""

    tree: ast.expr
    names: tuple[str, ...]
    dice: tuple[Dice, ...]

    @classmethod
    def read(cls, written: str | int) -> "Formula":
        """Refuses with `bad_formula`."""
        return _read(str(written))

    def value(self, facts: Facts, roll: Roller | None = None) -> int:
        """Only a formula with dice needs `roll`."""

        def leaf(stand_in: str) -> int:
            if stand_in.startswith("name"):
                return facts(self.names[int(stand_in.removeprefix("name"))])
            assert roll, "a pack's check refuses dice where nothing is rolled"
            return roll(self.dice[int(stand_in.removeprefix("dice"))])

        return _value(self.tree, leaf)


def work_out(play: Play[Any], who: str, label: str, written: str | int, facts: Facts) -> int:
    """The value of a formula in play. `who` rolls any dice in it, under the name `amount`."""

    def roll(dice: Dice) -> int:
        terms = [Term(label, f"{dice.number}d{dice.sides}")]
        return play.rolled(play.throw(who, "amount", dice), label, terms=terms).total

    return Formula.read(written).value(facts, roll)


def formula_problems(
    path: str, written: str | int | None, names: Collection[str], *, dice: bool = False
) -> Iterator[Problem]:
    """What is wrong with a formula that may use these `names`, and perhaps dice."""
    if written is None:
        return
    try:
        formula = Formula.read(written)
    except Refusal as refusal:
        yield Problem(path, refusal.message)
        return
    for name in formula.names:
        if name not in names:
            yield Problem(path, f"{quoted(name)} is unknown here. {suggestion(name, names)}")
    if formula.dice and not dice:
        yield Problem(path, "No dice are rolled here. Use numbers and names only.")


@lru_cache(maxsize=1_024)
def _read(written: str) -> Formula:
    def bad(cause: str) -> Refusal:
        return Refusal("bad_formula", f"Cannot read {quoted(written)}. {cause}")

    if len(written) > _LONGEST:
        raise bad(f"A formula may have {_LONGEST} characters.")
    # The parser sees only signs, numbers and stand-ins, so a name may be one of Python's keywords.
    source: list[str] = []
    names: list[str] = []
    dice: list[Dice] = []
    for token in _TOKEN.finditer(written.lower().translate(_SIGNS)):
        if token["sides"]:
            source.append(f"dice{len(dice)}")
            dice.append(Dice(int(token["number"] or 1), int(token["sides"])))
        elif token["whole"]:
            source.append(str(int(token["whole"])))
        elif token["sign"] or token["name"] in _WORDS:
            source.append(token[0])
        elif token["name"]:
            names += [] if token[0] in names else [token[0]]
            source.append(f"name{names.index(token[0])}")
        else:
            raise bad("Compare with ==." if token[0] == "=" else _ADVICE)
    fair = all(each.number and 2 <= each.sides <= _MOST_SIDES for each in dice)
    if not fair or sum(each.number for each in dice) > _MOST_DICE:
        raise bad(f"It may have 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides.")
    try:
        tree = ast.parse(" ".join(source), mode="eval").body
    except SyntaxError:
        raise bad(_ADVICE) from None
    if not _is_arithmetic(tree):
        raise bad(_ADVICE)
    return Formula(tree, tuple(names), tuple(dice))


def _is_arithmetic(node: ast.expr) -> bool:
    match node:
        case ast.Constant():
            return True
        case ast.Name(name):
            return name not in _FUNCTIONS
        case ast.Call(ast.Name("min" | "max"), [_, _, *_] as arguments):
            return all(map(_is_arithmetic, arguments))
        case ast.BinOp() | ast.UnaryOp() | ast.BoolOp() | ast.Compare() | ast.IfExp():
            children = ast.iter_child_nodes(node)
            return all(_is_arithmetic(each) for each in children if isinstance(each, ast.expr))
    return False


def _value(node: ast.expr, leaf: Callable[[str], int]) -> int:
    def of(child: ast.expr) -> int:
        return _value(child, leaf)

    result: Any
    match node:
        case ast.Constant(number):
            result = number
        case ast.Name(stand_in):
            result = leaf(stand_in)
        case ast.Call(ast.Name(function), arguments):
            result = _FUNCTIONS[function](map(of, arguments))
        case ast.BinOp(left, sign, right):
            result = _OPERATORS[type(sign)](of(left), of(right))
        case ast.UnaryOp(unary, operand):
            result = _OPERATORS[type(unary)](of(operand))
        case ast.BoolOp(word, operands):
            result = (all if isinstance(word, ast.And) else any)(map(of, operands))
        case ast.Compare(left, signs, others):
            pairs = zip(signs, pairwise(map(of, [left, *others])), strict=True)
            result = all(_OPERATORS[type(each)](*pair) for each, pair in pairs)
        case ast.IfExp(condition, then, otherwise):
            result = of(then if of(condition) else otherwise)
    return max(-limits.AMOUNT, min(int(result), limits.AMOUNT))
