"""The conditions that the rules themselves give or read."""

from holotable.domain.api import Character

DEAD = "dead"
DEFEATED = "defeated"
PRONE = "prone"


def is_down(character: Character) -> bool:
    return bool({DEAD, DEFEATED} & {*character.shown_conditions})
