"""Saying what a text is, when it is not a character."""

import re
from collections.abc import Sequence

from holotable.domain.rulesets.d6.sheets.gear_text import CODE
from holotable.domain.rulesets.d6.stat_blocks.fields import Field

_VEHICLE = "a vehicle or a starship, not a character"
_RANGE = re.compile(rf"{CODE} ?(?:/|-|to) ?{CODE}")
# Each kind of text, by what only it holds. The first that fits is meant.
_TELLTALES = {
    r'\A[\[{]\s*["{]': "JSON, not a stat block. If it is a Foundry actor, import it as one",
    r"\b(?:hull|maneuverability|hyperdrive|body strength)\b ?:": _VEHICLE,
    r"\b(?:control|sense|alter) difficulty\b": "a Force power, not a character. Put it in a pack",
    r"\b(?:hit points|hp [0-9]|armou?r class|brawn|wound threshold|(?:str|dex):? [0-9]{2}\b)": (
        "a character for another game: it has numbers where this one has die codes"
    ),
    rf"\b(?:agility|reflexes|physique|acumen)\b:? {CODE}": (
        "a character for another D6 game, whose attributes are not this one's"
    ),
    r"\b(?:model|availability|fire rate|ammo|damage) ?:": (
        "a weapon or a piece of equipment, not a character"
    ),
    CODE: "a text with die codes but no attributes. Add them, or the line 'All attributes 2D'",
}


def instead_of_a_character(block: Sequence[Field]) -> str | None:
    """What a block describes, if it has a character's labels and is not one."""
    if any(field.label == "craft" for field in block):
        return _VEHICLE
    ranges = sum(field.is_attribute and bool(_RANGE.match(field.text)) for field in block)
    if 2 * ranges > sum(field.is_attribute for field in block):
        return (
            "a species, not a character: each attribute is a range, from least to most. "
            "Choose one code for each"
        )
    return None


def what_it_is(text: str) -> str:
    """For a text in which no attribute was found."""
    found = (what for sign, what in _TELLTALES.items() if re.search(sign, text, re.IGNORECASE))
    return next(
        found, "a text with no die codes. A stat block has attributes, such as DEXTERITY 3D"
    )
