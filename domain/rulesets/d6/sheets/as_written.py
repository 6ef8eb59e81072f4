"""The figures of a sheet, in the ways that people write them."""

import re

from holotable.domain.api import Refusal, quoted
from holotable.domain.rulesets.d6.model.die_codes import Code, parse_bonus, parse_code, read_code

_STRENGTH_PLUS = re.compile(r"\s*str(?:ength)?\.?\s*(\+.*)?", re.IGNORECASE | re.DOTALL)
_MINUS = ("-", "\u2212", "\u2013")


def code(text: str, field: str) -> str:
    return str(read_code(text, field, "bad_sheet"))


def bonus(text: str, field: str) -> str:
    """1D, +1D or +1."""
    found = parse_code(text) or parse_bonus(text)
    if found is None or text.lstrip().startswith(_MINUS):
        raise _bad(text, field, "is not a bonus, such as +1D or +2.")
    return str(found)


def penalty(text: str, field: str) -> str:
    """Its size, whether it is written 1D or -1D."""
    found = parse_code(text) or parse_bonus(text)
    if found is None:
        raise _bad(text, field, "is not a penalty, such as -1D or -2.")
    return str(-found if text.lstrip().startswith(_MINUS) else found)


def damage(text: str, field: str, adds_strength: bool) -> tuple[str, bool]:
    """4D or STR+1D, as a code and whether that is added to Strength."""
    if found := _STRENGTH_PLUS.fullmatch(text):
        return bonus(found[1], field) if found[1] else str(Code()), True
    return bonus(text, field) if adds_strength else code(text, field), adds_strength


def _bad(text: str, field: str, cause: str) -> Refusal:
    return Refusal("bad_sheet", f"In field `{field}`: {quoted(text)} {cause}")
