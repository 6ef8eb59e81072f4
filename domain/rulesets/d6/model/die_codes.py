"""Die codes, such as 4D+2."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from holotable.domain.api import Refusal, quoted

PIPS_PER_DIE = 3
MOST_DICE = 200

CodeText = Annotated[str, Meta(max_length=40, examples=["4D+2"])]
BonusText = Annotated[str, Meta(max_length=40, examples=["+1D", "-2"])]

_CODE = re.compile(r"(\d{1,3}) *d6? *(?:([+-]) *(\d{1,3}))?", re.ASCII)
_FLAT = re.compile(r"\d{1,3}", re.ASCII)


class Code(Struct, frozen=True):
    """Dice and a flat bonus. The two are kept apart: 4D+2 doubled is 8D+4, not 9D+1."""

    dice: int = 0
    pips: int = 0

    @classmethod
    def of_pips(cls, pips: int) -> Code:
        return cls(*divmod(pips, PIPS_PER_DIE))

    @property
    def in_pips(self) -> int:
        return self.dice * PIPS_PER_DIE + self.pips

    @property
    def signed(self) -> str:
        if not self.dice:
            return f"{self.pips:+}"
        return f"+{self}" if self.dice > 0 else str(self)

    def __add__(self, other: Code) -> Code:
        return Code(self.dice + other.dice, self.pips + other.pips)

    def __neg__(self) -> Code:
        return Code(-self.dice, -self.pips)

    def __bool__(self) -> bool:
        return bool(self.dice or self.pips)

    def __format__(self, spec: str) -> str:
        return self.signed if spec == "+" else format(str(self), spec)

    def __str__(self) -> str:
        return f"{self.dice}D{self.pips:+}" if self.pips else f"{self.dice}D"


def parse_code(text: str) -> Code | None:
    found = _CODE.fullmatch(_tidy(text))
    if not found or int(found[1]) > MOST_DICE:
        return None
    return Code(int(found[1]), int(found[2] + found[3]) if found[2] else 0)


def parse_bonus(text: str) -> Code | None:
    """Dice or a flat number, with a sign or without. As players read it, -1D+1 is minus 1D+1."""
    text = _tidy(text)
    size = text[1:].lstrip() if text.startswith(("+", "-")) else text
    found = Code(0, int(size)) if _FLAT.fullmatch(size) else parse_code(size)
    if found is not None and text.startswith("-"):
        return -Code(found.dice, abs(found.pips))
    return found


def read_code(text: str, field: str, code: str = "bad_field") -> Code:
    found = parse_code(text)
    if found is None:
        raise Refusal(code, f"In field `{field}`: {not_a_code(text)}")
    return found


def read_bonus(text: str, field: str) -> Code:
    found = parse_bonus(text)
    if found is None:
        raise Refusal("bad_field", f"In field `{field}`: {not_a_bonus(text)}")
    return found


@lru_cache(maxsize=1_024)
def known(text: str) -> Code:
    """A code or a bonus that was checked when it came in."""
    found = parse_bonus(text)
    assert found is not None, "sheets, packs and commands are checked before they are used"
    return found


def not_a_code(text: str) -> str:
    return f"{quoted(text)} is not a die code of up to {MOST_DICE} dice, such as 4D+2."


def not_a_bonus(text: str) -> str:
    return f"{quoted(text)} is not a bonus or a penalty, such as +1D or -2."


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\u2212\u2013]", "-", text).lower().split())
