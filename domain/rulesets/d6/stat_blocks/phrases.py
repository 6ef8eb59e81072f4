"""Cutting text into phrases, without cutting inside brackets."""

import re

_SEPARATOR = re.compile(r"[;•·|]|,(?![0-9]{3}\b)|(?<![0-9]),|(?<=[0-9D)])\.(?= |$)")
_HIDDEN = "\0"  # no line holds this character


def masked(text: str) -> str:
    """The text at the same length, with whatever is inside brackets hidden from a search."""
    letters, depth = [], 0
    for letter in text:
        depth = max(0, depth - (letter == ")"))
        letters.append(_HIDDEN if depth else letter)
        depth += letter == "("
    return "".join(letters)


def split(text: str, at: re.Pattern[str] = _SEPARATOR) -> list[str]:
    """By default, into the items of a list."""
    cuts = [0, *(edge for found in at.finditer(masked(text)) for edge in found.span()), len(text)]
    pieces = (text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [trimmed(each) for each in pieces if trimmed(each)]


def trimmed(text: str) -> str:
    """Without the punctuation that joined it to its neighbours."""
    return text.strip(" ,;:.•·|/\u2014").removeprefix("- ").removesuffix(" -").strip()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
