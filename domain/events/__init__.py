"""Every event that can be stored. The set is closed: rulesets speak through it too.

Names and fields are part of the stored format, and so are defaults.
"""

from msgspec.structs import replace

from holotable.domain.events import administration, characters, game, sheet, story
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
    story.PowerDeclared
    | story.Rolled
    | story.RollExplained
    | story.Told
    | story.Explained
    | story.Narrated
    | characters.CharacterAdded
    | characters.CharacterRevealed
    | characters.Renamed
    | characters.Moved
    | characters.Retired
    | sheet.SheetSet
    | sheet.ClockAdvanced
    | sheet.PoolOpened
    | sheet.PoolLimited
    | sheet.PoolClosed
    | sheet.PointsSpent
    | sheet.PoolChanged
    | sheet.RechargeTicked
    | sheet.CooldownBegan
    | sheet.CooldownEnded
    | sheet.EffectBegan
    | sheet.ChannelBegan
    | sheet.EffectChanged
    | sheet.EffectEnded
    | sheet.Dropped
    | sheet.ConditionGained
    | sheet.ConditionLost
    | sheet.Offered
    | sheet.OffersClosed
    | sheet.Remembered
    | sheet.Veiled
    | game.TableCreated
    | game.OptionsSet
    | game.PackLoaded
    | game.TableRemembered
    | game.SessionStarted
    | game.SessionEnded
    | game.SceneOpened
    | game.SceneClosed
    | game.CombatStarted
    | game.OrderSet
    | game.RoundBegan
    | game.TurnBegan
    | game.TurnEnded
    | game.CombatEnded
    | administration.SeatInvited
    | administration.SeatAssigned
    | administration.SeatRevoked
    | administration.Contested
    | administration.ContestClosed
    | administration.Amended
    | administration.Edited
    | administration.Voided
    | administration.Lapsed
    | Revealed
)
