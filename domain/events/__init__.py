"""Every event that can be stored. The set is closed: rulesets speak through it too.

Names and fields are part of the stored format, and so are defaults. A new event joins the union at
the end of its family's module. The type checker then names each `match` that must handle it.
"""

from msgspec.structs import replace

from holotable.domain.events import (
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
from holotable.domain.events.base import StoryEvent
from holotable.domain.state.permanent import PermanentState


class Revealed(StoryEvent, frozen=True):
    """What a hidden entry would have told the table."""

    entry: int
    events: tuple["AnyEvent", ...]

    def evolve_record(self, record: PermanentState) -> PermanentState:
        known = self.entry in record.revealed
        return record if known else replace(record, revealed=(*record.revealed, self.entry))


AnyEvent = (
    story.AnyStoryEvent
    | characters.AnyCharacterEvent
    | sheet.AnySheetEvent
    | game.AnyGameEvent
    | administration.AnyAdministrationEvent
    | proposals.AnyProposalEvent
    | roll_requests.AnyRequestEvent
    | scenery.AnySceneryEvent
    | housekeeping.AnyHousekeepingEvent
    | Revealed
)
