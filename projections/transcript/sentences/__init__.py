"""The sentence for each event, in a module for each family of `domain/events/`.

A sentence is text, and each output escapes it in its own way. No code reads one.
"""

from typing import assert_never

from holotable.domain.events import AnyEvent, Revealed
from holotable.domain.events.administration import AnyAdministrationEvent
from holotable.domain.events.characters import AnyCharacterEvent
from holotable.domain.events.game import AnyGameEvent
from holotable.domain.events.housekeeping import AnyHousekeepingEvent
from holotable.domain.events.proposals import AnyProposalEvent
from holotable.domain.events.roll_requests import AnyRequestEvent
from holotable.domain.events.scenery import AnySceneryEvent
from holotable.domain.events.sheet import AnySheetEvent
from holotable.domain.events.story import AnyStoryEvent
from holotable.projections.transcript.sentences import (
    administration,
    characters,
    game,
    housekeeping,
    proposals,
    roll_requests,
    scenery,
    sheet,
    story,
)
from holotable.projections.transcript.stage import Stage


def sentence(event: AnyEvent, stage: Stage) -> str | None:
    """None if the event is no news."""
    if isinstance(event, AnyStoryEvent):
        return story.sentence(event, stage)
    if isinstance(event, AnyCharacterEvent):
        return characters.sentence(event, stage)
    if isinstance(event, AnySheetEvent):
        return sheet.sentence(event, stage)
    if isinstance(event, AnyGameEvent):
        return game.sentence(event, stage)
    if isinstance(event, AnyAdministrationEvent):
        return administration.sentence(event, stage)
    if isinstance(event, AnyProposalEvent):
        return proposals.sentence(event, stage)
    if isinstance(event, AnyRequestEvent):
        return roll_requests.sentence(event, stage)
    if isinstance(event, AnySceneryEvent):
        return scenery.sentence(event)
    if isinstance(event, AnyHousekeepingEvent):
        return housekeeping.sentence(event)
    if isinstance(event, Revealed):
        return f"Entry {event.entry} is revealed:"
    assert_never(event)
