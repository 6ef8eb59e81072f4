"""The kinds of event. An event's kind settles what it can change and who hears of it."""

from typing import ClassVar

from holotable.domain.state.character import Character
from holotable.domain.state.game import Draft, Game
from holotable.domain.state.permanent import PermanentState
from holotable.domain.validation.tagged import Tagged


class Event(Tagged, frozen=True):
    bookkeeping: ClassVar[bool] = False  # stored and exported, but no news to anyone at the table

    @property
    def about(self) -> str | None:
        """The character on whose stream the event belongs."""
        return getattr(self, "character", None) or None

    def apply(self, draft: Draft) -> None:
        """Make its change to the game, if it has one."""

    def evolve_record(self, record: PermanentState) -> PermanentState:
        """The record, with whatever of this event no amendment can take back."""
        return record


class StoryEvent(Event, frozen=True):
    """Tells what happened and changes nothing. It is as visible as its action."""


class CharacterEvent(Event, frozen=True):
    """Changes a character. It is heard by all who know that she exists."""

    character: str

    def evolve(self, character: Character) -> Character:
        return character

    def apply(self, draft: Draft) -> None:
        draft.characters[self.character] = self.evolve(draft.characters[self.character])


class SheetEvent(CharacterEvent, frozen=True, kw_only=True):
    """Changes a sheet. It is heard by all who may see the sheet, even if its action is hidden."""

    why: str = ""


class GameEvent(Event, frozen=True):
    """Changes the game as a whole, in front of everyone."""

    def evolve(self, game: Game) -> Game:
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        draft.game = self.evolve(draft.game)


class AdministrationEvent(Event, frozen=True):
    """Changes the record, and nothing else."""
