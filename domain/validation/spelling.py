"""Telling another spelling of a name from a different name."""

from collections.abc import Iterable
from difflib import SequenceMatcher

_ALIKE = 0.82  # "concentrate" is concentration, and "sensors" are not senses


def respelling(wanted: str, known: Iterable[str]) -> str | None:
    """The known slug that this one spells differently. Each word must be recognisably the same."""
    words, letters = wanted.split("-"), wanted.replace("-", "")
    for each in known:
        if each[:1] != wanted[:1]:
            continue
        others = each.split("-")
        if "".join(others) == letters:
            return each
        if len(others) == len(words) and all(map(_is_same_word, words, others)):
            return each
    return None


def _is_same_word(typed: str, word: str) -> bool:
    """People seldom mistype a first letter: "flight" is not a slip for "lights"."""
    if typed[:1] != word[:1]:
        return False
    matcher = SequenceMatcher(None, typed, word)
    return matcher.real_quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
