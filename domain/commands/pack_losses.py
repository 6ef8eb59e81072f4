"""The powers that characters lose when a pack takes the place of another."""

from collections.abc import Iterator

from msgspec import Struct

from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.game import Game


class Loss(Struct, frozen=True):
    character: str
    name: str
    powers: tuple[str, ...]  # by name


def losses(before: Rules, after: Rules, game: Game) -> Iterator[Loss]:
    """For everyone in play whose sheet `game` holds."""
    names = {power.id: power.name for power in before.powers()}
    remaining = {power.id for power in after.powers()}
    for character in game.characters.values():
        if character.retired or character.sheet is None:
            continue
        sheet = before.sheet(character)
        kept = remaining.intersection(after.known_powers(sheet))
        lost = (key for key in before.known_powers(sheet) if key in names and key not in kept)
        if powers := tuple(names[key] for key in lost):
            yield Loss(character.id, character.name, powers)
