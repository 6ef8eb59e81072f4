"""Whether what someone has typed is a roll or something to say."""

import re
from typing import Literal

from msgspec import Struct

from holotable.domain.notation.parser import DieCodes, Notation, parse
from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted

_DIE = r"(?:[0-9]+\s*d(?:\s*[0-9%]|(?![^\W\d])|f\b)|d[0-9%])"
_LIKE_A_ROLL = re.compile(
    rf"""^[\s(+-]*(?:[0-9]+\s*[-+*/\#][\s(]*)*{_DIE}  # it starts as one does
       | ^\s*[/!](?:r|roll)\b
       | ^\s*(?:[/!][a-z]+|roll)\s*{_DIE}  # another program's command
       | \[\[\s*{_DIE}""",
    re.IGNORECASE | re.VERBOSE,
)
_LIKE_A_SENTENCE = re.compile(r"[.!?,;]|(?:\S+\s+){3}")


class Reading(Struct, frozen=True):
    kind: Literal["roll", "words", "unclear"]
    rolls: bool = False  # whether `roll_dice` would accept it
    question: str = ""  # why it is unclear


def read(text: str, die_codes: DieCodes) -> Reading:
    text = text.strip()
    try:
        notation = parse_new(text, die_codes)
    except Refusal as refusal:
        if _LIKE_A_ROLL.search(text):
            return Reading("unclear", question=refusal.message)
        return Reading("words")
    if _LIKE_A_SENTENCE.search(notation.label) and not (notation.marked or "#" in text):
        return Reading("unclear", True, f"Roll {notation.written}, or post all of that as words?")
    return Reading("roll", True)


def parse_new(text: str, die_codes: DieCodes) -> Notation:
    """Like `parse`, but it refuses what only old logs may hold."""
    if len(text) > limits.NAME:
        raise Refusal("bad_dice", f"A roll may have {limits.NAME} characters.")
    notation = parse(text, die_codes)
    if notation.split_number:
        raise Refusal(
            "bad_dice",
            f"{quoted(text)} has two numbers with only a space between them. "
            "Put + or - there, as in 1d20+5.",
        )
    return notation
