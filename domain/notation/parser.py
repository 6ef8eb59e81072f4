"""From the text of a roll to its expression, or to a refusal that says what is wrong."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.visitors import Transformer, v_args

from holotable.domain.notation.expression import (
    Again,
    Coded,
    DieCode,
    Expression,
    Fate,
    Group,
    Number,
    Operation,
    Selection,
)
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import limit_dice
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted

DieCodes = Callable[[int], DieCode | None]

# A modifier must touch its dice, so that a label may begin with any letter. A number may hold
# spaces because old logs have such rolls; `Notation.split_number` lets a new one be refused.
_GRAMMAR = r"""
    ?start: roll | "[[" roll "]]"
    roll: [PREFIX] [TIMES] sum [LABEL]

    sum: [PLUS] product ((PLUS | MINUS) product)*
    ?product: factor | product (BY | OVER) factor -> operation
    ?factor: tagged | MINUS tagged -> negative
    ?tagged: atom | atom TAG -> tag
    ?atom: NUMBER -> number
         | "(" sum ")"
         | [NUMBER] _D (NUMBER | PERCENT) modifier* -> group
         | [NUMBER] _D _FATE -> fate
         | [NUMBER] _D -> code

    modifier: SELECT [NUMBER]
            | EXPLODE [COMPARE NUMBER]
            | (REROLL | COUNT) [COMPARE] NUMBER
            | COMPARE NUMBER

    PREFIX: /[\/!](roll|r)(?![a-z])/i
    TIMES.3: /[0-9]+\s*#/
    LABEL.2: /(#|(?<=\s)(?!(k[hl]?|d[fhl]?|r[or]?|cs|x)(?![^\W\d]))[^\W\d]).*?(?=(\]\])?\s*$)/i
    TAG: /\[[^\[\]]+\]/
    NUMBER: /[0-9]+(\s+[0-9]+)*/
    SELECT: /(?<!\s)(k[hl]?|d[hl])/i
    EXPLODE: /(?<!\s)[!x]/i
    REROLL: /(?<!\s)r[or]?/i
    COUNT: /(?<!\s)cs/i
    COMPARE: /[<>]=?|=/
    PERCENT: "%"
    PLUS: "+"
    MINUS: /[-\u2212\u2013]/
    BY: /[*\u00d7]/
    OVER: /[\/\u00f7]/
    _D: "d"i
    _FATE: /(?<!\s)f/i
    %ignore /\s+/
"""
_SIGNS = {"PLUS": "+", "MINUS": "-", "BY": "*", "OVER": "/"}
_ARITHMETIC = re.compile(r"[-+*\u2212]\s*[0-9]|\b[0-9]*d[0-9]+\b", re.IGNORECASE)
_LONGEST_NUMBER = 6  # digits
_MOST_SIDES = 9_999
_LIKELIEST_AGAIN = 0.8
_EXAMPLES = "Write it like 3d6+2, 4d6kh3 or d100."


class Notation(NamedTuple):
    expression: Expression
    written: str  # the roll alone, in lower case and without spaces
    label: str
    times: int
    marked: bool  # whether a prefix or brackets said that it is a roll
    split_number: bool


class _Unsound(Exception):
    """It has the form of a roll, and cannot be one."""


class _Code(NamedTuple):
    """A die code, until the others of its sum have been added to it."""

    number: int


def parse(text: str, die_codes: DieCodes) -> Notation:
    try:
        tree = _parser().parse(text)
        return _notation(tree, text, _Builder(die_codes))
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream :].strip()
        ended = getattr(error, "token", None) == ""
        why = "It stops short." if ended else f"{quoted(rest)} makes no sense there."
        problem = f"{why} {_EXAMPLES}" if error.pos_in_stream else _EXAMPLES
    except _Unsound as unsound:
        problem = str(unsound)
    raise Refusal("bad_dice", f"{quoted(text)} is not a roll. {problem}")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


def _notation(tree: Tree[Token], text: str, builder: "_Builder") -> Notation:
    prefix, repeat, total, ending = tree.children
    assert isinstance(total, Tree)
    if _depth(total) > limits.DICE_BRACKETS:
        raise _Unsound(f"Brackets may be {limits.DICE_BRACKETS} deep at most.")
    try:
        expression: Expression = builder.transform(total)
    except VisitError as error:
        raise error.orig_exc from None
    times = _integer(str(repeat).rstrip("#")) if repeat else 1
    _require_sound(expression, times)

    label = str(ending or "")
    if not label.startswith("#") and (stray := _ARITHMETIC.search(label)):
        raise _Unsound(f"Put {quoted(stray[0])} before the words, or # before a label that has it.")
    bracketed = text.lstrip().startswith("[[")
    opening = repeat or prefix
    first = opening.end_pos if isinstance(opening, Token) else text.find("[[") + 2 * bracketed
    last = ending.start_pos if isinstance(ending, Token) else len(text.rstrip()) - 2 * bracketed
    written = "".join(text[first if opening or bracketed else 0 : last].lower().split())
    label = label.lstrip("#").strip() or ", ".join(dict.fromkeys(builder.tags))
    split = any(total.scan_values(_is_split_number))
    return Notation(expression, written, label, times, bool(prefix) or bracketed, split)


def _is_split_number(token: object) -> bool:
    return isinstance(token, Token) and token.type == "NUMBER" and not token.isdigit()


def _depth(tree: Tree[Token]) -> int:
    inner = (each for each in tree.children if isinstance(each, Tree))
    return max((_depth(each) + (each.data == "sum") for each in inner), default=0)


def _require_sound(expression: Expression, times: int) -> None:
    groups = expression.groups()
    if not groups:
        raise _Unsound(f"It has no dice. {_EXAMPLES}")
    if not 1 <= times <= limits.REPEATED_ROLLS:
        raise _Unsound(f"A roll can be made 1 to {limits.REPEATED_ROLLS} times.")
    limit_dice(times * sum(each.number for each in groups))


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Each method makes the expression for the rule of its name."""

    def __init__(self, die_codes: DieCodes) -> None:
        super().__init__()
        self.tags: list[str] = []
        self._die_codes = die_codes
        self._has_code = False

    def sum(self, _plus: Token | None, *parts: Any) -> Expression:
        signs = ["+", *(_SIGNS[each.type] for each in parts[1::2])]
        terms = list(zip(signs, parts[::2], strict=True))
        # 4D+1D is 5D, with one Wild Die if the game has such a thing.
        if codes := [int(f"{s}1") * it.number for s, it in terms if isinstance(it, _Code)]:
            others = (each for each in terms if not isinstance(each[1], _Code))
            terms = [("+", self._whole(_Code(sum(codes)))), *others]
        total: Expression = terms[0][1]
        for sign, term in terms[1:]:
            total = _operation(total, sign, term)
        return total

    def operation(self, left: Any, sign: Token, right: Any) -> Expression:
        return _operation(self._whole(left), _SIGNS[sign.type], self._whole(right))

    def negative(self, _minus: Token, value: Any) -> Expression | _Code:
        if isinstance(value, _Code):
            return _Code(-value.number)
        return _operation(Number(0), "-", value)

    def tag(self, value: Any, tag: Token) -> Any:
        self.tags += filter(None, [tag[1:-1].strip()])
        return value

    def number(self, digits: Token) -> Expression:
        return Number(_integer(digits))

    def fate(self, number: Token | None) -> Expression:
        return Fate(_how_many(number))

    def code(self, number: Token | None) -> _Code:
        if number is None:
            raise _Unsound(f"Say how many sides the die has. {_EXAMPLES}")
        return _Code(_integer(number))

    def modifier(self, *tokens: Token | None) -> list[Token]:
        return [each for each in tokens if each is not None]

    def group(self, count: Token | None, size: Token, *modifiers: list[Token]) -> Expression:
        number, sides = _how_many(count), 100 if size == "%" else _integer(size)
        if not 2 <= sides <= _MOST_SIDES:
            raise _Unsound(f"A die has 2 to {_MOST_SIDES:,} sides.")
        fields: dict[str, Any] = {}
        for tokens in modifiers:
            field, value = _modifier(tokens, number, sides)
            if field in fields:
                raise _Unsound("Dice can be thrown again, kept or dropped, and counted, once each.")
            fields[field] = value
        return Group(number, sides, **fields)

    def _whole(self, value: Expression | _Code) -> Expression:
        if not isinstance(value, _Code):
            return value
        if value.number < 1:
            raise _Unsound("It has less than one die.")
        limit_dice(value.number)
        code = self._die_codes(value.number)
        if code is None:
            raise _Unsound(f"Say how many sides the dice have. {_EXAMPLES}")
        if self._has_code:
            raise _Unsound("Die codes can only be added together, as in 4D+1D.")
        self._has_code = True
        return Coded(code)


def _operation(left: Expression, sign: str, right: Expression) -> Expression:
    low, high = right.bounds()
    if sign == "/" and low <= 0 <= high:
        raise _Unsound("It could divide by zero.")
    made = Operation(left, sign, right)
    if max(map(abs, made.bounds())) > limits.DICE_TOTAL:
        raise _Unsound(f"Its total could pass {limits.DICE_TOTAL:,}.")
    return made


def _modifier(tokens: list[Token], number: int, sides: int) -> tuple[str, object]:
    """A field of `Group`, and its value."""
    parts = {each.type: each.lower() for each in tokens}
    amount = _integer(parts["NUMBER"]) if "NUMBER" in parts else None
    if how := parts.get("SELECT"):
        keeps, chosen = how.startswith("k"), 1 if amount is None else amount
        if not 1 <= chosen <= number - (not keeps):
            raise _Unsound(f"It cannot {'keep' if keeps else 'drop'} {chosen} of {number}.")
        return "selection", Selection(keeps, not how.endswith("l"), chosen)
    faces = _faces(parts.get("COMPARE", "="), sides if amount is None else amount, sides)
    if parts.get("REROLL") == "ro":
        return "again", Again(faces, adds=False, times=1)
    if "REROLL" not in parts and "EXPLODE" not in parts:
        return "successes", faces
    if len(faces) > sides * _LIKELIEST_AGAIN:
        raise _Unsound("So many of its faces are thrown again that it might never stop.")
    return "again", Again(faces, adds="EXPLODE" in parts)


def _faces(comparison: str, number: int, sides: int) -> range:
    low = {">": number + 1, ">=": number, "=": number}.get(comparison, 1)
    high = {"<": number - 1, "<=": number, "=": number}.get(comparison, sides)
    if faces := range(max(low, 1), min(high, sides) + 1):
        return faces
    raise _Unsound(f"No face of a d{sides} is {comparison.removeprefix('=')}{number}.")


def _how_many(digits: str | None) -> int:
    number = 1 if digits is None else _integer(digits)
    if not number:
        raise _Unsound("It has less than one die.")
    limit_dice(number)
    return number


def _integer(digits: str) -> int:
    digits = "".join(digits.split())
    if len(digits) > _LONGEST_NUMBER:
        raise _Unsound(f"A number may have {_LONGEST_NUMBER} digits.")
    return int(digits)
