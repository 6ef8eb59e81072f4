"""Reading a pack's TOML, and laying one pack over another."""

import re
import tomllib
from functools import lru_cache
from typing import Any

from holotable.domain.refusal import Refusal

# The parser says where it stopped, but not what a word processor or a slip has done to the text.
_SLIPS = {
    "[\u2018\u2019\u201c\u201d]": 'use straight quotes (") in place of curly ones',
    "[\u00a0\u202f]": "there is a non-breaking space. Type a plain one",
    "```": "take out the backticks",
    r"=[ \t]*+(?:True|False|yes|no|on|off)\b": "write true or false, in lower case",
    r"=[ \t\[]*+(?!(?:true|false|inf|nan)\b)(?:\d++(?:[dD+]| [+-])|[^\W\d])": (
        'put text in quotes, as in "2d6" or "major"'
    ),
}
_STRING_OR_COMMENT = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\n])*+"?|'[^'\n]*+'?|#.*'''
_SCAN = re.compile("|".join([_STRING_OR_COMMENT, *(f"({slip})" for slip in _SLIPS)]))


@lru_cache(maxsize=64)
def parse(text: str) -> dict[str, Any]:
    """The result is shared, so it must never be changed."""
    try:
        return tomllib.loads(f"{text}\n")  # so that a fault on the last line has a line number
    except RecursionError:
        cause = "the values are nested too deeply."
    except ValueError as error:
        cause = f"{str(error)[:300]}. {_advice(text)}"
    raise Refusal("bad_pack", f"It is not valid TOML: {cause}")


def overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged. Anything else, a list too, is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_tables else value
    return merged


def _advice(text: str) -> str:
    for found in _SCAN.finditer(text):
        if found.lastindex:
            line = text.count("\n", 0, found.start()) + 1
            return f"On line {line}, {list(_SLIPS.values())[found.lastindex - 1]}."
    return "Look for a name that is given twice, or a missing quote, comma or bracket."
