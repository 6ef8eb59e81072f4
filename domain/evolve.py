"""Folding events into state."""

from collections.abc import Iterable

from msgspec.structs import replace

from holotable.domain.character import Character
from holotable.domain.events.base import CharacterEvent, Event, GameEvent
from holotable.domain.events.presence import CharacterAdded, CharacterRevealed
from holotable.domain.game import Game


def evolve_character(character: Character | None, event: CharacterEvent) -> Character:
    if character is not None:
        return event.evolve(character)
    if isinstance(event, CharacterAdded | CharacterRevealed):
        return event.create()
    raise KeyError(event.character)


class Draft:
    """A game being folded forward. It copies the cast once, however many events follow."""

    def __init__(self, game: Game) -> None:
        self._characters = dict(game.characters)
        self.game = replace(game, characters=self._characters)

    def apply(self, event: Event) -> None:
        if isinstance(event, CharacterEvent):
            before = self._characters.get(event.character)
            self._characters[event.character] = evolve_character(before, event)
        elif isinstance(event, GameEvent):
            self.game = event.evolve(self.game)


def evolve(game: Game, events: Iterable[Event]) -> Game:
    draft = Draft(game)
    for event in events:
        draft.apply(event)
    return draft.game
