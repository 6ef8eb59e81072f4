"""Folding events into state."""

from collections.abc import Iterable

from holotable.domain.events.base import Event
from holotable.domain.state.game import Draft, Game


def evolve(game: Game, events: Iterable[Event]) -> Game:
    draft = Draft(game)
    for event in events:
        event.apply(draft)
    return draft.game
