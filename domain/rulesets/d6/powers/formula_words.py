"""Formulas and periods as a player reads them, on a card or in the reference."""

import re

from holotable.domain.rulesets.d6.model.options import in_words

_STATES = {  # when it is so, and when it is not
    "sensitive": ("is Force-sensitive", "is not Force-sensitive"),
    "trained": ("has a Force skill", "has no Force skill"),
    "fallen": ("has fallen", "has not fallen"),
    "droid": ("is a droid", "is not a droid"),
    "unwilling": ("is unwilling", "is willing"),
    "knows": ("knows this power", "does not know this power"),
    "enemy": ("is an enemy", "is not an enemy"),
}
_NUMBERS = {
    "force_points": "Force Points",
    "character_points": "Character Points",
    "dark_side_points": "Dark Side Points",
    "wounds": "wound level",
    "move": "Move",
    "chosen": "chosen dice",
}
_SIGNS = {
    ">=": "is at least",
    "<=": "is at most",
    "==": "is",
    "!=": "is not",
    ">": "is over",
    "<": "is under",
    "*": "times",
    "/": "divided by",
}
_OF_A_SIDE = re.compile(r"(not )?\b(user|target|other)\.(\w+)")
_OF_A_ROLL = re.compile(r"\b(total|difficulty|margin|resistance)\.(control|sense|alter)\b")
_SIGN = re.compile(r" *([<>=!]=|[<>*]| / ) *")
_EXTREME = re.compile(r"\b(min|max)\(")


def spoken(text: str) -> str:
    """A phrase, with the names and signs of any formula in it put into words."""
    text = _OF_A_SIDE.sub(_of_a_side, text)
    text = _OF_A_ROLL.sub(lambda name: f"the {in_words(name[2])} {name[1]}", text)
    text = _EXTREME.sub(lambda word: f"the {'least' if word[1] == 'min' else 'most'} of (", text)
    return _SIGN.sub(lambda sign: f" {_SIGNS[sign[1].strip()]} ", text)


def period_in_words(minutes: int) -> str:
    units = (("day", 1_440), ("hour", 60), ("minute", 1))
    unit, number = next((unit, minutes // size) for unit, size in units if not minutes % size)
    return f"{number:,} {unit}{'s' * (number != 1)}"


def _of_a_side(name: re.Match[str]) -> str:
    negated, side, detail = name.groups(default="")
    if detail in _STATES:
        return f"the {side} {_STATES[detail][bool(negated)]}"
    return f"{negated}the {side}'s {_NUMBERS.get(detail) or f'{in_words(detail)} dice'}"
